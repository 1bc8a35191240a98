//! What selection makes of the patterns that it looks for. `operations` checks that it is right.

use expect_test::expect;
use glass_codegen_x86::{Options, Relocation};
use glass_ssa::Level;

use crate::{check, check_with};

#[test]
fn an_addition_swallows_a_load_and_its_address() {
    check(
        "(i32, ptr, i64) -> i32",
        "x = shl i64 c, 2
         p = ptradd b, x
         q = ptradd p, 8
         y = load i32 q
         r = add i32 y, a
         return r",
        expect![[r#"
             movl %edi, %eax
             addl 8(%rsi,%rdx,4), %eax
             ret
         "#]],
    );
}

#[test]
fn a_load_is_not_moved_past_a_store() {
    check(
        "(i32, ptr, ptr) -> i32",
        "x = load i32 b
         store i32 0 to c
         r = add i32 a, x
         return r",
        expect![[r#"
            movl (%rsi), %eax
            movl $0, (%rdx)
            addl %edi, %eax
            ret
        "#]],
    );
}

#[test]
fn memory_is_updated_in_place() {
    check(
        "(ptr)",
        "x = load i8 a
         y = sext i8 x to i32
         z = or i32 y, 130
         w = trunc i32 z to i8
         store i8 w to a
         return",
        expect![[r#"
             orb $-126, (%rdi)
             ret
         "#]],
    );
}

#[test]
fn a_volatile_update_stays_a_load_and_a_store() {
    check(
        "(ptr)",
        "x = load i32 a volatile
         y = add i32 x, 2
         store i32 y to a volatile
         return",
        expect![[r#"
             movl (%rdi), %eax
             addl $2, %eax
             movl %eax, (%rdi)
             ret
         "#]],
    );
}

#[test]
fn a_choice_needs_no_branch() {
    check(
        "(i32, i32) -> i32",
        "t = slt i32 a, b
         r = select i32 t, a, b
         return r",
        expect![[r#"
             cmpl %esi, %edi
             cmovl %edi, %esi
             movl %esi, %eax
             ret
         "#]],
    );
}

#[test]
fn division_by_ten_is_a_multiplication() {
    check(
        "(i32) -> i32",
        "r = udiv i32 a, 10
         return r",
        expect![[r#"
             movl %edi, %eax
             movl $-858993459, %edx
             imulq %rdx, %rax
             shrq $35, %rax
             ret
         "#]],
    );
}

#[test]
fn a_short_copy_overlaps_its_last_move() {
    check(
        "(ptr, ptr)",
        "memcopy a, b, 7 align 1
         return",
        expect![[r#"
             movl (%rsi), %eax
             movl %eax, (%rdi)
             movl 3(%rsi), %eax
             movl %eax, 3(%rdi)
             ret
         "#]],
    );
}

#[test]
fn dense_cases_get_a_table() {
    check(
        "(i32) -> i32",
        "switch i32 a, default: no, 1: x, 2: y, 3: z, 4: y, 6: x
         x:
         return 1
         y:
         return 2
         z:
         return 3
         no:
         return 4",
        expect![[r#"
             leal -1(%rdi), %eax
             cmpl $5, %eax
             ja .L0_4
             leaq .L0_T0(%rip), %rdx
             movslq (%rdx,%rax,4), %rax
             addq %rdx, %rax
             jmp *%rax
             .L0_1:
             movl $1, %eax
             ret
             .L0_2:
             movl $2, %eax
             ret
             .L0_3:
             movl $3, %eax
             ret
             .L0_4:
             movl $4, %eax
             ret
         "#]],
    );
}

#[test]
fn cases_with_one_destination_get_a_bit_test() {
    check(
        "(i32) -> i32",
        "switch i32 a, default: no, 9: yes, 13: yes, 32: yes
         yes:
         return 1
         no:
         return 0",
        expect![[r#"
             leal -9(%rdi), %edx
             cmpl $23, %edx
             ja .L0_2
             movl $8388625, %eax
             btq %rdx, %rax
             jae .L0_2
             movl $1, %eax
             ret
             .L0_2:
             xorl %eax, %eax
             ret
         "#]],
    );
}

#[test]
fn a_tail_call_is_a_jump() {
    check(
        "(i32) -> i32",
        "r = call tail @g(i32 1, i32 a) -> i32
         return r",
        expect![[r#"
             movl %edi, %esi
             movl $1, %edi
             jmp g@PLT
         "#]],
    );
}

#[test]
fn a_loop_s_constant_is_made_before_it() {
    check(
        "(i64) -> i64",
        "jump body
         body:
         x = phi i64 [entry: a], [body: y]
         y = mul i64 x, 81985529216486895
         t = sgt i64 y, 5
         branch t, body, done
         done:
         return y",
        expect![[r#"
             movq $81985529216486895, %rax
             .L0_1:
             imulq %rax, %rdi
             cmpq $5, %rdi
             jg .L0_1
             movq %rdi, %rax
             ret
         "#]],
    );
}

/// A body that names a global and a thread-local, for each way of finding a symbol.
const USES_SYMBOLS: &str = "
    p = ptradd @array, a
    x = load i32 p
    q = thread_local @mine
    store i32 x to q
    return x";

#[test]
fn a_fixed_executable_indexes_a_symbol() {
    let options = Options { relocation: Relocation::Static, ..Options::at_level(Level::O2) };
    check_with(
        &options,
        "(i64) -> i32",
        USES_SYMBOLS,
        expect![[r#"
             movl array(,%rdi), %eax
             movq %fs:0, %rdx
             leaq mine@tpoff(%rdx), %rdx
             movl %eax, (%rdx)
             ret
         "#]],
    );
}

#[test]
fn a_movable_executable_finds_symbols_by_distance() {
    let options = Options { relocation: Relocation::Executable, ..Options::at_level(Level::O2) };
    check_with(
        &options,
        "(i64) -> i32",
        USES_SYMBOLS,
        expect![[r#"
             leaq array(%rip), %rax
             movl (%rax,%rdi), %eax
             movq %fs:0, %rdx
             leaq mine@tpoff(%rdx), %rdx
             movl %eax, (%rdx)
             ret
         "#]],
    );
}

#[test]
fn a_library_looks_its_symbols_up() {
    let options = Options { relocation: Relocation::Shared, ..Options::at_level(Level::O2) };
    check_with(
        &options,
        "(i64) -> i32",
        USES_SYMBOLS,
        expect![[r#"
             pushq %rbx
             movq array@GOTPCREL(%rip), %rax
             movl (%rax,%rdi), %ebx
             leaq mine@tlsgd(%rip), %rdi
             rex64
             call __tls_get_addr@PLT
             movl %ebx, (%rax)
             movl %ebx, %eax
             popq %rbx
             ret
         "#]],
    );
}

#[test]
fn a_stepped_pointer_needs_one_register() {
    check(
        "(ptr) -> ptr",
        "jump body
         body:
         p = phi ptr [entry: a], [body: q]
         q = ptradd p, 1
         x = load i8 p
         t = ne i8 x, 0
         branch t, body, done
         done:
         return q",
        expect![[r#"
             .L0_1:
             incq %rdi
             cmpb $0, -1(%rdi)
             jne .L0_1
             movq %rdi, %rax
             ret
         "#]],
    );
}

#[test]
fn a_field_that_overhangs_its_aggregate_takes_no_further_register() {
    let text = "func @f(copy {size 8 align 8, 0: i128}, i64) -> i64 {
        entry:
          b = param i64 1
          return b
        }";
    let module = glass_ssa::parse_module(text).unwrap();
    let assembly =
        glass_codegen_x86::compile_module(&module, &Options::at_level(Level::O2)).unwrap();
    assert!(assembly.contains("movq %rsi, %rax"), "{assembly}");
}

#[test]
fn later_processors_have_instructions_for_bits() {
    let body = "less = add i64 a, -1\nrest = and i64 less, a\nbit = shl i64 1, b\n\
        mask = add i64 bit, -1\nlow = and i64 rest, mask\nopposite = not i64 b\n\
        kept = and i64 low, opposite\nshifted = lshr i64 kept, a\nr = popcount i64 shifted\nreturn r";
    check(
        "(i64, i64) -> i64 uses bmi uses bmi2 uses popcnt",
        body,
        expect![[r#"
        blsrq %rdi, %rdx
        movq %rsi, %rax
        andl $63, %eax
        bzhiq %rax, %rdx, %rax
        andnq %rax, %rsi, %rax
        shrxq %rdi, %rax, %rax
        popcntq %rax, %rax
        ret
    "#]],
    );
}

#[test]
fn upper_halves_are_cleared_unless_one_is_passed() {
    let body = "v = load i32x8 a align 4\nw = add i32x8 v, v\nstore i32x8 w to a\n\
        call @g()\nx = load i32x8 a\nreturn x";
    check(
        "(ptr) -> i32x8 uses avx2",
        body,
        expect![[r#"
        pushq %rbx
        movq %rdi, %rbx
        vmovups (%rbx), %ymm0
        vpaddd %ymm0, %ymm0, %ymm0
        vmovups %ymm0, (%rbx)
        vzeroupper
        call g@PLT
        vmovups (%rbx), %ymm0
        popq %rbx
        ret
    "#]],
    );
}
