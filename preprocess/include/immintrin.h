/* Every vector intrinsic that glasscc has, which is those that every x86-64 can run. */
#include <emmintrin.h>
