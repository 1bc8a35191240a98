/* Lanes that skip some arithmetic must not raise its exceptions, and a root must still set errno. */
//@ flags: -lm
//@ look: -O2 --emit=ssa --after=vectorize --func=inverses
//@ has: fdiv f32x
//@ look: -O2 --emit=ssa --after=vectorize --func=roots
//@ has: fsqrt f64x
//@ look: -O2 --emit=ssa --after=vectorize --func=small_integers
//@ has: ftos f32x
#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <stdio.h>

#define KERNEL __attribute__((noinline))
enum { N = 203 };

KERNEL void inverses(float *out, const float *a, int n) {
    for (int i = 0; i < n; i++) out[i] = a[i] != 0 ? 1 / a[i] : 0;
}
KERNEL void small_integers(int *out, const float *a, int n) {
    for (int i = 0; i < n; i++) out[i] = a[i] < 1000 ? (int)a[i] : -1;
}
KERNEL void roots(double *out, const double *a, int n) {
    for (int i = 0; i < n; i++) out[i] = sqrt(a[i]);
}

int main(void) {
    static float a[N], b[N];
    static double c[N], d[N];
    static int numbers[N];
    for (int i = 0; i < N; i++) a[i] = i % 3 == 0 ? 0 : i % 3 == 1 ? 4 : 0x1p80f, c[i] = i * i;
    feclearexcept(FE_ALL_EXCEPT);
    inverses(b, a, N);
    small_integers(numbers, a, N);
    roots(d, c, N);
    printf("%d %d: %g %d %g\n", fetestexcept(FE_ALL_EXCEPT), errno, b[100], numbers[101], d[200]);
    c[77] = -1;
    roots(c, c, N);
    printf("%d %g %d %g\n", errno == EDOM, c[76], isnan(c[77]) != 0, c[78]);
}
