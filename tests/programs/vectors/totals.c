/* Each lane keeps a total of its own, and what is handed on comes from the lane before. */
//@ look: -O2 --emit=ssa --after=vectorize --func=distance
//@ has: sum_differences
//@ look: -O2 --emit=ssa --after=vectorize --func=energy
//@ has: dot i16x
//@ look: -O2 --emit=ssa --after=vectorize --func=least
//@ has: reduce umin i8x
//@ look: -O2 --emit=ssa --after=vectorize --func=where_greatest
//@ has: reduce smax
//@ look: -O2 --emit=ssa --after=vectorize --func=greatest
//@ has: reduce fmax
//@ look: -O2 --emit=ssa --after=vectorize --func=steps
//@ has: shuffle
//@ look: -O2 --emit=ssa --after=vectorize --func=into_memory
//@ has: reduce add
//@ look: -O2 --emit=ssa --after=vectorize --func=in_order
//@ lacks: f32x
//@ look: -O2 -fassociative-math --emit=ssa --after=vectorize --func=in_order
//@ has: reduce fadd
#include "support/arrays.h"

KERNEL int distance(const uint8_t *a, const uint8_t *b, int n) {
    int sum = 0;
    for (int i = 0; i < n; i++) sum += abs(a[i] - b[i]);
    return sum;
}
KERNEL long energy(const int16_t *a, const int16_t *b, int n) {
    long sum = 0;
    for (int i = 0; i < n; i++) sum += a[i] * b[i];
    return sum;
}
KERNEL int least(const uint8_t *a, int n, int best) {
    for (int i = 0; i < n; i++) if (a[i] < best) best = a[i];
    return best;
}
KERNEL int where_greatest(const int *a, int n) {
    int best = -5, at = -1;
    for (int i = 0; i < n; i++) if (a[i] % 4 > best) best = a[i] % 4, at = i;
    return at;
}
KERNEL float greatest(const float *a, int n) {
    float best = -1;
    for (int i = 0; i < n; i++) if (a[i] > best) best = a[i];
    return best;
}
KERNEL float last_greatest(const float *a, int n) {
    float best = -1;
    for (int i = 0; i < n; i++) best = best > a[i] ? best : a[i];
    return best;
}
KERNEL void steps(unsigned *out, const unsigned *a, int n) {
    unsigned previous = 3;
    for (int i = 0; i < n; i++) out[i] = a[i] - previous, previous = a[i];
}
KERNEL void into_memory(unsigned *out, const unsigned *a, int n) {
    for (int i = 0; i < n; i++) *out += a[i];
}
KERNEL void into_the_last(unsigned *out, unsigned *sum, const unsigned *a, int n) {
    for (int i = 0; i < n; i++) out[i] = a[i] + 1, *sum = i * 3;
}
KERNEL float in_order(const float *a, int n) {
    float sum = 0;
    for (int i = 0; i < n; i++) sum += a[i];
    return sum;
}

/* The first of two zeros wins, or the last, and a NaN is skipped or starts afresh. */
static void spoil(float *a, int n, int how) {
    for (int i = 0; i < n; i++) a[i] = how % 2 ? (noise() & 1 ? 0.0f : -0.0f) : a[i];
    if (n > 20 && how % 3 == 0) a[n - 20] = __builtin_nanf("");
}

int main(void) {
    int16_t extreme[64];
    for (int i = 0; i < 64; i++) extreme[i] = -32768;
    printf("%ld\n", energy(extreme, extreme, 64));
    TRY(uint8_t, note(distance(a, b, n)));
    TRY(int16_t, note(energy(a, b, n)));
    TRY(uint8_t, note(least(a, n, at % 3 * 500 - 400)));
    TRY(int, note(where_greatest(a, n)));
    TRY(float, (spoil(b, n, at), *out = greatest(b, n)));
    TRY(float, (spoil(b, n, at), *out = last_greatest(b, n)));
    TRY(unsigned, steps(out, a, n));
    TRY(unsigned, into_memory(out, a, n));
    TRY(unsigned, into_the_last(out, b + n - 1, b, n));
    TRY(float, *out = in_order(a, n));
}
