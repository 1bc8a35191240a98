/* Unnamed objects, anonymous members and flexible array members. */
#include <stdio.h>

struct node { int value; struct node *next; };
struct shape { int kind; union { struct { int width, height; }; double radius; }; };
struct list { int length; short items[]; };

static struct node *chain = &(struct node){1, &(struct node){2, NULL}};
static struct list primes = {3, {2, 3, 5}};
static char sparse[1 << 24] = {[1 << 23] = 7};

int main(void) {
    for (int i = 0; i < 2; i++) {
        int *fresh = (int[3]){i};
        printf("%d %d ", fresh[0], fresh[2]++);
    }
    struct shape box = {.height = 4, .kind = 1, .width = 3};
    printf("%d %d %d\n", chain->next->value, box.width * box.height, ++(int){5});
    printf("%zu %d %d %d\n", sizeof primes, primes.items[2], sparse[1 << 23], sparse[sizeof sparse - 1]);
}
