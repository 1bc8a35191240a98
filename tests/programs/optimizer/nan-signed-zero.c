/* Checks floating identities and inverted comparisons that fail for NaN, infinity and negative zero. */
//@ each-pass-off
#include <math.h>
#include <stdio.h>
#include <string.h>
static volatile double inputs[] = {0.0, -0.0, NAN, INFINITY, -3.0}, v_zero = 0.0;
static void show(double v) {
    unsigned long bits;
    memcpy(&bits, &v, sizeof bits);
    if (bits << 1 > 0xffe0000000000000) printf("nan ");
    else printf("%g ", v);
}
int main(void) {
    double zero = v_zero;
    for (int i = 0; i < 5; i++) {
        double x = inputs[i];
        show(x + 0.0), show(x - 0.0), show(x + -0.0), show(0.0 - x), show(-x);
        show(x * 0.0), show(x - x), show(x / x), show(x * -1.0), show(-(x - zero)), show(zero - x);
        show(x < zero ? x : zero), show(x > zero ? x : zero), show(x <= zero ? x : zero);
        show(x < 0 ? -x : x), show(fabs(x)), show(-(float)x), show(-(long double)x);
        show(x == 0.0 ? x : 1.0), show(x == zero ? 1 / x : 1.0);
        printf("| %d %d %d %d %d %d\n", x == x, x != x, !(x < zero), x >= zero, x < zero || x >= zero,
               x < zero || x > zero);
    }
    return 0;
}
