// Vectors of every size: their operators, the shuffles, and passing them to and from cc's code.
//@ cc: support/vector-sizes-peer.c
#include "support/vector-sizes.h"
#include <stdarg.h>
#include <stdio.h>

#define SHOW(...) { \
        __auto_type it = (__VA_ARGS__); \
        double sum = 0; \
        for (unsigned lane = 0; lane < sizeof it / sizeof it[0]; lane++) \
            sum = sum * 1.0625 + it[lane]; \
        printf(" %.12g", sum); \
    }

#define TRY(name, lane, size) \
    static name back_##name(int n, name a, double x, struct name b) { return a * (lane)n - b.inside + (lane)x; } \
    static name first_##name(int count, ...) { \
        va_list list; \
        va_start(list, count); \
        name first = va_arg(list, name); \
        va_end(list); \
        return first; \
    } \
    static void try_##name(int one) { \
        name a, b = { 3 }; \
        for (unsigned at = 0; at < size / sizeof(lane); at++) \
            a[at] = at % 7 + one; \
        b[0] += one; \
        b++; \
        printf(#name); \
        SHOW(peer_##name(back_##name, a, 3, (struct name){ b }, -a / b)) \
        SHOW(first_##name(1, a * 2)) SHOW(a < b) SHOW(a != 2) \
        puts(""); \
    }
SIZES(TRY)

typedef int ints __attribute__((vector_size(16)));
typedef unsigned counts __attribute__((vector_size(16)));
typedef unsigned char bytes __attribute__((vector_size(4)));
static const ints reversed = { 3, 2, 1, 0 };

int main(int argc, char **argv) {
#define CALL(name, lane, size) try_##name(argc);
    SIZES(CALL)
    ints a = { argc, -20, 300, -4000 }, b = a * a;
    SHOW(__builtin_shuffle(a, reversed)) SHOW(__builtin_shuffle(a, b, (ints){ 7, 0, 13, -2 }))
    SHOW(__builtin_shuffle(a, b, a + reversed)) SHOW(__builtin_shuffle(b, a))
    SHOW(__builtin_shufflevector(a, b, 1, 6)) SHOW(__builtin_shufflevector(a, (i64){ 8, 9 }, 0, 5, 4, 3))
    SHOW(__builtin_convertvector(a, d32)) SHOW(__builtin_convertvector(a, bytes))
    SHOW(__builtin_convertvector((bytes)(argc - 9), d32)) SHOW(__builtin_convertvector((d32){ 2.5, -argc }, ints))
    SHOW(a >> (counts){ 1, 2, 3, 4 }) SHOW(a % 7)
    printf(" %ld\n", (long)(c8){ 1, 2, argc });
}
