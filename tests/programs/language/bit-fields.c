/* Bit-fields keep their neighbours, wrap to their width, and may straddle words when packed. */
#include <stdio.h>
#include <string.h>

struct small { unsigned a : 3; int b : 4; _Bool c : 1; char after; long wide : 40; };
struct __attribute__((packed)) tight { unsigned a : 7; unsigned long b : 64; int c : 17; };
struct three { char before; int field : 24; };
struct spaced { int a : 1; int : 0; int b : 2; int : 5; unsigned c : 9; };
enum colour { RED, GREEN, BLUE };
struct tagged { enum colour colour : 2; unsigned __int128 huge : 100; };

static struct small fixed = {9, -3, 1, 'x', -2};

int main(void) {
    struct small s = {.b = 7, .after = 'y'};
    printf("%u %d %d %c %ld\n", fixed.a, fixed.b, fixed.c, fixed.after, (long)fixed.wide);
    int stored = s.b += 1;
    int before = s.a--;
    s.c = 256;
    s.wide = 1L << 39;
    printf("%d %d %u %d %c %ld\n", stored, before, s.a, s.c, s.after, (long)s.wide);

    struct tight t;
    memset(&t, 0xff, sizeof t);
    t.b = 0x0123456789abcdef;
    printf("%zu %u %lx %d\n", sizeof t, t.a, t.b, t.c);
    t.c = 0x10001, t.a ^= 5;
    printf("%u %lx %d\n", t.a, t.b, t.c);

    struct three h = {'h', -70000};
    h.field *= 3;
    printf("%zu %c %d\n", sizeof h, h.before, h.field);

    volatile struct spaced p = {-1, 1, 511};
    p.c++;
    printf("%zu %d %d %u\n", sizeof p, p.a, p.b, p.c);

    struct tagged g = {BLUE, 0};
    g.huge = -1;
    unsigned __int128 huge = g.huge;
    printf("%d %lx %lx\n", g.colour, (long)(huge >> 64), (long)huge);
}
