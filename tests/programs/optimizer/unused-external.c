// Another file might call an external function, so only a view of the whole program can drop it.
// The linker's map lists what the program holds.
//@ look: -O2 -ffunction-sections -fdata-sections -Wl,-M
//@ has: 0x... never_called
//@ look: -O2 -ffunction-sections -fdata-sections -Wl,--gc-sections -Wl,--print-gc-sections
//@ has: removing unused section '.text.never_called'
//@ look: -O2 -flto -Wl,-M
//@ has: 0x... main
//@ lacks: never_called
#include <stdio.h>

int never_called(int x) { return printf("%d\n", x); }

int main(void) { puts("used"); }
