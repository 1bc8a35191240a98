/* No update of an atomic object is lost, whatever its type and the operator. */
//@ flags: -pthread
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

struct pair { short a, b; };

static atomic_int count;
static _Atomic double real;
static _Atomic unsigned char small;
static char bytes[50000];
static char *_Atomic cursor = bytes;
static atomic_flag lock = ATOMIC_FLAG_INIT;
static long guarded, legacy;

static void *work(void *unused) {
    for (int i = 0; i < 10000; i++) {
        count++, real += 0.5, small -= 3, cursor += 2;
        atomic_fetch_add_explicit(&count, 2, memory_order_relaxed);
        __sync_fetch_and_add(&legacy, 1);
        while (atomic_flag_test_and_set_explicit(&lock, memory_order_acquire)) {}
        guarded++;
        atomic_flag_clear_explicit(&lock, memory_order_release);
    }
    return unused;
}

int main(void) {
    pthread_t other;
    pthread_create(&other, NULL, work, NULL);
    work(NULL);
    pthread_join(other, NULL);
    printf("%d %g %d %td %ld %ld\n", count, real, small, cursor - bytes, guarded, legacy);

    int expected = 1;
    printf("%d", atomic_compare_exchange_strong(&count, &expected, 7));
    printf(" %d", atomic_compare_exchange_strong(&count, &expected, 7));
    printf(" %d", count *= 6);
    printf(" %d", count >>= 1);
    printf(" %d\n", atomic_exchange(&count, -1));
    atomic_thread_fence(memory_order_seq_cst);
    atomic_signal_fence(memory_order_seq_cst);

    _Atomic struct pair both = (struct pair){1, 2};
    struct pair old = atomic_exchange(&both, ((struct pair){3, 4})), new = both;
    atomic_bool flag = 0;
    flag += 2;
    printf("%d %d %d %ld\n", old.b, new.a, flag, __atomic_nand_fetch(&legacy, 0xff, __ATOMIC_SEQ_CST));
}
