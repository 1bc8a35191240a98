/* Checks that inlined calls share static locals but get fresh automatic locals and private copies of arguments. */
//@ each-pass-off
#include <stdio.h>
static volatile int v_three = 3;
struct box { int v[6]; };
static struct box shared;
static inline int ticket(void) { static int next = 100; return next++; }
static inline int *slot(void) { static int one; return &one; }
static inline int spoil(struct box b, int k) { b.v[k] = -1; return b.v[k] + b.v[0]; }
static inline int snapshot(struct box b, int k) { shared.v[k] += 50; return b.v[k]; }
static inline struct box reversed(const struct box *b) {
    struct box r;
    for (int i = 0; i < 6; i++) r.v[i] = b->v[5 - i];
    return r;
}
static inline int fresh(int k) { int tally[4] = {0}; tally[k] += k + 1; return tally[0] + tally[1] + tally[2]; }
static inline int drain(int n) { int sum = 0; while (n) sum += n--; return sum; }
static inline int narrow(unsigned char c) { return c + c; }
int main(void) {
    int k = v_three, a = ticket(), b = ticket(), (*volatile indirect)(void) = ticket, c = indirect();
    *slot() = k;
    printf("%d %d %d %d\n", a, b, c, *slot());
    for (int i = 0; i < 6; i++) shared.v[i] = i * k + 1;
    a = spoil(shared, k), b = snapshot(shared, k);
    printf("%d %d %d\n", a, b, shared.v[k]);
    shared = reversed(&shared);
    for (int i = 0; i < 6; i++) printf("%d ", shared.v[i]);
    for (int i = 0; i < k; i++) printf("%d ", fresh(i));
    a = drain(k), b = narrow(k++ * 100);
    printf("%d %d %d\n", a, b, k);
    return 0;
}
