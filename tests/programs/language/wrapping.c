/* With these options, signed overflow wraps and any type may alias any other. */
//@ flags: -fwrapv -fno-strict-aliasing
#include <limits.h>
#include <stdio.h>

__attribute__((noinline)) int grows(int n) { return n + 1 > n; }
__attribute__((noinline)) int overwrite(int *whole, float *real) {
    *whole = 1;
    *real = 0;
    return *whole;
}

int main(void) {
    int doublings = 0, cell;
    for (int n = 1; n > 0; n *= 2) doublings++;
    printf("%d %d %d\n", grows(INT_MAX), doublings, overwrite(&cell, (float *)&cell));
}
