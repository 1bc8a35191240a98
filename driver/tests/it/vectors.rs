//! Vectors where they meet the world: another compiler's code, the end of a page, and the
//! floating-point environment.

use crate::Desk;

const HEADER: &str = r#"#include <stdarg.h>
#include <stdio.h>
typedef int v8 __attribute__((vector_size(8)));
typedef float v16 __attribute__((vector_size(16)));
typedef short v32 __attribute__((vector_size(32)));
struct one { v32 v; };
struct pair { v8 a, b; };
struct mixed { v8 a; int n; };
struct two { v32 a, b; };
union over { v32 v; v16 w; double d; };
union spoilt { v32 v; int n; };
v32 many(v8, v32, v16, v32, v32, v32, v32, v32, int, v8, v32, v16);
struct one aggregates(struct one, struct pair, struct mixed, struct two, union over, union spoilt);
v8 unnamed(v32 first, ...);
"#;

const CALLEE: &str = r#"#include "abi.h"
v32 many(v8 a, v32 b, v16 c, v32 d, v32 e, v32 f, v32 g, v32 h, int n, v8 i, v32 j, v16 k) {
    printf("%d %g %d %d %g\n", a[1], c[3], n, i[1], k[3]);
    return b + d * e - f + (g ^ h) + j;
}
struct one aggregates(struct one a, struct pair b, struct mixed c, struct two d, union over e, union spoilt f) {
    printf("%d %d %d %d\n", b.a[1], b.b[0], c.a[1], c.n);
    return (struct one){ a.v + d.a * d.b - e.v + f.v };
}
v8 unnamed(v32 first, ...) {
    va_list list;
    va_start(list, first);
    v8 a = va_arg(list, v8);
    v32 b = va_arg(list, v32);
    v16 c = va_arg(list, v16);
    struct one d = va_arg(list, struct one);
    va_end(list);
    printf("%d %d %g %d\n", first[15], b[14], c[2], d.v[13]);
    return a + a;
}
"#;

const CALLER: &str = r#"#include "abi.h"
int main(int argc, char **argv) {
    v8 a = { argc, 2 };
    v16 c = { 3, 4, 5, argc };
    v32 v = { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, argc };
    v32 r = many(a, v, c, v + 1, v + 2, v + 3, v + 4, v + 5, 7, a + 6, v + 7, c + 8);
    struct one s = aggregates((struct one){ v }, (struct pair){ a, a + 1 }, (struct mixed){ a, 9 },
                              (struct two){ r, v + 2 }, (union over){ v + 3 }, (union spoilt){ v * v });
    a = unnamed(v, a, r, c, s);
#ifdef __AVX2__
    __asm__("vpaddw %1, %0, %0" : "+x"(r) : "x"(v));
#endif
    printf("%d %d %d %d\n", r[0], r[15], s.v[9], a[1]);
}
"#;

fn check_calls(machine: &str) {
    let desk = Desk::with(&[("abi.h", HEADER), ("callee.c", CALLEE), ("caller.c", CALLER)]);
    let expected = desk.ok(&format!("cc -Wno-psabi {machine} caller.c callee.c && ./a.out"));
    for (ours, theirs, level) in [("caller", "callee", 2), ("callee", "caller", 0)] {
        desk.ok(&format!("glasscc -w --verify {machine} -O{level} -c {ours}.c"));
        let found = desk.ok(&format!("cc -Wno-psabi {machine} {ours}.o {theirs}.c && ./a.out"));
        assert_eq!(found, expected, "with our {ours}");
    }
}

/// Exits with 0 if short vectors touch only their own bytes, and raise only their own exceptions.
const SHORT: &str = r#"#include <fenv.h>
#include <sys/mman.h>
typedef char v2 __attribute__((vector_size(2)));
typedef short v4 __attribute__((vector_size(4)));
typedef int v8 __attribute__((vector_size(8)));
typedef float f8 __attribute__((vector_size(8)));
__attribute__((noinline)) void twice(v2 *p) { *p += *p; }
__attribute__((noinline)) void square(v4 *p) { *p *= *p; }
__attribute__((noinline)) void divide(v8 *p) { *p = 100 / *p; }
__attribute__((noinline)) void invert(f8 *p) { *p = (1 / *p + *p) / *p; }
int main(void) {
    char *end = (char *)mmap(0, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + 4096;
    mprotect(end, 4096, PROT_NONE);
    *(v8 *)(end - 8) = (v8){ 3, 3 };
    twice((v2 *)(end - 2));
    square((v4 *)(end - 4));
    divide((v8 *)(end - 8));
    int is_right = ((int *)end)[-1] == 11;
    *(f8 *)(end - 8) = (f8){ 2, 4 };
    feclearexcept(FE_ALL_EXCEPT);
    invert((f8 *)(end - 8));
    return !is_right || fetestexcept(FE_ALL_EXCEPT) || ((float *)end)[-2] != 1.25;
}"#;

fn check_short_vectors(machine: &str) {
    let desk = Desk::with(&[("a.c", SHORT)]);
    for options in ["-O0", "-O2 -fno-strict-aliasing", "-O1 -frounding-math -fno-legalize"] {
        desk.ok(&format!("glasscc --verify {machine} {options} a.c -lm && ./a.out"));
    }
}

#[test]
fn vectors_cross_calls_as_with_cc() {
    check_calls("-msse2");
}

#[test]
fn short_vectors_keep_to_their_own_lanes() {
    check_short_vectors("-msse2");
}

#[test]
#[ignore = "needs a processor with AVX2"]
fn so_it_is_with_avx() {
    for machine in ["-mavx", "-mavx2"] {
        check_calls(machine);
        check_short_vectors(machine);
    }
}
