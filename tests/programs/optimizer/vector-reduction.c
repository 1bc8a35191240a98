/* Checks that floating reductions keep their order and integer reductions keep their width and first match. */
//@ each-pass-off
#include <stdio.h>
static volatile float v_big = 0x1p24f;
static volatile int v_longest = 35;
int main(void) {
    float big = v_big, f[40];
    double d[40];
    int longest = v_longest, w[40];
    signed char c[40];
    for (int i = 0; i < 40; i++) {
        f[i] = i % 8 == 0 ? big : i % 8 == 5 ? -big : 1.0f;
        d[i] = i % 6 == 0 ? big * 0x1p29 : i % 6 == 3 ? big * -0x1p29 : 0.75;
        w[i] = 2000000000 - (i - longest) % 7 * 3;
        c[i] = (i * longest) % 256 - 128;
    }
    for (int n = 0; n <= longest; n += n < 9 ? 1 : 13) {
        float fs = 0, product = 1;
        double ds = 0;
        long wide = 0;
        int dot = 0, best = 0;
        for (int i = 0; i < n; i++) fs += f[i];
        for (int i = 0; i < n; i++) ds += d[i];
        for (int i = 0; i < n; i++) product *= 1.0f + c[i] / 384.0f;
        for (int i = 0; i < n; i++) wide += w[i];
        for (int i = 0; i < n; i++) dot += c[i] * (unsigned char)c[i];
        for (int i = 0; i < n; i++) if (w[i] > w[best]) best = i;
        printf("%d: %a %a %a %ld %d %d\n", n, fs, ds, product, wide, dot, best);
    }
    return 0;
}
