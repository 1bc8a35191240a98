/* The builtins that glibc's headers and portable libraries rely on, with operands not known early. */
#include <limits.h>
#include <math.h>
#include <stdio.h>

#define CHECKED(op, type, a, b) ({ type result; \
    int overflowed = __builtin_##op##_overflow(a, b, &result); \
    printf("%d:%lld ", overflowed, (long long)result); })

int main(void) {
    volatile int most = INT_MAX, least = INT_MIN, one = 1;
    volatile unsigned long bits = 0x00f0000000000180;
    CHECKED(add, int, most, one), CHECKED(add, int, most, least), CHECKED(sub, int, least, one);
    CHECKED(sub, int, -one, least), CHECKED(mul, int, least, -one), CHECKED(mul, int, most, -one);
    CHECKED(add, unsigned, -1u, one), CHECKED(sub, unsigned long, one, bits), CHECKED(mul, long, bits, 256);
    CHECKED(mul, unsigned long, bits, 256), CHECKED(add, signed char, one, 127), CHECKED(mul, long, least, least);

    printf("\n%d %d %d %d", __builtin_clzl(bits), __builtin_ctz(bits), __builtin_popcountl(bits), __builtin_ffs(one - 1));
    printf(" %d %x %x %lx\n", __builtin_parity(one), __builtin_bswap16(bits), __builtin_bswap32(bits), __builtin_bswap64(bits));

    volatile double zero = 0;
    double samples[] = {-zero, 1e-310, 1, 1 / zero, zero / zero};
    for (int i = 0; i < 5; i++) {
        double x = samples[i];
        printf("%d %d %d %d %d\n", fpclassify(x), !!isnan(x), !!isinf(x), !!isnormal(x), isless(x, 1));
    }
    printf("%d %d %d\n", !!signbit(samples[0]), __builtin_constant_p(3 * 4), __builtin_types_compatible_p(int, signed));
    __builtin_prefetch(samples);
    if (__builtin_expect(one != 1, 0)) __builtin_unreachable();
    printf("%ld %d\n", __builtin_expect(most, 1), __builtin_frame_address(0) && __builtin_return_address(0));
}
