/* The vector intrinsics, and the processor's clock. */
#ifndef _GLASSCC_X86INTRIN_H
#define _GLASSCC_X86INTRIN_H

#include <immintrin.h>

__SIMD unsigned long long __rdtsc(void) {
    unsigned __low, __high;
    __asm__ __volatile__("rdtsc" : "=a"(__low), "=d"(__high));
    return (unsigned long long)__high << 32 | __low;
}
#define _rdtsc() __rdtsc()

#endif
