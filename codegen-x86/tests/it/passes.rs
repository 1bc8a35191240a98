//! The machine passes. Each test shows what a pass changes, in the words of its remarks.

use expect_test::{Expect, expect};
use glass_codegen_x86::{Observer, Step, compile_function};
use glass_ssa::{Detail, Fuel, Recording};

use crate::{check_with, module, with_passes};

struct Remarks(Vec<String>);

impl Observer for Remarks {
    fn after(&mut self, step: Step<'_>) {
        let remarks = step
            .entries
            .into_iter()
            .map(|entry| format!("{}: {}\n", entry.topic, entry.remark.unwrap().message));
        self.0.extend(remarks);
    }
}

fn remarks(pass: &str, signature: &str, body: &str, fuel: Option<Fuel>) -> Vec<String> {
    let (mut module, mut remarks) = (module(signature, body), Remarks(Vec::new()));
    module.funcs[0].start_recording(Recording { detail: Detail::Remarks, sources: None, fuel });
    compile_function(&module.funcs[0], 0, &module.globals, &with_passes(&[pass]), &mut remarks)
        .unwrap();
    remarks.0
}

/// Also checks that the pass can be stopped after any rewrite.
fn check(pass: &str, signature: &str, body: &str, expected: Expect) {
    let all = remarks(pass, signature, body, None);
    expected.assert_eq(&all.concat());
    for fuel in 0..all.len() {
        assert!(remarks(pass, signature, body, Some(Fuel::new(fuel as u64))).len() <= all.len());
    }
}

