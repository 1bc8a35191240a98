// Empty counting loops go, and so does the static function that held nothing else.
//@ look: -O2 -S -o -
//@ lacks: idle
//@ within: wait_then_greet
//@ only: lea jmp
//@ has: jmp puts
//@ within: main
//@ lacks: cmp
//@ lacks: jne
#include <stdio.h>

static void idle(int n) {
    for (int i = 0; i < n; i++)
        for (unsigned long j = 1000; j > 0; j--) {}
}

int wait_then_greet(void) {
    for (int i = 0; i < 100000; i++) {}
    return puts("hello");
}

int main(int count, char **arguments) {
    for (long i = 0; i <= 100000; i += 3) {}
    idle(count);
    wait_then_greet();
}
