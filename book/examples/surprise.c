#include <stdio.h>

int fits(int index, unsigned length) {
    return index < length;
}

int main(void) {
    printf("%d\n", fits(-1, 10));
}
