//! The `-m` options, the attribute and the pragma `target`, and asking the processor.

use crate::{Desk, assert_has, assert_lacks};

#[test]
fn the_macros_tell_what_the_options_permit() {
    let desk = Desk::with(&[("a.c", "__SSE2__ __SSE4_2__ __AVX__ __AVX2__ __BMI2__")]);
    let cases = [
        ("", "1 __SSE4_2__ __AVX__ __AVX2__ __BMI2__"),
        ("-march=x86-64-v2", "1 1 __AVX__ __AVX2__ __BMI2__"),
        ("-march=x86-64-v4", "1 1 1 1 1"),
        ("-mavx2", "1 1 1 1 __BMI2__"),
        ("-mno-avx -march=haswell", "1 1 __AVX__ __AVX2__ 1"),
        ("-mbmi2 -march=haswell -march=x86-64", "1 __SSE4_2__ __AVX__ __AVX2__ 1"),
        ("-mno-avx2 -mavx2", "1 1 1 1 __BMI2__"),
        ("-march=haswell -mno-sse", "__SSE2__ __SSE4_2__ __AVX__ __AVX2__ 1"),
    ];
    for (options, macros) in cases {
        assert_eq!(desk.ok(&format!("glasscc -E -P {options} a.c")).trim(), macros, "{options}");
    }
    assert_has(&desk.refused("glasscc -mavx512f a.c"), "up to AVX2");
}

#[test]
fn the_pragma_changes_the_macros_until_it_is_popped() {
    let source = "#pragma GCC push_options\n#pragma GCC target(\"avx512f\")\nin __AVX2__\n\
        #pragma GCC pop_options\nout __AVX2__\n";
    let text = Desk::with(&[("a.c", source)]).ok("glasscc -E -P a.c");
    assert_has(&text, "in 1");
    assert_has(&text, "out __AVX2__");
}

#[test]
fn a_function_is_inlined_only_where_its_extensions_may_be_used() {
    let source = r#"static __attribute__((target("avx2"))) int wide(int n) { return n + 1; }
        int plain(int n) { return wide(n); }"#;
    let desk = Desk::with(&[("a.c", source)]);
    assert_has(&desk.ok("glasscc -O2 -S -o - a.c"), "wide");
    assert_lacks(&desk.ok("glasscc -O2 -mavx2 -S -o - a.c"), "wide");
    let errors = desk.refused("glasscc -Dstatic='static __attribute__((always_inline))' -c a.c");
    assert_has(&errors, "`wide` needs avx2, which `plain` may not use");
}

#[test]
fn the_processor_is_asked_in_every_kind_of_link() {
    let main = r#"#include <cpuid.h>
        int elsewhere(void), early;
        __attribute__((constructor(101))) static void start(void) {
            early = __builtin_cpu_supports("sse2");
        }
        int main(void) {
            unsigned a, b, c, d;
            __cpuid(1, a, b, c, d);
            __builtin_cpu_init();
            return !early + (!__builtin_cpu_supports("sse4.2") != !(c & bit_SSE4_2)) + !elsewhere();
        }"#;
    let other = r#"int elsewhere(void) { return __builtin_cpu_supports("x86-64"); }"#;
    let desk = Desk::with(&[("a.c", main), ("b.c", other)]);
    for options in ["-O0", "-O2 -static", "-O2 -flto", "-O2 -fno-pie -no-pie"] {
        desk.ok(&format!("glasscc {options} a.c b.c && ./a.out"));
    }
    desk.ok("glasscc -shared -fPIC b.c -o b.so && glasscc a.c ./b.so && ./a.out");
}

#[test]
fn an_instruction_that_is_asked_for_by_name_is_merged_and_deleted_and_read_back() {
    let source = "#include <immintrin.h>
        __m128 twice(__m128 a) { _mm_rcp_ps(a); return _mm_floor_ps(a) + _mm_round_ps(a, 1); }";
    let desk = Desk::with(&[("a.c", source)]);
    let ir = desk.ok("glasscc -O2 -msse4.1 --emit=ssa a.c");
    assert_eq!(ir.matches("machine").count(), 1, "{ir}");
    desk.write("a.ssa", &ir);
    assert_has(&desk.ok("glasscc -S -o - a.ssa"), "roundps $1");
    desk.write("b.ssa", ir.replace(" uses sse4.1", ""));
    assert_has(&desk.refused("glasscc -S b.ssa"), "`roundps` needs sse4.1");
}

#[test]
fn each_file_keeps_its_extensions_in_a_whole_program() {
    let wide = "#include <immintrin.h>
        int wide(const int *p) { return _mm256_movemask_epi8(_mm256_loadu_si256((void *)p)); }";
    let main = "int wide(const int *), numbers[8];
        int main(int count, char **words) { return count > 1 ? wide(numbers + count) : 0; }";
    let desk = Desk::with(&[("a.c", main), ("b.c", wide)]);
    desk.ok("glasscc -O2 -flto -mavx2 -c b.c && glasscc -O2 -flto a.c b.o && ./a.out");
    assert_lacks(&desk.ok("objdump --disassemble=main a.out"), "ymm");
    assert_has(&desk.ok("objdump -d a.out"), "vpmovmskb");
}
