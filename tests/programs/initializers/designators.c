/* Checks out-of-order, nested, overriding and continued designators in static and automatic objects. */
//@ each-pass-off
#include <stdio.h>
struct span { short lo, hi; };
struct job {
    char state;
    struct span parts[3];
    union { int code; unsigned char raw[4]; };
    struct { long begin, end; };
    unsigned flag : 3, mode : 5;
};
#define FIRST {.mode = 17, .end = 9, .parts[1].hi = 4, 5, 6, 7, .state = 1, .flag = 2}
#define SECOND {.parts = {[2] = {1, 2}, [0] = {3, 4}}, .parts[2].lo = 8, .raw[0] = 3, 4, 1, 2, 30, 40, 5}
#define THIRD {.parts[0].hi = 5, .parts[0] = {6}, .code = 1, .code = 2, .begin = 3}
static struct job fixed[] = {FIRST, SECOND, [3] = THIRD};
static void show(const struct job *j, int n) {
    for (; n > 0; n--, j++) {
        printf("%d", j->state);
        for (int i = 0; i < 3; i++) printf(" (%d %d)", j->parts[i].lo, j->parts[i].hi);
        printf(" %#x %ld %ld %d %d\n", (unsigned)j->code, j->begin, j->end, j->flag, j->mode);
    }
}
int main(void) {
    struct job local[] = {FIRST, SECOND, [3] = THIRD};
    int sparse[] = {[6] = 1, [2] = 2, 3, [0] = 4};
    show(fixed, sizeof fixed / sizeof *fixed);
    show(local, sizeof local / sizeof *local);
    for (unsigned i = 0; i < sizeof sparse / sizeof *sparse; i++) printf("%d ", sparse[i]);
    printf("\n");
    return 0;
}
