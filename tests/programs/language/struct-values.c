/* A struct is a value: it is copied when assigned, passed, chosen and returned. */
#include <stdio.h>

struct pair { int a, b; };
struct text { char letters[37]; };
struct empty {};
union either { float real; unsigned bits; };

static struct pair swapped(struct pair p) { return (struct pair){p.b, p.a}; }
static struct pair forwarded(const struct pair *p) { return swapped(*p); }
static struct empty nothing(struct empty e) { return e; }
static unsigned bits(struct empty e, union either u) { return nothing(e), u.bits; }

static struct text shared = {"abcdef"};
static struct text reversed(void) {
    struct text result = {0};
    for (int i = 0; i < 6; i++) result.letters[i] = shared.letters[5 - i];
    return result;
}
static char spoil(struct text copy) {
    shared.letters[0] = '!';
    copy.letters[1] = '?';
    return copy.letters[0];
}

int main(void) {
    struct pair p = {1, 2}, q, r;
    r = q = p = forwarded(&p);
    p = (struct pair){p.b * 10, p.a * 10};
    printf("%d %d %d %d\n", p.a, p.b, q.a, r.b);
    for (int i = 0; i < 2; i++) printf("%d %d\n", (i ? p : swapped(q)).a, (q = r, swapped(q)).b);

    shared = reversed();
    printf("%c %s\n", spoil(shared), reversed().letters + 6);
    puts(shared.letters);
    printf("%x\n", bits((struct empty){}, (union either){1.0f}));
}
