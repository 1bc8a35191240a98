/* The intrinsics of SSE2, on two doubles and on integers, less those that need MMX. */
#ifndef _GLASSCC_EMMINTRIN_H
#define _GLASSCC_EMMINTRIN_H

#include <xmmintrin.h>

typedef double __m128d __attribute__((__vector_size__(16)));
typedef double __m128d_u __attribute__((__vector_size__(16), __aligned__(1)));
typedef long long __m128i __attribute__((__vector_size__(16)));
typedef long long __m128i_u __attribute__((__vector_size__(16), __aligned__(1)));
typedef char __v16qi __attribute__((__vector_size__(16)));
typedef short __v8hi __attribute__((__vector_size__(16)));
typedef int __v4si __attribute__((__vector_size__(16)));

/* Doubles. */
__SIMD_FLOATING(__m128d, double, d)
__SIMD_BINARY(__m128d, _mm_sqrt_sd, sqrtsd)
#define _MM_SHUFFLE2(b, a) ((b) << 1 | (a))
#define _mm_shuffle_pd(a, b, n) __SIMD_MIX(__m128d, shufpd, a, (__m128d)(b), x, n)
__SIMD double _mm_cvtsd_f64(__m128d __a) { return __a[0]; }
__SIMD __m128d _mm_setr_pd(double __a, double __b) { return (__m128d){ __a, __b }; }
__SIMD __m128d _mm_set_pd(double __b, double __a) { return (__m128d){ __a, __b }; }
__SIMD __m128d _mm_set1_pd(double __a) {
    __m128d __r; __asm__("unpcklpd %0, %0" : "=x"(__r) : "0"(__a)); return __r; }
__SIMD __m128d _mm_load1_pd(const double *__p) { return _mm_set1_pd(*__p); }
__SIMD __m128d _mm_loadr_pd(const double *__p) { return _mm_set_pd(__p[0], __p[1]); }
__SIMD __m128d _mm_loadl_pd(__m128d __a, const double *__p) { __a[0] = __SIMD_AT(double, __p); return __a; }
__SIMD __m128d _mm_loadh_pd(__m128d __a, const double *__p) { __a[1] = __SIMD_AT(double, __p); return __a; }
__SIMD void _mm_store1_pd(double *__p, __m128d __a) { _mm_store_pd(__p, _mm_unpacklo_pd(__a, __a)); }
__SIMD void _mm_storer_pd(double *__p, __m128d __a) { _mm_store_pd(__p, _mm_shuffle_pd(__a, __a, 1)); }
__SIMD void _mm_storel_pd(double *__p, __m128d __a) { __SIMD_AT(double, __p) = __a[0]; }
__SIMD void _mm_storeh_pd(double *__p, __m128d __a) { __SIMD_AT(double, __p) = __a[1]; }
#define _mm_set_pd1 _mm_set1_pd
#define _mm_load_pd1 _mm_load1_pd
#define _mm_store_pd1 _mm_store1_pd

