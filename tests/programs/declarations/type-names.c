/* Checks type names in sizeof, casts and generic selections, including qualifiers below pointers. */
//@ each-pass-off
#include <stdio.h>
#define KIND(e) _Generic((e), int: "int", unsigned: "uint", long: "long", long long: "llong", \
    char: "char", signed char: "schar", int *: "int*", const int *: "const int*", \
    volatile int *: "volatile int*", char *: "char*", void *: "void*", const void *: "const void*", \
    int (*)[2]: "int(*)[2]", int (*)[3]: "int(*)[3]", long (*)(char): "function", default: "other")
struct rec { int n; char tag[6]; };
static long widen(const char c) { return c; }
int main(void) {
    const int fixed = 1;
    volatile int moving = 2;
    const struct rec r = {3, "x"};
    int two[2] = {0}, three[3] = {0}, calls = 0;
    char c = 'c';
    printf("%s, %s, %s, %s\n", KIND(fixed), KIND(&fixed), KIND(&moving), KIND(&r.n));
    printf("%s, %s, %s, %s\n", KIND(two), KIND(&two), KIND(&three), KIND(widen));
    printf("%s, %s, %s, %s\n", KIND(c), KIND(+c), KIND((signed char)c), KIND("s"));
    printf("%s, %s, %s\n", KIND(c ? two : &fixed), KIND(c ? two : (void *)0), KIND(c ? &fixed : (void *)two));
    printf("%s, %s, %s, %s\n", KIND(2147483648), KIND(0x80000000), KIND(1L + 1u), KIND(1LL + 1L));
    printf("%s\n", KIND(calls++));
    printf("%zu %zu %zu\n", sizeof(int *[5]), sizeof(int (*)[5]), sizeof(char (*[3])(void)));
    printf("%zu %zu\n", sizeof (short[]){1, 2, 3}, sizeof (struct rec){0}.tag);
    printf("%ld %d\n", ((long (*)(char))widen)('A'), calls);
    return 0;
}
