/* An element-wise float loop over arrays that might overlap, for all the compiler knows. */
#include "kernel.h"

enum { N = 2048 };
float xs[N], ys[N];

KERNEL void saxpy(int n, float a, const float *x, float *y) {
    for (int i = 0; i < n; i++) y[i] = a * x[i] + y[i];
}

int main(void) {
    for (int i = 0; i < N; i++) xs[i] = next_random() % 64;
    for (int round = 0; round < 400000; round++) saxpy(N, round % 3 ? 0.5f : -0.75f, xs, ys);
    double total = 0;
    for (int i = 0; i < N; i++) total += ys[i];
    printf("%.1f\n", total);
}
