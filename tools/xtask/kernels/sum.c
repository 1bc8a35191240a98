/* An integer reduction over an array that fits in the first-level cache. */
#include "kernel.h"

enum { N = 2048 };
int numbers[N];

KERNEL int sum(const int *a, int n) {
    int total = 0;
    for (int i = 0; i < n; i++) total += a[i];
    return total;
}

int main(void) {
    unsigned result = 0;
    for (int round = 0; round < 600000; round++) {
        numbers[round % N] = next_random() % 1000;
        result = result * 31 + sum(numbers, N);
    }
    printf("%u\n", result);
}
