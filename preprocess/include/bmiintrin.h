/* The first intrinsics for bits. <simd-tables.h> explains the tables. */
#ifndef _GLASSCC_BMIINTRIN_H
#define _GLASSCC_BMIINTRIN_H

#include <simd-tables.h>

#pragma GCC push_options
#pragma GCC target("bmi")

/* Each has Intel's name, with one underscore, and AMD's, with two. */
#define __SIMD_BMI(P, N, T) \
    __SIMD_FROM(T, P##tzcnt_u##N, T, __builtin_x86_tzcnt(__a)) \
    __SIMD_FROM(T, P##blsi_u##N, T, __a & -__a) \
    __SIMD_FROM(T, P##blsr_u##N, T, __a & (__a - 1)) \
    __SIMD_FROM(T, P##blsmsk_u##N, T, __a ^ (__a - 1)) \
    __SIMD_FROM2(T, P##andn_u##N, T, T, ~__a & __b)
#define __SIMD_BMI_WIDTH(N, T) \
    __SIMD_BMI(_, N, T) __SIMD_BMI(__, N, T) \
    __SIMD_BINARY(T, __bextr_u##N, T, __builtin_x86_bextr) \
    __SIMD T _bextr_u##N(T __a, unsigned __start, unsigned __length) { \
        return __bextr_u##N(__a, (__start & 255) | (__length & 255) << 8); }

__SIMD_BMI_WIDTH(32, unsigned)
__SIMD_BMI_WIDTH(64, unsigned long long)
__SIMD_FROM(unsigned short, __tzcnt_u16, unsigned short, _tzcnt_u32(__a | 0x10000u))

#pragma GCC pop_options

#endif
