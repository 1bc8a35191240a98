/* Checks division and remainder by constants against run-time divisors, including the most negative values. */
//@ each-pass-off
#include <limits.h>
#include <stdio.h>
static volatile long inputs[] = {0, 1, -1, 6, -6, 7, -7, -8, 127, -128, 999999999, -1000000001, INT_MAX, INT_MIN,
    INT_MIN + 1, UINT_MAX, UINT_MAX - 4, 1L << 40, -(1L << 40) - 1, LONG_MAX, LONG_MIN, LONG_MIN + 1};
#define TRY(T, D) do { \
    volatile T opaque = (D); \
    T d = opaque; \
    unsigned long hash = 0; \
    int wrong = 0; \
    for (unsigned i = 0; i < sizeof inputs / sizeof *inputs; i++) { \
        T x = (T)inputs[i], q = x / (T)(D), r = x % (T)(D); \
        wrong += q != (T)(x / d) || r != (T)(x % d) || (x % (T)(D) == 0) != (x % d == 0); \
        hash = (hash * 131 + q) * 131 + r; \
    } \
    printf("%s / %s: %d %lx\n", #T, #D, wrong, hash); } while (0)
int main(void) {
    TRY(int, 1); TRY(int, 2); TRY(int, -2); TRY(int, 3); TRY(int, -3); TRY(int, 7); TRY(int, -7);
    TRY(int, 8); TRY(int, 10); TRY(int, 641); TRY(int, 1 << 30); TRY(int, INT_MAX); TRY(int, INT_MIN);
    TRY(unsigned, 3); TRY(unsigned, 7); TRY(unsigned, 14); TRY(unsigned, 0x80000000); TRY(unsigned, 0x80000001);
    TRY(unsigned, UINT_MAX); TRY(long, 2); TRY(long, -3); TRY(long, 7); TRY(long, 15); TRY(long, 1000000007);
    TRY(long, 1L << 32); TRY(long, INT_MIN); TRY(long, LONG_MAX); TRY(long, LONG_MIN);
    TRY(unsigned long, 7); TRY(unsigned long, 10); TRY(unsigned long, 1UL << 40); TRY(unsigned long, ULONG_MAX - 1);
    TRY(signed char, -1); TRY(signed char, -128); TRY(short, 7); TRY(unsigned short, 65535);
    return 0;
}
