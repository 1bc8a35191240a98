/* Alignments above the stack's own, and packing below a type's. */
#include <stdalign.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

struct line { alignas(64) char first; short second; };
struct __attribute__((packed)) packed { char tag; long value; double real; };
#pragma pack(push, 2)
struct even { char tag; long value; };
#pragma pack(pop)
typedef uint32_t __attribute__((aligned(1), may_alias)) loose;

alignas(256) static char global;

static int misalignment(void *volatile address, size_t align) { return (uintptr_t)address % align; }

static int deep(int depth, long a, long b, long c, long d, long e, long stacked, struct line line) {
    alignas(128) char local[3];
    int wrong = misalignment(local, 128) + misalignment(&line, 64) + (stacked != 6) + (line.second != 7);
    return wrong + (depth ? deep(depth - 1, a, b, c, d, e, stacked, line) : 0);
}

int main(void) {
    printf("%zu %zu %zu\n", sizeof(struct line), alignof(struct line), alignof(max_align_t));
    printf("%zu %zu %zu\n", sizeof(struct packed), sizeof(struct even), offsetof(struct even, value));
    printf("%d %d\n", misalignment(&global, 256), deep(3, 1, 2, 3, 4, 5, 6, (struct line){1, 7}));

    struct packed items[2] = {{1, 2, 3}, {4, 5, 6}};
    items[1].value += items[0].real;
    printf("%ld %u\n", items[1].value, *(loose *)((char *)items + 1));
}
