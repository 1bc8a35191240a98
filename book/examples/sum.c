#include <stdio.h>

int sum(const int *a, int n) {
    int total = 0;
    for (int i = 0; i < n; i++)
        total += a[i];
    return total;
}

int main(void) {
    int primes[] = {2, 3, 5, 7, 11};
    printf("%d\n", sum(primes, 5));
}
