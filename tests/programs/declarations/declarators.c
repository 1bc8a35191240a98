/* Checks nested, mixed and qualified declarators and freely ordered specifiers. */
//@ each-pass-off
#include <stdio.h>
static int plus(int), counter = 4, minus(int), *where = &counter, grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
typedef int unary(int);
static unary negate;
long typedef unsigned int long wide;
static int plus(int v) { return v + 1; }
static int minus(int v) { return v - 1; }
static int negate(int v) { return -v; }
static int (*choose(int k))(int) {
    static unary *const all[] = {plus, &minus, *negate};
    return all[k];
}
static int (*row(int k))[3] { return grid + k; }
static int total(const int a[static 3], int b[const restrict], int c[volatile 1]) {
    return a[2] + b[0] + c[0];
}
static int call(int(int), int ((v)));
static int call(int fn(int), int ((v))) { return (**fn)(v); }
static int size_of_param(char (a)[40]) { return sizeof &a[0] == sizeof(char *); }
int main(void) {
    int (*(*picker)(int))(int) = choose, (*(rows[2]))[3] = {row(1), row(0)};
    const wide static volatile big = -1;
    printf("%d %d %d\n", picker(0)(10), (*picker)(1)(10), (*choose(2))(10));
    printf("%d %d %d\n", (*rows[0])[1], 2[*rows[1]], total(grid[0], grid[1], where));
    printf("%d %d %llu\n", call(negate, 8), size_of_param(0), big);
    return 0;
}