#[test]
fn the_unused_half_of_a_wide_sum_is_dead() {
    check(
        "machine-dce",
        "(i128, i128) -> i64",
        "s = add i128 a, b
         r = trunc i128 s to i64
         return r",
        expect![[r#"
             instructions deleted: nothing reads the result of `%v5 = adcq %v3, %v1`
         "#]],
    );
}

#[test]
fn the_carry_keeps_the_low_half_alive() {
    check_with(
        &with_passes(&["machine-dce"]),
        "(i128, i128) -> i64",
        "s = add i128 a, b
         h = lshr i128 s, 64
         r = trunc i128 h to i64
         return r",
        expect![[r#"
             movq %rdi, %rax
             addq %rdx, %rax
             adcq %rcx, %rsi
             movq %rsi, %rax
             ret
         "#]],
    );
}

#[test]
fn a_cycle_that_only_feeds_itself_is_dead() {
    check(
        "machine-dce",
        "(ptr)",
        "jump body
         body:
         n = phi i32 [entry: 0], [body: m]
         m = add i32 n, 1
         x = load i32 a volatile
         t = eq i32 x, 0
         branch t, body, done
         done:
         return",
        expect![[r#"
             instructions deleted: nothing reads the result of `%v3 = addl $1, %v2`
             instructions deleted: nothing reads the result of `%v1 = movl $0`
         "#]],
    );
}

#[test]
fn an_extension_whose_bits_nobody_reads_is_dead() {
    check(
        "machine-dce",
        "(i8, ptr)",
        "x = sext i8 a to i32
         y = mul i32 x, 7
         z = trunc i32 y to i8
         store i8 z to b
         return",
        expect![[r#"
             extensions deleted: nothing reads the bits that `%v2 = movsbl %v0` fills in
         "#]],
    );
}

#[test]
fn an_extension_before_a_right_shift_is_needed() {
    check(
        "machine-dce",
        "(i8, ptr)",
        "x = sext i8 a to i32
         y = lshr i32 x, 4
         z = trunc i32 y to i8
         store i8 z to b
         return",
        expect![[""]],
    );
}

#[test]
fn only_a_computed_value_is_known_to_be_extended() {
    check(
        "machine-dce",
        "(i32) -> i64",
        "x = xor i32 a, 5
         y = zext i32 x to i64
         z = zext i32 a to i64
         r = mul i64 y, z
         return r",
        expect![[r#"
            extensions deleted: `%v2 = movl %v1` fills in bits that are already zero
        "#]],
    );
}

#[test]
fn a_store_answers_the_load_after_it() {
    check(
        "peephole",
        "(ptr, i64) -> i64",
        "store i64 b to a
         x = load i64 a
         return x",
        expect![[r#"
             moves saved: `movq %rsi, (%rdi); movq (%rdi), %rax` becomes `movq %rsi, (%rdi); movq %rsi, %rax`: the value is still in a register
         "#]],
    );
}

#[test]
fn a_volatile_load_is_not_redundant() {
    check(
        "peephole",
        "(ptr, i64) -> i64",
        "store i64 b to a
         x = load i64 a volatile
         return x",
        expect![[""]],
    );
}

#[test]
fn algebra_removes_and_weakens() {
    check(
        "peephole",
        "(i32) -> i32",
        "x = or i32 a, 0
         y = mul i32 x, 5
         z = mul i32 y, 16
         return z",
        expect![[r#"
             operations simplified: `imull $16, %eax, %eax` becomes `movl %eax, %eax; shll $4, %eax`: a shift is faster
             moves saved: `movl %eax, %eax` is deleted: it changes nothing
             operations simplified: `imull $5, %eax, %eax` becomes `leal (%rax,%rax,4), %eax`: an address computation is faster
             operations simplified: `orl $0, %eax` is deleted: it changes no bit
         "#]],
    );
}

#[test]
fn idioms_are_shorter() {
    check(
        "peephole",
        "(i32, i32) -> i32",
        "x = sub i32 a, b
         t = slt i32 x, 0
         branch t, yes, no
         yes:
         return 0
         no:
         y = add i32 x, 1
         return y",
        expect![[r#"
             idioms used: `cmpl $0, %eax` becomes `testl %eax, %eax`: it needs no immediate
             idioms used: `subl %esi, %eax; testl %eax, %eax; jl` becomes `subl %esi, %eax; js`: the arithmetic has set the flags
             idioms used: `movl $0, %eax` becomes `xorl %eax, %eax`: it needs no immediate
             idioms used: `addl $1, %eax` becomes `incl %eax`: it needs no immediate
         "#]],
    );
}

#[test]
fn a_jump_to_a_jump_leaves_unreachable_code() {
    check(
        "peephole",
        "(i32) -> i32",
        "t = eq i32 a, 7
         branch t, hop, no
         hop:
         jump yes
         yes:
         return 1
         no:
         return 2",
        expect![[r#"
             jumps to jumps: L1 only jumps on, so jumps to it go straight to L2
             unreachable blocks deleted: nothing leads to L1
         "#]],
    );
}

#[test]
fn a_jump_to_itself_stays() {
    check_with(
        &with_passes(&["peephole"]),
        "()",
        "jump spin
         spin:
         jump again
         again:
         jump spin",
        expect![[r#"
             .L0_1:
             jmp .L0_1
         "#]],
    );
}

#[test]
fn independent_chains_are_interleaved() {
    check_with(
        &with_passes(&["schedule"]),
        "(ptr, ptr) -> i32",
        "x = load i32 a
         y = mul i32 x, x
         z = mul i32 y, y
         u = load i32 b
         v = mul i32 u, u
         w = mul i32 v, v
         r = xor i32 z, w
         return r",
        expect![[r#"
             movl (%rdi), %eax
             movl (%rsi), %edx
             imull %eax, %eax
             imull %edx, %edx
             imull %eax, %eax
             imull %edx, %edx
             xorl %edx, %eax
             ret
         "#]],
    );
}

#[test]
fn a_load_waits_for_a_store_that_may_alias() {
    check(
        "schedule",
        "(ptr, ptr) -> i32",
        "x = load i32 a
         y = mul i32 x, x
         z = mul i32 y, y
         store i32 z to a
         u = load i32 b
         v = mul i32 u, u
         w = mul i32 v, v
         r = xor i32 z, w
         return r",
        expect![[""]],
    );
}

#[test]
fn rare_code_goes_last_and_a_loop_is_tested_at_the_bottom() {
    check_with(
        &with_passes(&["layout"]),
        "(i32)",
        "t = slt i32 a, 0
         branch unlikely t, rare, test
         rare:
         trap
         test:
         n = phi i32 [entry: a], [body: m]
         more = ult i32 n, 100
         branch more, body, done
         body:
         m = add i32 n, 3
         jump test
         done:
         return",
        expect![[r#"
             cmpl $0, %edi
             jge .L0_2
             ud2
             .L0_3:
             addl $3, %edi
             .L0_2:
             cmpl $100, %edi
             jb .L0_3
             ret
         "#]],
    );
}

#[test]
fn an_early_return_needs_no_frame() {
    check_with(
        &with_passes(&["shrink-wrap", "peephole", "layout"]),
        "(i32) -> i32",
        "t = eq i32 a, 0
         branch t, done, work
         work:
         x = call @g(i32 a) -> i32
         y = call @g(i32 x) -> i32
         z = add i32 a, y
         jump done
         done:
         r = phi i32 [entry: 7], [work: z]
         return r",
        expect![[r#"
            testl %edi, %edi
            jne .L0_5
            movl $7, %eax
            ret
            .L0_5:
            subq $8, %rsp
            movl %edi, 4(%rsp)
            call g@PLT
            movl %eax, %edi
            call g@PLT
            addl 4(%rsp), %eax
            addq $8, %rsp
            ret
        "#]],
    );
}

#[test]
fn a_truth_value_is_written_over_zeros() {
    check(
        "peephole",
        "(i32, i32) -> i32",
        "t = slt i32 a, b
         r = zext i1 t to i32
         return r",
        expect![[r#"
             idioms used: `cmpl %esi, %edi; setl %al; movzbl %al, %eax` becomes `xorl %eax, %eax; cmpl %esi, %edi; setl %al`: `set` then waits for no old value
         "#]],
    );
}

#[test]
fn a_branch_that_decides_nothing_leaves_a_dead_comparison() {
    check_with(
        &with_passes(&["peephole", "machine-dce"]),
        "(i32)",
        "t = slt i32 a, 5
         branch t, left, right
         left:
         jump done
         right:
         jump done
         done:
         return",
        expect![[r#"
             ret
         "#]],
    );
}

#[test]
fn the_scheduler_says_what_it_gained() {
    let body = "x = load i32 a\ny = mul i32 x, x\nu = load i32 b\nv = mul i32 u, u\nr = xor i32 y, v\nreturn r";
    check(
        "schedule",
        "(ptr, ptr) -> i32",
        body,
        expect![[r#"
        stretches reordered: reordered 5 instructions, to take 9 cycles rather than 14
    "#]],
    );
}
