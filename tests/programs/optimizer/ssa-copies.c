/* Checks swapped and rotated loop variables, previous values used after a loop, and loops with two entries. */
//@ each-pass-off
#include <stdio.h>
static volatile int v_top = 7, v_seed = 3;
static int swap(int n, int a, int b) { while (n--) { int t = a; a = b; b = t; } return a * 100 + b; }
static double rotate(int n, double a, double b, double c) {
    for (; n > 0; n--) { double t = a; a = b; b = c; c = t; }
    return a * 100 + b * 10 + c;
}
static int previous(int n, int x) {
    int before;
    do { before = x; x = x * 2 + 1; } while (--n > 0);
    return before * 1000 + x;
}
static int fan_out(int n, int a, int b, int c) {
    for (int i = 0; i < n; i++) {
        int old = a;
        if (i & 1) { a = b; b = old; c = old; continue; }
        a = c, c = b + old;
    }
    return a * 10000 + b * 100 + c;
}
static unsigned two_entries(int n, unsigned a, unsigned b) {
    unsigned t;
    if (n & 1) goto second;
first:
    t = a, a = b + 1, b = t;
    if (--n < 0) return a * 1000 + b;
second:
    t = b, b = a * 2, a = t;
    if (n % 3 == 2) { n--; goto second; }
    goto first;
}
int main(void) {
    int top = v_top, s = v_seed;
    for (int n = 0; n <= top; n++)
        printf("%d %g %d %d %u\n", swap(n, s, s + 1), rotate(n, s, s + 1, s + 2), previous(n, s),
               fan_out(n, s, s + 2, s + 4), two_entries(n, s, s + 5));
    return 0;
}
