/* Lanes are as narrow as the numbers allow, and idioms become one operation. */
//@ look: -O2 --emit=ssa --after=vectorize --func=add_light
//@ has: uaddsat i8x
//@ lacks: i32x
//@ look: -O2 --emit=ssa --after=vectorize --func=mean
//@ has: uavg i8x
//@ look: -O2 --emit=ssa --after=vectorize --func=blend
//@ has: mul i16x
//@ lacks: i32x
//@ look: -O2 --emit=ssa --after=vectorize --func=third
//@ has: umulhi i16x
//@ look: -O2 --emit=ssa --after=vectorize --func=clip
//@ has: ssat
//@ look: -O2 --emit=ssa --after=vectorize --func=above
//@ has: ugt i8x
//@ lacks: i32x16
//@ look: -O2 --emit=ssa --after=vectorize --func=vowels
//@ has: eq i8x
//@ lacks: lshr i32x
#include "support/arrays.h"

KERNEL void add_light(uint8_t *out, const uint8_t *a, const uint8_t *b, int n) {
    for (int i = 0; i < n; i++) out[i] = a[i] + b[i] > 255 ? 255 : a[i] + b[i];
}
KERNEL void mean(uint8_t *out, const uint8_t *a, const uint8_t *b, int n) {
    for (int i = 0; i < n; i++) out[i] = (a[i] + b[i]) / 2;
}
KERNEL void blend(uint8_t *out, const uint8_t *a, const uint8_t *b, int n, int share) {
    for (int i = 0; i < n; i++) out[i] = (a[i] * share + b[i] * (256 - share)) >> 8;
}
KERNEL void third(uint8_t *out, const uint8_t *a, int n) {
    for (int i = 0; i < n; i++) out[i] = (a[i] + a[i + 1] + a[i + 2]) / 3;
}
KERNEL void sevenths(int *out, const int *a, int n) {
    for (int i = 0; i < n; i++) out[i] = a[i] / 7 + (unsigned)a[i] % 7 + a[i] / -8;
}
KERNEL void clip(int16_t *out, const int16_t *a, int n) {
    for (int i = 0; i < n; i++) {
        int loud = a[i] * 3;
        if (loud < -32768) out[i] = -32768;
        else if (loud > 32767) out[i] = 32767;
        else out[i] = loud;
    }
}
KERNEL void above(uint8_t *out, const uint8_t *a, int n, int level) {
    for (int i = 0; i < n; i++) out[i] = a[i] > level ? 200 : 7;
}
KERNEL int vowels(const uint8_t *a, int n) {
    int count = 0;
    for (int i = 0; i < n; i++) count += a[i] == 1 || a[i] == 5 || a[i] == 9 || a[i] == 15 || a[i] == 21;
    return count;
}

int main(void) {
    TRY(uint8_t, add_light(out, a, b, n));
    TRY(uint8_t, mean(out, a, b, n));
    TRY(uint8_t, blend(out, a, b, n, at * 3));
    TRY(uint8_t, third(out, a, n));
    TRY(int, sevenths(out, a, n));
    TRY(int16_t, clip(out, a, n));
    TRY(uint8_t, above(out, a, n, at % 5 * 100 - 101));
    TRY(uint8_t, note(vowels(a, n)));
}
