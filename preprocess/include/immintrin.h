/* Every intrinsic that glasscc has: those up to AVX2. Only the ones that a program uses are compiled. */
#ifndef _GLASSCC_IMMINTRIN_H
#define _GLASSCC_IMMINTRIN_H

#include <avx2intrin.h>
#include <fmaintrin.h>
#include <wmmintrin.h>
#include <x86gprintrin.h>

#endif
