#include <stddef.h>
#include <stdio.h>

struct loose { char tag; long value; short count; };
struct tight { long value; short count; char tag; };

int main(void) {
    printf("loose: %zu bytes, value at %zu, count at %zu\n",
           sizeof(struct loose),
           offsetof(struct loose, value), offsetof(struct loose, count));
    printf("tight: %zu bytes\n", sizeof(struct tight));
}
