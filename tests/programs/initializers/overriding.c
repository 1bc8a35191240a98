// A later designator replaces an earlier value, the same in static and automatic objects.
#include <stdio.h>
#include <string.h>

struct pair { int a, b; };
struct mixed {
    struct pair pairs[2];
    union { long whole; struct { char low, high; }; };
    char name[6];
    unsigned flag : 1, : 2, level : 9;
    long long wide : 40;
    struct {} nothing;
    int last;
};
struct flexible { int count; short items[]; };

static void show(const struct mixed *m) {
    printf("%d %d %d %d | %d %d | %.6s | %d %d %lld | %d\n", m->pairs[0].a, m->pairs[0].b,
           m->pairs[1].a, m->pairs[1].b, m->low, m->high, m->name, m->flag, m->level,
           (long long)m->wide, m->last);
}

#define BOTH(...) do { \
        static struct mixed fixed = __VA_ARGS__; \
        struct mixed local = __VA_ARGS__; \
        show(&fixed), show(&local); \
    } while (0)

static int calls;
static int next(void) { return ++calls; }

static const struct pair origin = { 8, 9 };
static struct pair copies[] = { origin, (struct pair){ .b = 2 }, [3] = origin };
static struct flexible grown = { 3, { 10, 20, 30 } };
static const char *tail = &"prefix"[3];
static char grid[3][4] = { [0 ... 2] = "ab", [1][1] = 'X' };

int main(void) {
    BOTH({ 1, 2, 3, 4, 0x0605, "name", 1, 300, -5, {}, 7 });
    BOTH({ .pairs = { { 1, 2 }, { 3, 4 } }, .pairs[0] = { 5 }, 6 });
    BOTH({ .pairs[0 ... 1].b = 4, .pairs[1].a = 3 });
    BOTH({ .whole = -1, .high = 2 });
    BOTH({ .low = 1, .high = 2, "sixsix", .name[2] = '-', '+' });
    BOTH({ .level = 511, .flag = 1, .level = 2, -1 });

    int once[4] = { [0 ... 3] = next() };
    printf("%d %d %d\n", once[0], once[3], calls);
    printf("%zu %d %d %d\n", sizeof copies / sizeof *copies, copies[1].b, copies[2].a, copies[3].b);
    printf("%d %s %s %s %s\n", grown.items[2], tail, grid[0], grid[1], grid[2]);
}
