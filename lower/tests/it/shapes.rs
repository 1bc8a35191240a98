//! The IR that each construct becomes.

use expect_test::{Expect, expect};

fn check_ir(source: &str, expected: Expect) {
    expected.assert_eq(&crate::accepted(source, "").to_string());
}

#[test]
fn a_loop_with_a_condition_in_two_parts() {
    check_ir(
        "void f(char *p, int n) { while (*p && n) p++; }",
        expect![[r#"
        func @f(ptr, i32) {
        b0:
          p.0 = param ptr 0
          n.1 = param i32 1
          p.2 = slot size 8 align 8
          n.4 = slot size 4 align 4
          store ptr p.0 to p.2
          store i32 n.1 to n.4
          jump while.cond.1
        while.cond.1:
          v7 = load ptr p.2 <pointer>
          v8 = load i8 v7
          v10 = ne i8 v8, 0
          branch v10, and.rhs.4, while.end.3
        and.rhs.4:
          v12 = load i32 n.4 <int>
          v14 = ne i32 v12, 0
          branch v14, while.body.2, while.end.3
        while.body.2:
          v17 = load ptr p.2 <pointer>
          v18 = ptradd v17, 1
          store ptr v18 to p.2 <pointer>
          jump while.cond.1
        while.end.3:
          return
        }
    "#]],
    );
}

#[test]
fn a_bit_field_is_read_changed_and_written() {
    check_ir(
        "struct s { int a : 3, b : 5; }; void f(struct s *p) { p->b = 1; }",
        expect![[r#"
        func @f(ptr) {
        b0:
          p.0 = param ptr 0
          p.1 = slot size 8 align 8
          store ptr p.0 to p.1
          v4 = load ptr p.1 <pointer>
          v6 = shl i32 1, 3
          v8 = and i32 v6, 248
          v9 = load i32 v4 <bits>
          v11 = and i32 v9, -249
          v12 = or i32 v11, v8
          store i32 v12 to v4 <bits>
          v15 = shl i32 1, 27
          v16 = ashr i32 v15, 27
          return
        }
    "#]],
    );
}

#[test]
fn a_jump_out_of_a_scope_frees_its_array() {
    check_ir(
        "void f(long n) { again: { char a[n]; goto again; } }",
        expect![[r#"
        func @f(i64) {
        b0:
          n.0 = param i64 0
          n.1 = slot size 8 align 8
          v7 = slot size 8 align 8
          a.9 = slot size 8 align 8
          store i64 n.0 to n.1
          jump again.1
        again.1:
          v4 = load i64 n.1 <long>
          v6 = mul i64 v4, 1
          store i64 v6 to v7 <long>
          v10 = stack_save
          v11 = load i64 v7
          v12 = alloca align 16 v11
          store ptr v12 to a.9
          stack_restore v10
          jump again.1
        }
    "#]],
    );
}

#[test]
fn only_what_is_needed_is_lowered() {
    let source = "static int unused(void) { return 1; } int missing(void);
        int f(void) { return sizeof(int) == 2 ? missing() : 0; }";
    check_ir(
        source,
        expect![[r#"
        declare @missing

        func @f() -> i32 {
        b0:
          jump cond.false.2
        cond.false.2:
          jump cond.end.3
        cond.end.3:
          v7 = phi i32 [cond.false.2: 0]
          return v7
        }
    "#]],
    );
}
