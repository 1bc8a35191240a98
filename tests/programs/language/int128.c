/* 128-bit integers: carries, shifts across the halves, division and conversions. */
#include <stdio.h>

typedef unsigned __int128 u128;

static void show(u128 n) { printf("%016lx %016lx\n", (long)(n >> 64), (long)n); }
static __int128 crowded(long a, long b, long c, long d, long e, __int128 f, long g) {
    return a + b + c + d + e + f * g;
}
static int classify(__int128 n) {
    switch (n) {
    case -1: return 1;
    case (__int128)1 << 64: return 2;
    case 0: return 3;
    default: return 4;
    }
}
static u128 preset = (u128)0xfeed << 100 | 7;

int main(void) {
    volatile unsigned long most = -1;
    u128 a = (u128)most * most;
    __int128 b = -(__int128)most - 5;
    show(a), show(b), show(a + most + most + 1), show(a * b), show(~a ^ (b & preset));
    show(a / 1000003), show(a % preset), show(b / 7), show(b % 7);
    for (volatile int count = 0; count < 128; count += 63) show(a << count), show(a >> count), show(b >> count);
    printf("%d %d %d %d\n", b < 0, (u128)b > a, a <= preset, !(a << 127 << 1));
    printf("%g %g %Lg\n", (double)a, (float)b, (long double)b);
    show((u128)(most * 1e10)), show((__int128)(most * -2.5L));
    show(crowded(1, 2, 3, 4, 5, b, -3));
    printf("%d %d %d %d\n", classify(-1), classify((u128)most + 1), classify(0), classify(most));
}
