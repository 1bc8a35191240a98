/* Each thread starts with fresh copies of the thread-local variables. */
//@ flags: -pthread
#include <pthread.h>
#include <stdio.h>

_Thread_local int counter = 5;
static __thread struct { long zeros[4]; } blank;

static int visits(void) {
    static _Thread_local int count;
    return ++count;
}

static void *work(void *mains) {
    counter += 10;
    blank.zeros[counter % 4]++;
    printf("%d %ld %d %d\n", counter, blank.zeros[3], visits(), mains == &counter);
    return NULL;
}

int main(void) {
    counter = 1;
    work(&counter);
    for (int i = 0; i < 2; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, work, &counter);
        pthread_join(thread, NULL);
    }
    printf("%d %d\n", counter, visits());
}
