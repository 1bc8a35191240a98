/* Checks token pasting with empty operands, unexpanded operands and results of every token class. */
//@ each-pass-off
#include <stdio.h>
#define TEXT_(...) #__VA_ARGS__
#define TEXT(...) TEXT_(__VA_ARGS__)
#define JOIN(l, r) l##r
#define JOIN_LATE(l, r) JOIN(l, r)
#define JOIN3(l, m, r) l##m##r
#define BOXED(pre, post) [pre##mid##post]
#define TAIL(head, ...) head##__VA_ARGS__
#define WIDTH 12
#define WIDTHmax 99
int main(void) {
    int mid = 1, xmid = 2, midy = 0, table[] = {10, 20, 30};
    struct { int field; } obj = {7}, *ptr = &obj;
    printf("%d %d %d\n", table BOXED(,), table BOXED(x,), table BOXED(,y));
    printf("%d %d %d %d\n", JOIN3(4,,), JOIN3(,5,), JOIN3(,,6), JOIN3(7,,8));
    printf("<%s> <%s>\n", TEXT(JOIN(,)), TEXT(JOIN3(,,)));
    printf("%d %d\n", JOIN(WIDTH, max), JOIN_LATE(WIDTH, 5));
    printf("%s\n", TEXT(JOIN(a b, c d)));
    printf("%s|%s\n", TEXT(TAIL(k,)), TEXT(TAIL(k, 1, 2)));
    mid JOIN3(<, <, =) 4;
    printf("%d %d\n", mid, ptr JOIN(-, >) field);
    printf("%g %g %d\n", JOIN3(2, ., 5), JOIN(1e+, 2), JOIN(0x, 1f));
    printf("%zu %zu\n", sizeof JOIN(L, "ab"), sizeof JOIN(3, UL));
    return 0;
}
