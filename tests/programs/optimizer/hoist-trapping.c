/* Checks that invariant divisions and loads stay under their guards and out of loops that never run. */
//@ each-pass-off
#include <limits.h>
#include <stdio.h>
static volatile int v_zero = 0, v_eight = 8, v_min = INT_MIN, v_minus = -1;
static int cell = 5, *volatile v_null, *volatile v_cell = &cell;
static int guarded(int n, int a, int d, const int *p) {
    int sum = 0;
    for (int i = 0; i < n; i++) {
        if (d != 0 && !(a == INT_MIN && d == -1)) sum += a / d + a % d;
        sum += p ? *p : i;
    }
    return sum;
}
static int unguarded(int n, int a, int d, const int *p) {
    int sum = 1;
    for (int i = 0; i < n; i++) sum += a / d + *p;
    return sum;
}
static int leaves_first(int n, int stop, int d, const int *p) {
    int sum = 2, i = 0;
    do {
        if (i == stop) break;
        sum += 100 % d + *p;
    } while (++i < n);
    return sum;
}
int main(void) {
    int zero = v_zero, n = v_eight, min = v_min, minus = v_minus, *none = v_null, *some = v_cell;
    printf("%d %d %d\n", guarded(n, 50, zero, none), guarded(n, min, minus, some), guarded(n, 50, n, none));
    printf("%d %d %d\n", unguarded(zero, 50, zero, none), unguarded(minus, min, minus, none), unguarded(n, 50, n, some));
    printf("%d %d\n", leaves_first(n, zero, zero, none), leaves_first(n, 3, n, some));
    return 0;
}
