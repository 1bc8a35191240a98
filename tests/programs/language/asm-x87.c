// Operands of `asm` on the x87 stack. It holds eight numbers, so a leak would soon show as a NaN.
#include <stdio.h>

int main(void) {
    for (int i = 1; i <= 10; i++) {
        long double root = i * i, angle, sine, cosine, scaled;
        double x = i, y = 2;
        int rounded;
        asm("fsqrt" : "+t"(root));
        asm("fpatan" : "=t"(angle) : "0"(root), "u"(root) : "st(1)");
        asm("fsincos" : "=t"(cosine), "=u"(sine) : "0"(angle * i));
        asm("fscale" : "=t"(scaled) : "0"(root), "u"(3.0L));
        asm("fadd %2, %0" : "=t"(x) : "0"(x), "u"(y));
        asm("fistpl %0" : "=m"(rounded) : "t"(x + 0.75) : "st");
        printf("%Lg %.3Lf %.3Lf %Lg %g %d\n", root, 2 + sine, 2 + cosine, scaled, x, rounded);
    }
}
