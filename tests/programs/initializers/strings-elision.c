/* Checks string initializers and omitted braces in nested aggregates, with zero filling of the rest. */
//@ each-pass-off
#include <stddef.h>
#include <stdio.h>
struct entry { char key[4]; const char *note; short pair[2]; };
#define ENTRIES {"ab", "one", 1, 2, {"wxyz"}, 'p', 'q', 0, 0, "three", {3}, {{"k"}, "four", 4, 5}}
static struct entry fixed[] = ENTRIES;
static char words[][3] = {"a", "bcd", {'e'}, "\0f"};
static void bytes(const char *p, size_t n) {
    for (size_t i = 0; i < n; i++) printf("%02x", (unsigned char)p[i]);
}
static void show(const struct entry *e, size_t n) {
    for (size_t i = 0; i < n; i++) {
        bytes(e[i].key, 4);
        printf(" %s %d %d\n", e[i].note ? e[i].note : "-", e[i].pair[0], e[i].pair[1]);
    }
}
int main(void) {
    show(fixed, sizeof fixed / sizeof *fixed);
    for (int pass = 0; pass < 2; pass++) {
        struct entry local[] = ENTRIES;
        struct { struct entry e; int after; } boxed = {local[3], 6};
        char padded[9] = "h" "\x41" "1\1012";
        show(local, sizeof local / sizeof *local);
        show(&boxed.e, 1);
        bytes(padded, sizeof padded);
        printf(" %d\n", boxed.after);
        padded[8] = local[0].key[3] = local[1].pair[1] = 85;
    }
    wchar_t wide[4] = L"\u20ac" "z";
    bytes((const char *)&words, sizeof words);
    printf(" %d %d %d\n", (int)wide[0], (int)wide[1], (int)wide[3]);
    return 0;
}
