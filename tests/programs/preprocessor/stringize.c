/* Checks spacing, escaping and suppressed expansion in the stringizing operator. */
//@ each-pass-off
#include <stdio.h>
#define RAW(...) #__VA_ARGS__
#define COOKED(...) RAW(__VA_ARGS__)
#define BOTH(x) #x, x
#define LIMIT 64
int main(void) {
    printf("<%s>\n", RAW(   unsigned    long	 total   ));
    printf("<%s> <%s>\n", RAW(a+b), RAW(a + b));
    printf("<%s>\n", RAW(left/* gap */right));
    printf("<%s>\n", RAW(first
                         second));
    printf("<%s>\n", RAW(spl\
it));
    printf("<%s>\n", RAW("tab\t  \"q\"" '\\' '"' L"w"));
    printf("<%s> <%s>\n", RAW(), RAW(p , q,r));
    printf("<%s> <%s>\n", RAW(LIMIT), COOKED(LIMIT));
    printf("<%s> %d\n", BOTH(LIMIT * 2));
    printf("<%s>\n", COOKED(RAW("in\n")));
    printf("<%s>\n", RAW(0x1P+3 007 1.50f 1e+x <: %>));
    return 0;
}
