// A data race: one thread's store leaves its loop, and the other's load leaves its own.
//@ hangs: -O1 -O2 -O3
//@ flags: -pthread
#include <pthread.h>
#include <stdio.h>

unsigned long counter;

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
