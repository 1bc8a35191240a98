/* The intrinsics of SSE2, on two doubles and on integers. <simd-tables.h> explains the tables. */
#ifndef _GLASSCC_EMMINTRIN_H
#define _GLASSCC_EMMINTRIN_H

#include <xmmintrin.h>

__SIMD_PUBLIC(double, __m128d, 128)
__SIMD_PUBLIC(long long, __m128i, 128)
__SIMD_TYPE(char, __v16qi, 128)
typedef __u8_128 __v16qu;
typedef __i16_128 __v8hi;
typedef __u16_128 __v8hu;
typedef __i32_128 __v4si;
typedef __u32_128 __v4su;
typedef __i64_128 __v2di;
typedef __u64_128 __v2du;
typedef __f64_128 __v2df;

/* What AVX widens. */
#define __SIMD_SSE2_FLOATS(P, W) \
    __SIMD_SHUFFLE(__m##W##d, P##_unpacklo_pd, __f64_##W, 0, 2) \
    __SIMD_SHUFFLE(__m##W##d, P##_unpackhi_pd, __f64_##W, 1, 3) \
    __SIMD_FROM(__m##W, P##_castpd_ps, __m##W##d, __a) \
    __SIMD_FROM(__m##W, P##_castsi##W##_ps, __m##W##i, __a) \
    __SIMD_FROM(__m##W##d, P##_castps_pd, __m##W, __a) \
    __SIMD_FROM(__m##W##d, P##_castsi##W##_pd, __m##W##i, __a) \
    __SIMD_FROM(__m##W##i, P##_castps_si##W, __m##W, __a) \
    __SIMD_FROM(__m##W##i, P##_castpd_si##W, __m##W##d, __a) \
    __SIMD_FROM(__m##W, P##_cvtepi32_ps, __m##W##i, __builtin_convertvector((__i32_##W)__a, __m##W)) \
    __SIMD_FROM(__m##W##i, P##_cvtps_epi32, __m##W, __builtin_x86_cvtps2dq(__a)) \
    __SIMD_FROM(__m##W##i, P##_cvttps_epi32, __m##W, __builtin_x86_cvttps2dq(__a)) \
    __SIMD_FROM(__m128i, P##_cvtpd_epi32, __m##W##d, __builtin_x86_cvtpd2dq(__a)) \
    __SIMD_FROM(__m128i, P##_cvttpd_epi32, __m##W##d, __builtin_x86_cvttpd2dq(__a)) \
    __SIMD_MEMORY(P, _si##W, __m##W##i, __m##W##i, __m##W##i_u)

/* What AVX2 widens. */
#define __SIMD_SSE2_INTEGERS(P, W, T) \
    __SIMD_INTEGERS(P, _epi, _epu, W, T, __m128i, __u64_128) \
    __SIMD_LOGICAL_SHIFTS(P, _epi64, T, __u64_##W, 64, __m128i, __u64_128) \
    __SIMD_OPERATOR(T, P##_add_epi64, __u64_##W, +) \
    __SIMD_OPERATOR(T, P##_sub_epi64, __u64_##W, -) \
    __SIMD_BINARY(T, P##_mul_epu32, T, __builtin_x86_pmuludq) \
    __SIMD_SHUFFLE(T, P##_unpacklo_epi8, __i8_##W, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23) \
    __SIMD_SHUFFLE(T, P##_unpackhi_epi8, __i8_##W, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31) \
    __SIMD_SHUFFLE(T, P##_unpacklo_epi16, __i16_##W, 0, 8, 1, 9, 2, 10, 3, 11) \
    __SIMD_SHUFFLE(T, P##_unpackhi_epi16, __i16_##W, 4, 12, 5, 13, 6, 14, 7, 15) \
    __SIMD_SHUFFLE(T, P##_unpacklo_epi32, __i32_##W, 0, 4, 1, 5) \
    __SIMD_SHUFFLE(T, P##_unpackhi_epi32, __i32_##W, 2, 6, 3, 7) \
    __SIMD_SHUFFLE(T, P##_unpacklo_epi64, __i64_##W, 0, 2) \
    __SIMD_SHUFFLE(T, P##_unpackhi_epi64, __i64_##W, 1, 3)
#define __SIMD_SHUFFLE32(W, a, n) __SIMD_PICK(__m##W##i, __i32_##W, a, __SIMD_FIELDS(0, 0, n))
#define __SIMD_SHUFFLE_LOW(W, a, n) __SIMD_PICK(__m##W##i, __i16_##W, a, __SIMD_FIELDS(0, 0, n), 4, 5, 6, 7)
#define __SIMD_SHUFFLE_HIGH(W, a, n) __SIMD_PICK(__m##W##i, __i16_##W, a, 0, 1, 2, 3, __SIMD_FIELDS(4, 4, n))
#define __SIMD_BYTES_FROM(W, low, high, n) __SIMD_MIX(__m##W##i, __i8_##W, low, high, __SIMD_COUNT16(n))

/* Doubles. */
__SIMD_SHUFFLE(__m128d, _mm_move_sd, __m128d, 2, 1)
__SIMD_FLOATING(_mm, _pd, __m128d, double, 2, __i64_128)
__SIMD_SCALARS(__m128d, d, double)
__SIMD_SSE2_FLOATS(_mm, 128)
__SIMD_BINARY(__m128d, _mm_sqrt_sd, __m128d, __builtin_x86_sqrtsd)
#define _MM_SHUFFLE2(b, a) ((b) << 1 | (a))
#define _mm_shuffle_pd(d1, d2, n4) __SIMD_MIX(__m128d, __m128d, d1, d2, (n4) & 1, 2 + ((n4) >> 1 & 1))
__SIMD_FROM(__m128d, _mm_loadr_pd, const double *, __SIMD_PICK(__m128d, __m128d, _mm_load_pd(__a), 1, 0))
__SIMD_FIRST(__m128d, _mm_loadl_pd, const double *, __SIMD_AT(double, __b))
__SIMD_FROM2(__m128d, _mm_loadh_pd, __m128d, const double *, (__a[1] = __SIMD_AT(double, __b), __a))
__SIMD_STORE(_mm_storer_pd, double, __m128d, _mm_store_pd(__p, __SIMD_PICK(__m128d, __m128d, __a, 1, 0)))
__SIMD_STORE(_mm_storeh_pd, double, __m128d, __SIMD_AT(double, __p) = __a[1])
#define _mm_storel_pd _mm_store_sd
#define _mm_set_pd1 _mm_set1_pd
#define _mm_load_pd1 _mm_load1_pd
#define _mm_store_pd1 _mm_store1_pd

/* Conversions. */
__SIMD_FROM(double, _mm_cvtsd_f64, __m128d, __a[0])
__SIMD_FIRST(__m128, _mm_cvtsd_ss, __m128d, __b[0])
__SIMD_FIRST(__m128d, _mm_cvtss_sd, __m128, __b[0])
__SIMD_FROM(__m128d, _mm_cvtps_pd, __m128, __SIMD_WIDEN(__m128d, 2, __a))
__SIMD_FROM(__m128d, _mm_cvtepi32_pd, __m128i, __SIMD_WIDEN(__m128d, 2, (__i32_128)__a))
__SIMD_FROM(__m128, _mm_cvtpd_ps, __m128d, __SIMD_JOIN(2, __builtin_convertvector(__a, __f32_64), (__f32_64){ 0 }))
__SIMD_FROM(__m128i, _mm_cvtsi32_si128, int, (__i32_128){ __a })
__SIMD_FROM(__m128i, _mm_cvtsi64_si128, long long, (__i64_128){ __a })
__SIMD_FROM(int, _mm_cvtsi128_si32, __m128i, ((__i32_128)__a)[0])
__SIMD_FROM(long long, _mm_cvtsi128_si64, __m128i, __a[0])
__SIMD_FROM(__m64, _mm_movepi64_pi64, __m128i, __a[0])
__SIMD_FROM(__m128i, _mm_movpi64_epi64, __m64, (__m128i){ (long long)__a })
__SIMD_FROM(__m128i, _mm_move_epi64, __m128i, __SIMD_PICK(__m128i, __m128i, __a, 0, 3))
#define _mm_cvtsi64x_si128 _mm_cvtsi64_si128
#define _mm_cvtsi128_si64x _mm_cvtsi128_si64

/* Integers. */
__SIMD_SSE2_INTEGERS(_mm, 128, __m128i)
__SIMD_OPERATOR(__m128i, _mm_cmplt_epi8, __i8_128, <)
__SIMD_OPERATOR(__m128i, _mm_cmplt_epi16, __i16_128, <)
__SIMD_OPERATOR(__m128i, _mm_cmplt_epi32, __i32_128, <)
__SIMD_PACK(__m128i, _mm_packs_epi16, __i16_128, 8, __builtin_vector_narrow_signed)
__SIMD_PACK(__m128i, _mm_packs_epi32, __i32_128, 4, __builtin_vector_narrow_signed)
__SIMD_PACK(__m128i, _mm_packus_epi16, __i16_128, 8, __builtin_vector_narrow_unsigned)
#define _mm_shuffle_epi32(i, n256) __SIMD_SHUFFLE32(128, i, n256)
#define _mm_shufflelo_epi16(i, n256) __SIMD_SHUFFLE_LOW(128, i, n256)
#define _mm_shufflehi_epi16(i, n256) __SIMD_SHUFFLE_HIGH(128, i, n256)
#define _mm_srli_si128(i, n256) __SIMD_BYTES_FROM(128, i, (__m128i){ 0 }, (n256) & 255)
#define _mm_slli_si128(i, n256) __SIMD_BYTES_FROM(128, (__m128i){ 0 }, i, 16 - (int)((n256) & 255))
#define _mm_bsrli_si128 _mm_srli_si128
#define _mm_bslli_si128 _mm_slli_si128
#define _mm_extract_epi16(i, n8) ((int)((__u16_128)(i))[(n8) & 7])
#define _mm_insert_epi16(i, x, n8) __SIMD_INSERT(__m128i, __i16_128, i, x, (n8) & 7)

__SIMD_SETS(_mm, _epi8, __m128i, __i8_128, char, 16)
__SIMD_SETS(_mm, _epi16, __m128i, __i16_128, short, 8)
__SIMD_SETS(_mm, _epi32, __m128i, __i32_128, int, 4)
__SIMD_LISTED(__m128i, _mm_set_epi64x, __m128i, long long, 2, __SIMD_DOWN)
__SIMD_FROM(__m128i, _mm_set1_epi64x, long long, __builtin_vector_splat((__m128i){ 0 }, __a))
__SIMD_FROM2(__m128i, _mm_set_epi64, __m64, __m64, _mm_set_epi64x((long long)__a, (long long)__b))
__SIMD_FROM2(__m128i, _mm_setr_epi64, __m64, __m64, _mm_set_epi64(__b, __a))
__SIMD_FROM(__m128i, _mm_set1_epi64, __m64, _mm_set1_epi64x((long long)__a))

__SIMD_FROM(__m128i, _mm_loadu_si16, const void *, (__i16_128){ __SIMD_AT(short, __a) })
__SIMD_FROM(__m128i, _mm_loadu_si32, const void *, (__i32_128){ __SIMD_AT(int, __a) })
__SIMD_FROM(__m128i, _mm_loadu_si64, const void *, (__i64_128){ __SIMD_AT(long long, __a) })
__SIMD_FROM(__m128i, _mm_loadl_epi64, const __m128i_u *, _mm_loadu_si64(__a))
__SIMD_STORE(_mm_storeu_si16, void, __m128i, __SIMD_AT(short, __p) = ((__i16_128)__a)[0])
__SIMD_STORE(_mm_storeu_si32, void, __m128i, __SIMD_AT(int, __p) = ((__i32_128)__a)[0])
__SIMD_STORE(_mm_storeu_si64, void, __m128i, __SIMD_AT(long long, __p) = __a[0])
__SIMD_STORE(_mm_storel_epi64, __m128i_u, __m128i, _mm_storeu_si64(__p, __a))
__SIMD_STORE(_mm_stream_si32, int, int, *__p = __a)
__SIMD_STORE(_mm_stream_si64, long long, long long, *__p = __a)

/* These are for their effects. */
__SIMD void _mm_maskmoveu_si128(__m128i __a, __m128i __mask, char *__p) {
    __asm__ __volatile__("maskmovdqu %1, %0" : : "x"(__a), "x"(__mask), "D"(__p) : "memory"); }
__SIMD void _mm_clflush(const void *__p) { __asm__ __volatile__("clflush (%0)" : : "r"(__p) : "memory"); }
__SIMD void _mm_lfence(void) { __asm__ __volatile__("lfence" : : : "memory"); }
__SIMD void _mm_mfence(void) { __asm__ __volatile__("mfence" : : : "memory"); }

#endif
