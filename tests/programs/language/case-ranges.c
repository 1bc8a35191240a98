/* Ranges in `case` labels and in designators, also across the sign bit of an unsigned type. */
#include <limits.h>
#include <stdio.h>

static const char kinds[128] = {[0 ... 127] = '.', ['0' ... '9'] = 'd', ['a' ... 'z'] = 'l', ['e'] = 'v'};

static int of_unsigned(unsigned n) {
    switch (n) {
    case 1 ... 5: case 7: return 1;
    case 0x7ffffff0 ... 0x8000000f: return 2;
    case UINT_MAX - 1 ... UINT_MAX: return 3;
    }
    return 0;
}

static int of_long(long n) {
    switch (n) {
    case LONG_MIN ... -1: return -1;
    default: return 0;
    case 1L << 40 ... LONG_MAX: return 1;
    }
}

int main(void) {
    unsigned samples[] = {0, 1, 5, 6, 7, 0x7fffffef, INT_MAX, 0x80000000, 0x8000000f, 0x80000010, -3, -1};
    for (int i = 0; i < 12; i++) printf("%d", of_unsigned(samples[i]));
    printf("\n%d %d %d %d\n", of_long(LONG_MIN), of_long(0), of_long((1L << 40) - 1), of_long(LONG_MAX));
    int calls = 0, filled[5] = {[1 ... 3] = ++calls};
    printf("%c%c%c%c %d %d %d\n", kinds[' '], kinds['5'], kinds['e'], kinds['z'], filled[0], filled[3], calls);
}
