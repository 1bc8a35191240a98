/* A cleanup function runs on every way out of its variable's scope, newest variable first. */
#include <stdio.h>

#define GUARD __attribute__((cleanup(leave))) char

static void leave(char *name) {
    putchar(*name);
    *name = '?';
}

static char exits(int way) {
    GUARD a = 'a';
    for (int round = 0; round < 2; round++) {
        GUARD b = 'b', c = 'c';
        if (way == 0) continue;
        if (way == 1) break;
        if (way == 2) goto out;
        if (way == 3) return c;
        putchar('-');
    }
    putchar('|');
out:;
    int tries = 0;
retry:;
    GUARD d = '0' + tries;
    if (++tries < 2) goto retry;
    return ({ GUARD e = 'e'; e; });
}

int main(void) {
    for (int way = 0; way < 5; way++) printf(" %c\n", exits(way));
}
