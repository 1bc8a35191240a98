/* The intrinsics of AVX2, on 256 bits of integers. <simd-tables.h> explains the tables. */
#ifndef _GLASSCC_AVX2INTRIN_H
#define _GLASSCC_AVX2INTRIN_H

#include <avxintrin.h>

#pragma GCC push_options
#pragma GCC target("avx2")

/* The earlier intrinsics, twice as wide. Those that move lanes treat each half by itself. */
__SIMD_SSE2_INTEGERS(_mm256, 256, __m256i)
__SIMD_SSSE3(_mm256, 256, __m256i)
__SIMD_SSE4_INTEGERS(_mm256, 256, __m256i, 16, 8, 4)
__SIMD_OPERATOR(__m256i, _mm256_cmpgt_epi64, __m256i, >)
__SIMD_BINARY(__m256i, _mm256_packs_epi16, __m256i, __builtin_x86_packsswb)
__SIMD_BINARY(__m256i, _mm256_packs_epi32, __m256i, __builtin_x86_packssdw)
__SIMD_BINARY(__m256i, _mm256_packus_epi16, __m256i, __builtin_x86_packuswb)
__SIMD_BINARY(__m256i, _mm256_packus_epi32, __m256i, __builtin_x86_packusdw)
#define _mm256_shuffle_epi32(I, n256) __SIMD_SHUFFLE32(256, I, n256)
#define _mm256_shufflelo_epi16(I, n256) __SIMD_SHUFFLE_LOW(256, I, n256)
#define _mm256_shufflehi_epi16(I, n256) __SIMD_SHUFFLE_HIGH(256, I, n256)
#define _mm256_alignr_epi8(I1, I2, n256) __SIMD_BYTES_FROM(256, I2, I1, (n256) & 255)
#define _mm256_srli_si256(I, n256) __SIMD_BYTES_FROM(256, I, (__m256i){ 0 }, (n256) & 255)
#define _mm256_slli_si256(I, n256) __SIMD_BYTES_FROM(256, (__m256i){ 0 }, I, 16 - (int)((n256) & 255))
#define _mm256_bsrli_epi128 _mm256_srli_si256
#define _mm256_bslli_epi128 _mm256_slli_si256
#define _mm256_mpsadbw_epu8(I1, I2, n64) __builtin_x86_mpsadbw((__m256i)(I1), I2, n64)
#define _mm256_blend_epi16(I1, I2, n256) __SIMD_BLEND(__m256i, __i16_256, 8, I1, I2, n256)

