#include <limits.h>
#include <stdio.h>

int has_successor(int n) {
    return n + 1 > n;
}

int main(int argc, char **argv) {
    printf("%d\n", has_successor(INT_MAX - 1 + argc));
}
