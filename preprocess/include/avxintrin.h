/* The intrinsics of AVX, on 256 bits of floats and doubles. <simd-tables.h> explains the tables. */
#ifndef _GLASSCC_AVXINTRIN_H
#define _GLASSCC_AVXINTRIN_H

#include <smmintrin.h>

#pragma GCC push_options
#pragma GCC target("avx")

__SIMD_PUBLIC(float, __m256, 256)
__SIMD_PUBLIC(double, __m256d, 256)
__SIMD_PUBLIC(long long, __m256i, 256)
__SIMD_TYPE(char, __v32qi, 256)
typedef __i16_256 __v16hi;
typedef __i32_256 __v8si;
typedef __i64_256 __v4di;
typedef __f32_256 __v8sf;
typedef __f64_256 __v4df;

/* The earlier intrinsics, twice as wide. */
__SIMD_FLOATING(_mm256, _ps, __m256, float, 8, __i32_256)
__SIMD_FLOATING(_mm256, _pd, __m256d, double, 4, __i64_256)
__SIMD_SINGLES(_mm256, __m256)
__SIMD_SSE2_FLOATS(_mm256, 256)
__SIMD_SSE3(_mm256, 256)
__SIMD_SSE4_FLOATS(_mm256, 256)
__SIMD_SETS(_mm256, _epi8, __m256i, __i8_256, char, 32)
__SIMD_SETS(_mm256, _epi16, __m256i, __i16_256, short, 16)
__SIMD_SETS(_mm256, _epi32, __m256i, __i32_256, int, 8)
__SIMD_SETS(_mm256, _epi64x, __m256i, __i64_256, long long, 4)
__SIMD_FROM(__m256d, _mm256_cvtps_pd, __m128, __builtin_convertvector(__a, __m256d))
__SIMD_FROM(__m128, _mm256_cvtpd_ps, __m256d, __builtin_convertvector(__a, __m128))
__SIMD_FROM(__m256d, _mm256_cvtepi32_pd, __m128i, __builtin_convertvector((__i32_128)__a, __m256d))
__SIMD_FROM(float, _mm256_cvtss_f32, __m256, __a[0])
__SIMD_FROM(double, _mm256_cvtsd_f64, __m256d, __a[0])
__SIMD_FROM(int, _mm256_cvtsi256_si32, __m256i, ((__i32_256)__a)[0])
#define _mm256_round_ps(F, n16) __builtin_x86_roundps((__m256)(F), n16)
#define _mm256_round_pd(D, n16) __builtin_x86_roundpd((__m256d)(D), n16)
#define _mm256_dp_ps(F1, F2, n256) __builtin_x86_dpps((__m256)(F1), F2, n256)
#define _mm256_blend_ps(F1, F2, n256) __SIMD_BLEND(__m256, __m256, 8, F1, F2, n256)
#define _mm256_blend_pd(D1, D2, n16) __SIMD_BLEND(__m256d, __m256d, 4, D1, D2, n16)
#define _mm256_shuffle_ps(F1, F2, n256) __SIMD_MIX(__m256, __m256, F1, F2, __SIMD_FIELDS(0, 4, n256))
#define __SIMD_EITHER(other, n) (n) & 1, other + ((n) >> 1 & 1), 2 + ((n) >> 2 & 1), other + 2 + ((n) >> 3 & 1)
#define _mm256_shuffle_pd(D1, D2, n16) __SIMD_MIX(__m256d, __m256d, D1, D2, __SIMD_EITHER(4, n16))
#define _mm256_extract_epi8(I, n32) ((int)((__u8_256)(I))[(n32) & 31])
#define _mm256_extract_epi16(I, n16) ((int)((__u16_256)(I))[(n16) & 15])
#define _mm256_extract_epi32(I, n8) ((int)((__i32_256)(I))[(n8) & 7])
#define _mm256_extract_epi64(I, n4) ((long long)((__i64_256)(I))[(n4) & 3])
#define _mm256_insert_epi8(I, x, n32) __SIMD_INSERT(__m256i, __i8_256, I, x, (n32) & 31)
#define _mm256_insert_epi16(I, x, n16) __SIMD_INSERT(__m256i, __i16_256, I, x, (n16) & 15)
#define _mm256_insert_epi32(I, x, n8) __SIMD_INSERT(__m256i, __i32_256, I, x, (n8) & 7)
#define _mm256_insert_epi64(I, q, n4) __SIMD_INSERT(__m256i, __i64_256, I, q, (n4) & 3)

