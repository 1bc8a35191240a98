#include <stdio.h>

long count_down(long n, long steps) {
    if (n == 0)
        return steps;
    return count_down(n - 1, steps + 1);
}

int main(void) {
    printf("%ld\n", count_down(100000000, 0));
}
