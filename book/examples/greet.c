#include <stdio.h>

extern int visits;
int shown;

void greet(void) {
    puts("hello");
    visits++;
    shown = 1;
}
