#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

unsigned counter;

void *count(void *unused) {
    while (1)
        counter++;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, count, NULL);
    while (counter == 0)
        usleep(1000);
    puts("the counter moved");
}