/* What is new, in both widths. */
#define __SIMD_AVX2(P, W, T) \
    __SIMD_BINARY(T, P##_sllv_epi32, T, __builtin_x86_vpsllvd) \
    __SIMD_BINARY(T, P##_sllv_epi64, T, __builtin_x86_vpsllvq) \
    __SIMD_BINARY(T, P##_srlv_epi32, T, __builtin_x86_vpsrlvd) \
    __SIMD_BINARY(T, P##_srlv_epi64, T, __builtin_x86_vpsrlvq) \
    __SIMD_BINARY(T, P##_srav_epi32, T, __builtin_x86_vpsravd) \
    __SIMD_MASKED(P, _epi32, T, int, T, __i32_##W) \
    __SIMD_MASKED(P, _epi64, T, long long, T, __i64_##W) \
    __SIMD_FROM(T, P##_broadcastb_epi8, __m128i, P##_set1_epi8(((__i8_128)__a)[0])) \
    __SIMD_FROM(T, P##_broadcastw_epi16, __m128i, P##_set1_epi16(((__i16_128)__a)[0])) \
    __SIMD_FROM(T, P##_broadcastd_epi32, __m128i, P##_set1_epi32(((__i32_128)__a)[0])) \
    __SIMD_FROM(T, P##_broadcastq_epi64, __m128i, P##_set1_epi64x(__a[0])) \
    __SIMD_FROM(__m##W, P##_broadcastss_ps, __m128, P##_set1_ps(__a[0])) \
    __SIMD_FROM(__m##W##d, P##_broadcastsd_pd, __m128d, P##_set1_pd(__a[0]))
__SIMD_AVX2(_mm, 128, __m128i)
__SIMD_AVX2(_mm256, 256, __m256i)
#define _mm_blend_epi32(i1, i2, n16) __SIMD_BLEND(__m128i, __i32_128, 4, i1, i2, n16)
#define _mm256_blend_epi32(I1, I2, n256) __SIMD_BLEND(__m256i, __i32_256, 8, I1, I2, n256)

/* Across the halves. */
__SIMD_FROM(__m256i, _mm256_broadcastsi128_si256, __m128i, __SIMD_JOIN(2, __a, __a))
__SIMD_FROM2(__m256i, _mm256_permutevar8x32_epi32, __m256i, __m256i, __builtin_x86_vpermd(__b, __a))
__SIMD_FROM2(__m256, _mm256_permutevar8x32_ps, __m256, __m256i, __builtin_x86_vpermps((__m256)__b, __a))
#define _mm256_permute4x64_epi64(I, n256) __SIMD_PICK(__m256i, __m256i, I, __SIMD_FIELDS(0, 0, n256))
#define _mm256_permute4x64_pd(D, n256) __SIMD_PICK(__m256d, __m256d, D, __SIMD_FIELDS(0, 0, n256))
#define _mm256_permute2x128_si256 _mm256_permute2f128_si256
#define _mm256_extracti128_si256 _mm256_extractf128_si256
#define _mm256_inserti128_si256 _mm256_insertf128_si256

/* A gather is a load for each of `count` lanes, with an index of N bits. Any other lanes are zero. */
#define __SIMD_EACH2(step, lane, ...) step(lane, __VA_ARGS__) step(lane + 1, __VA_ARGS__)
#define __SIMD_EACH4(step, lane, ...) __SIMD_EACH2(step, lane, __VA_ARGS__) __SIMD_EACH2(step, lane + 2, __VA_ARGS__)
#define __SIMD_EACH8(step, lane, ...) __SIMD_EACH4(step, lane, __VA_ARGS__) __SIMD_EACH4(step, lane + 4, __VA_ARGS__)
#define __SIMD_FETCH(n, type) \
    __r[n] = __m[n] < 0 ? *(const type *)((const char *)__p + (long)__at[n] * __scale) : __old[n];
typedef int __simd_loose32 __attribute__((__aligned__(1), __may_alias__));
typedef long long __simd_loose64 __attribute__((__aligned__(1), __may_alias__));
#define __SIMD_GATHER(P, N, suffix, T, lane, bits, W, index_W, count) \
    __SIMD T P##_mask_i##N##gather##suffix(T __a, const lane *__p, __m##index_W##i __index##N, T __mask, int __scale) { \
        __i##N##_##index_W __at = (__i##N##_##index_W)__index##N; \
        __i##bits##_##W __r = { 0 }, __old = (__i##bits##_##W)__a, __m = (__i##bits##_##W)__mask; \
        __SIMD_EACH##count(__SIMD_FETCH, 0, __simd_loose##bits) \
        return (T)__r; } \
    __SIMD T P##_i##N##gather##suffix(const lane *__p, __m##index_W##i __index##N, int __scale) { \
        return P##_mask_i##N##gather##suffix((T){ 0 }, __p, __index##N, (T)~(__i32_##W){ 0 }, __scale); }
#define __SIMD_GATHERS32(suffix, narrow, wide, lane) \
    __SIMD_GATHER(_mm, 32, suffix, narrow, lane, 32, 128, 128, 4) \
    __SIMD_GATHER(_mm, 64, suffix, narrow, lane, 32, 128, 128, 2) \
    __SIMD_GATHER(_mm256, 32, suffix, wide, lane, 32, 256, 256, 8) \
    __SIMD_GATHER(_mm256, 64, suffix, narrow, lane, 32, 128, 256, 4)
#define __SIMD_GATHERS64(suffix, narrow, wide, lane) \
    __SIMD_GATHER(_mm, 32, suffix, narrow, lane, 64, 128, 128, 2) \
    __SIMD_GATHER(_mm, 64, suffix, narrow, lane, 64, 128, 128, 2) \
    __SIMD_GATHER(_mm256, 32, suffix, wide, lane, 64, 256, 128, 4) \
    __SIMD_GATHER(_mm256, 64, suffix, wide, lane, 64, 256, 256, 4)
__SIMD_GATHERS32(_ps, __m128, __m256, float)
__SIMD_GATHERS32(_epi32, __m128i, __m256i, int)
__SIMD_GATHERS64(_pd, __m128d, __m256d, double)
__SIMD_GATHERS64(_epi64, __m128i, __m256i, long long)

#pragma GCC pop_options

#endif
