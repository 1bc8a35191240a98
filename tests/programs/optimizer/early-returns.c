// Paths that return before the frame is built, and the arguments that must survive for the others.
//@ each-pass-off
#include <stdio.h>

#define SEPARATE __attribute__((noinline))

struct node { int key; struct node *next; };
static int calls;

SEPARATE int slow(int n) { return n * ++calls; }

SEPARATE int guarded(int *p, int n) {
    if (!p) return -1;
    if (*p == n) return 0;
    return slow(*p) + slow(n) + *p + n;
}

// The fast path is a loop.
SEPARATE int find(struct node *list, int key) {
    for (struct node *at = list; at; at = at->next)
        if (at->key == key) return 1;
    return slow(key) + (list ? list->key : key);
}

// The shift needs the register in which `d` arrives.
SEPARATE long shifted(long a, long b, int c, long d) {
    if (a << c == b) return d;
    return slow(c) + a + b + d;
}

// The loop's first round needs no frame, and its later rounds have one.
SEPARATE int retried(int n, int limit) {
    while (n < limit) n += slow(n);
    return n;
}

SEPARATE int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

int main(void) {
    struct node last = {2, 0}, first = {1, &last};
    for (volatile int n = 1; n < 5; n++) {
        int three = 3;
        printf("%d ", guarded(n == 1 ? 0 : &three, n));
        printf("%d ", find(n == 4 ? 0 : &first, n));
        printf("%ld ", shifted(1, 4, n, 100 * n));
        printf("%d %d\n", retried(n, 3 + n / 4), fibonacci(5 * n));
    }
}
