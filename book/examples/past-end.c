#include <stdio.h>

int main(void) {
    int squares[4], total = 0;
    for (int i = 0; i < 4; i++)
        squares[i] = i * i;
    for (int i = 0; i <= 4; i++)
        total += squares[i];
    printf("%d\n", total);
}
