// `asm goto` jumps to C's labels, by name or by number, with or without outputs.
#include <stdio.h>

static int checked_add(int a, int b, int *sum) {
    asm goto("addl %[b], %[a]; jo %l[overflow]" : [a] "+r"(a) : [b] "r"(b) : "cc" : overflow);
    *sum = a;
    return 1;
overflow:
    return 0;
}

static const char *sign(long n) {
    asm goto("testq %0, %%rdi; js %l1; jz %l2" : : "D"(n) : "cc" : negative, zero);
    return "positive";
negative:
    return "negative";
zero:
    return "zero";
}

int main(void) {
    int sum = 0;
    for (int i = 0; i < 4; i++) {
        int fits = checked_add(sum, 1000000000, &sum);
        printf("%d %d %s\n", fits, sum, sign(i - 1));
    }
    int turns = 0;
again:
    turns++;
    asm goto("cmpl $3, %0; jl %l[again]" : : "r"(turns) : "cc" : again);
    printf("%d\n", turns);
}
