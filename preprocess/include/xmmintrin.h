/* The intrinsics of SSE, on four floats, less those that need MMX. Most are one instruction, so each
   is an `asm` that the macros below wrap in a function. */
#ifndef _GLASSCC_XMMINTRIN_H
#define _GLASSCC_XMMINTRIN_H

#include <stdlib.h>

typedef float __m128 __attribute__((__vector_size__(16)));
typedef float __m128_u __attribute__((__vector_size__(16), __aligned__(1)));
typedef struct { long long __bits; } __m64;

#define __SIMD static __inline__ __attribute__((__always_inline__))
#define __SIMD_AT(type, address) \
    (((struct __attribute__((__packed__, __may_alias__)) { type __it; } *)(address))->__it)

/* An instruction that makes its result from one operand. `to` and `from` are the kinds of register. */
#define __SIMD_FROM(result, name, instruction, to, type, from) \
    __SIMD result name(type __a) { \
        result __r; __asm__(#instruction " %1, %0" : "=" #to(__r) : #from(__a)); return __r; }
#define __SIMD_UNARY(result, name, instruction, type) __SIMD_FROM(result, name, instruction, x, type, x)

/* An instruction that changes its first operand by its second. */
#define __SIMD_MERGE(result, name, instruction, type, from) \
    __SIMD result name(result __a, type __b) { \
        __asm__(#instruction " %1, %0" : "+x"(__a) : #from(__b)); return __a; }
#define __SIMD_BINARY(type, name, instruction) __SIMD_MERGE(type, name, instruction, type, x)

/* The same with a constant as well, which only a macro can pass on. */
#define __SIMD_MIX(type, instruction, a, b, from, n) __extension__({ \
    type __r; \
    __asm__(#instruction " %3, %2, %0" : "=x"(__r) : "0"((type)(a)), #from(b), "i"((n) & 255)); \
    __r; })

/* An operation on every lane (p), and on the first alone (s), of floats (s) or of doubles (d). */
#define __SIMD_BOTH(type, name, kind) \
    __SIMD_BINARY(type, _mm_##name##_p##kind, name##p##kind) \
    __SIMD_BINARY(type, _mm_##name##_s##kind, name##s##kind)
#define __SIMD_SWAPPED(type, name, other, kind) \
    __SIMD type _mm_##name##_p##kind(type __a, type __b) { return _mm_##other##_p##kind(__b, __a); } \
    __SIMD type _mm_##name##_s##kind(type __a, type __b) { \
        return _mm_move_s##kind(__a, _mm_##other##_s##kind(__b, __a)); }
#define __SIMD_TEST(type, name, operator, kind) \
    __SIMD int _mm_comi##name##_s##kind(type __a, type __b) { return __a[0] operator __b[0]; } \
    __SIMD int _mm_ucomi##name##_s##kind(type __a, type __b) { return __a[0] operator __b[0]; }

/* What floats and doubles have in common. */
#define __SIMD_FLOATING(type, lane, kind) \
    __SIMD_BINARY(type, _mm_move_s##kind, movs##kind) \
    __SIMD_BOTH(type, add, kind) __SIMD_BOTH(type, sub, kind) __SIMD_BOTH(type, mul, kind) \
    __SIMD_BOTH(type, div, kind) __SIMD_BOTH(type, min, kind) __SIMD_BOTH(type, max, kind) \
    __SIMD_BOTH(type, cmpeq, kind) __SIMD_BOTH(type, cmpneq, kind) \
    __SIMD_BOTH(type, cmplt, kind) __SIMD_BOTH(type, cmpnlt, kind) \
    __SIMD_BOTH(type, cmple, kind) __SIMD_BOTH(type, cmpnle, kind) \
    __SIMD_BOTH(type, cmpord, kind) __SIMD_BOTH(type, cmpunord, kind) \
    __SIMD_SWAPPED(type, cmpgt, cmplt, kind) __SIMD_SWAPPED(type, cmpngt, cmpnlt, kind) \
    __SIMD_SWAPPED(type, cmpge, cmple, kind) __SIMD_SWAPPED(type, cmpnge, cmpnle, kind) \
    __SIMD_TEST(type, eq, ==, kind) __SIMD_TEST(type, neq, !=, kind) \
    __SIMD_TEST(type, lt, <, kind) __SIMD_TEST(type, le, <=, kind) \
    __SIMD_TEST(type, gt, >, kind) __SIMD_TEST(type, ge, >=, kind) \
    __SIMD_BINARY(type, _mm_and_p##kind, andp##kind) \
    __SIMD_BINARY(type, _mm_andnot_p##kind, andnp##kind) \
    __SIMD_BINARY(type, _mm_or_p##kind, orp##kind) \
    __SIMD_BINARY(type, _mm_xor_p##kind, xorp##kind) \
    __SIMD_BINARY(type, _mm_unpackhi_p##kind, unpckhp##kind) \
    __SIMD_BINARY(type, _mm_unpacklo_p##kind, unpcklp##kind) \
    __SIMD_UNARY(type, _mm_sqrt_p##kind, sqrtp##kind, type) \
    __SIMD_FROM(int, _mm_movemask_p##kind, movmskp##kind, r, type, x) \
    __SIMD_FROM(int, _mm_cvts##kind##_si32, cvts##kind##2si, r, type, x) \
    __SIMD_FROM(int, _mm_cvtts##kind##_si32, cvtts##kind##2si, r, type, x) \
    __SIMD_FROM(long long, _mm_cvts##kind##_si64, cvts##kind##2si, r, type, x) \
    __SIMD_FROM(long long, _mm_cvtts##kind##_si64, cvtts##kind##2si, r, type, x) \
    __SIMD_MERGE(type, _mm_cvtsi32_s##kind, cvtsi2s##kind, int, r) \
    __SIMD_MERGE(type, _mm_cvtsi64_s##kind, cvtsi2s##kind, long long, r) \
    __SIMD type _mm_setzero_p##kind(void) { return (type){ 0 }; } \
    __SIMD type _mm_undefined_p##kind(void) { return (type){ 0 }; } \
    __SIMD type _mm_set_s##kind(lane __a) { return (type){ __a }; } \
    __SIMD type _mm_load_p##kind(const lane *__p) { return *(const type *)__p; } \
    __SIMD type _mm_loadu_p##kind(const lane *__p) { return __SIMD_AT(type, __p); } \
    __SIMD type _mm_load_s##kind(const lane *__p) { return (type){ __SIMD_AT(lane, __p) }; } \
    __SIMD void _mm_store_p##kind(lane *__p, type __a) { *(type *)__p = __a; } \
    __SIMD void _mm_stream_p##kind(lane *__p, type __a) { *(type *)__p = __a; } \
    __SIMD void _mm_storeu_p##kind(lane *__p, type __a) { __SIMD_AT(type, __p) = __a; } \
    __SIMD void _mm_store_s##kind(lane *__p, type __a) { __SIMD_AT(lane, __p) = __a[0]; }

__SIMD_FLOATING(__m128, float, s)
__SIMD_UNARY(__m128, _mm_rcp_ps, rcpps, __m128)
__SIMD_UNARY(__m128, _mm_rsqrt_ps, rsqrtps, __m128)
__SIMD_BINARY(__m128, _mm_movehl_ps, movhlps)
__SIMD_BINARY(__m128, _mm_movelh_ps, movlhps)
__SIMD __m128 _mm_sqrt_ss(__m128 __a) { __asm__("sqrtss %0, %0" : "+x"(__a)); return __a; }
__SIMD __m128 _mm_rcp_ss(__m128 __a) { __asm__("rcpss %0, %0" : "+x"(__a)); return __a; }
__SIMD __m128 _mm_rsqrt_ss(__m128 __a) { __asm__("rsqrtss %0, %0" : "+x"(__a)); return __a; }
__SIMD float _mm_cvtss_f32(__m128 __a) { return __a[0]; }
#define _mm_cvt_ss2si _mm_cvtss_si32
#define _mm_cvtt_ss2si _mm_cvttss_si32
#define _mm_cvt_si2ss _mm_cvtsi32_ss

#define _MM_SHUFFLE(d, c, b, a) ((d) << 6 | (c) << 4 | (b) << 2 | (a))
#define _mm_shuffle_ps(a, b, n) __SIMD_MIX(__m128, shufps, a, (__m128)(b), x, n)
#define _MM_TRANSPOSE4_PS(a, b, c, d) do { \
        __m128 __low = _mm_unpacklo_ps(a, b), __low2 = _mm_unpacklo_ps(c, d); \
        __m128 __high = _mm_unpackhi_ps(a, b), __high2 = _mm_unpackhi_ps(c, d); \
        (a) = _mm_movelh_ps(__low, __low2), (b) = _mm_movehl_ps(__low2, __low); \
        (c) = _mm_movelh_ps(__high, __high2), (d) = _mm_movehl_ps(__high2, __high); \
    } while (0)

/* `set` names the lanes from the last to the first, and `setr` in the order of memory. */
__SIMD __m128 _mm_setr_ps(float __a, float __b, float __c, float __d) {
    return (__m128){ __a, __b, __c, __d }; }
__SIMD __m128 _mm_set_ps(float __d, float __c, float __b, float __a) {
    return (__m128){ __a, __b, __c, __d }; }
__SIMD __m128 _mm_set1_ps(float __a) {
    __m128 __r; __asm__("shufps $0, %0, %0" : "=x"(__r) : "0"(__a)); return __r; }
__SIMD __m128 _mm_load1_ps(const float *__p) { return _mm_set1_ps(*__p); }
__SIMD __m128 _mm_loadr_ps(const float *__p) { return _mm_set_ps(__p[0], __p[1], __p[2], __p[3]); }
__SIMD __m128 _mm_loadl_pi(__m128 __a, const __m64 *__p) {
    __asm__("movlps %1, %0" : "+x"(__a) : "m"(*__p)); return __a; }
__SIMD __m128 _mm_loadh_pi(__m128 __a, const __m64 *__p) {
    __asm__("movhps %1, %0" : "+x"(__a) : "m"(*__p)); return __a; }
__SIMD void _mm_store1_ps(float *__p, __m128 __a) { _mm_storeu_ps(__p, _mm_shuffle_ps(__a, __a, 0)); }
__SIMD void _mm_storer_ps(float *__p, __m128 __a) { _mm_store_ps(__p, _mm_shuffle_ps(__a, __a, 0x1b)); }
__SIMD void _mm_storel_pi(__m64 *__p, __m128 __a) { __asm__("movlps %1, %0" : "=m"(*__p) : "x"(__a)); }
__SIMD void _mm_storeh_pi(__m64 *__p, __m128 __a) { __asm__("movhps %1, %0" : "=m"(*__p) : "x"(__a)); }
#define _mm_set_ps1 _mm_set1_ps
#define _mm_load_ps1 _mm_load1_ps
#define _mm_store_ps1 _mm_store1_ps

/* The control register. */
__SIMD unsigned _mm_getcsr(void) { unsigned __r; __asm__ __volatile__("stmxcsr %0" : "=m"(__r)); return __r; }
__SIMD void _mm_setcsr(unsigned __a) { __asm__ __volatile__("ldmxcsr %0" : : "m"(__a)); }
#define _MM_ROUND_NEAREST 0x0000
#define _MM_ROUND_DOWN 0x2000
#define _MM_ROUND_UP 0x4000
#define _MM_ROUND_TOWARD_ZERO 0x6000
#define _MM_ROUND_MASK 0x6000
#define _MM_GET_ROUNDING_MODE() (_mm_getcsr() & _MM_ROUND_MASK)
#define _MM_SET_ROUNDING_MODE(mode) _mm_setcsr((_mm_getcsr() & ~_MM_ROUND_MASK) | (mode))
#define _MM_FLUSH_ZERO_OFF 0x0000
#define _MM_FLUSH_ZERO_ON 0x8000
#define _MM_FLUSH_ZERO_MASK 0x8000
#define _MM_GET_FLUSH_ZERO_MODE() (_mm_getcsr() & _MM_FLUSH_ZERO_MASK)
#define _MM_SET_FLUSH_ZERO_MODE(mode) _mm_setcsr((_mm_getcsr() & ~_MM_FLUSH_ZERO_MASK) | (mode))

enum { _MM_HINT_NTA, _MM_HINT_T2, _MM_HINT_T1, _MM_HINT_T0 };
#define _mm_prefetch(address, hint) __builtin_prefetch(address)
__SIMD void _mm_pause(void) { __builtin_ia32_pause(); }
__SIMD void _mm_sfence(void) { __asm__ __volatile__("sfence" : : : "memory"); }

extern int __simd_allocate(void **, size_t, size_t) __asm__("posix_memalign");
__SIMD void *_mm_malloc(size_t __size, size_t __align) {
    void *__p; return __simd_allocate(&__p, __align < 8 ? 8 : __align, __size) ? NULL : __p; }
__SIMD void _mm_free(void *__p) { free(__p); }

#include <emmintrin.h>

#endif
