#include <stdio.h>

__attribute__((noinline)) int strangers(int *p, float *q) {
    *p = 1;
    *q = 2;
    return *p;
}

int main(void) {
    int n;
    printf("%d\n", strangers(&n, (float *)&n));
}
