/* Backtracking search over global arrays: short loops, calls and early exits. */
#include "kernel.h"

enum { MOST = 16 };
int size;
static char column_taken[MOST], rising_taken[2 * MOST], falling_taken[2 * MOST];

KERNEL long place(int row) {
    if (row == size) return 1;
    long solutions = 0;
    for (int column = 0; column < size; column++) {
        int rising = row + column, falling = row - column + size;
        if (column_taken[column] || rising_taken[rising] || falling_taken[falling]) continue;
        column_taken[column] = rising_taken[rising] = falling_taken[falling] = 1;
        solutions += place(row + 1);
        column_taken[column] = rising_taken[rising] = falling_taken[falling] = 0;
    }
    return solutions;
}

int main(void) {
    for (int round = 0; round < 4; round++)
        for (size = 8; size <= 12; size++) printf("%ld\n", place(0));
}
