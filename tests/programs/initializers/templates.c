// A local with many constant parts is copied from a template, afresh each time, and then gets the rest.
//@ look: -O0 --emit=ssa
//@ count: 3 memcopy ... @.Ltemplate
#include <stdio.h>

#define EIGHT(n) n, n + 1, n + 2, n + 3, n + 4, n + 5, n + 6, n + 7
#define FORTY EIGHT(10), EIGHT(20), EIGHT(30), EIGHT(40), EIGHT(50)

struct entry { unsigned low : 3, high : 9; const char *name; double weight; };
static int shared[2] = { 5, 6 };

static long visit(int n) {
    int numbers[50] = { n, FORTY, [3] = -n };
    volatile short steady[] = { FORTY };
    char sparse[100000] = { FORTY };
    struct { struct entry entries[12]; int *pointer; char text[6]; } table = {
        { [0 ... 10] = { 5, 300, "same", 0.5 }, [4].high = n, [11] = { n, 7 } }, &shared[1], "text" };

    long hash = *table.pointer + table.text[3];
    for (int i = 0; i < 50; i++)
        hash = hash * 3 % 1000003 + numbers[i]++ + steady[i % 40]++ + sparse[i]++;
    for (struct entry *e = table.entries; e < table.entries + 12; e++)
        hash = hash * 3 % 1000003 + e->low + e->high++ + (e->name ? *e->name : 1) + 2 * e->weight;
    return hash;
}

int main(void) {
    for (int n = 1; n < 4; n++)
        printf("%ld\n", visit(n));
}
