/* A loop gets a version for AVX2 where that is allowed, and its results and exits come back from it. */
//@ look: -O3 -S -o -
//@ within: scale.special1
//@ has: ymm
//@ has: vzeroupper
//@ within: scale
//@ lacks: ymm
//@ has: mulps
//@ look: -O3 --explain -S -o /dev/null
//@ has: gets a second version, which runs if the processor has AVX2
//@ has: in the copy where the processor has AVX2, the `for` loop on line ... is vectorized
//@ look: -O2 -S -o -
//@ lacks: ymm
//@ look: -O3 -fno-dispatch -S -o -
//@ lacks: ymm
//@ look: -O3 -mno-avx -S -o -
//@ lacks: ymm
//@ look: -O3 -ffreestanding -S -o -
//@ lacks: ymm
//@ look: -O3 -march=x86-64-v3 -S -o -
//@ lacks: special
#include "support/arrays.h"

KERNEL void scale(float *out, const float *a, int n, float by) {
    for (int i = 0; i < n; i++) out[i] = a[i] * by + 0.1f;
}

KERNEL long two_results(const int *a, int n, _Bool is_doubled) {
    int sum = 0, best = 0;
    for (int i = 0; i < n; i++) {
        sum += is_doubled ? 2 * a[i] : a[i];
        if (a[i] > best) best = a[i];
    }
    return (long)sum * 1000 + best;
}

KERNEL int two_exits(const int *a, int n, int rows) {
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < n; x++)
            if (a[y * n + x] > 99500) return y * 1000 + x;
    return -1;
}

int main(void) {
    TRY(float, scale(out, a, n, 1.7f));
    TRY(int, note(two_results(a, n, at & 1)));
    TRY(int, note(two_exits(a, n, at % 4)));
}
