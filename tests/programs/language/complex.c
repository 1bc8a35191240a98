/* Complex numbers in all three precisions, also across calls into the C library. */
//@ flags: -lm
#include <complex.h>
#include <math.h>
#include <stdio.h>

static double complex origin = 1.5 - 2 * I;
static void show(long double complex z) { printf("%Lg %Lg\n", creall(z), cimagl(z)); }
static float complex square(float complex z) { return z * z; }
static long double complex halve(int pad, long double complex z) { return z / (2 + pad); }

int main(void) {
    double complex z = origin, w = CMPLX(3, 4);
    show(z + w), show(z - 1), show(z * w), show(z / w), show(-z), show(~z);
    show(square(w)), show(halve(0, w));
    z *= I, z += 2;
    __imag__ z += 10;
    show(z);
    show(z == w ? z : w);
    printf("%d %d %d %d %d\n", z != w, w == 3 + 4 * I, !z, (_Bool)(z - creal(z)), (int)w);
    printf("%g %g %Lg\n", cabs(w), cimagf(csqrtf(-w * conj(w))), creall(cexpl(w - w)));

    double real = 2;
    real *= w;
    double complex infinite = CMPLX(INFINITY, INFINITY) * CMPLX(real, 0);
    printf("%g %d %zu\n", real, isinf(creal(infinite)) != 0, sizeof(long double complex));
}
