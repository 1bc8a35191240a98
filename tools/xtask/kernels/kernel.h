/* What the kernels share. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* Marks the function being measured, so that it is compiled without knowledge of its caller. */
#define KERNEL __attribute__((noinline))

static inline uint32_t next_random(void) {
    static uint64_t state = 1;
    state = state * 6364136223846793005 + 1442695040888963407;
    return state >> 33;
}
