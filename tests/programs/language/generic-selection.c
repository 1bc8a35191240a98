/* `_Generic` chooses by the operand's type after decay, and evaluates only what it chose. */
//@ flags: -lm
#include <stdio.h>
#include <tgmath.h>

#define KIND(x) _Generic((x), char: "char", signed char: "signed char", int: "int", long: "long", \
    unsigned: "unsigned", float: "float", double: "double", long double: "long double", \
    char *: "char *", const char *: "const char *", int (*)(void): "function", default: "other")

int main(void) {
    const char letters[2] = "a";
    const int count = 0;
    int changes = 0;
    puts(KIND('a')), puts(KIND(letters[0])), puts(KIND(+letters[0])), puts(KIND(count));
    puts(KIND(letters)), puts(KIND("text")), puts(KIND(main)), puts(KIND(1LL));
    puts(KIND(0x80000000)), puts(KIND(2147483648)), puts(KIND(1 ? 1u : 1.0f));
    puts(KIND(sqrt(4.0f))), puts(KIND(sqrt(4))), puts(KIND(pow(2.0f, 2.0L)));
    _Generic(changes++, int: changes, default: changes--) += 5;
    printf("%d\n", changes);
}
