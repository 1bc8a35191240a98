// The builtins that stand for one instruction, and C23's checked arithmetic.
#include <pthread.h>
#include <stdckdint.h>
#include <stdio.h>

int main(void) {
    __builtin_ia32_pause();
    // glibc keeps a thread's descriptor at the thread pointer.
    printf("%d\n", __builtin_thread_pointer() == (void *)pthread_self());

    short sum;
    int overflowed = ckd_add(&sum, 32767, 1);
    printf("%d %d\n", overflowed, sum);
}
