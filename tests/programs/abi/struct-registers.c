/* Checks passing and returning structures of each register class as the argument registers run out. */
//@ each-pass-off
#include <stdio.h>
#include <stdlib.h>
typedef struct { char a, pad, b; } Tiny;
typedef struct { long a; int b; } Ints;
typedef struct { float a, pad, b; } Floats;
typedef struct { double a; long b; } FloatInt;
typedef struct { int a; float pad; double b; } IntFloat;
typedef struct { long a, pad, b; } Big;
typedef struct { long double a; int b; } Aligned;
#define SHAPE(T) \
    static T T##_fits(int i, int j, int k, int l, T s, int m, double x) { \
        s.a += i + j + k + l, s.b += m + x; return s; } \
    static T T##_tight(int i, int j, int k, int l, int m, T s, int n, T t) { \
        s.a += i + j + k + l + m + t.b, s.b += n * t.a; return s; } \
    static T T##_reals(double c, double d, double e, double f, double g, double h, double i, T s, double j) { \
        s.a += c + d + e + f + g + h + i, s.b += j; return s; } \
    static void T##_run(void) { \
        T (*volatile fits)(int, int, int, int, T, int, double) = T##_fits; \
        T s = {.a = 1, .b = 2}, p = fits(1, 2, 3, 4, s, 5, 6.0); \
        T q = T##_tight(1, 2, 3, 4, 5, p, 6, s), r = T##_reals(1, 2, 3, 4, 5, 6, 7, q, 8); \
        printf("%s %d %d %d %d %d %d %d\n", #T, (int)s.a, (int)p.a, (int)p.b, (int)q.a, (int)q.b, (int)r.a, (int)r.b); }
SHAPE(Tiny) SHAPE(Ints) SHAPE(Floats) SHAPE(FloatInt) SHAPE(IntFloat) SHAPE(Big) SHAPE(Aligned)
typedef struct { long double only; } Lone;
static Lone halve(Lone v) { v.only /= 2; return v; }
static volatile long source = -47;
int main(void) {
    long n = source;
    Tiny_run(), Ints_run(), Floats_run(), FloatInt_run(), IntFloat_run(), Big_run(), Aligned_run();
    Lone (*volatile fn)(Lone) = halve;
    for (int i = 0; i < 12; i++) fn((Lone){i});
    printf("%Lg %d %ld\n", fn(halve((Lone){n})).only, div(n, 5).rem, ldiv(n, 5).rem);
    return 0;
}
