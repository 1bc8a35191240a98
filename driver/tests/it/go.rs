//! Go on the command line. The language itself is tested in `tests/programs/go`.

use glass_tests::process::Job;

use crate::Desk;

const TWICE: &str = "package main\n\nfunc twice(n int) int { return 2 * n }\n\n\
    func main() {\n\ts := []int{twice(4)}\n\tprintln(s[0], 1.5, true, \"x\")\n\tprintln(s[s[0]])\n}\n";

#[test]
fn a_panic_says_where_and_ends_with_status_2() {
    let printed = Desk::with(&[("p.go", TWICE)]).ending_with(2, "glasscc p.go --run");
    let panic = "panic: runtime error: index out of range [8] with length 1\n\nat p.go:8\n";
    assert_eq!(printed, format!("8 +1.500000e+000 true x\n{panic}"));
}

#[test]
fn a_file_saved_on_windows_means_the_same() {
    let desk = Desk::with(&[("p.go", TWICE)]);
    let clean = desk.ending_with(2, "glasscc p.go --run");
    desk.write("p.go", format!("\u{feff}{}", TWICE.trim_end().replace('\n', "\r\n")));
    assert_eq!(desk.ending_with(2, "glasscc p.go --run"), clean);
}

#[test]
fn every_form_shows_the_program_and_not_the_library() {
    let desk = Desk::with(&[("p.go", TWICE)]);
    let forms = ["tokens", "ast", "hir", "ssa", "memssa", "lir", "regalloc"]
        .map(|it| format!("--emit={it}"));
    let graphs = ["cfg", "calls", "ast", "pipeline"].map(|it| format!("--graph={it}"));
    for option in forms.into_iter().chain(graphs).chain(["--view -o -".into()]) {
        let shown = desk.ok(&format!("glasscc -fno-inline p.go {option}"));
        assert!(shown.contains("twice") && !shown.contains("pthread_create"), "{option}:\n{shown}");
    }
    assert!(desk.ok("glasscc p.go --emit=hir --func=twice").starts_with("func twice(int) int"));
}

#[test]
fn escapes_are_reported_with_their_flow() {
    let desk = Desk::with(&[(
        "p.go",
        "package main\nfunc f(p *int) *int { x := *p; return &x }\nfunc main() {}\n",
    )]);
    let said = desk.ok("glasscc -m=2 -c p.go");
    for line in
        ["2:8: p does not escape", "2:23: moved to heap: x", "2:23:   flow: ~r0 = &x (returned)"]
    {
        assert!(said.contains(line), "{said}");
    }
}

#[test]
fn what_cannot_apply_to_go_is_refused() {
    let desk = Desk::with(&[("p.go", TWICE), ("q.go", "package main\n"), ("c.c", "")]);
    assert!(desk.refused("glasscc p.go c.c").contains("another language"));
    assert!(desk.refused("glasscc p.go --interpret").contains("threads"));
    desk.refused("glasscc p.go q.go -o q.go");
    assert_eq!(desk.read("q.go"), "package main\n");
}

#[test]
fn endless_recursion_is_a_stack_overflow() {
    let source = "package main\nfunc f() { f() }\nfunc main() { go f(); select {} }\n";
    assert!(
        Desk::with(&[("p.go", source)])
            .ending_with(2, "glasscc p.go --run")
            .contains("stack overflow")
    );
}

#[test]
fn ten_gigabytes_of_garbage_fit_in_200_megabytes() {
    let desk = Desk::with(&[("p.go", include_str!("garbage.go"))]);
    desk.ok("glasscc p.go -o p");
    let outcome = Job::new(desk.path("p")).succeed().unwrap();
    assert_eq!(outcome.stdout, "5000\n");
    assert!(outcome.peak_memory < 200_000_000, "it took {} bytes", outcome.peak_memory);
}
