/* The intrinsics of MMX, on 64 bits of integers. They use the registers of SSE, as gcc's do on x86-64.
   <simd-tables.h> explains the tables. */
#ifndef _GLASSCC_MMINTRIN_H
#define _GLASSCC_MMINTRIN_H

#include <simd-tables.h>

__SIMD_PUBLIC(int, __m64, 64)

/* C leaves a shift by the width or more undefined. These shift every bit out. */
#define __SIMD_SHIFT(type, name, lanes, bits, operator, count_type, count) \
    __SIMD_FROM2(type, name, type, count_type, \
                 ((lanes)__a operator (count & (bits - 1))) & -(count < bits))
#define __SIMD_LOGICAL_SHIFTS(P, suffix, type, lanes, bits, count_type, count_lanes) \
    __SIMD_SHIFT(type, P##_slli##suffix, lanes, bits, <<, int, (unsigned)__b) \
    __SIMD_SHIFT(type, P##_srli##suffix, lanes, bits, >>, int, (unsigned)__b) \
    __SIMD_SHIFT(type, P##_sll##suffix, lanes, bits, <<, count_type, ((count_lanes)__b)[0]) \
    __SIMD_SHIFT(type, P##_srl##suffix, lanes, bits, >>, count_type, ((count_lanes)__b)[0])
#define __SIMD_SIGNED_SHIFT(type, name, lanes, bits, count_type, count) \
    __SIMD_FROM2(type, name, type, count_type, (lanes)__a >> (count < bits ? count : bits - 1))

/* The tables for integers. I and U begin the suffixes for signed and unsigned lanes, N is the width of a
   lane, and T the type of the vector. */
#define __SIMD_ANY_LANES(P, I, N, W, T) \
    __SIMD_OPERATOR(T, P##_add##I##N, __u##N##_##W, +) \
    __SIMD_OPERATOR(T, P##_sub##I##N, __u##N##_##W, -) \
    __SIMD_OPERATOR(T, P##_cmpeq##I##N, __i##N##_##W, ==) \
    __SIMD_OPERATOR(T, P##_cmpgt##I##N, __i##N##_##W, >)
#define __SIMD_NARROW_LANES(P, I, U, N, W, T) \
    __SIMD_BINARY(T, P##_adds##I##N, __i##N##_##W, __builtin_vector_add_saturating) \
    __SIMD_BINARY(T, P##_adds##U##N, __u##N##_##W, __builtin_vector_add_saturating) \
    __SIMD_BINARY(T, P##_subs##I##N, __i##N##_##W, __builtin_vector_subtract_saturating) \
    __SIMD_BINARY(T, P##_subs##U##N, __u##N##_##W, __builtin_vector_subtract_saturating) \
    __SIMD_BINARY(T, P##_avg##U##N, __u##N##_##W, __builtin_vector_average)
#define __SIMD_SHIFTED_LANES(P, I, N, W, T, count_type, count_lanes) \
    __SIMD_LOGICAL_SHIFTS(P, I##N, T, __u##N##_##W, N, count_type, count_lanes) \
    __SIMD_SIGNED_SHIFT(T, P##_srai##I##N, __i##N##_##W, N, int, (unsigned)__b) \
    __SIMD_SIGNED_SHIFT(T, P##_sra##I##N, __i##N##_##W, N, count_type, ((count_lanes)__b)[0])
#define __SIMD_EXTREMES(P, suffix, T, lanes) \
    __SIMD_BINARY(T, P##_min##suffix, lanes, __builtin_vector_min) \
    __SIMD_BINARY(T, P##_max##suffix, lanes, __builtin_vector_max)
#define __SIMD_BITWISE(P, suffix, T, lanes) \
    __SIMD_OPERATOR(T, P##_and##suffix, lanes, &) \
    __SIMD_OPERATOR(T, P##_or##suffix, lanes, |) \
    __SIMD_OPERATOR(T, P##_xor##suffix, lanes, ^) \
    __SIMD_FROM2(T, P##_andnot##suffix, T, T, ~(lanes)__a & (lanes)__b)
#define __SIMD_INTEGERS(P, I, U, W, T, count_type, count_lanes) \
    __SIMD_ANY_LANES(P, I, 8, W, T) __SIMD_ANY_LANES(P, I, 16, W, T) __SIMD_ANY_LANES(P, I, 32, W, T) \
    __SIMD_NARROW_LANES(P, I, U, 8, W, T) __SIMD_NARROW_LANES(P, I, U, 16, W, T) \
    __SIMD_SHIFTED_LANES(P, I, 16, W, T, count_type, count_lanes) \
    __SIMD_SHIFTED_LANES(P, I, 32, W, T, count_type, count_lanes) \
    __SIMD_EXTREMES(P, I##16, T, __i16_##W) __SIMD_EXTREMES(P, U##8, T, __u8_##W) \
    __SIMD_BITWISE(P, _si##W, T, T) \
    __SIMD_OPERATOR(T, P##_mullo##I##16, __u16_##W, *) \
    __SIMD_BINARY(T, P##_mulhi##I##16, __i16_##W, __builtin_vector_multiply_high) \
    __SIMD_BINARY(T, P##_mulhi##U##16, __u16_##W, __builtin_vector_multiply_high) \
    __SIMD_BINARY(T, P##_madd##I##16, __i16_##W, __builtin_vector_dot) \
    __SIMD_BINARY(T, P##_sad##U##8, __u8_##W, __builtin_vector_sum_differences) \
    __SIMD_FROM(int, P##_movemask##I##8, T, __builtin_vector_sign_bits((__i8_##W)__a))

/* Narrows the lanes of one vector, and then those of the other. */
#define __SIMD_PACK(type, name, lanes, count, builtin) \
    __SIMD_FROM2(type, name, type, type, builtin(__SIMD_JOIN(count, (lanes)__a, (lanes)__b)))

__SIMD_INTEGERS(_mm, _pi, _pu, 64, __m64, __m64, __u64_64)
__SIMD_LOGICAL_SHIFTS(_mm, _si64, __m64, __u64_64, 64, __m64, __u64_64)
__SIMD_OPERATOR(__m64, _mm_add_si64, __u64_64, +)
__SIMD_OPERATOR(__m64, _mm_sub_si64, __u64_64, -)
__SIMD_FROM2(__m64, _mm_mul_su32, __m64, __m64, (unsigned long long)(unsigned)__a[0] * (unsigned)__b[0])
__SIMD_PACK(__m64, _mm_packs_pi16, __i16_64, 4, __builtin_vector_narrow_signed)
__SIMD_PACK(__m64, _mm_packs_pi32, __i32_64, 2, __builtin_vector_narrow_signed)
__SIMD_PACK(__m64, _mm_packs_pu16, __i16_64, 4, __builtin_vector_narrow_unsigned)
__SIMD_SHUFFLE(__m64, _mm_unpacklo_pi8, __i8_64, 0, 8, 1, 9, 2, 10, 3, 11)
__SIMD_SHUFFLE(__m64, _mm_unpackhi_pi8, __i8_64, 4, 12, 5, 13, 6, 14, 7, 15)
__SIMD_SHUFFLE(__m64, _mm_unpacklo_pi16, __i16_64, 0, 4, 1, 5)
__SIMD_SHUFFLE(__m64, _mm_unpackhi_pi16, __i16_64, 2, 6, 3, 7)
__SIMD_SHUFFLE(__m64, _mm_unpacklo_pi32, __i32_64, 0, 2)
__SIMD_SHUFFLE(__m64, _mm_unpackhi_pi32, __i32_64, 1, 3)
#define _mm_shuffle_pi16(m, n256) __SIMD_PICK(__m64, __i16_64, m, __SIMD_FIELDS(0, 0, n256))
#define _mm_extract_pi16(m, n4) ((int)((__u16_64)(m))[(n4) & 3])
#define _mm_insert_pi16(m, x, n4) __SIMD_INSERT(__m64, __i16_64, m, x, (n4) & 3)

__SIMD_SETS(_mm, _pi8, __m64, __i8_64, char, 8)
__SIMD_SETS(_mm, _pi16, __m64, __i16_64, short, 4)
__SIMD_SETS(_mm, _pi32, __m64, __i32_64, int, 2)
__SIMD __m64 _mm_setzero_si64(void) { return (__m64){ 0 }; }
__SIMD_FROM(__m64, _mm_cvtsi32_si64, int, (__m64){ __a })
__SIMD_FROM(int, _mm_cvtsi64_si32, __m64, __a[0])
__SIMD_FROM(__m64, _mm_cvtsi64_m64, long long, __a)
__SIMD_FROM(long long, _mm_cvtm64_si64, __m64, __a)
__SIMD_STORE(_mm_stream_pi, __m64, __m64, *__p = __a)
__SIMD void _mm_empty(void) {}
#define _m_empty _mm_empty
#define _m_from_int _mm_cvtsi32_si64
#define _m_to_int _mm_cvtsi64_si32
#define _m_from_int64 _mm_cvtsi64_m64
#define _m_to_int64 _mm_cvtm64_si64

#endif
