#include <stdlib.h>

enum colour { RED, GREEN = 5 };
struct point { int x, y; };
typedef struct node { struct point at; unsigned flag : 3; enum colour colour; struct node *next; } Node;

static double scale = 2.5;
_Thread_local int visits = 7;

__attribute__((noinline)) int area(struct point corner, const char *label, int count) {
    int squares[count];
    _Alignas(64) long aligned = 64;
    Node node = { corner, 6, GREEN, 0 };
    for (int i = 0; i < count; i++)
        squares[i] = i * i;
    {
        int count = -1;
        visits += count + node.flag + *label;
    }
    if (visits > 100)
        abort();
    return squares[1] + scale + aligned;
}

__attribute__((noinline)) int measure(int count) {
    struct point corner = { 3, 4 };
    int total = area(corner, "box", count);
    return total + area(corner, "lid", count);
}

int main(int argc, char **argv) {
    int result = measure(argc + 2);
    return result + 1;
}
