/* The intrinsics of SSE3. <simd-tables.h> explains the tables. */
#ifndef _GLASSCC_PMMINTRIN_H
#define _GLASSCC_PMMINTRIN_H

#include <emmintrin.h>

#pragma GCC push_options
#pragma GCC target("sse3")

#define __SIMD_SSE3(P, W) \
    __SIMD_BINARY(__m##W, P##_addsub_ps, __m##W, __builtin_x86_addsubps) \
    __SIMD_BINARY(__m##W, P##_hadd_ps, __m##W, __builtin_x86_haddps) \
    __SIMD_BINARY(__m##W, P##_hsub_ps, __m##W, __builtin_x86_hsubps) \
    __SIMD_BINARY(__m##W##d, P##_addsub_pd, __m##W##d, __builtin_x86_addsubpd) \
    __SIMD_BINARY(__m##W##d, P##_hadd_pd, __m##W##d, __builtin_x86_haddpd) \
    __SIMD_BINARY(__m##W##d, P##_hsub_pd, __m##W##d, __builtin_x86_hsubpd) \
    __SIMD_FROM(__m##W, P##_moveldup_ps, __m##W, __SIMD_PICK(__m##W, __m##W, __a, 0, 0)) \
    __SIMD_FROM(__m##W, P##_movehdup_ps, __m##W, __SIMD_PICK(__m##W, __m##W, __a, 1, 1)) \
    __SIMD_FROM(__m##W##d, P##_movedup_pd, __m##W##d, __SIMD_PICK(__m##W##d, __m##W##d, __a, 0, 0)) \
    __SIMD_FROM(__m##W##i, P##_lddqu_si##W, const __m##W##i_u *, *__a)

__SIMD_SSE3(_mm, 128)
#define _mm_loaddup_pd _mm_load1_pd

#define _MM_DENORMALS_ZERO_OFF 0x0000
#define _MM_DENORMALS_ZERO_ON 0x0040
#define _MM_DENORMALS_ZERO_MASK 0x0040
#define _MM_GET_DENORMALS_ZERO_MODE() (_mm_getcsr() & _MM_DENORMALS_ZERO_MASK)
#define _MM_SET_DENORMALS_ZERO_MODE(mode) __SIMD_CONTROL(_MM_DENORMALS_ZERO_MASK, mode)

#pragma GCC pop_options

#endif
