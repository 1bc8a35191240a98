/* A variable-length array has its size from its declaration, and is freed however its scope ends. */
#include <alloca.h>
#include <stdint.h>
#include <stdio.h>

static int calls;
static int next(void) { return ++calls + 2; }

static long trace(int n, long matrix[n][n]) {
    long sum = 0;
    for (long (*row)[n] = matrix; row < matrix + n; row++) sum += (*row)[row - matrix];
    return sum;
}

/* Were any way out to leak, this would need gigabytes of stack. */
static int churn(int size) {
    int total = 0;
    for (int i = 0; i < 40000; i++) {
        volatile char outer[size];
        outer[size - 1] = 1;
    again:;
        switch (i % 4) {
        case 0: { volatile char a[size]; a[0] = 1; total += a[0]; continue; }
        case 1: { volatile char b[size]; b[0] = 2; total += b[0]; break; }
        case 2: { volatile char c[size]; c[0] = 3; total += c[0]; i++; goto again; }
        }
        total += outer[size - 1];
    }
    return total;
}

int main(void) {
    int n = 3;
    typedef long row[n];
    n = 100;
    row matrix[next()];
    for (int i = 0; i < 9; i++) matrix[i / 3][i % 3] = i * i;
    printf("%zu %zu %ld %d\n", sizeof matrix, sizeof(row), trace(3, matrix), calls);
    printf("%zu\n", sizeof(short[next()][2]));

    _Alignas(128) char aligned[n];
    char *first = alloca(n), *second = alloca(1);
    printf("%d %d %d\n", (int)((uintptr_t)aligned % 128), (int)((uintptr_t)second % 16), first != second);
    printf("%d\n", churn(100000));
}
