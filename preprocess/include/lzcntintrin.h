/* The intrinsics that count leading zeros, even of zero. <simd-tables.h> explains the tables. */
#ifndef _GLASSCC_LZCNTINTRIN_H
#define _GLASSCC_LZCNTINTRIN_H

#include <simd-tables.h>

#pragma GCC push_options
#pragma GCC target("lzcnt")

__SIMD_FROM(unsigned, _lzcnt_u32, unsigned, __builtin_x86_lzcnt(__a))
__SIMD_FROM(unsigned long long, _lzcnt_u64, unsigned long long, __builtin_x86_lzcnt(__a))
__SIMD_FROM(unsigned short, __lzcnt16, unsigned short, _lzcnt_u32(__a) - 16)
#define __lzcnt32 _lzcnt_u32
#define __lzcnt64 _lzcnt_u64

#pragma GCC pop_options

#endif
