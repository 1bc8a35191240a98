// The overflow builtins on 128-bit integers, mixed with each other and with narrower types.
#include <stdio.h>

typedef __int128 I;
typedef unsigned __int128 U;

#define BIT(n) ((U)1 << (n))
static const U samples[] = { 0, 1, -1, 2, -2, BIT(63), -BIT(63), BIT(64), BIT(64) - 1, -BIT(64),
                             BIT(126), BIT(127), BIT(127) - 1, BIT(127) + 1 };
enum { COUNT = sizeof samples / sizeof *samples };
static unsigned long hash;

#define TRY(op, A, B, R) for (int i = 0; i < COUNT * COUNT; i++) { \
        R result; \
        int over = __builtin_##op##_overflow((A)samples[i / COUNT], (B)samples[i % COUNT], &result); \
        hash = hash * 31 + (unsigned long)((U)result % 1000003) * 2 + over; \
    }
#define OPS(A, B, R) TRY(add, A, B, R) TRY(sub, A, B, R) TRY(mul, A, B, R)
#define RESULTS(A, B) OPS(A, B, I) OPS(A, B, U) OPS(A, B, long) printf("%s, %s: %lx\n", #A, #B, hash);

_Static_assert(__builtin_mul_overflow_p(BIT(64), BIT(64), (U)0), "");
_Static_assert(!__builtin_mul_overflow_p(BIT(64), -(I)BIT(63), (I)0), "");

int main(void) {
    RESULTS(I, I)
    RESULTS(I, U)
    RESULTS(U, U)
    RESULTS(long, U)
    RESULTS(unsigned long, long)
    RESULTS(int, unsigned)
    volatile U bytes = BIT(120) + 0x0203;
    printf("%lx\n", (unsigned long)(__builtin_bswap128(bytes) >> 64 ^ __builtin_bswap128(bytes)));
}
