// What GNU C takes as constant in a static initializer, beyond ISO C.
#include <stdio.h>
#include <string.h>

int later(void);
static const int base = 40;
static int values[] = { later != 0, base + 2, strlen("four"), "text"[1] };
int later(void) { return 0; }

int main(void) { printf("%d %d %d %c\n", values[0], values[1], values[2], values[3]); }
