/* The intrinsics that count ones. <simd-tables.h> explains the tables. */
#ifndef _GLASSCC_POPCNTINTRIN_H
#define _GLASSCC_POPCNTINTRIN_H

#include <simd-tables.h>

#pragma GCC push_options
#pragma GCC target("popcnt")

__SIMD_FROM(int, _mm_popcnt_u32, unsigned, __builtin_popcount(__a))
__SIMD_FROM(long long, _mm_popcnt_u64, unsigned long long, __builtin_popcountll(__a))

#pragma GCC pop_options

#endif
