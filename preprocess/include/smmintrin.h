/* The intrinsics of SSE4.1 and SSE4.2. <simd-tables.h> explains the tables. */
#ifndef _GLASSCC_SMMINTRIN_H
#define _GLASSCC_SMMINTRIN_H

#include <popcntintrin.h>
#include <tmmintrin.h>

#pragma GCC push_options
#pragma GCC target("sse4.1")

/* Lists of lanes, each from the second vector if its bit of n is set. A block has `count` lanes. */
#define __SIMD_CHOOSE(count, lane, n) ((n) >> (lane) & 1 ? count + (lane) : (lane))
#define __SIMD_CHOOSE2(count, lane, n) __SIMD_CHOOSE(count, lane, n), __SIMD_CHOOSE(count, lane + 1, n)
#define __SIMD_CHOOSE4(count, lane, n) __SIMD_CHOOSE2(count, lane, n), __SIMD_CHOOSE2(count, lane + 2, n)
#define __SIMD_CHOOSE8(count, lane, n) __SIMD_CHOOSE4(count, lane, n), __SIMD_CHOOSE4(count, lane + 4, n)
#define __SIMD_BLEND(type, lanes, count, a, b, n) __SIMD_MIX(type, lanes, a, b, __SIMD_CHOOSE##count(count, 0, n))
#define __SIMD_BLEND_BY_SIGN(type, name, lanes) \
    __SIMD_FROM3(type, name, __builtin_vector_blend((lanes)__c < 0, (lanes)__b, (lanes)__a))

/* Whether no bit is in both vectors, whether none is in the second alone, and whether neither holds.
   `any` gathers the bits that count. */
