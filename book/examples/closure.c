#include <stdio.h>

struct adder {
    int (*code)(struct adder *, int);
    int amount;
};

static int add(struct adder *self, int n) { return n + self->amount; }

int apply(struct adder *f, int n) { return f->code(f, n); }

int main(void) {
    struct adder add_five = {add, 5};
    printf("%d\n", apply(&add_five, 37));
}
