/* Labels as values, in a static table and in variables. */
#include <stdio.h>

enum { PUSH, ADD, REPEAT, HALT };

static long interpret(const unsigned char *code) {
    static const void *const handlers[] = {&&push, &&add, &&repeat, &&halt};
    long stack[4], *top = stack, rounds = 0;
    goto *handlers[*code++];
push:
    *top++ = *code++;
    goto *handlers[*code++];
add:
    top--, top[-1] += *top + rounds;
    goto *handlers[*code++];
repeat:
    if (++rounds < 10) code -= 4;
    goto *handlers[*code++];
halt:
    return top[-1];
}

static int swap_until(int limit) {
    int a = 1, b = 2, steps = 0;
    void *next = &&swap;
swap:
    { int old = a; a = b; b = old; }
    if (++steps == limit) next = &&done;
    goto *next;
done:
    return a * 10 + b;
}

int main(void) {
    printf("%ld\n", interpret((unsigned char[]){PUSH, 1, PUSH, 2, ADD, REPEAT, HALT}));
    printf("%d %d\n", swap_until(3), swap_until(4));
}
