/* The intrinsics of every maker, which for glasscc are those of <immintrin.h>. */
#include <immintrin.h>
