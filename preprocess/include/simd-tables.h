/* What the headers of the intrinsics are made of: types, and macros that each define a function.

   An intrinsic is written as what it means, with the operators on vectors and the builtins named
   __builtin_vector_*, so that the optimizer understands it. Where that cannot be said, or where the
   instruction differs from C at the edges, it names the instruction: __builtin_x86_*.

   The same intrinsic often exists for several widths. Then it is in a table, which is a macro that takes
   the prefix P of the names and the width W in bits.

   An intrinsic that needs a constant is a macro. The names of its parameters give their types, to the
   reader and to `cargo xtask intrinsics`: i, f and d are vectors of integers, floats and doubles, with
   256 bits if in capitals; m is an __m64, x an int, q a long long; and n8 is a constant below 8. */
#ifndef _GLASSCC_SIMD_TABLES_H
#define _GLASSCC_SIMD_TABLES_H

/* __u16_128 has 128 bits, in unsigned lanes of 16. */
#define __SIMD_TYPE(lane, name, W) typedef lane name __attribute__((__vector_size__(W / 8)));
#define __SIMD_TYPES(W) \
    __SIMD_TYPE(signed char, __i8_##W, W) __SIMD_TYPE(unsigned char, __u8_##W, W) \
    __SIMD_TYPE(short, __i16_##W, W) __SIMD_TYPE(unsigned short, __u16_##W, W) \
    __SIMD_TYPE(int, __i32_##W, W) __SIMD_TYPE(unsigned, __u32_##W, W) \
    __SIMD_TYPE(long long, __i64_##W, W) __SIMD_TYPE(unsigned long long, __u64_##W, W) \
    __SIMD_TYPE(float, __f32_##W, W) __SIMD_TYPE(double, __f64_##W, W)
__SIMD_TYPES(64) __SIMD_TYPES(128) __SIMD_TYPES(256)

/* A type that programs know, and its twin that may lie anywhere. */
#define __SIMD_PUBLIC(lane, name, W) \
    typedef lane name __attribute__((__vector_size__(W / 8), __may_alias__)); \
    typedef lane name##_u __attribute__((__vector_size__(W / 8), __may_alias__, __aligned__(1)));

/* The object at an address, whatever its alignment and its real type. */
#define __SIMD_AT(type, address) \
    (((struct __attribute__((__packed__, __may_alias__)) { type __it; } *)(address))->__it)

/* Functions that give `result`, in which their operands are __a, __b and __c. */
#define __SIMD static __inline__ __attribute__((__always_inline__))
#define __SIMD_FROM(to, name, type, result) __SIMD to name(type __a) { return (to)(result); }
#define __SIMD_FROM2(to, name, type, other, result) \
    __SIMD to name(type __a, other __b) { return (to)(result); }
#define __SIMD_FROM3(type, name, result) \
    __SIMD type name(type __a, type __b, type __c) { return (type)(result); }
#define __SIMD_STORE(name, pointee, type, action) __SIMD void name(pointee *__p, type __a) { action; }

/* Functions that apply an operator or a builtin to vectors, taken as `lanes`. */
#define __SIMD_OPERATOR(type, name, lanes, operator) \
    __SIMD_FROM2(type, name, type, type, (lanes)__a operator (lanes)__b)
#define __SIMD_UNARY(type, name, lanes, builtin) __SIMD_FROM(type, name, type, builtin((lanes)__a))
#define __SIMD_BINARY(type, name, lanes, builtin) \
    __SIMD_FROM2(type, name, type, type, builtin((lanes)__a, (lanes)__b))

/* Rearranges each block of as many lanes as are listed. Those of b follow those of a, and any other
   number gives zero. */
#define __SIMD_MIX(type, lanes, a, b, ...) \
    ((type)__builtin_shuffle_blocks((lanes)(a), (lanes)(b), __VA_ARGS__))
#define __SIMD_PICK(type, lanes, a, ...) __SIMD_MIX(type, lanes, a, (lanes){ 0 }, __VA_ARGS__)
#define __SIMD_SHUFFLE(type, name, lanes, ...) \
    __SIMD_FROM2(type, name, type, type, __SIMD_MIX(type, lanes, __a, __b, __VA_ARGS__))

/* Lists of lanes: those that count up from n, and those that the pairs of bits of n name. */
#define __SIMD_COUNT2(n) (n), (n) + 1
#define __SIMD_COUNT4(n) __SIMD_COUNT2(n), __SIMD_COUNT2((n) + 2)
#define __SIMD_COUNT8(n) __SIMD_COUNT4(n), __SIMD_COUNT4((n) + 4)
#define __SIMD_COUNT16(n) __SIMD_COUNT8(n), __SIMD_COUNT8((n) + 8)
#define __SIMD_FIELDS(low, high, n) \
    low + ((n) & 3), low + ((n) >> 2 & 3), high + ((n) >> 4 & 3), high + ((n) >> 6 & 3)

/* Both vectors as one; the first lanes of one, converted; and one with a lane replaced. */
#define __SIMD_JOIN(count, a, b) \
    __builtin_shufflevector(a, b, __SIMD_COUNT##count(0), __SIMD_COUNT##count(count))
#define __SIMD_WIDEN(to, count, a) \
    __builtin_convertvector(__builtin_shufflevector(a, a, __SIMD_COUNT##count(0)), to)
#define __SIMD_INSERT(type, lanes, a, value, index) \
    __extension__({ lanes __vector = (lanes)(a); __vector[index] = (value); (type)__vector; })

/* `setr` takes the lanes in the order of memory, and `set` from the last to the first. */
#define __SIMD_UP2(type, name) type name##0, type name##1
#define __SIMD_UP4(type, name) __SIMD_UP2(type, name##0), __SIMD_UP2(type, name##1)
#define __SIMD_UP8(type, name) __SIMD_UP4(type, name##0), __SIMD_UP4(type, name##1)
#define __SIMD_UP16(type, name) __SIMD_UP8(type, name##0), __SIMD_UP8(type, name##1)
#define __SIMD_UP32(type, name) __SIMD_UP16(type, name##0), __SIMD_UP16(type, name##1)
#define __SIMD_DOWN2(type, name) type name##1, type name##0
#define __SIMD_DOWN4(type, name) __SIMD_DOWN2(type, name##1), __SIMD_DOWN2(type, name##0)
#define __SIMD_DOWN8(type, name) __SIMD_DOWN4(type, name##1), __SIMD_DOWN4(type, name##0)
#define __SIMD_DOWN16(type, name) __SIMD_DOWN8(type, name##1), __SIMD_DOWN8(type, name##0)
#define __SIMD_DOWN32(type, name) __SIMD_DOWN16(type, name##1), __SIMD_DOWN16(type, name##0)
#define __SIMD_LISTED(type, name, lanes, lane, count, order) \
    __SIMD type name(order##count(lane, __a)) { return (type)(lanes){ __SIMD_UP##count(, __a) }; }
#define __SIMD_SETS(P, suffix, type, lanes, lane, count) \
    __SIMD_LISTED(type, P##_setr##suffix, lanes, lane, count, __SIMD_UP) \
    __SIMD_LISTED(type, P##_set##suffix, lanes, lane, count, __SIMD_DOWN) \
    __SIMD_FROM(type, P##_set1##suffix, lane, __builtin_vector_splat((lanes){ 0 }, __a))

#endif
