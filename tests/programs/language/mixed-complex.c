// A real operand beside a complex one gains no imaginary zero, which an infinity would make a NaN.
#include <complex.h>
#include <math.h>
#include <stdio.h>

static void show(double complex z) { printf("%g %g\n", creal(z), cimag(z)); }

int main(void) {
    volatile double infinity = INFINITY, two = 2;
    double complex z = CMPLX(infinity, 1), flat = CMPLX(two, -0.0);
    show(z * two), show(3 * z), show(z / two), show(flat + two), show(5 - CMPLX(two, 0));
    show(two / CMPLX(two, two));
    z *= 4;
    show(z);
}
