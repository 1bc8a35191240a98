// The System V ABI aligns an array variable of 16 bytes or more to 16, whatever its elements.
#include <stdint.h>
#include <stdio.h>

char before = 1, global[17] = "x", between = 2;
static short zeros[8];

static int misalignment(void *volatile address) { return (uintptr_t)address % 16; }

int main(int argc, char **argv) {
    char odd[3], local[19], variable[argc + 20];
    misalignment(odd);
    printf("%d %d ", misalignment(global), misalignment(zeros));
    printf("%d %d\n", misalignment(local), misalignment(variable));
}
