// GNU C's vectors: initializers, operators, lanes, casts, and passing them to and from cc's code.
//@ cc: support/vector-peer.c
//@ each-pass-off
#include <stdarg.h>
#include <stdio.h>

typedef int ints __attribute__((vector_size(16)));
typedef unsigned short words __attribute__((vector_size(16)));
typedef signed char bytes __attribute__((vector_size(16)));
typedef float floats __attribute__((vector_size(16)));
typedef int loose __attribute__((vector_size(16), aligned(1)));
struct boxed { floats inside; };

ints peer_sum(int count, ...);
struct boxed peer_last(floats, floats, floats, floats, floats, floats, floats, double, struct boxed, floats);

static const ints steps[] = { { 1, 2 }, 3, 4, 5, 6, (ints){ 7, 8, 9, 10 } };

static void show(ints v) { printf("%d %d %d %d\n", v[0], v[1], v[2], v[3]); }

static ints product(int count, ...) {
    va_list list;
    va_start(list, count);
    ints all = { 1, 1, 1, 1 };
    while (count--)
        all *= va_arg(list, ints);
    va_end(list);
    return all;
}

int main(int argc, char **argv) {
    ints a = { argc, -7, 100, 1 << 20 }, b = steps[1], *p = &a;
    show(a + b * 2 - steps[0]);
    show(a / b % 5 ^ ~b);
    show(-a >> 1 | 1 << b);
    show((a < b) + (a == 100));
    *p++ += 3;
    a[argc] = (a * b)[2];
    show(argc > 1 ? b : a);

    words w = { 65535, 65535, 300, 4 };
    bytes narrow = (bytes)(w * w) >> 1;
    show((ints)(w * w + (w > 4)));
    show((ints)narrow);

    floats f = { 1.5f, -2, 0, 8 };
    show((ints)(-f / 4) ^ (f * f >= f + 1));
    struct boxed last = peer_last(f, f, f, f, f, f, f, 0.5, (struct boxed){ f * 2 }, f + 1);
    printf("%g %g\n", last.inside[0], last.inside[3]);
    show(peer_sum(10, a, b, a, b, a, b, a, b, a, steps[2]));
    show(product(9, b, b, steps[0], b, b, b, b, b, steps[2]));

    _Alignas(16) char raw[32] = { 0, 1, 0, 0, 0, 2 };
    *(loose *)(raw + 1) += b;
    ints kept = {};
    for (int i = 0; i < 4 * argc; i++)
        kept = raw[1 + 4 * i] & 1 ? *(loose *)(raw + i) : kept;
    show(kept);
    printf("%d %zu %zu\n", raw[5], sizeof(ints), _Alignof(struct boxed));
}
