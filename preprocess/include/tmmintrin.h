/* The intrinsics of SSSE3. <simd-tables.h> explains the tables. */
#ifndef _GLASSCC_TMMINTRIN_H
#define _GLASSCC_TMMINTRIN_H

#include <pmmintrin.h>

#pragma GCC push_options
#pragma GCC target("ssse3")

#define __SIMD_SSSE3(P, W, T) \
    __SIMD_UNARY(T, P##_abs_epi8, __i8_##W, __builtin_vector_abs) \
    __SIMD_UNARY(T, P##_abs_epi16, __i16_##W, __builtin_vector_abs) \
    __SIMD_UNARY(T, P##_abs_epi32, __i32_##W, __builtin_vector_abs) \
    __SIMD_BINARY(T, P##_hadd_epi16, T, __builtin_x86_phaddw) \
    __SIMD_BINARY(T, P##_hadd_epi32, T, __builtin_x86_phaddd) \
    __SIMD_BINARY(T, P##_hadds_epi16, T, __builtin_x86_phaddsw) \
    __SIMD_BINARY(T, P##_hsub_epi16, T, __builtin_x86_phsubw) \
    __SIMD_BINARY(T, P##_hsub_epi32, T, __builtin_x86_phsubd) \
    __SIMD_BINARY(T, P##_hsubs_epi16, T, __builtin_x86_phsubsw) \
    __SIMD_BINARY(T, P##_maddubs_epi16, T, __builtin_x86_pmaddubsw) \
    __SIMD_BINARY(T, P##_mulhrs_epi16, T, __builtin_x86_pmulhrsw) \
    __SIMD_BINARY(T, P##_shuffle_epi8, T, __builtin_x86_pshufb) \
    __SIMD_BINARY(T, P##_sign_epi8, T, __builtin_x86_psignb) \
    __SIMD_BINARY(T, P##_sign_epi16, T, __builtin_x86_psignw) \
    __SIMD_BINARY(T, P##_sign_epi32, T, __builtin_x86_psignd)

__SIMD_SSSE3(_mm, 128, __m128i)
#define _mm_alignr_epi8(i1, i2, n256) __SIMD_BYTES_FROM(128, i2, i1, (n256) & 255)

#pragma GCC pop_options

#endif
