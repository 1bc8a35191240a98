/* Matrix multiplication in its plain form: the inner loop walks a row and a column. */
#include "kernel.h"

KERNEL void multiply(int n, const double *a, const double *b, double *c) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            double total = 0;
            for (int k = 0; k < n; k++) total += a[i * n + k] * b[k * n + j];
            c[i * n + j] = total;
        }
}

int main(void) {
    enum { N = 150 };
    static double a[N * N], b[N * N], c[N * N];
    for (int i = 0; i < N * N; i++) a[i] = next_random() % 16, b[i] = next_random() % 16;
    double result = 0;
    for (int round = 0; round < 100; round++) {
        multiply(N - round % 2, a, b, c);
        result += c[round * 131];
    }
    printf("%.0f\n", result);
}
