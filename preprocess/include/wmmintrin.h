/* The intrinsics of AES, and of multiplication without carries. <simd-tables.h> explains the tables. */
#ifndef _GLASSCC_WMMINTRIN_H
#define _GLASSCC_WMMINTRIN_H

#include <emmintrin.h>

#pragma GCC push_options
#pragma GCC target("aes")

__SIMD_BINARY(__m128i, _mm_aesenc_si128, __m128i, __builtin_x86_aesenc)
__SIMD_BINARY(__m128i, _mm_aesenclast_si128, __m128i, __builtin_x86_aesenclast)
__SIMD_BINARY(__m128i, _mm_aesdec_si128, __m128i, __builtin_x86_aesdec)
__SIMD_BINARY(__m128i, _mm_aesdeclast_si128, __m128i, __builtin_x86_aesdeclast)
__SIMD_UNARY(__m128i, _mm_aesimc_si128, __m128i, __builtin_x86_aesimc)
#define _mm_aeskeygenassist_si128(i, n256) __builtin_x86_aeskeygenassist((__m128i)(i), n256)
#define _mm_clmulepi64_si128(i1, i2, n256) __builtin_x86_pclmulqdq((__m128i)(i1), i2, n256)

#pragma GCC pop_options

#endif
