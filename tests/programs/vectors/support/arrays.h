/* Arrays of noise, and a way to run a kernel at each length around the vectors' and with each overlap. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define KERNEL __attribute__((noinline))
enum { LONGEST = 300, ROOM = 4 * LONGEST + 200 };

static uint64_t state = 1, checksum;

static int64_t noise(void) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)state >> (state >> 20 & 1 ? 60 : 24);
}

static void note(uint64_t bits) { checksum = (checksum ^ checksum >> 31 ^ bits) * 0x100000001b3; }

static void note_bytes(const void *start, size_t size) {
    for (size_t i = 0; i < size; i++) note(((const volatile unsigned char *)start)[i]);
}

static const int lengths[] = {0, 1, 3, 4, 7, 8, 17, 31, 32, 63, 64, 65, 128, 171, LONGEST};

/* Where `a` is from `out`: far off, in the same place, and a little way to either side. */
static const int offsets[] = {ROOM, 0, -1, 1, -5, -16, -40};

/* The call may use `out`, `a`, `b` and `n`. */
#define TRY(type, call)                                                                            \
    do {                                                                                           \
        static type pool[3 * ROOM];                                                                \
        checksum = 0;                                                                              \
        for (int at = 0; at < 15 * 7; at++) {                                                      \
            for (int i = 0; i < 3 * ROOM; i++) pool[i] = noise() % 100000;                         \
            type *out = pool + 64, *a = out + offsets[at % 7], *b = out + 2 * ROOM;                \
            int n = lengths[at / 7];                                                               \
            call;                                                                                  \
            note_bytes(out, (4 * n + 8) * sizeof(type));                                           \
        }                                                                                          \
        printf("%s: %016llx\n", #call, (unsigned long long)checksum);                              \
    } while (0)
