#include <immintrin.h>

__m128i larger(__m128i a, __m128i b) { return _mm_max_epi32(a, b); }
__m128i product(__m128i a, __m128i b) { return _mm_clmulepi64_si128(a, b, 0); }
