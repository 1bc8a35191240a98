/* The x87's format: arithmetic, every conversion, comparisons, and crossing calls. */
//@ flags: -lm
#include <float.h>
#include <math.h>
#include <stdio.h>

struct boxed { long double value; };
static long double table[] = {0.1L, -1e4000L, 0x1p-16445L, 1.0L / 3};

static long double mix(int a, long double b, double c, long double d) { return a + b * c - d; }
static struct boxed twice(struct boxed box) { return (struct boxed){box.value * 2}; }

int main(void) {
    volatile long double one = 1, zero = 0, big = 18446744073709551615.0L;
    printf("%La %La %La %La\n", table[0], table[1], table[2], table[3]);
    printf("%d %d\n", one + LDBL_EPSILON > one, one + LDBL_EPSILON / 2 > one);
    printf("%.20Lf %.20Lf\n", mix(1, table[3], 0.5, one), twice((struct boxed){table[0]}).value);
    printf("%lu %ld %d %u\n", (unsigned long)big, (long)(-big / 4), (short)(-one * 7.9), (unsigned)(one * 4e9));
    volatile unsigned long most = -1;
    volatile signed char least = -128;
    printf("%.1Lf %.1Lf %g %g\n", (long double)most, (long double)least, (double)table[3], (float)table[1]);

    long double nan = zero / zero, sum = 0;
    printf("%d %d %d %d %d\n", nan == nan, nan != nan, nan < one, nan >= one, !nan);
    for (int i = 1; i <= 10; i++) sum += i % 2 ? one / i : -one / i;
    sum++;
    printf("%.18Lf %.18Lf %d %Lg\n", sum, sqrtl(one + one), !!signbit(-zero), fabsl(-sum));
}
