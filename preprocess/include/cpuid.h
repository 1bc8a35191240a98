/* Asking the processor what it is. */
#ifndef _GLASSCC_CPUID_H
#define _GLASSCC_CPUID_H

#define __cpuid_count(leaf, part, a, b, c, d) \
    __asm__ __volatile__("cpuid" : "=a"(a), "=b"(b), "=c"(c), "=d"(d) : "0"(leaf), "2"(part))
#define __cpuid(leaf, a, b, c, d) __cpuid_count(leaf, 0, a, b, c, d)

/* The last leaf of the range that starts at 0, or at 0x80000000. */
static __inline__ unsigned __get_cpuid_max(unsigned __range, unsigned *__vendor) {
    unsigned __a, __b, __c, __d;
    __cpuid(__range, __a, __b, __c, __d);
    if (__vendor)
        *__vendor = __b;
    return __a;
}

static __inline__ int __get_cpuid_count(unsigned __leaf, unsigned __part,
                                        unsigned *__a, unsigned *__b, unsigned *__c, unsigned *__d) {
    if (__get_cpuid_max(__leaf & 0x80000000, 0) < __leaf)
        return 0;
    __cpuid_count(__leaf, __part, *__a, *__b, *__c, *__d);
    return 1;
}

static __inline__ int __get_cpuid(unsigned __leaf,
                                  unsigned *__a, unsigned *__b, unsigned *__c, unsigned *__d) {
    return __get_cpuid_count(__leaf, 0, __a, __b, __c, __d);
}

/* Leaf 1, in %edx. */
#define bit_SSE (1 << 25)
#define bit_SSE2 (1 << 26)

/* Leaf 1, in %ecx. */
#define bit_SSE3 (1 << 0)
#define bit_PCLMUL (1 << 1)
#define bit_SSSE3 (1 << 9)
#define bit_FMA (1 << 12)
#define bit_SSE4_1 (1 << 19)
#define bit_SSE4_2 (1 << 20)
#define bit_POPCNT (1 << 23)
#define bit_AES (1 << 25)
#define bit_XSAVE (1 << 26)
#define bit_OSXSAVE (1 << 27)
#define bit_AVX (1 << 28)
#define bit_RDRND (1 << 30)

/* Leaf 7, in %ebx. */
#define bit_BMI (1 << 3)
#define bit_AVX2 (1 << 5)
#define bit_BMI2 (1 << 8)
#define bit_RDSEED (1 << 18)
#define bit_SHA (1 << 29)

#endif
