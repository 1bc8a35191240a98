/* Every kind of argument passes through `...`, in registers and once they have run out. */
#include <stdarg.h>
#include <stdio.h>

struct mixed { double d; int i; };
struct floats { float a, b, c; };
struct large { long words[5]; };

static void show(const char *kinds, va_list list) {
    for (; *kinds; kinds++) {
        if (*kinds == 'i') printf("%d ", va_arg(list, int));
        if (*kinds == 'd') printf("%g ", va_arg(list, double));
        if (*kinds == 'L') printf("%Lg ", va_arg(list, long double));
        if (*kinds == 's') printf("%s ", va_arg(list, char *));
        if (*kinds == 'w') printf("%ld ", (long)(va_arg(list, __int128) >> 64));
        if (*kinds == 'f') printf("%g ", va_arg(list, struct floats).c);
        if (*kinds == 'l') printf("%ld ", va_arg(list, struct large).words[4]);
        if (*kinds == 'm') {
            struct mixed m = va_arg(list, struct mixed);
            printf("%g/%d ", m.d, m.i);
        }
    }
    puts("");
}

static struct large twice(double named, const char *kinds, ...) {
    va_list list, copy;
    va_start(list, kinds);
    va_copy(copy, list);
    show(kinds, list);
    show(kinds, copy);
    va_end(copy);
    va_end(list);
    return (struct large){{named}};
}

int main(void) {
    struct mixed m = {1.5, 2};
    struct floats f = {3, 4, 5};
    struct large l = {{6, 7, 8, 9, 10}};
    __int128 wide = (__int128)11 << 64;
    twice(0, "idsL", (char)-1, 2.5f, "three", 4.5L);
    twice(0, "iiiiiiiddddddddd", 1, 2, 3, 4, 5, 6, 7, .1, .2, .3, .4, .5, .6, .7, .8, .9);
    twice(0, "mflmmmmffd", m, f, l, m, m, m, m, f, f, 0.25);
    printf("%ld\n", twice(12, "iiiwiiwL", 1, 2, 3, wide, 4, 5, wide, 6.0L).words[0]);
}
