/* Every intrinsic that glasscc has: those that any x86-64 can run. There is no <x86intrin.h>, because
   build scripts take that as a promise of all the later ones. */
#ifndef _GLASSCC_IMMINTRIN_H
#define _GLASSCC_IMMINTRIN_H

#include <emmintrin.h>

__SIMD unsigned long long __rdtsc(void) {
    unsigned __low, __high;
    __asm__ __volatile__("rdtsc" : "=a"(__low), "=d"(__high));
    return (unsigned long long)__high << 32 | __low;
}
#define _rdtsc() __rdtsc()

#endif
