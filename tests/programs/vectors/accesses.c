/* Accesses that go backwards, come in groups, or have their bounds in memory; and loops around loops. */
//@ look: -O2 --emit=ssa --after=vectorize --func=reverse
//@ has: shuffle (3, 2, 1, 0)...
//@ look: -O2 --emit=ssa --after=vectorize --func=swap_ends
//@ has: i16x
//@ look: -O2 -mssse3 --emit=ssa --after=vectorize --func=swap_colours
//@ has: store i8x
//@ look: -O2 --emit=ssa --after=vectorize --func=evens
//@ has: load i32x
//@ look: -O2 --emit=ssa --after=vectorize --func=darken
//@ has: store i8x
//@ look: -O2 --emit=ssa --after=vectorize --func=filter
//@ has: phi f32x
//@ look: -O2 --emit=ssa --after=vectorize --func=down_columns
//@ has: store f32x
//@ look: -O2 --emit=ssa --after=vectorize --func=eight_apart
//@ has: i32x8
//@ lacks: i32x16
#include "support/arrays.h"

KERNEL void reverse(int *out, const int *a, int n) {
    for (int i = 0; i < n; i++) out[i] = a[n - 1 - i];
}
KERNEL void downward(int *out, const int *a, int n) {
    while (n--) out[n] = a[n] + n;
}
KERNEL void swap_ends(int16_t *out, int n) {
    for (int i = 0, j = n - 1; i < j; i++, j--) {
        int16_t first = out[i];
        out[i] = out[j];
        out[j] = first;
    }
}
KERNEL void swap_colours(uint8_t *out, const uint8_t *a, int n) {
    for (int i = 0; i < n; i++) {
        out[3 * i] = a[3 * i + 2];
        out[3 * i + 1] = a[3 * i + 1];
        out[3 * i + 2] = a[3 * i];
    }
}
KERNEL void evens(int *out, const int *a, int n) {
    for (int i = 0; i < n; i++) out[i] = a[2 * i] + 1;
}
KERNEL void eight_apart(int *out, int n) {
    for (int i = 0; i < n; i++) out[i + 8] = out[i] + 1;
}

struct row { int width; uint8_t *pixels; };

KERNEL void darken(struct row *row) {
    for (int x = 0; x < row->width; x++) row->pixels[x] /= 2;
}
KERNEL void filter(float *out, const float *a, const float *taps, int n, int count) {
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int k = 0; k < count; k++) sum += taps[k] * a[i + k];
        out[i] = sum;
    }
}
KERNEL void down_columns(float *out, int n, int width) {
    for (int x = 0; x < n; x++)
        for (int y = 1; y < 4; y++) out[y * width + x] += out[(y - 1) * width + x];
}

int main(void) {
    TRY(int, reverse(out, a, n));
    TRY(int, downward(out, a, n));
    TRY(int16_t, swap_ends(out, n));
    TRY(uint8_t, swap_colours(out, a, n));
    TRY(int, evens(out, a, n));
    TRY(int, eight_apart(out, n));
    TRY(uint8_t, darken(&(struct row){n, out}));
    TRY(float, filter(out, at % 7 ? b : a, b, n, at % 5));
    TRY(float, down_columns(out, n, at % 7 ? n : 3));

    /* This row's pixels run over its own width, and halve that. */
    struct { uint8_t before[40]; struct row row; } self = {{0}, {100}};
    self.row.pixels = (uint8_t *)&self;
    self.row.width = 44;
    darken(&self.row);
    printf("%d\n", self.row.width);
}
