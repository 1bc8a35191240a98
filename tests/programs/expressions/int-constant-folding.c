/* Checks that integer expressions give the same value when folded at translation time and when run. */
//@ each-pass-off
#include <stdio.h>
#define CASES(X, N) \
    X(-(unsigned)N(5)) X(~(unsigned)N(9)) X((unsigned)N(3) - 4) X(0xC0000000u << N(1) >> 30) \
    X(N(-1) < 1u) X(N(-1) < 1L) X((long)N(-1) < 1u) X((long long)N(-1) < 1ul) \
    X(N(-9) / 2) X(N(-9) % 2) X(N(-9) / 2u) X((unsigned long)N(-9) % 10) X(N(-64) >> 3) \
    X((unsigned char)N(511) + 1) X((signed char)N(200)) X((short)N(98304)) X(~(unsigned short)N(1)) \
    X((_Bool)N(512)) X(N(1) ? -2 : 0u) X(N(1) ? -2 : 0L) X(65536u * N(65537)) \
    X((unsigned long)N(-1) >> 63) X(-2147483648 < N(0)) X(-0x80000000 < N(0)) \
    X(sizeof(N(1) << 2L)) X(sizeof(int) - N(5) > 0) X(!(4294967296 * N(1))) X('\377' + N(0))
#define PLAIN(v) (v)
#define OPAQUE(v) (zero + (v))
#define ELEMENT(e) (long long)(e),
static const long long folded[] = {CASES(ELEMENT, PLAIN)};
static volatile int source;
int main(void) {
    int zero = source;
    long long run[] = {CASES(ELEMENT, OPAQUE)};
    for (unsigned i = 0; i < sizeof run / sizeof *run; i++) printf("%u: %lld %lld\n", i, folded[i], run[i]);
    return 0;
}
