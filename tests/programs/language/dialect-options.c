// The options that change the language are obeyed, whichever side of `-std` they are on.
//@ flags: -funsigned-char -fshort-enums -std=gnu11 -fgnu89-inline -fexceptions
#include <limits.h>
#include <stdio.h>

#if '\xff' < 0 || !defined __GNUC_GNU_INLINE__
#error the preprocessor must agree
#endif

enum small { FEW = 200 };
enum medium { BELOW = -200 };
struct flags { char bits : 3; };

// By C99's rules this would define nothing for the linker.
inline int twice(int n) { return 2 * n; }

static const int widened = (char)200;

int main(void) {
    volatile char c = 200;
    struct flags flags = { 7 };
    int (*volatile call)(int) = twice;
    printf("%d %d %d %d %d %d\n", c, widened, '\xff', "\xff"[0], CHAR_MIN, flags.bits);
    printf("%d\n", _Generic(c, signed char: 1, unsigned char: 2, char: 3));
    printf("%zu %zu %d\n", sizeof(enum small), sizeof(enum medium), call(c / 3));
}
