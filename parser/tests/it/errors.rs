//! What the user reads when the syntax is wrong.

use expect_test::{Expect, expect};

use crate::parse;

fn check_errors(source: &str, expected: Expect) {
    let source: String = source.trim().lines().map(|line| format!("{}\n", line.trim())).collect();
    let messages = parse(&source).1;
    let lines = messages.lines().filter(|line| !matches!(line.trim(), "" | "│"));
    expected.assert_eq(&lines.map(|line| format!("{line}\n")).collect::<String>());
}

#[test]
fn a_missing_semicolon_is_shown_where_it_belongs() {
    check_errors(
        "
        int x = 1
        int y = 2;
        ",
        expect![[r#"
            error: expected `;`, found the keyword `int`
              ┌─ test.c:1:10
            1 │ int x = 1
              │          ^
        "#]],
    );
}

#[test]
fn a_misspelt_keyword_gets_a_suggestion() {
    for (body, keyword) in
        [("retrun 0;", "return"), ("retrun n;", "return"), ("stuct s x;", "struct")]
    {
        let messages = parse(&format!("int f(int n) {{ {body} }}")).1;
        assert!(messages.contains(&format!("did you mean `{keyword}`?")), "{messages}");
    }
}

#[test]
fn an_unclosed_bracket_is_pointed_at() {
    check_errors(
        "int f(void) { return (1 + 2; }",
        expect![[r#"
        error: expected `)`, found `;`
          ┌─ test.c:1:28
        1 │ int f(void) { return (1 + 2; }
          │                      -     ^
          │                      │      
          │                      to match this `(`
    "#]],
    );
}

#[test]
fn an_unclosed_brace_is_reported_once() {
    check_errors(
        "int f(void) { if (1) { while (1) {",
        expect![[r#"
        error: expected `}`, found the end of the file
          ┌─ test.c:1:35
        1 │ int f(void) { if (1) { while (1) {
          │                                  -^
          │                                  │
          │                                  to match this `{`
    "#]],
    );
}

#[test]
fn the_element_is_blamed_and_not_the_comma() {
    check_errors(
        "int x = f(1, 2 +);",
        expect![[r#"
        error: expected an expression, found `)`
          ┌─ test.c:1:17
        1 │ int x = f(1, 2 +);
          │                 ^
    "#]],
    );
}

#[test]
fn independent_errors_are_all_reported() {
    check_errors(
        "
        struct s { int 1; int ok; };
        int f(int x) {
            if (x +) { x; } else { x; }
            for (x = ; x; x) x;
            int a[] = { 1 2 };
            return x;
        }
        }
        ",
        expect![[r#"
            error: expected a name to declare, found `1`
              ┌─ test.c:1:16
            1 │ struct s { int 1; int ok; };
              │                ^
            error: expected an expression, found `)`
              ┌─ test.c:3:8
            3 │ if (x +) { x; } else { x; }
              │        ^
            error: expected an expression, found `;`
              ┌─ test.c:4:10
            4 │ for (x = ; x; x) x;
              │          ^
            error: expected `}`, found `2`
              ┌─ test.c:5:15
            5 │ int a[] = { 1 2 };
              │           -   ^
              │           │    
              │           to match this `{`
            error: this `}` closes nothing
              ┌─ test.c:8:1
            8 │ }
              │ ^
        "#]],
    );
}

#[test]
fn an_unknown_type_is_named() {
    check_errors(
        "
        typedef int length;
        void f(lenght n) { FILE *file = 0; }
        ",
        expect![[r#"
            error: unknown type `lenght`
              ┌─ test.c:2:8
            2 │ void f(lenght n) { FILE *file = 0; }
              │        ^^^^^^
              = did you mean `length`?
            error: unknown type `FILE`
              ┌─ test.c:2:20
            2 │ void f(lenght n) { FILE *file = 0; }
              │                    ^^^^
        "#]],
    );
}

#[test]
fn well_known_mistakes_have_their_own_messages() {
    check_errors(
        "void f(int x) { if (x) int y; x; else x; void g(void) {} }",
        expect![[r#"
        error: a declaration cannot stand alone here; put braces around it
          ┌─ test.c:1:24
        1 │ void f(int x) { if (x) int y; x; else x; void g(void) {} }
          │                        ^^^
        error: this `else` has no `if` before it
          ┌─ test.c:1:34
        1 │ void f(int x) { if (x) int y; x; else x; void g(void) {} }
          │                                  ^^^^
        error: a function cannot be defined inside another; is a `}` missing above?
          ┌─ test.c:1:55
        1 │ void f(int x) { if (x) int y; x; else x; void g(void) {} }
          │                                                       ^
    "#]],
    );
}

#[test]
fn an_unsupported_type_is_named() {
    assert!(parse("_BitInt(7) x;").1.starts_with("error: `_BitInt` is not supported"));
}
