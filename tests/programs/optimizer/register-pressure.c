/* Checks many integer and floating values that stay live across calls, shifts, divisions and permuted arguments. */
//@ each-pass-off
#include <stdio.h>
static volatile unsigned long v_seed = 0x9e3779b97f4a7c15;
static volatile int v_rounds = 5;
#define EACH(X) X(0, 1) X(1, 2) X(2, 3) X(3, 4) X(4, 5) X(5, 6) X(6, 7) X(7, 8) X(8, 9) \
    X(9, 10) X(10, 11) X(11, 12) X(12, 13) X(13, 14) X(14, 15) X(15, 16) X(16, 17) X(17, 0)
typedef unsigned long word;
static word churn(word a, word b, word c, word d, word e, word f, word g, double x, double y) {
    char text[64];
    return a + 3 * b + 5 * c + 7 * d + 11 * e + 13 * f + 17 * g + snprintf(text, sizeof text, "%g %Lg", x, (long double)y);
}
static word (*volatile v_churn)(word, word, word, word, word, word, word, double, double) = churn;
static word permute(word a, word b, word c, word d, word e, word f, word g, double x, double y) {
    return v_churn(b, c, a, e, d, g, f, y, x) ^ d;
}
int main(void) {
    word seed = v_seed;
    int rounds = v_rounds;
    long double extended = rounds / 3.0L;
#define DECLARE(i, j) word n##i = seed * (2 * i + 1); double f##i = (seed >> i & 255) / 4.0;
    EACH(DECLARE)
    for (int r = 0; r < rounds; r++) {
        word got = permute(n0, n3, n6, n9, n12, n15, n17, f0, f9);
#define UPDATE(i, j) n##i += (got >> (n##j & 31)) + n##j / (n##i % 13 + 1); f##i = f##j - f##i + i;
        EACH(UPDATE)
        extended = extended * 2 + (v_churn(n1, n1, n2, n2, 0, got, n4, f1, f1) & 15);
    }
#define SHOW(i, j) printf("%016lx %g\n", n##i, f##i);
    EACH(SHOW)
    printf("%.20Lg\n", extended);
    return 0;
}
