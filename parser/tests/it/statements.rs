//! Statements and labels.

use expect_test::expect;

use crate::check_body;

#[test]
fn else_belongs_to_the_nearest_if() {
    check_body(
        "if (a) if (b) 1; else 2;",
        expect![[r#"
        if(condition: a, then: if(condition: b, then: 1, else: 2))
    "#]],
    );
}

#[test]
fn else_if_chains_are_flat() {
    check_body(
        "if (a) 1; else if (b) 2; else 3;",
        expect![[r#"
        if(condition: a, then: 1, condition: b, then: 2, else: 3)
    "#]],
    );
}

#[test]
fn loops() {
    check_body(
        "while (a) break; do continue; while (b); for (int i = 0; i < a; i++) ; for (;;) return;",
        expect![[r#"
            while(condition: a, body: break)
            do(body: continue, condition: b)
            for(start: declaration(int, declare i(initializer: 0)), condition: <(i, a), increment: postfix ++(i), body: empty statement)
            for(body: return)
        "#]],
    );
}

#[test]
fn labels_are_flat_and_may_precede_anything() {
    check_body(
        "switch (a) { case 1: case 2 ... 3: int x; [[fallthrough]]; default: }",
        expect![[r#"
            switch(a, body: block(labeled(case(1), case range(2, 3), declaration(int, declare x)), empty statement(attribute fallthrough), labeled(default, empty statement)))
        "#]],
    );
}

#[test]
fn gnu_jumps() {
    check_body(
        "{ __label__ l; goto l; l: __attribute__((unused)) goto *a; }",
        expect![[r#"
        block(local label: l, goto l, labeled(label l(attribute unused), computed goto(a)))
    "#]],
    );
}

#[test]
fn assembly() {
    check_body(
        r#"asm("nop"); asm volatile("" : [x] "=r"(a) :: "memory"); asm goto("" :::: l);"#,
        expect![[r#"
            asm(string "nop")
            asm volatile(string "", output: operand x(string "=r", a), clobber: string "memory")
            asm(string "", label: l)
        "#]],
    );
}
