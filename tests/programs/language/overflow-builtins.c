// The overflow builtins agree with exact arithmetic for every mix of operand and result types.
#include <stdio.h>

static const long samples[] = { 0, 1, -1, 127, -128, 255, 0x7fffffff, -0x80000000L, 0xffffffff,
                                0x7fffffffffffffff, -0x7fffffffffffffff - 1 };
enum { COUNT = sizeof samples / sizeof *samples };
static unsigned long hash;

#define TRY(op, A, B, R) for (int i = 0; i < COUNT * COUNT; i++) { \
        R result; \
        int over = __builtin_##op##_overflow((A)samples[i / COUNT], (B)samples[i % COUNT], &result); \
        hash = hash * 31 + (unsigned long)result * 2 + over; \
    }
#define OPS(A, B, R) TRY(add, A, B, R) TRY(sub, A, B, R) TRY(mul, A, B, R)
#define RESULTS(A, B) OPS(A, B, signed char) OPS(A, B, int) OPS(A, B, unsigned) OPS(A, B, long) \
    OPS(A, B, unsigned long) printf("%s, %s: %lx\n", #A, #B, hash);

int main(void) {
    RESULTS(int, int)
    RESULTS(int, unsigned)
    RESULTS(unsigned, unsigned)
    RESULTS(long, unsigned long)
    RESULTS(unsigned long, unsigned long)
    RESULTS(unsigned char, long)
}
