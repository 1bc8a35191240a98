/* Checks that a value reloaded after a narrow store is truncated and extended according to the loaded type. */
//@ each-pass-off
#include <stdio.h>
static volatile long inputs[] = {-300, 127, 0x8000, 0x7fffff80, 0x1ffffffff};
#define RELOAD(name, S, L) static long name(S *slot, long v) { *slot = (S)(v - 1); return *(L *)slot; }
RELOAD(s8, signed char, signed char) RELOAD(u8, signed char, unsigned char)
RELOAD(s16, unsigned short, short) RELOAD(u16, unsigned short, unsigned short)
RELOAD(s32, int, int) RELOAD(u32, int, unsigned)
static long difference(int *slot, int a, int b) { *slot = a - b; return *slot * 4L; }
static unsigned long wrapped(unsigned *slot, unsigned a) { *slot = a * 3; return *slot + 1ul; }
static double rounded(float *slot, double v) { *slot = v / 3; return *slot; }
int main(void) {
    signed char c; unsigned short h; int w; unsigned u; float f;
    for (int i = 0; i < 5; i++) {
        long v = inputs[i];
        printf("%ld ", s8(&c, v)), printf("%ld ", u8(&c, v));
        printf("%ld ", s16(&h, v)), printf("%ld ", u16(&h, v));
        printf("%ld ", s32(&w, v)), printf("%ld ", u32(&w, v));
        printf("%ld %lu %a\n", difference(&w, i, (short)v), wrapped(&u, v), rounded(&f, v));
    }
    return 0;
}