/* What is new, in both widths. */
#define __SIMD_MASKED(P, suffix, T, lane, mask, lanes) \
    __SIMD_FROM2(T, P##_maskload##suffix, const lane *, mask, __builtin_vector_load_masked(__a, (lanes)__b < 0)) \
    __SIMD void P##_maskstore##suffix(lane *__p, mask __mask, T __a) { \
        __builtin_vector_store_masked(__p, (lanes)__a, (lanes)__mask < 0); }
#define __SIMD_ANY_SIGN(lanes, a) __builtin_vector_sign_bits(a)
#define __SIMD_AVX(P, W) \
    __SIMD_MASKED(P, _ps, __m##W, float, __m##W##i, __i32_##W) \
    __SIMD_MASKED(P, _pd, __m##W##d, double, __m##W##i, __i64_##W) \
    __SIMD_TESTS(P, _ps, __m##W, __i32_##W, __SIMD_ANY_SIGN) \
    __SIMD_TESTS(P, _pd, __m##W##d, __i64_##W, __SIMD_ANY_SIGN) \
    __SIMD_FROM(__m##W, P##_broadcast_ss, const float *, P##_set1_ps(__SIMD_AT(float, __a))) \
    __SIMD_FROM2(__m##W, P##_permutevar_ps, __m##W, __m##W##i, __builtin_x86_vpermilps(__a, (__m##W)__b)) \
    __SIMD_FROM2(__m##W##d, P##_permutevar_pd, __m##W##d, __m##W##i, __builtin_x86_vpermilpd(__a, (__m##W##d)__b))
__SIMD_AVX(_mm, 128)
__SIMD_AVX(_mm256, 256)
#define _mm_permute_ps(f, n256) __SIMD_PICK(__m128, __m128, f, __SIMD_FIELDS(0, 0, n256))
#define _mm256_permute_ps(F, n256) __SIMD_PICK(__m256, __m256, F, __SIMD_FIELDS(0, 0, n256))
#define _mm_permute_pd(d, n4) __SIMD_PICK(__m128d, __m128d, d, (n4) & 1, (n4) >> 1 & 1)
#define _mm256_permute_pd(D, n16) __SIMD_PICK(__m256d, __m256d, D, __SIMD_EITHER(0, n16))
#define _mm_cmp_ps(f1, f2, n32) __builtin_x86_vcmpps((__m128)(f1), f2, n32)
#define _mm_cmp_pd(d1, d2, n32) __builtin_x86_vcmppd((__m128d)(d1), d2, n32)
#define _mm_cmp_ss(f1, f2, n32) __builtin_x86_vcmpss((__m128)(f1), f2, n32)
#define _mm_cmp_sd(d1, d2, n32) __builtin_x86_vcmpsd((__m128d)(d1), d2, n32)
#define _mm256_cmp_ps(F1, F2, n32) __builtin_x86_vcmpps((__m256)(F1), F2, n32)
#define _mm256_cmp_pd(D1, D2, n32) __builtin_x86_vcmppd((__m256d)(D1), D2, n32)

/* The two halves, each of `count` lanes. S, N and W are the words for a half and a whole in names. */
#define __SIMD_HALF(T, count, a, n) __builtin_shufflevector((T)(a), (T){ 0 }, __SIMD_COUNT##count(((n) & 1) * count))
#define __SIMD_HALVES(S, N, W, half, T, count, loose) \
    __SIMD_FROM(half, _mm256_cast##W##_##N, T, __builtin_shufflevector(__a, __a, __SIMD_COUNT##count(0))) \
    __SIMD_FROM(T, _mm256_cast##N##_##W, half, __SIMD_JOIN(count, __a, (half){ 0 })) \
    __SIMD_FROM(T, _mm256_zext##N##_##W, half, __SIMD_JOIN(count, __a, (half){ 0 })) \
    __SIMD_FROM2(T, _mm256_setr##S, half, half, __SIMD_JOIN(count, __a, __b)) \
    __SIMD_FROM2(T, _mm256_set##S, half, half, __SIMD_JOIN(count, __b, __a)) \
    __SIMD_FROM2(T, _mm256_loadu2##S, const loose *, const loose *, \
                 _mm256_set##S(*(const half##_u *)__a, *(const half##_u *)__b)) \
    __SIMD void _mm256_storeu2##S(loose *__high, loose *__low, T __a) { \
        *(half##_u *)__low = __SIMD_HALF(T, count, __a, 0); \
        *(half##_u *)__high = __SIMD_HALF(T, count, __a, 1); }
__SIMD_HALVES(_m128, ps128, ps256, __m128, __m256, 4, float)
__SIMD_HALVES(_m128d, pd128, pd256, __m128d, __m256d, 2, double)
__SIMD_HALVES(_m128i, si128, si256, __m128i, __m256i, 2, __m128i_u)
__SIMD_FROM(__m256d, _mm256_broadcast_sd, const double *, _mm256_set1_pd(__SIMD_AT(double, __a)))
__SIMD_FROM(__m256, _mm256_broadcast_ps, const __m128 *, _mm256_loadu2_m128((const float *)__a, (const float *)__a))
__SIMD_FROM(__m256d, _mm256_broadcast_pd, const __m128d *, _mm256_loadu2_m128d((const double *)__a, (const double *)__a))
#define _mm256_extractf128_ps(F, n2) ((__m128)__SIMD_HALF(__m256, 4, F, n2))
#define _mm256_extractf128_pd(D, n2) ((__m128d)__SIMD_HALF(__m256d, 2, D, n2))
#define _mm256_extractf128_si256(I, n2) ((__m128i)__SIMD_HALF(__m256i, 2, I, n2))
#define __SIMD_WITH_HALF(T, half, count, a, b, n) ((T)__builtin_shufflevector((T)(a), (half)(b), \
    __SIMD_COUNT##count((n) & 1 ? 0 : 2 * count), __SIMD_COUNT##count((n) & 1 ? 2 * count : count)))
#define _mm256_insertf128_ps(F, f, n2) __SIMD_WITH_HALF(__m256, __m128, 4, F, f, n2)
#define _mm256_insertf128_pd(D, d, n2) __SIMD_WITH_HALF(__m256d, __m128d, 2, D, d, n2)
#define _mm256_insertf128_si256(I, i, n2) __SIMD_WITH_HALF(__m256i, __m128i, 2, I, i, n2)
#define __SIMD_TWO_HALVES(T, count, a, b, n) __SIMD_MIX(T, T, a, b, \
    __SIMD_COUNT##count(((n) & 11) * count), __SIMD_COUNT##count(((n) >> 4 & 11) * count))
#define _mm256_permute2f128_ps(F1, F2, n256) __SIMD_TWO_HALVES(__m256, 4, F1, F2, n256)
#define _mm256_permute2f128_pd(D1, D2, n256) __SIMD_TWO_HALVES(__m256d, 2, D1, D2, n256)
#define _mm256_permute2f128_si256(I1, I2, n256) __SIMD_TWO_HALVES(__m256i, 2, I1, I2, n256)

/* These are only for speed, and the compiler clears the upper halves by itself where that pays. */
__SIMD void _mm256_zeroupper(void) {}
__SIMD void _mm256_zeroall(void) {}

/* Comparisons: O is false for a NaN, and U true; Q is quiet about a NaN, and S signals. */
#define _CMP_EQ_OQ 0
#define _CMP_LT_OS 1
#define _CMP_LE_OS 2
#define _CMP_UNORD_Q 3
#define _CMP_NEQ_UQ 4
#define _CMP_NLT_US 5
#define _CMP_NLE_US 6
#define _CMP_ORD_Q 7
#define _CMP_EQ_UQ 8
#define _CMP_NGE_US 9
#define _CMP_NGT_US 10
#define _CMP_FALSE_OQ 11
#define _CMP_NEQ_OQ 12
#define _CMP_GE_OS 13
#define _CMP_GT_OS 14
#define _CMP_TRUE_UQ 15
#define _CMP_EQ_OS 16
#define _CMP_LT_OQ 17
#define _CMP_LE_OQ 18
#define _CMP_UNORD_S 19
#define _CMP_NEQ_US 20
#define _CMP_NLT_UQ 21
#define _CMP_NLE_UQ 22
#define _CMP_ORD_S 23
#define _CMP_EQ_US 24
#define _CMP_NGE_UQ 25
#define _CMP_NGT_UQ 26
#define _CMP_FALSE_OS 27
#define _CMP_NEQ_OS 28
#define _CMP_GE_OQ 29
#define _CMP_GT_OQ 30
#define _CMP_TRUE_US 31

#pragma GCC pop_options

#endif