/* Integers. */
#define __SIMD_INTEGER(name, instruction) __SIMD_BINARY(__m128i, _mm_##name, instruction)
__SIMD_INTEGER(add_epi8, paddb) __SIMD_INTEGER(add_epi16, paddw)
__SIMD_INTEGER(add_epi32, paddd) __SIMD_INTEGER(add_epi64, paddq)
__SIMD_INTEGER(sub_epi8, psubb) __SIMD_INTEGER(sub_epi16, psubw)
__SIMD_INTEGER(sub_epi32, psubd) __SIMD_INTEGER(sub_epi64, psubq)
__SIMD_INTEGER(adds_epi8, paddsb) __SIMD_INTEGER(adds_epi16, paddsw)
__SIMD_INTEGER(adds_epu8, paddusb) __SIMD_INTEGER(adds_epu16, paddusw)
__SIMD_INTEGER(subs_epi8, psubsb) __SIMD_INTEGER(subs_epi16, psubsw)
__SIMD_INTEGER(subs_epu8, psubusb) __SIMD_INTEGER(subs_epu16, psubusw)
__SIMD_INTEGER(mullo_epi16, pmullw) __SIMD_INTEGER(mulhi_epi16, pmulhw)
__SIMD_INTEGER(mulhi_epu16, pmulhuw) __SIMD_INTEGER(mul_epu32, pmuludq)
__SIMD_INTEGER(madd_epi16, pmaddwd) __SIMD_INTEGER(sad_epu8, psadbw)
__SIMD_INTEGER(avg_epu8, pavgb) __SIMD_INTEGER(avg_epu16, pavgw)
__SIMD_INTEGER(min_epi16, pminsw) __SIMD_INTEGER(max_epi16, pmaxsw)
__SIMD_INTEGER(min_epu8, pminub) __SIMD_INTEGER(max_epu8, pmaxub)
__SIMD_INTEGER(and_si128, pand) __SIMD_INTEGER(andnot_si128, pandn)
__SIMD_INTEGER(or_si128, por) __SIMD_INTEGER(xor_si128, pxor)
__SIMD_INTEGER(packs_epi16, packsswb) __SIMD_INTEGER(packs_epi32, packssdw)
__SIMD_INTEGER(packus_epi16, packuswb)

