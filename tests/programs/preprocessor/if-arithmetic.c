/* Checks that conditional directives compute in the widest integer types with the usual signedness rules. */
//@ each-pass-off
#include <stdio.h>
#define ZERO 0
int main(void) {
    unsigned seen = 0;
#if 2147483647 + 1 > 0 && (1 << 40) == 1099511627776 && 0xFFFFFFFF > -1
    seen |= 1;
#endif
#if -1 > 0u && ~0u == 18446744073709551615u && -2 / 2u == 9223372036854775807
    seen |= 2;
#endif
#if (3u > 2u) - 5 < 0 && (7u && 9u) - 5 < 0 && (!0u) - 5 < 0
    seen |= 4;
#endif
#if (1 ? -1 : 0u) > 0 && (1 << 2u) - 5 < 0
    seen |= 8;
#endif
#if (ZERO && 1 / ZERO) == 0 && (1 || 1 % ZERO) && (ZERO ? 1 / ZERO : 4) == 4
    seen |= 16;
#endif
#if defined ZERO && !defined(ABSENT) && ABSENT + int == 0 && 'A' == 65
    seen |= 32;
#endif
#if -7 / 2 == -3 && -7 % 2 == -1 && 010 + 0x10 == 24
    seen |= 64;
#elif 1 / ZERO
#error never reached
#endif
#if 0
#unknown directive
#if 1
#else
#endif
#else
    seen |= 128;
#endif
    printf("%#x\n", seen);
    return 0;
}
