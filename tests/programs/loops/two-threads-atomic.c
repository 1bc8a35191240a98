// Every atomic access happens, so the waiting thread sees the counter change.
//@ flags: -pthread
#include <pthread.h>
#include <stdio.h>

_Atomic unsigned long counter;

static void *count(void *unused) {
    while (1) counter++;
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, count, NULL);
    while (counter == 0) {}
    puts("the counter changed");
}