#define __SIMD_TESTS(P, suffix, type, lanes, any) \
    __SIMD_FROM2(int, P##_testz##suffix, type, type, !any(lanes, (lanes)__a & (lanes)__b)) \
    __SIMD_FROM2(int, P##_testc##suffix, type, type, !any(lanes, ~(lanes)__a & (lanes)__b)) \
    __SIMD_FROM2(int, P##_testnzc##suffix, type, type, !(P##_testz##suffix(__a, __b) | P##_testc##suffix(__a, __b)))
#define __SIMD_ANY_BIT(lanes, a) \
    (__builtin_vector_sign_bits((a) == 0) ^ __builtin_vector_sign_bits(~(lanes){ 0 }))

/* What AVX widens. */
#define __SIMD_SSE4_FLOATS(P, W) \
    __SIMD_BLEND_BY_SIGN(__m##W, P##_blendv_ps, __i32_##W) \
    __SIMD_BLEND_BY_SIGN(__m##W##d, P##_blendv_pd, __i64_##W) \
    __SIMD_TESTS(P, _si##W, __m##W##i, __i32_##W, __SIMD_ANY_BIT) \
    __SIMD_FROM(__m##W, P##_floor_ps, __m##W, __builtin_x86_roundps(__a, _MM_FROUND_FLOOR)) \
    __SIMD_FROM(__m##W, P##_ceil_ps, __m##W, __builtin_x86_roundps(__a, _MM_FROUND_CEIL)) \
    __SIMD_FROM(__m##W##d, P##_floor_pd, __m##W##d, __builtin_x86_roundpd(__a, _MM_FROUND_FLOOR)) \
    __SIMD_FROM(__m##W##d, P##_ceil_pd, __m##W##d, __builtin_x86_roundpd(__a, _MM_FROUND_CEIL))

/* What AVX2 widens. The vector has `words` lanes of 16 bits, `longs` of 32 and `quads` of 64. */
#define __SIMD_EXTEND(P, W, from, to, count) \
    __SIMD_FROM(__m##W##i, P##_cvtepi##from##_epi##to, __m128i, __SIMD_WIDEN(__i##to##_##W, count, (__i##from##_128)__a)) \
    __SIMD_FROM(__m##W##i, P##_cvtepu##from##_epi##to, __m128i, __SIMD_WIDEN(__i##to##_##W, count, (__u##from##_128)__a))
#define __SIMD_SSE4_INTEGERS(P, W, T, words, longs, quads) \
    __SIMD_EXTEND(P, W, 8, 16, words) __SIMD_EXTEND(P, W, 8, 32, longs) __SIMD_EXTEND(P, W, 8, 64, quads) \
    __SIMD_EXTEND(P, W, 16, 32, longs) __SIMD_EXTEND(P, W, 16, 64, quads) __SIMD_EXTEND(P, W, 32, 64, quads) \
    __SIMD_EXTREMES(P, _epi8, T, __i8_##W) __SIMD_EXTREMES(P, _epu16, T, __u16_##W) \
    __SIMD_EXTREMES(P, _epi32, T, __i32_##W) __SIMD_EXTREMES(P, _epu32, T, __u32_##W) \
    __SIMD_BLEND_BY_SIGN(T, P##_blendv_epi8, __i8_##W) \
    __SIMD_OPERATOR(T, P##_cmpeq_epi64, T, ==) \
    __SIMD_OPERATOR(T, P##_mullo_epi32, __u32_##W, *) \
    __SIMD_BINARY(T, P##_mul_epi32, T, __builtin_x86_pmuldq) \
    __SIMD_FROM(T, P##_stream_load_si##W, const T *, *__a)

#define _MM_FROUND_TO_NEAREST_INT 0
#define _MM_FROUND_TO_NEG_INF 1
#define _MM_FROUND_TO_POS_INF 2
#define _MM_FROUND_TO_ZERO 3
#define _MM_FROUND_CUR_DIRECTION 4
#define _MM_FROUND_RAISE_EXC 0
#define _MM_FROUND_NO_EXC 8
#define _MM_FROUND_NINT 0
#define _MM_FROUND_FLOOR 1
#define _MM_FROUND_CEIL 2
#define _MM_FROUND_TRUNC 3
#define _MM_FROUND_RINT 4
#define _MM_FROUND_NEARBYINT 12

__SIMD_SSE4_FLOATS(_mm, 128)
__SIMD_SSE4_INTEGERS(_mm, 128, __m128i, 8, 4, 2)
__SIMD_PACK(__m128i, _mm_packus_epi32, __i32_128, 4, __builtin_vector_narrow_unsigned)
__SIMD_UNARY(__m128i, _mm_minpos_epu16, __m128i, __builtin_x86_phminposuw)
__SIMD_FROM(int, _mm_test_all_ones, __m128i, _mm_testc_si128(__a, ~(__m128i){ 0 }))
#define _mm_test_all_zeros _mm_testz_si128
#define _mm_test_mix_ones_zeros _mm_testnzc_si128

#define _mm_round_ps(f, n16) __builtin_x86_roundps((__m128)(f), n16)
#define _mm_round_pd(d, n16) __builtin_x86_roundpd((__m128d)(d), n16)
#define _mm_round_ss(f1, f2, n16) __builtin_x86_roundss((__m128)(f1), f2, n16)
#define _mm_round_sd(d1, d2, n16) __builtin_x86_roundsd((__m128d)(d1), d2, n16)
#define _mm_floor_ss(f1, f2) _mm_round_ss(f1, f2, _MM_FROUND_FLOOR)
#define _mm_floor_sd(d1, d2) _mm_round_sd(d1, d2, _MM_FROUND_FLOOR)
#define _mm_ceil_ss(f1, f2) _mm_round_ss(f1, f2, _MM_FROUND_CEIL)
#define _mm_ceil_sd(d1, d2) _mm_round_sd(d1, d2, _MM_FROUND_CEIL)
#define _mm_dp_ps(f1, f2, n256) __builtin_x86_dpps((__m128)(f1), f2, n256)
#define _mm_dp_pd(d1, d2, n256) __builtin_x86_dppd((__m128d)(d1), d2, n256)
#define _mm_mpsadbw_epu8(i1, i2, n8) __builtin_x86_mpsadbw((__m128i)(i1), i2, n8)
#define _mm_blend_ps(f1, f2, n16) __SIMD_BLEND(__m128, __m128, 4, f1, f2, n16)
#define _mm_blend_pd(d1, d2, n4) __SIMD_BLEND(__m128d, __m128d, 2, d1, d2, n4)
#define _mm_blend_epi16(i1, i2, n256) __SIMD_BLEND(__m128i, __i16_128, 8, i1, i2, n256)

#define _mm_extract_epi8(i, n16) ((int)((__u8_128)(i))[(n16) & 15])
#define _mm_extract_epi32(i, n4) ((int)((__i32_128)(i))[(n4) & 3])
#define _mm_extract_epi64(i, n2) ((long long)((__i64_128)(i))[(n2) & 1])
#define _mm_extract_ps(f, n4) _mm_extract_epi32(f, n4)
#define _mm_insert_epi8(i, x, n16) __SIMD_INSERT(__m128i, __i8_128, i, x, (n16) & 15)
#define _mm_insert_epi32(i, x, n4) __SIMD_INSERT(__m128i, __i32_128, i, x, (n4) & 3)
#define _mm_insert_epi64(i, q, n2) __SIMD_INSERT(__m128i, __i64_128, i, q, (n2) & 1)
#define _MM_MK_INSERTPS_NDX(from, to, zeros) ((from) << 6 | (to) << 4 | (zeros))
#define __SIMD_INSERTED(lane, n) ((n) >> lane & 1 ? -1 : ((n) >> 4 & 3) == lane ? 4 + (int)((n) >> 6 & 3) : lane)
#define _mm_insert_ps(f1, f2, n256) __SIMD_MIX(__m128, __m128, f1, f2, \
    __SIMD_INSERTED(0, n256), __SIMD_INSERTED(1, n256), __SIMD_INSERTED(2, n256), __SIMD_INSERTED(3, n256))

#pragma GCC target("sse4.2")

__SIMD_OPERATOR(__m128i, _mm_cmpgt_epi64, __m128i, >)
__SIMD_FROM2(unsigned, _mm_crc32_u8, unsigned, unsigned char, __builtin_x86_crc32b(__a, __b))
__SIMD_FROM2(unsigned, _mm_crc32_u16, unsigned, unsigned short, __builtin_x86_crc32w(__a, __b))
__SIMD_BINARY(unsigned, _mm_crc32_u32, unsigned, __builtin_x86_crc32)
__SIMD_BINARY(unsigned long long, _mm_crc32_u64, unsigned long long, __builtin_x86_crc32)

/* The comparisons of strings answer in fixed registers and in the flags, which only `asm` can say. */
#define __SIMD_STRINGS(type, instruction, then, result, a, b, n, ...) __extension__({ \
    __m128i __mask; int __index; unsigned char __flag; \
    __asm__(instruction " %5, %4, %3\n\t" then : "=x"(__mask), "=c"(__index), "=q"(__flag) \
            : "x"((__m128i)(a)), "x"((__m128i)(b)), "i"((n) & 255) __VA_ARGS__ : "xmm0", "cc"); \
    (type)result; })
#define __SIMD_IMPLICIT(type, kind, then, result, a, b, n) \
    __SIMD_STRINGS(type, "pcmpistr" kind, then, result, a, b, n, )
#define __SIMD_EXPLICIT(type, kind, then, result, a, x, b, y, n) \
    __SIMD_STRINGS(type, "pcmpestr" kind, then, result, a, b, n, , "a"((int)(x)), "d"((int)(y)))
#define _mm_cmpistrm(i1, i2, n128) __SIMD_IMPLICIT(__m128i, "m", "movdqa %%xmm0, %0", __mask, i1, i2, n128)
#define _mm_cmpistri(i1, i2, n128) __SIMD_IMPLICIT(int, "i", "", __index, i1, i2, n128)
#define _mm_cmpistra(i1, i2, n128) __SIMD_IMPLICIT(int, "i", "seta %2", __flag, i1, i2, n128)
#define _mm_cmpistrc(i1, i2, n128) __SIMD_IMPLICIT(int, "i", "setc %2", __flag, i1, i2, n128)
#define _mm_cmpistro(i1, i2, n128) __SIMD_IMPLICIT(int, "i", "seto %2", __flag, i1, i2, n128)
#define _mm_cmpistrs(i1, i2, n128) __SIMD_IMPLICIT(int, "i", "sets %2", __flag, i1, i2, n128)
#define _mm_cmpistrz(i1, i2, n128) __SIMD_IMPLICIT(int, "i", "setz %2", __flag, i1, i2, n128)
#define _mm_cmpestrm(i1, x1, i2, x2, n128) __SIMD_EXPLICIT(__m128i, "m", "movdqa %%xmm0, %0", __mask, i1, x1, i2, x2, n128)
#define _mm_cmpestri(i1, x1, i2, x2, n128) __SIMD_EXPLICIT(int, "i", "", __index, i1, x1, i2, x2, n128)
#define _mm_cmpestra(i1, x1, i2, x2, n128) __SIMD_EXPLICIT(int, "i", "seta %2", __flag, i1, x1, i2, x2, n128)
#define _mm_cmpestrc(i1, x1, i2, x2, n128) __SIMD_EXPLICIT(int, "i", "setc %2", __flag, i1, x1, i2, x2, n128)
#define _mm_cmpestro(i1, x1, i2, x2, n128) __SIMD_EXPLICIT(int, "i", "seto %2", __flag, i1, x1, i2, x2, n128)
#define _mm_cmpestrs(i1, x1, i2, x2, n128) __SIMD_EXPLICIT(int, "i", "sets %2", __flag, i1, x1, i2, x2, n128)
#define _mm_cmpestrz(i1, x1, i2, x2, n128) __SIMD_EXPLICIT(int, "i", "setz %2", __flag, i1, x1, i2, x2, n128)
#define _SIDD_UBYTE_OPS 0x00
#define _SIDD_UWORD_OPS 0x01
#define _SIDD_SBYTE_OPS 0x02
#define _SIDD_SWORD_OPS 0x03
#define _SIDD_CMP_EQUAL_ANY 0x00
#define _SIDD_CMP_RANGES 0x04
#define _SIDD_CMP_EQUAL_EACH 0x08
#define _SIDD_CMP_EQUAL_ORDERED 0x0c
#define _SIDD_POSITIVE_POLARITY 0x00
#define _SIDD_NEGATIVE_POLARITY 0x10
#define _SIDD_MASKED_POSITIVE_POLARITY 0x20
#define _SIDD_MASKED_NEGATIVE_POLARITY 0x30
#define _SIDD_LEAST_SIGNIFICANT 0x00
#define _SIDD_MOST_SIGNIFICANT 0x40
#define _SIDD_BIT_MASK 0x00
#define _SIDD_UNIT_MASK 0x40

#pragma GCC pop_options

#endif
