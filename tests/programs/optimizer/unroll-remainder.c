/* Checks every small trip count, stride and early exit in loops that invite unrolling. */
//@ each-pass-off
#include <stdio.h>
static volatile int v_top = 19, v_stop = 11;
static unsigned mix(unsigned h, int i) { return h * 33 + i; }
int main(void) {
    int top = v_top, stop = v_stop;
    for (int n = -2; n <= top; n++) {
        unsigned up = 1, down = 1, strided = 1, broken = 1, once = 1;
        int i, j, k, m = 0;
        for (i = 0; i < n; i++) up = mix(up, i);
        for (int d = n; d >= 0; d -= 2) down = mix(down, d);
        for (j = 1; j <= n; j += 3) strided = mix(strided, j);
        for (k = 0; k < n; k++) {
            if (k == stop) break;
            if (k % 4 == 1) { k++; continue; }
            broken = mix(broken, k);
        }
        do once = mix(once, m); while (++m < n);
        printf("%d: %x %x %x %x %x %d %d %d %d\n", n, up, down, strided, broken, once, i, j, k, m);
    }
    return 0;
}
