//! Whatever is within the stated limits gets through the whole front end.

use glass_parser::{NESTING_LIMIT, OPERATOR_LIMIT};

/// The messages about `before`, `open` × `count`, `middle`, `close` × `count`, `after`.
fn messages([before, open, middle, close, after]: [&str; 5], count: usize) -> String {
    let source = [before, &open.repeat(count), middle, &close.repeat(count), after].concat();
    let thread = std::thread::Builder::new().stack_size(512 << 20);
    let run = thread.spawn(move || crate::translate(&source, "").1).expect("the thread starts");
    run.join().expect("the front end does not panic")
}

#[test]
fn the_longest_chains() {
    for link in ["a + ", "a = ", "a && ", "a ? a : ", "a, ", "!", "(long)(int)"] {
        let count = OPERATOR_LIMIT / link.matches('(').count().max(1) - 10;
        assert_eq!(messages(["int f(int a) { return ", link, "a", "", ";}"], count), "", "{link}");
    }
}

#[test]
fn the_deepest_nesting() {
    let depth = NESTING_LIMIT / 2 - 10;
    assert_eq!(messages(["void f(int a) {", "while (a) {", "a--;", "}", "}"], depth), "");
    assert_eq!(messages(["", "struct {", "int x;", "} x;", ""], depth), "");
}

#[test]
fn long_lists() {
    assert_eq!(messages(["int a[] = {", "7, ", "", "", "};"], 200_000), "");
    assert_eq!(messages(["void f(int a) {", "if (a) a--; else ", ";", "", "}"], 3_000), "");
}

#[test]
fn a_sparse_array_keeps_only_what_is_written() {
    let module = crate::accepted("char big[256 << 20] = { 1, [200 << 20] = 2 };", "");
    assert!(module.to_string().len() < 200);
}

#[test]
fn a_long_local_table_takes_few_instructions() {
    let source =
        format!("int f(int n) {{ int a[] = {{ {} }}; return a[n]; }}", "7, ".repeat(10_000));
    assert!(crate::accepted(&source, "").funcs[0].instruction_count() < 20);
}

#[test]
fn an_atomic_table_is_initialized_like_any_other() {
    let table = format!("_Atomic struct {{ int a[99]; }} table = {{ {} }};", "7, ".repeat(99));
    let module = crate::accepted(&format!("void f(void) {{ {table} }}"), "");
    assert!(module.to_string().contains("memcopy"));
}

#[test]
fn a_jump_frees_many_arrays_at_once() {
    let source = "void f(int n) { { int a[n], b[n], c[n]; goto out; } out:; }";
    assert_eq!(crate::accepted(source, "").to_string().matches("restore").count(), 1);
}

#[test]
fn a_type_with_exponentially_many_parts_can_be_passed() {
    let levels: String =
        (0..60).map(|n| format!("union u{} {{ union u{n} a, b; }};", n + 1)).collect();
    crate::accepted(&format!("union u0 {{ int x; }}; {levels} void f(union u60 u) {{}}"), "");
}
