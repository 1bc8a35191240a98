#include <stdlib.h>

int unlike(const unsigned char *a, const unsigned char *b, int n) {
    int sum = 0;
    for (int i = 0; i < n; i++) sum += abs(a[i] - b[i]);
    return sum;
}
