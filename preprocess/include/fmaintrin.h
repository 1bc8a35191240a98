/* The intrinsics that multiply and add with one rounding. <simd-tables.h> explains the tables. */
#ifndef _GLASSCC_FMAINTRIN_H
#define _GLASSCC_FMAINTRIN_H

#include <avxintrin.h>

#pragma GCC push_options
#pragma GCC target("fma")

/* The form 231 overwrites the addend, which suits a running sum. 213 keeps the other lanes of __a. */
#define __SIMD_FUSED(name, builtin) \
    __SIMD_FROM3(__m128, _mm##name##_ps, builtin##231ps(__c, __a, __b)) \
    __SIMD_FROM3(__m128d, _mm##name##_pd, builtin##231pd(__c, __a, __b)) \
    __SIMD_FROM3(__m256, _mm256##name##_ps, builtin##231ps(__c, __a, __b)) \
    __SIMD_FROM3(__m256d, _mm256##name##_pd, builtin##231pd(__c, __a, __b))
#define __SIMD_FUSED_AND_FIRST(name, builtin) \
    __SIMD_FUSED(name, builtin) \
    __SIMD_FROM3(__m128, _mm##name##_ss, builtin##213ss(__a, __b, __c)) \
    __SIMD_FROM3(__m128d, _mm##name##_sd, builtin##213sd(__a, __b, __c))

__SIMD_FUSED_AND_FIRST(_fmadd, __builtin_x86_vfmadd)
__SIMD_FUSED_AND_FIRST(_fmsub, __builtin_x86_vfmsub)
__SIMD_FUSED_AND_FIRST(_fnmadd, __builtin_x86_vfnmadd)
__SIMD_FUSED_AND_FIRST(_fnmsub, __builtin_x86_vfnmsub)
__SIMD_FUSED(_fmaddsub, __builtin_x86_vfmaddsub)
__SIMD_FUSED(_fmsubadd, __builtin_x86_vfmsubadd)

#pragma GCC pop_options

#endif
