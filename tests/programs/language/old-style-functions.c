/* A K&R definition receives promoted arguments, and narrows them itself. */
//@ flags: -w
#include <stdio.h>

double scale();
struct pair { long a, b; } join();

int main() {
    double (*indirect)() = scale;
    printf("%g %g\n", scale(300, 0.1, 2), indirect('a', 2.0f, 1));
    printf("%ld %d\n", join(70000, "xyz").b, later(4));
}

double scale(letter, factor, count) float factor; char letter; { return letter * factor * count; }

struct pair join(n, text) short n; register char text[]; { return (struct pair){n, n + text[1]}; }

later(n) { return n * n; }
