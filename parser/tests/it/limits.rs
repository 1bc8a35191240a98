//! Long programs are ordinary, and deep ones are refused without overflowing the stack.

use glass_parser::{NESTING_LIMIT, OPERATOR_LIMIT};

/// The messages about `before`, `open` × `count`, `middle`, `close` × `count`, `after`.
fn messages([before, open, middle, close, after]: [&str; 5], count: usize) -> String {
    let source = [before, &open.repeat(count), middle, &close.repeat(count), after].concat();
    let thread = std::thread::Builder::new().stack_size(256 << 20);
    let parse = thread.spawn(move || crate::parse(&source).1).expect("the thread starts");
    parse.join().expect("the parser does not panic")
}

fn check_limit(shape: [&str; 5], limit: usize) {
    assert_eq!(messages(shape, limit - 10), "", "{shape:?}");
    let refusal = messages(shape, limit * 2);
    assert!(refusal.contains(&format!("limit of {limit}")), "{shape:?}");
    assert_eq!(refusal.matches("error").count(), 1, "{shape:?}");
}

#[test]
fn nesting_is_limited() {
    check_limit(["int x = ", "(", "1", ")", ";"], NESTING_LIMIT);
    check_limit(["int x = ", "{", "1", "}", ";"], NESTING_LIMIT);
    check_limit(["int ", "(", "x", ")", ";"], NESTING_LIMIT);
    check_limit(["int ", "*", "x", "", ";"], NESTING_LIMIT);
    check_limit(["", "struct {", "int x;", "} x;", ""], NESTING_LIMIT);
    check_limit(["", "enum e :", "int", "", ";"], NESTING_LIMIT);
    check_limit(["void f() {", "if (1)", ";", "", "}"], NESTING_LIMIT);
}

#[test]
fn operator_chains_are_limited() {
    for link in ["a + ", "a = ", "a ? a : ", "a, ", "!", "(int)", "sizeof "] {
        check_limit(["void f() {", link, "a", "", ";}"], OPERATOR_LIMIT);
    }
    check_limit(["void f() {", "", "a", "->a", ";}"], OPERATOR_LIMIT);
}

#[test]
fn chains_inside_chains_add_up() {
    let close = " + 1".repeat(OPERATOR_LIMIT / 2) + ")";
    assert!(messages(["int x = ", "(", "1", &close, ";"], 3).contains("limit"));
}

#[test]
fn lists_have_no_limit() {
    let count = 2 * OPERATOR_LIMIT;
    assert_eq!(messages(["void f() {", "if (-a) -a; else ", ";", "", "}"], count), "");
    assert_eq!(messages(["void f() {", "case -1: ", ";", "", "}"], count), "");
    assert_eq!(messages(["int *p = (int[]){", "-1, ", "", "", "};"], count), "");
}
