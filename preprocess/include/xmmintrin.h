/* The intrinsics of SSE, on four floats. <simd-tables.h> explains the tables. */
#ifndef _GLASSCC_XMMINTRIN_H
#define _GLASSCC_XMMINTRIN_H

#include <mmintrin.h>
#if __STDC_HOSTED__
#include <mm_malloc.h>
#endif

__SIMD_PUBLIC(float, __m128, 128)
typedef __f32_128 __v4sf;

/* The tables for floats and doubles. S is the suffix of the names, T the type of the vector, and `bits`
   the same as integers. */
#define __SIMD_MEMORY(P, S, T, pointee, loose) \
    __SIMD T P##_setzero##S(void) { return (T){ 0 }; } \
    __SIMD T P##_undefined##S(void) { return (T){ 0 }; } \
    __SIMD T P##_load##S(const pointee *__p) { return *(const T *)__p; } \
    __SIMD T P##_loadu##S(const loose *__p) { return *(const T##_u *)__p; } \
    __SIMD_STORE(P##_store##S, pointee, T, *(T *)__p = __a) \
    __SIMD_STORE(P##_stream##S, pointee, T, *(T *)__p = __a) \
    __SIMD_STORE(P##_storeu##S, loose, T, *(T##_u *)__p = __a)
#define __SIMD_FLOATING(P, S, T, lane, count, bits) \
    __SIMD_OPERATOR(T, P##_add##S, T, +) __SIMD_OPERATOR(T, P##_sub##S, T, -) \
    __SIMD_OPERATOR(T, P##_mul##S, T, *) __SIMD_OPERATOR(T, P##_div##S, T, /) \
    __SIMD_UNARY(T, P##_sqrt##S, T, __builtin_vector_sqrt) \
    __SIMD_FROM(int, P##_movemask##S, T, __builtin_vector_sign_bits(__a)) \
    __SIMD_EXTREMES(P, S, T, T) __SIMD_BITWISE(P, S, T, bits) \
    __SIMD_SETS(P, S, T, T, lane, count) __SIMD_MEMORY(P, S, T, lane, lane)
#define __SIMD_SINGLES(P, T) \
    __SIMD_UNARY(T, P##_rcp_ps, T, __builtin_x86_rcpps) \
    __SIMD_UNARY(T, P##_rsqrt_ps, T, __builtin_x86_rsqrtps) \
    __SIMD_SHUFFLE(T, P##_unpacklo_ps, T, 0, 4, 1, 5) \
    __SIMD_SHUFFLE(T, P##_unpackhi_ps, T, 2, 6, 3, 7)

/* What only 128 bits have: comparisons by name, and operations on the first lane alone. K is the last
   letter of the suffixes. `code` is the instruction's number for a comparison, or for its mirror image. */
#define __SIMD_COMPARE(T, K, name, all, code) \
    __SIMD_FROM2(T, name##p##K, T, T, all) \
    __SIMD_FROM2(T, name##s##K, T, T, __builtin_x86_cmps##K(__a, __b, code))
#define __SIMD_MIRRORED(T, K, name, all, code) \
    __SIMD_FROM2(T, name##p##K, T, T, all) \
    __SIMD_FROM2(T, name##s##K, T, T, _mm_move_s##K(__a, __builtin_x86_cmps##K(__b, __a, code)))
#define __SIMD_TEST(T, suffix, operator) \
    __SIMD_FROM2(int, _mm_comi##suffix, T, T, __a[0] operator __b[0]) \
    __SIMD_FROM2(int, _mm_ucomi##suffix, T, T, __a[0] operator __b[0])
#define __SIMD_FIRST(T, name, other, value) __SIMD_FROM2(T, name, T, other, (__a[0] = value, __a))
#define __SIMD_SCALARS(T, K, lane) \
    __SIMD_FIRST(T, _mm_add_s##K, T, __a[0] + __b[0]) __SIMD_FIRST(T, _mm_sub_s##K, T, __a[0] - __b[0]) \
    __SIMD_FIRST(T, _mm_mul_s##K, T, __a[0] * __b[0]) __SIMD_FIRST(T, _mm_div_s##K, T, __a[0] / __b[0]) \
    __SIMD_FIRST(T, _mm_cvtsi32_s##K, int, __b) __SIMD_FIRST(T, _mm_cvtsi64_s##K, long long, __b) \
    __SIMD_BINARY(T, _mm_min_s##K, T, __builtin_x86_mins##K) \
    __SIMD_BINARY(T, _mm_max_s##K, T, __builtin_x86_maxs##K) \
    __SIMD_COMPARE(T, K, _mm_cmpeq_, __a == __b, 0) __SIMD_COMPARE(T, K, _mm_cmpneq_, __a != __b, 4) \
    __SIMD_COMPARE(T, K, _mm_cmplt_, __a < __b, 1) __SIMD_COMPARE(T, K, _mm_cmpnlt_, ~(__a < __b), 5) \
    __SIMD_COMPARE(T, K, _mm_cmple_, __a <= __b, 2) __SIMD_COMPARE(T, K, _mm_cmpnle_, ~(__a <= __b), 6) \
    __SIMD_MIRRORED(T, K, _mm_cmpgt_, __a > __b, 1) __SIMD_MIRRORED(T, K, _mm_cmpngt_, ~(__a > __b), 5) \
    __SIMD_MIRRORED(T, K, _mm_cmpge_, __a >= __b, 2) __SIMD_MIRRORED(T, K, _mm_cmpnge_, ~(__a >= __b), 6) \
    __SIMD_COMPARE(T, K, _mm_cmpunord_, __builtin_x86_cmpp##K(__a, __b, 3), 3) \
    __SIMD_COMPARE(T, K, _mm_cmpord_, __builtin_x86_cmpp##K(__a, __b, 7), 7) \
    __SIMD_TEST(T, eq_s##K, ==) __SIMD_TEST(T, neq_s##K, !=) __SIMD_TEST(T, lt_s##K, <) \
    __SIMD_TEST(T, le_s##K, <=) __SIMD_TEST(T, gt_s##K, >) __SIMD_TEST(T, ge_s##K, >=) \
    __SIMD_FROM(int, _mm_cvts##K##_si32, T, __builtin_x86_cvts##K##2sil(__a)) \
    __SIMD_FROM(int, _mm_cvtts##K##_si32, T, __builtin_x86_cvtts##K##2sil(__a)) \
    __SIMD_FROM(long long, _mm_cvts##K##_si64, T, __builtin_x86_cvts##K##2siq(__a)) \
    __SIMD_FROM(long long, _mm_cvtts##K##_si64, T, __builtin_x86_cvtts##K##2siq(__a)) \
    __SIMD_FROM(T, _mm_set_s##K, lane, (T){ __a }) \
    __SIMD_FROM(T, _mm_load_s##K, const lane *, (T){ __SIMD_AT(lane, __a) }) \
    __SIMD_FROM(T, _mm_load1_p##K, const lane *, _mm_set1_p##K(__SIMD_AT(lane, __a))) \
    __SIMD_STORE(_mm_store_s##K, lane, T, __SIMD_AT(lane, __p) = __a[0]) \
    __SIMD_STORE(_mm_store1_p##K, lane, T, _mm_storeu_p##K(__p, _mm_set1_p##K(__a[0])))

__SIMD_SHUFFLE(__m128, _mm_move_ss, __m128, 4, 1, 2, 3)
__SIMD_SHUFFLE(__m128, _mm_movehl_ps, __m128, 6, 7, 2, 3)
__SIMD_SHUFFLE(__m128, _mm_movelh_ps, __m128, 0, 1, 4, 5)
__SIMD_FLOATING(_mm, _ps, __m128, float, 4, __i32_128)
__SIMD_SINGLES(_mm, __m128)
__SIMD_SCALARS(__m128, s, float)
__SIMD_FROM(__m128, _mm_sqrt_ss, __m128, __builtin_x86_sqrtss(__a, __a))
__SIMD_FROM(__m128, _mm_rcp_ss, __m128, __builtin_x86_rcpss(__a, __a))
__SIMD_FROM(__m128, _mm_rsqrt_ss, __m128, __builtin_x86_rsqrtss(__a, __a))
__SIMD_FROM(float, _mm_cvtss_f32, __m128, __a[0])
#define _mm_cvt_ss2si _mm_cvtss_si32
#define _mm_cvtt_ss2si _mm_cvttss_si32
#define _mm_cvt_si2ss _mm_cvtsi32_ss

#define _MM_SHUFFLE(d, c, b, a) ((d) << 6 | (c) << 4 | (b) << 2 | (a))
#define _mm_shuffle_ps(f1, f2, n256) __SIMD_MIX(__m128, __m128, f1, f2, __SIMD_FIELDS(0, 4, n256))
#define _MM_TRANSPOSE4_PS(a, b, c, d) do { \
        __m128 __low = _mm_unpacklo_ps(a, b), __low2 = _mm_unpacklo_ps(c, d); \
        __m128 __high = _mm_unpackhi_ps(a, b), __high2 = _mm_unpackhi_ps(c, d); \
        (a) = _mm_movelh_ps(__low, __low2), (b) = _mm_movehl_ps(__low2, __low); \
        (c) = _mm_movelh_ps(__high, __high2), (d) = _mm_movehl_ps(__high2, __high); \
    } while (0)

__SIMD_FROM(__m128, _mm_loadr_ps, const float *, __SIMD_PICK(__m128, __m128, _mm_load_ps(__a), 3, 2, 1, 0))
__SIMD_STORE(_mm_storer_ps, float, __m128, _mm_store_ps(__p, __SIMD_PICK(__m128, __m128, __a, 3, 2, 1, 0)))
__SIMD_FROM2(__m128, _mm_loadl_pi, __m128, const __m64 *, __SIMD_INSERT(__m128, __f64_128, __a, __SIMD_AT(double, __b), 0))
__SIMD_FROM2(__m128, _mm_loadh_pi, __m128, const __m64 *, __SIMD_INSERT(__m128, __f64_128, __a, __SIMD_AT(double, __b), 1))
__SIMD_STORE(_mm_storel_pi, __m64, __m128, __SIMD_AT(double, __p) = ((__f64_128)__a)[0])
__SIMD_STORE(_mm_storeh_pi, __m64, __m128, __SIMD_AT(double, __p) = ((__f64_128)__a)[1])
#define _mm_set_ps1 _mm_set1_ps
#define _mm_load_ps1 _mm_load1_ps
#define _mm_store_ps1 _mm_store1_ps

/* Between floats and the integers of MMX. */
__SIMD_FROM(__m64, _mm_cvtps_pi32, __m128, ((__i64_128)__builtin_x86_cvtps2dq(_mm_movelh_ps(__a, __a)))[0])
__SIMD_FROM(__m64, _mm_cvttps_pi32, __m128, ((__i64_128)__builtin_x86_cvttps2dq(_mm_movelh_ps(__a, __a)))[0])
__SIMD_FROM2(__m128, _mm_cvtpi32_ps, __m128, __m64, (__a[0] = __b[0], __a[1] = __b[1], __a))
__SIMD_FROM(__m128, _mm_cvtpi16_ps, __m64, __builtin_convertvector(__builtin_convertvector((__i16_64)__a, __i32_128), __m128))

/* The control register. */
__SIMD unsigned _mm_getcsr(void) { unsigned __r; __asm__ __volatile__("stmxcsr %0" : "=m"(__r)); return __r; }
__SIMD void _mm_setcsr(unsigned __a) { __asm__ __volatile__("ldmxcsr %0" : : "m"(__a)); }
#define __SIMD_CONTROL(mask, bits) _mm_setcsr((_mm_getcsr() & ~(mask)) | (bits))
#define _MM_EXCEPT_INVALID 0x0001
#define _MM_EXCEPT_DENORM 0x0002
#define _MM_EXCEPT_DIV_ZERO 0x0004
#define _MM_EXCEPT_OVERFLOW 0x0008
#define _MM_EXCEPT_UNDERFLOW 0x0010
#define _MM_EXCEPT_INEXACT 0x0020
#define _MM_EXCEPT_MASK 0x003f
#define _MM_GET_EXCEPTION_STATE() (_mm_getcsr() & _MM_EXCEPT_MASK)
#define _MM_SET_EXCEPTION_STATE(state) __SIMD_CONTROL(_MM_EXCEPT_MASK, state)
#define _MM_MASK_INVALID 0x0080
#define _MM_MASK_DENORM 0x0100
#define _MM_MASK_DIV_ZERO 0x0200
#define _MM_MASK_OVERFLOW 0x0400
#define _MM_MASK_UNDERFLOW 0x0800
#define _MM_MASK_INEXACT 0x1000
#define _MM_MASK_MASK 0x1f80
#define _MM_GET_EXCEPTION_MASK() (_mm_getcsr() & _MM_MASK_MASK)
#define _MM_SET_EXCEPTION_MASK(mask) __SIMD_CONTROL(_MM_MASK_MASK, mask)
#define _MM_ROUND_NEAREST 0x0000
#define _MM_ROUND_DOWN 0x2000
#define _MM_ROUND_UP 0x4000
#define _MM_ROUND_TOWARD_ZERO 0x6000
#define _MM_ROUND_MASK 0x6000
#define _MM_GET_ROUNDING_MODE() (_mm_getcsr() & _MM_ROUND_MASK)
#define _MM_SET_ROUNDING_MODE(mode) __SIMD_CONTROL(_MM_ROUND_MASK, mode)
#define _MM_FLUSH_ZERO_OFF 0x0000
#define _MM_FLUSH_ZERO_ON 0x8000
#define _MM_FLUSH_ZERO_MASK 0x8000
#define _MM_GET_FLUSH_ZERO_MODE() (_mm_getcsr() & _MM_FLUSH_ZERO_MASK)
#define _MM_SET_FLUSH_ZERO_MODE(mode) __SIMD_CONTROL(_MM_FLUSH_ZERO_MASK, mode)

enum _mm_hint { _MM_HINT_NTA, _MM_HINT_T2, _MM_HINT_T1, _MM_HINT_T0, _MM_HINT_ET1 = 6, _MM_HINT_ET0 };
#define _mm_prefetch(p, n4) __builtin_prefetch(p)
__SIMD void _mm_pause(void) { __builtin_ia32_pause(); }
__SIMD void _mm_sfence(void) { __asm__ __volatile__("sfence" : : : "memory"); }

#include <emmintrin.h>

#endif
