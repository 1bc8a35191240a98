//! Removing what no file of a program uses: by sections, and by `-flto`.

use crate::{Desk, assert_has, assert_lacks};

fn desk() -> Desk {
    let library = "static int base(void) { return 40; }
        int answer(void) { return base() + 2; }
        int unused_function(void) { return 1; } int unused_variable[100] = {1};";
    let main = "static int base(void) { return 0; } int answer(void);
        int main(void) { return answer() + base(); }";
    Desk::with(&[("lib.c", library), ("main.c", main)])
}

/// Builds `a.out` by `line`, runs it, and lists its symbols.
#[track_caller]
fn symbols(desk: &Desk, line: &str) -> String {
    desk.ok(line);
    desk.ending_with(42, "./a.out");
    desk.ok("nm a.out")
}

#[test]
fn an_unused_external_function_needs_both_the_sections_and_the_linker() {
    let desk = desk();
    let build = "glasscc -O2 -ffunction-sections -fdata-sections main.c lib.c";
    assert_has(&symbols(&desk, build), "unused_function");
    assert_lacks(&symbols(&desk, &format!("{build} -Wl,--gc-sections")), "unused_");
}

#[test]
fn sources_objects_and_archives_are_optimized_together() {
    let desk = desk();
    desk.ok("glasscc -O2 -flto -c main.c lib.c && ar rcs libanswer.a lib.o");
    for inputs in
        ["main.c lib.c", "main.o lib.o", "main.c -L. -lanswer", "main.o libanswer.a -static"]
    {
        let symbols = symbols(&desk, &format!("glasscc -O2 -flto {inputs}"));
        assert_lacks(&symbols, "unused_function");
        assert_lacks(&symbols, " answer\n");
    }
    assert_has(&symbols(&desk, "cc -fno-lto main.o libanswer.a"), "unused_function");
}

#[test]
fn what_code_without_ir_mentions_is_kept() {
    let desk = desk();
    let symbols = symbols(&desk, "cc -c main.c && glasscc -O2 -flto main.o lib.c");
    assert_has(&symbols, "T answer");
    assert_lacks(&symbols, "unused_function");
    assert_has(
        &desk.ok("glasscc -O2 -flto -fPIC -shared lib.c -o lib.so && nm -D lib.so"),
        "unused_function",
    );
}

#[test]
fn a_source_that_compiles_only_when_optimized_keeps_what_its_libraries_need() {
    let main = r#"static inline void mark(int n) { asm("" :: "i"(n)); }
        int base(void) { return 40; } int answer(void);
        int main(void) { mark(1); return answer(); }"#;
    let library = "int base(void); int answer(void) { return base() + 2; }";
    let desk = Desk::with(&[("lib.c", library), ("main.c", main)]);
    desk.ok("cc -c lib.c && ar rcs libanswer.a lib.o");
    assert_has(&symbols(&desk, "glasscc -O2 -flto main.c libanswer.a"), "T base");
}

#[test]
fn the_linkers_errors_are_still_given() {
    let desk = desk();
    assert_has(&desk.refused("glasscc -flto main.c"), "undefined reference to `answer'");
    assert_has(&desk.refused("glasscc -flto main.c lib.c lib.c"), "multiple definition");
}

#[test]
fn a_debugger_is_told_of_the_joined_sources() {
    let desk = desk();
    desk.ok("glasscc -g -O0 -flto main.c lib.c");
    let lines = desk.ok("objdump --dwarf=decodedline a.out");
    assert_has(&lines, "main.c");
    assert_has(&lines, "lib.c");
    assert_has(&desk.ok("glasscc -g -flto -c lib.c && glasscc -g -flto main.c lib.o"), "warning");
}
