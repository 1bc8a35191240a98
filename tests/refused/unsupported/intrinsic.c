#include <immintrin.h>

void clear(void) { _mm512_setzero_ps(); }
