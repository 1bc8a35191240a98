/* The intrinsics for general registers. <simd-tables.h> explains the tables. */
#ifndef _GLASSCC_X86GPRINTRIN_H
#define _GLASSCC_X86GPRINTRIN_H

#include <bmi2intrin.h>
#include <bmiintrin.h>
#include <lzcntintrin.h>
#include <popcntintrin.h>

#define __SIMD_ROTATES(letter, T, bits) \
    __SIMD_FROM2(T, __rol##letter, T, int, __a << (__b & (bits - 1)) | __a >> (-(unsigned)__b & (bits - 1))) \
    __SIMD_FROM2(T, __ror##letter, T, int, __a >> (__b & (bits - 1)) | __a << (-(unsigned)__b & (bits - 1)))
__SIMD_ROTATES(b, unsigned char, 8)
__SIMD_ROTATES(w, unsigned short, 16)
__SIMD_ROTATES(d, unsigned, 32)
__SIMD_ROTATES(q, unsigned long long, 64)
#define _rotwl(x, x2) __rolw(x, x2)
#define _rotwr(x, x2) __rorw(x, x2)
#define _rotl(x, x2) __rold(x, x2)
#define _rotr(x, x2) __rord(x, x2)
#define _lrotl(q, x) __rolq(q, x)
#define _lrotr(q, x) __rorq(q, x)

__SIMD int __bsfd(int __nonzero) { return __builtin_ctz(__nonzero); }
__SIMD int __bsrd(int __nonzero) { return 31 - __builtin_clz(__nonzero); }
__SIMD int __bsfq(long long __nonzero) { return __builtin_ctzll(__nonzero); }
__SIMD int __bsrq(long long __nonzero) { return 63 - __builtin_clzll(__nonzero); }
__SIMD_FROM(int, __bswapd, int, __builtin_bswap32(__a))
__SIMD_FROM(long long, __bswapq, long long, __builtin_bswap64(__a))
__SIMD_FROM(int, __popcntd, unsigned, __builtin_popcount(__a))
__SIMD_FROM(long long, __popcntq, unsigned long long, __builtin_popcountll(__a))
#define _bit_scan_forward __bsfd
#define _bit_scan_reverse __bsrd
#define _bswap(x) __bswapd(x)
#define _bswap64(q) __bswapq(q)
#define _popcnt32(x) __popcntd(x)
#define _popcnt64(q) __popcntq(q)

#define __SIMD_CARRY(name, T, builtin) \
    __SIMD unsigned char name(unsigned char __carry, T __a, T __b, T *__p) { \
        T __part; \
        unsigned char __first = builtin(__a, __b, &__part); \
        return __first | builtin(__part, (T)(__carry != 0), __p); }
__SIMD_CARRY(_addcarry_u32, unsigned, __builtin_add_overflow)
__SIMD_CARRY(_addcarry_u64, unsigned long long, __builtin_add_overflow)
__SIMD_CARRY(_subborrow_u32, unsigned, __builtin_sub_overflow)
__SIMD_CARRY(_subborrow_u64, unsigned long long, __builtin_sub_overflow)

/* These read the state of the processor. */
__SIMD unsigned long long __rdtsc(void) {
    unsigned __low, __high;
    __asm__ __volatile__("rdtsc" : "=a"(__low), "=d"(__high));
    return (unsigned long long)__high << 32 | __low; }
__SIMD unsigned long long __rdtscp(unsigned *__processor) {
    unsigned __low, __high;
    __asm__ __volatile__("rdtscp" : "=a"(__low), "=d"(__high), "=c"(*__processor));
    return (unsigned long long)__high << 32 | __low; }
__SIMD long long __simd_control_register(unsigned __number) {
    unsigned __low, __high;
    __asm__ __volatile__("xgetbv" : "=a"(__low), "=d"(__high) : "c"(__number));
    return (unsigned long long)__high << 32 | __low; }
__SIMD void __pause(void) { __builtin_ia32_pause(); }
#define _rdtsc() __rdtsc()
#define _rdtscp(p) __rdtscp(p)
#define _xgetbv(n1) __simd_control_register(n1)

#endif
