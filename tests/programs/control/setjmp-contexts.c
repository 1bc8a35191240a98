/* Checks each permitted setjmp context and that volatile and unchanged locals survive a long jump. */
//@ each-pass-off
#include <setjmp.h>
#include <stdio.h>
static jmp_buf outer, inner;
static volatile int source = 6;
static void dive(jmp_buf to, int depth, int code) {
    volatile long filler[16];
    for (int i = 0; i < 16; i++) filler[i] = -depth;
    if (depth == 0) longjmp(to, code);
    if (depth > 0) dive(to, depth - 1, code);
    source = filler[3];
}
int main(void) {
    const int kept = source * 7;
    const double real = kept / 4.0;
    volatile int tries = 0, late;
    volatile struct { long a, b; } pair = {0, 0};
    if (4 > setjmp(outer)) { tries++; dive(outer, 3, tries); }
    printf("%d\n", tries);
    while (setjmp(outer) != 30) { pair.b += 10; dive(outer, 1, pair.b); }
    printf("%ld\n", pair.b);
    if (!setjmp(outer)) { late = 77; dive(outer, 2, 0); }
    printf("%d\n", late);
    switch (setjmp(outer)) {
    case 0:
        if (setjmp(inner)) dive(outer, 2, -5);
        pair.a = 1;
        dive(inner, 4, 9);
        break;
    case -5: pair.a += 100; dive(outer, 0, 0); break;
    case 1: pair.a += 1000; break;
    }
    printf("%ld %d %g\n", pair.a, kept, real);
    return 0;
}
