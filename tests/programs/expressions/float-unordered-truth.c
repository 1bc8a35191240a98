/* Checks comparisons and truth tests of NaN, infinity, zero and tiny values in all three floating types. */
//@ each-pass-off
#include <math.h>
#include <stdio.h>
static volatile double inputs[] = {NAN, INFINITY, -0.0, 0x1p-140, 2.0};
#define PROBE(name, T) static void name(T x, T y) { \
    int branches = 0, spins = 0; \
    if (x == y) branches |= 1; \
    if (x != y) branches |= 2; \
    if (x < y) branches |= 4; \
    if (x >= y) branches |= 8; \
    if (x) branches |= 16; \
    for (T t = x; t; t = 0) spins++; \
    printf("%d%d%d%d%d%d ", x == y, x != y, x < y, x <= y, x > y, x >= y); \
    printf("%d%d%d%d%d %d %d | ", !x, (_Bool)x, x && y, x || 0, x ? 1 : 0, branches, spins); }
PROBE(single, float)
PROBE(twofold, double)
PROBE(extended, long double)
int main(void) {
    for (int i = 0; i < 5; i++)
        for (int j = 0; j < 5; j += 2) {
            double x = inputs[i], y = inputs[j];
            single(x, y);
            twofold(x, y);
            extended(x, y);
            printf("\n");
        }
    return 0;
}
