/* Checks tentative definitions, composite types, block-scope externs and same-named local statics. */
//@ each-pass-off
#include <stdio.h>
int repeated, repeated;
extern int repeated;
long filled;
long filled = 12;
long filled;
static int hidden;
extern int hidden;
static int hidden = 5;
extern short sized[];
short sized[6];
extern short sized[];
int unsized[];
struct later whole;
struct later { long a, b; };
static int first(void) { static int count = 10; return count++; }
static int second(void) { static int count = 20; { static int count; count += 5; } return count++; }
int main(void) {
    int repeated = 1;
    {
        extern int repeated, below;
        int helper(void);
        repeated += 7 + below + helper();
    }
    unsized[0] = 3, whole.b = 4;
    first(), second();
    printf("%d %ld %d %zu %d %ld\n", repeated, filled, hidden, sizeof sized, unsized[0], whole.a + whole.b);
    printf("%d %d\n", first(), second());
    { extern int repeated; printf("%d\n", repeated); }
    return 0;
}
int below = 100;
int helper(void) { return 1000; }
