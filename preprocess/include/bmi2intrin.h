/* The later intrinsics for bits. <simd-tables.h> explains the tables. */
#ifndef _GLASSCC_BMI2INTRIN_H
#define _GLASSCC_BMI2INTRIN_H

#include <simd-tables.h>

#pragma GCC push_options
#pragma GCC target("bmi2")

#define __SIMD_BMI2(N, T) \
    __SIMD_BINARY(T, _bzhi_u##N, T, __builtin_x86_bzhi) \
    __SIMD_BINARY(T, _pdep_u##N, T, __builtin_x86_pdep) \
    __SIMD_BINARY(T, _pext_u##N, T, __builtin_x86_pext)

__SIMD_BMI2(32, unsigned)
__SIMD_BMI2(64, unsigned long long)
__SIMD unsigned long long _mulx_u64(unsigned long long __a, unsigned long long __b, unsigned long long *__high) {
    __uint128_t __product = (__uint128_t)__a * __b;
    *__high = __product >> 64;
    return __product; }

#pragma GCC pop_options

#endif
