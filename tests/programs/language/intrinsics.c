// The intrinsics of SSE and SSE2 give what cc's give. Each line of output sums up one family.
#include <cpuid.h>
#include <immintrin.h>
#include <stdio.h>

static unsigned long hash;

__attribute__((noinline)) static void absorb(const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        hash = hash * 1000003 + ((const unsigned char *)bytes)[i];
}

#define SEE(value) { __auto_type it = (value); absorb(&it, sizeof it); }
#define TWO(name) SEE(_mm_##name(a, b))
#define ONE(name) SEE(_mm_##name(a))
#define STORE(name, type) { _mm_##name((type *)memory, a); absorb(memory, sizeof memory); }
#define BOTH(name, k) TWO(name##_p##k) TWO(name##_s##k)
#define TEST(name, k) TWO(comi##name##_s##k) TWO(ucomi##name##_s##k)
#define FLOATING(k, lane) \
    BOTH(add, k) BOTH(sub, k) BOTH(mul, k) BOTH(div, k) BOTH(min, k) BOTH(max, k) BOTH(cmpeq, k) \
    BOTH(cmpneq, k) BOTH(cmplt, k) BOTH(cmpnlt, k) BOTH(cmple, k) BOTH(cmpnle, k) BOTH(cmpgt, k) \
    BOTH(cmpngt, k) BOTH(cmpge, k) BOTH(cmpnge, k) BOTH(cmpord, k) BOTH(cmpunord, k) \
    TEST(eq, k) TEST(neq, k) TEST(lt, k) TEST(le, k) TEST(gt, k) TEST(ge, k) \
    TWO(and_p##k) TWO(andnot_p##k) TWO(or_p##k) TWO(xor_p##k) TWO(move_s##k) TWO(unpackhi_p##k) \
    TWO(unpacklo_p##k) ONE(sqrt_p##k) ONE(movemask_p##k) ONE(cvts##k##_si32) ONE(cvtts##k##_si32) \
    ONE(cvts##k##_si64) ONE(cvtts##k##_si64) ONE(cvtp##k##_epi32) ONE(cvttp##k##_epi32) ONE(castp##k##_si128) \
    SEE(_mm_cvtsi32_s##k(a, -5)) SEE(_mm_cvtsi64_s##k(a, 1L << 40)) SEE(_mm_setzero_p##k()) \
    SEE(_mm_set_s##k(b[1])) SEE(_mm_set1_p##k(b[1])) SEE(_mm_shuffle_p##k(a, b, 1)) \
    STORE(store_s##k, lane) STORE(store1_p##k, lane) STORE(storer_p##k, lane) STORE(stream_p##k, lane) \
    STORE(store_p##k, lane) _mm_storeu_p##k((lane *)memory + 1, b); \
    SEE(_mm_load_p##k((lane *)memory)) SEE(_mm_loadu_p##k((lane *)memory + 1)) SEE(_mm_loadr_p##k((lane *)memory)) \
    SEE(_mm_load_s##k((lane *)memory)) SEE(_mm_load1_p##k((lane *)memory))

static void floats(__m128 a, __m128 b) {
    _Alignas(16) float memory[8] = { 0 };
    FLOATING(s, float)
    TWO(movehl_ps) TWO(movelh_ps) ONE(sqrt_ss) ONE(cvtss_f32) ONE(cvtps_pd) ONE(castps_pd)
    STORE(storel_pi, __m64) STORE(storeh_pi, __m64)
    SEE(_mm_loadl_pi(b, (__m64 *)memory)) SEE(_mm_loadh_pi(b, (__m64 *)memory)) SEE(_mm_cvtss_sd(_mm_set1_pd(1), a))
    // These are estimates, which differ between processors.
    SEE(_mm_cvtps_epi32(_mm_rcp_ps(a) * a)) SEE(_mm_cvtps_epi32(_mm_rsqrt_ps(a) * a))
    SEE(_mm_cvtps_epi32(_mm_rcp_ss(a) * a)) SEE(_mm_cvtps_epi32(_mm_rsqrt_ss(a) * a))
    __m128 c = _mm_set_ps(1, 2, 3, 4), d = _mm_setr_ps(5, 6, 7, 8);
    _MM_TRANSPOSE4_PS(a, b, c, d);
    SEE(a) SEE(b) SEE(c) SEE(d)
}

static void doubles(__m128d a, __m128d b) {
    _Alignas(16) double memory[4] = { 0 };
    FLOATING(d, double)
    TWO(sqrt_sd) ONE(cvtsd_f64) ONE(cvtpd_ps) ONE(castpd_ps) STORE(storel_pd, double) STORE(storeh_pd, double)
    SEE(_mm_loadl_pd(b, memory)) SEE(_mm_loadh_pd(b, memory)) SEE(_mm_cvtsd_ss(_mm_set1_ps(1), a))
}

#define NARROW(name) TWO(name##8) TWO(name##16)
#define SHIFT(name, bits) SEE(_mm_##name##_epi##bits(a, count)) SEE(_mm_##name##i_epi##bits(a, 3)) \
    SEE(_mm_##name##i_epi##bits(a, n)) SEE(_mm_##name##i_epi##bits(a, 200))

static void integers(__m128i a, __m128i b, int n) {
    NARROW(add_epi) NARROW(sub_epi) NARROW(adds_epi) NARROW(adds_epu) NARROW(subs_epi) NARROW(subs_epu)
    NARROW(avg_epu) NARROW(cmpeq_epi) NARROW(cmpgt_epi) NARROW(cmplt_epi) NARROW(unpacklo_epi) NARROW(unpackhi_epi)
    TWO(add_epi32) TWO(add_epi64) TWO(sub_epi32) TWO(sub_epi64) TWO(cmpeq_epi32) TWO(cmpgt_epi32) TWO(cmplt_epi32)
    TWO(unpacklo_epi32) TWO(unpackhi_epi32) TWO(unpacklo_epi64) TWO(unpackhi_epi64) TWO(mullo_epi16) TWO(mulhi_epi16)
    TWO(mulhi_epu16) TWO(mul_epu32) TWO(madd_epi16) TWO(sad_epu8) TWO(min_epi16) TWO(max_epi16) TWO(min_epu8)
    TWO(max_epu8) TWO(and_si128) TWO(andnot_si128) TWO(or_si128) TWO(xor_si128) TWO(packs_epi16) TWO(packs_epi32)
    TWO(packus_epi16) ONE(movemask_epi8) ONE(move_epi64) ONE(cvtsi128_si32) ONE(cvtsi128_si64) ONE(cvtepi32_ps)
    ONE(cvtepi32_pd) ONE(castsi128_ps) ONE(castsi128_pd)

    __m128i count = _mm_cvtsi32_si128(n);
    SHIFT(sll, 16) SHIFT(sll, 32) SHIFT(sll, 64) SHIFT(srl, 16) SHIFT(srl, 32) SHIFT(srl, 64) SHIFT(sra, 16) SHIFT(sra, 32)
    SEE(_mm_slli_si128(_mm_srli_si128(a, 5), 3)) SEE(_mm_shuffle_epi32(a, _MM_SHUFFLE(0, 3, 1, 2)))
    SEE(_mm_shufflelo_epi16(a, 0x1b)) SEE(_mm_shufflehi_epi16(a, 0xb1)) SEE(_mm_insert_epi16(b, _mm_extract_epi16(a, 7), 2))
    SEE(_mm_set1_epi8(-n)) SEE(_mm_set1_epi16(-n)) SEE(_mm_set1_epi32(-n)) SEE(_mm_set1_epi64x(-n)) SEE(_mm_setzero_si128())
    SEE(_mm_setr_epi32(n, -2, 3, -4)) SEE(_mm_setr_epi16(n, -2, 3, -4, 5, -6, 7, -8)) SEE(_mm_cvtsi64_si128(-n))

    _Alignas(16) char memory[32] = { 0 };
    STORE(storeu_si32, void) STORE(storel_epi64, __m128i) STORE(stream_si128, __m128i) STORE(store_si128, __m128i)
    _mm_storeu_si128((__m128i *)(memory + 3), b);
    _mm_maskmoveu_si128(a, b, memory + 9);
    _mm_mfence();
    SEE(_mm_load_si128((__m128i *)memory)) SEE(_mm_loadu_si128((__m128i *)(memory + 11)))
    SEE(_mm_loadl_epi64((__m128i *)(memory + 1))) SEE(_mm_loadu_si32(memory + 2))
}

static void report(const char *family) { printf("%s %lx\n", family, hash); hash = 0; }

int main(void) {
    __m128 f[] = { { 2.75f, 9, 0.25f, 100 }, { -3.5f, 9, 7, 1 } };
    floats(f[0], f[1]), floats(f[0], f[0]), report("floats");
    __m128d d[] = { _mm_set_pd(6.25, 2.75), _mm_setr_pd(7.5, -1) };
    doubles(d[0], d[1]), doubles(d[0], d[0]), report("doubles");
    __m128i i[] = { _mm_setr_epi8(1, -2, 127, -128, 5, 6, -7, 8, 99, 100, -101, 12, 13, 0, 15, -16),
                    _mm_set_epi32(0x7fff8000, -3, 0x08f90605, 0x7f7f0102) };
    for (volatile int n = 0; n < 70; n += 13)
        integers(i[n & 1], i[~n & 1], n);
    report("integers");

    unsigned a, b, c, features = 0;
    unsigned long long start = __rdtsc();
    _MM_SET_ROUNDING_MODE(_MM_ROUND_UP);
    char *block = _mm_malloc(100, 64);
    _mm_prefetch(block, _MM_HINT_T0), _mm_pause(), _mm_sfence(), _mm_lfence(), _mm_clflush(block);
    printf("%d ", __get_cpuid(1, &a, &b, &c, &features) && features & bit_SSE2);
    printf("%x %d %d\n", _MM_GET_ROUNDING_MODE(), (int)((size_t)block % 64), __rdtsc() != start);
    _mm_free(block);
}
