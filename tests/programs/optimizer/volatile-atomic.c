/* Each function is one that a pass would shorten if its accesses were plain, as the last one shows. */
//@ look: -O3 -S -o -
//@ within: unused_reads
//@ count: 2 device(%rip)
//@ count: 1 flag(%rip)
//@ within: overwritten
//@ count: 2 device(%rip)
//@ count: 2 flag(%rip)
//@ within: read_back
//@ count: 2 device(%rip)
//@ count: 2 flag(%rip)
//@ within: never_read
//@ has: secret(%rip)
//@ within: local
//@ count: 3 (%rsp)
//@ within: published
//@ count: 2 plain(%rip)
//@ within: counted
//@ count: 2 lock
//@ within: all_plain
//@ count: 1 plain(%rip)
#include <stdatomic.h>
#include <stdio.h>

static volatile int device, secret;
static atomic_int flag;
int plain;

void unused_reads(void) {
    (void)device;
    (void)device;
    (void)atomic_load(&flag);
}

void overwritten(void) {
    device = 1;
    device = 2;
    atomic_store_explicit(&flag, 1, memory_order_relaxed);
    atomic_store_explicit(&flag, 2, memory_order_relaxed);
}

int read_back(void) {
    device = 3;
    atomic_store_explicit(&flag, 4, memory_order_release);
    return device + atomic_load_explicit(&flag, memory_order_acquire);
}

void never_read(void) { secret = 5; }

int local(void) {
    volatile int number = 6;
    number = 7;
    return number;
}

/* Another thread may read the first value of `plain`, once it has seen the flag. */
void published(void) {
    plain = 1;
    atomic_store_explicit(&flag, 1, memory_order_release);
    atomic_thread_fence(memory_order_seq_cst);
    plain = 2;
}

void counted(void) {
    flag++;
    flag--;
}

int all_plain(void) {
    (void)plain;
    plain = 1;
    plain = 2;
    return plain;
}

int main(void) {
    unused_reads();
    overwritten();
    never_read();
    published();
    counted();
    printf("%d %d %d\n", read_back(), local(), all_plain());
}