#define __SIMD_COMPARE(bits, size) \
    __SIMD_INTEGER(cmpeq_epi##bits, pcmpeq##size) __SIMD_INTEGER(cmpgt_epi##bits, pcmpgt##size) \
    __SIMD __m128i _mm_cmplt_epi##bits(__m128i __a, __m128i __b) { return _mm_cmpgt_epi##bits(__b, __a); }
__SIMD_COMPARE(8, b) __SIMD_COMPARE(16, w) __SIMD_COMPARE(32, d)

#define __SIMD_UNPACK(bits, sizes) \
    __SIMD_INTEGER(unpacklo_epi##bits, punpckl##sizes) __SIMD_INTEGER(unpackhi_epi##bits, punpckh##sizes)
__SIMD_UNPACK(8, bw) __SIMD_UNPACK(16, wd) __SIMD_UNPACK(32, dq) __SIMD_UNPACK(64, qdq)

/* A count that turns out not to be a constant goes in a register. */
#define __SIMD_SHIFT(name, bits, size) \
    __SIMD_INTEGER(name##_epi##bits, p##name##size) \
    __SIMD __m128i _mm_##name##i_epi##bits(__m128i __a, int __n) { \
        __asm__("p" #name #size " %1, %0" : "+x"(__a) : "xi"((unsigned)__n < 64 ? __n : 64)); return __a; }
__SIMD_SHIFT(sll, 16, w) __SIMD_SHIFT(sll, 32, d) __SIMD_SHIFT(sll, 64, q)
__SIMD_SHIFT(srl, 16, w) __SIMD_SHIFT(srl, 32, d) __SIMD_SHIFT(srl, 64, q)
__SIMD_SHIFT(sra, 16, w) __SIMD_SHIFT(sra, 32, d)

#define __SIMD_SLIDE(instruction, a, n) __extension__({ \
    __m128i __r; __asm__(#instruction " %2, %0" : "=x"(__r) : "0"((__m128i)(a)), "i"((n) & 255)); __r; })
#define _mm_slli_si128(a, n) __SIMD_SLIDE(pslldq, a, n)
#define _mm_srli_si128(a, n) __SIMD_SLIDE(psrldq, a, n)
#define _mm_bslli_si128 _mm_slli_si128
#define _mm_bsrli_si128 _mm_srli_si128

#define __SIMD_PICK(type, to, instruction, a, n) __extension__({ \
    type __r; __asm__(#instruction " %2, %1, %0" : "=" #to(__r) : "x"((__m128i)(a)), "i"((n) & 255)); __r; })
#define _mm_shuffle_epi32(a, n) __SIMD_PICK(__m128i, x, pshufd, a, n)
#define _mm_shufflelo_epi16(a, n) __SIMD_PICK(__m128i, x, pshuflw, a, n)
#define _mm_shufflehi_epi16(a, n) __SIMD_PICK(__m128i, x, pshufhw, a, n)
#define _mm_extract_epi16(a, n) __SIMD_PICK(int, r, pextrw, a, n)
#define _mm_insert_epi16(a, b, n) __SIMD_MIX(__m128i, pinsrw, a, (int)(b), r, n)
__SIMD_FROM(int, _mm_movemask_epi8, pmovmskb, r, __m128i, x)
__SIMD_UNARY(__m128i, _mm_move_epi64, movq, __m128i)

/* Conversions. */
__SIMD_FROM(__m128i, _mm_cvtsi32_si128, movd, x, int, r)
__SIMD_FROM(__m128i, _mm_cvtsi64_si128, movq, x, long long, r)
__SIMD_FROM(int, _mm_cvtsi128_si32, movd, r, __m128i, x)
__SIMD_FROM(long long, _mm_cvtsi128_si64, movq, r, __m128i, x)
__SIMD_UNARY(__m128, _mm_cvtepi32_ps, cvtdq2ps, __m128i)
__SIMD_UNARY(__m128d, _mm_cvtepi32_pd, cvtdq2pd, __m128i)
__SIMD_UNARY(__m128i, _mm_cvtps_epi32, cvtps2dq, __m128)
__SIMD_UNARY(__m128i, _mm_cvttps_epi32, cvttps2dq, __m128)
__SIMD_UNARY(__m128i, _mm_cvtpd_epi32, cvtpd2dq, __m128d)
__SIMD_UNARY(__m128i, _mm_cvttpd_epi32, cvttpd2dq, __m128d)
__SIMD_UNARY(__m128d, _mm_cvtps_pd, cvtps2pd, __m128)
__SIMD_UNARY(__m128, _mm_cvtpd_ps, cvtpd2ps, __m128d)
__SIMD_MERGE(__m128, _mm_cvtsd_ss, cvtsd2ss, __m128d, x)
__SIMD_MERGE(__m128d, _mm_cvtss_sd, cvtss2sd, __m128, x)
#define __SIMD_CAST(result, name, type) __SIMD result _mm_cast##name(type __a) { return (result)__a; }
__SIMD_CAST(__m128, pd_ps, __m128d) __SIMD_CAST(__m128, si128_ps, __m128i)
__SIMD_CAST(__m128d, ps_pd, __m128) __SIMD_CAST(__m128d, si128_pd, __m128i)
__SIMD_CAST(__m128i, ps_si128, __m128) __SIMD_CAST(__m128i, pd_si128, __m128d)

/* Making vectors of integers. */
__SIMD __m128i _mm_setzero_si128(void) { return (__m128i){ 0 }; }
__SIMD __m128i _mm_undefined_si128(void) { return (__m128i){ 0 }; }
__SIMD __m128i _mm_set_epi64x(long long __b, long long __a) {
    return _mm_unpacklo_epi64(_mm_cvtsi64_si128(__a), _mm_cvtsi64_si128(__b)); }
#define __SIMD_PAIR(type, bits, high, low) ((unsigned long long)(type)(high) << (bits) | (type)(low))
__SIMD __m128i _mm_set_epi32(int __d, int __c, int __b, int __a) {
    return _mm_set_epi64x(__SIMD_PAIR(unsigned, 32, __d, __c), __SIMD_PAIR(unsigned, 32, __b, __a)); }
#define __SIMD_WORDS(high, low) __SIMD_PAIR(unsigned short, 16, high, low)
__SIMD __m128i _mm_set_epi16(short __h, short __g, short __f, short __e,
                             short __d, short __c, short __b, short __a) {
    return _mm_set_epi32(__SIMD_WORDS(__h, __g), __SIMD_WORDS(__f, __e),
                         __SIMD_WORDS(__d, __c), __SIMD_WORDS(__b, __a)); }
#define __SIMD_BYTES(high, low) __SIMD_PAIR(unsigned char, 8, high, low)
__SIMD __m128i _mm_set_epi8(
        char __p, char __o, char __n, char __m, char __l, char __k, char __j, char __i,
        char __h, char __g, char __f, char __e, char __d, char __c, char __b, char __a) {
    return _mm_set_epi16(
        __SIMD_BYTES(__p, __o), __SIMD_BYTES(__n, __m), __SIMD_BYTES(__l, __k), __SIMD_BYTES(__j, __i),
        __SIMD_BYTES(__h, __g), __SIMD_BYTES(__f, __e), __SIMD_BYTES(__d, __c), __SIMD_BYTES(__b, __a)); }
__SIMD __m128i _mm_setr_epi32(int __a, int __b, int __c, int __d) {
    return _mm_set_epi32(__d, __c, __b, __a); }
__SIMD __m128i _mm_setr_epi16(short __a, short __b, short __c, short __d,
                              short __e, short __f, short __g, short __h) {
    return _mm_set_epi16(__h, __g, __f, __e, __d, __c, __b, __a); }
__SIMD __m128i _mm_setr_epi8(
        char __a, char __b, char __c, char __d, char __e, char __f, char __g, char __h,
        char __i, char __j, char __k, char __l, char __m, char __n, char __o, char __p) {
    return _mm_set_epi8(__p, __o, __n, __m, __l, __k, __j, __i, __h, __g, __f, __e, __d, __c, __b, __a); }
__SIMD __m128i _mm_set1_epi64x(long long __a) { return _mm_shuffle_epi32(_mm_cvtsi64_si128(__a), 0x44); }
__SIMD __m128i _mm_set1_epi32(int __a) { return _mm_shuffle_epi32(_mm_cvtsi32_si128(__a), 0); }
__SIMD __m128i _mm_set1_epi16(short __a) { return _mm_set1_epi32(__SIMD_WORDS(__a, __a)); }
__SIMD __m128i _mm_set1_epi8(char __a) { return _mm_set1_epi16(__SIMD_BYTES(__a, __a)); }

/* Loading and storing them. */
__SIMD __m128i _mm_load_si128(const __m128i *__p) { return *__p; }
__SIMD __m128i _mm_loadu_si128(const __m128i_u *__p) { return *__p; }
__SIMD __m128i _mm_loadu_si64(const void *__p) { return _mm_cvtsi64_si128(__SIMD_AT(long long, __p)); }
__SIMD __m128i _mm_loadu_si32(const void *__p) { return _mm_cvtsi32_si128(__SIMD_AT(int, __p)); }
__SIMD __m128i _mm_loadl_epi64(const __m128i_u *__p) { return _mm_loadu_si64(__p); }
__SIMD void _mm_store_si128(__m128i *__p, __m128i __a) { *__p = __a; }
__SIMD void _mm_storeu_si128(__m128i_u *__p, __m128i __a) { *__p = __a; }
__SIMD void _mm_storeu_si64(void *__p, __m128i __a) { __SIMD_AT(long long, __p) = _mm_cvtsi128_si64(__a); }
__SIMD void _mm_storeu_si32(void *__p, __m128i __a) { __SIMD_AT(int, __p) = _mm_cvtsi128_si32(__a); }
__SIMD void _mm_storel_epi64(__m128i_u *__p, __m128i __a) { _mm_storeu_si64(__p, __a); }
__SIMD void _mm_stream_si128(__m128i *__p, __m128i __a) { *__p = __a; }
__SIMD void _mm_stream_si32(int *__p, int __a) { *__p = __a; }
__SIMD void _mm_stream_si64(long long *__p, long long __a) { *__p = __a; }
__SIMD void _mm_maskmoveu_si128(__m128i __a, __m128i __mask, char *__p) {
    __asm__ __volatile__("maskmovdqu %1, %0" : : "x"(__a), "x"(__mask), "D"(__p) : "memory"); }

__SIMD void _mm_clflush(const void *__p) { __asm__ __volatile__("clflush (%0)" : : "r"(__p) : "memory"); }
__SIMD void _mm_lfence(void) { __asm__ __volatile__("lfence" : : : "memory"); }
__SIMD void _mm_mfence(void) { __asm__ __volatile__("mfence" : : : "memory"); }

#endif
