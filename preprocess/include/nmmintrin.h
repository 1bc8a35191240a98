/* The intrinsics of SSE4.2, which <smmintrin.h> has too. */
#include <smmintrin.h>
