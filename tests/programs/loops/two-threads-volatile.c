// Every access to a volatile variable happens, so the waiting thread sees it change.
//@ flags: -pthread
#include <pthread.h>
#include <stdio.h>

volatile unsigned long counter;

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
