// A function whose array is overrun does not return. Others are not disturbed.
//@ flags: -fstack-protector-strong
//@ signal: 6
//@ look: -O2 -fstack-protector-strong -S -o -
//@ within: fill
//@ has: %fs:40
//@ within: square
//@ lacks: %fs:40
//@ within: excused
//@ lacks: %fs:40
//@ look: -O2 -fstack-protector-all -S -o -
//@ within: square
//@ has: __stack_chk_fail
#include <stdio.h>
#include <string.h>

struct pair { long first, second; };

int square(int n) { return n * n; }

__attribute__((no_stack_protector)) void excused(void) {
    char text[] = "excused";
    puts(text);
}

__attribute__((noinline)) long double halve(int length) {
    char text[length];
    return snprintf(text, length, "%d", 12345) / 2.0L;
}

__attribute__((noinline)) struct pair fill(size_t length) {
    char text[24];
    memset(text, 'x', length);
    printf("%.3s\n", text);
    fflush(stdout);
    return (struct pair){ length, text[0] };
}

int main(void) {
    excused();
    printf("%d %Lg %ld\n", square(3), halve(9), fill(24).first);
    volatile size_t too_long = 48;
    fill(too_long);
    puts("returned");
}
