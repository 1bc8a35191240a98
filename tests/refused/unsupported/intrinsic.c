#include <immintrin.h>

void clear(void) { _mm256_zeroall(); }
