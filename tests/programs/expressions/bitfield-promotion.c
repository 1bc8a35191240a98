/* Checks the promoted type and value of bit-fields read directly or through assignment and increment. */
//@ each-pass-off
#include <stdio.h>
static struct { unsigned small : 5, almost : 31, full : 32; signed sign : 4; _Bool on : 1; } f = {6, 6, 6, -3, 1};
static volatile int source = 45;
int main(void) {
    int n = source, r;
    printf("%d %d %d\n", f.small - 7 < 0, f.almost - 7 < 0, f.full - 7 < 0);
    printf("%d %d %u\n", -12 / f.small, -12 / f.almost, -12 / f.full);
    printf("%ld %ld %ld\n", (long)-f.small, (long)~f.almost, (long)-f.full);
    printf("%d %d %d\n", (n ? f.small : f.almost) > -1, f.sign >> 1, f.on - 2);
    r = f.small = n;
    printf("%d\n", r);
    r = f.sign = n;
    printf("%d\n", r);
    r = (f.small += 20) - 2 < 0;
    printf("%d %d\n", r, f.small);
    f.small = 31;
    r = f.small++;
    printf("%d %d\n", r, f.small);
    r = --f.small;
    printf("%d\n", r);
    f.small /= -2;
    f.on = n - 1;
    printf("%d %d %d %u\n", f.small, f.on, f.almost, f.full);
    return 0;
}
