//! One small program for each kind of falsehood. Advice is followed, to see that it works.

use crate::{Desk, assert_has, assert_lacks};

fn explain(options: &str, source: &str) -> String {
    let name = if source.starts_with("package") { "a.go" } else { "a.c" };
    Desk::with(&[(name, source)]).ok(&format!("glasscc {options} -S -o /dev/null {name}"))
}

const SUM: &str = "\
int sum(int *a, int n) {
    int total = 0;
    for (int i = 0; i < n; i++)
        total += a[i];
    return total;
}
int three(int *a) { return sum(a, 3); }
";

#[test]
fn what_holds_of_one_copy_is_not_said_of_the_source() {
    let remarks = explain("--explain", SUM);
    assert_lacks(&remarks, "is just");
    assert_has(&remarks, "]: the `for` loop on line 3 is vectorized");
    assert_has(
        &remarks,
        "in the copy inlined into `three` on line 7, the `for` loop on line 3 is unrolled: its 3 ",
    );

    let routine = explain("--explain=fold", SUM);
    assert_has(
        &routine,
        "in one of the copies made by `full-unroll`, `total += a[i]` is just `a[i]`",
    );
    assert_lacks(&routine, "`i < n` is just");
}

#[test]
fn the_copies_of_a_function_that_is_inlined_twice_are_told_apart() {
    let source = "static int next(int n) { return n + 1; }
        int f(void) {
            int a = next(1);
            return a * next(5);
        }";
    let remarks = explain("--explain", source);
    assert_has(&remarks, "in a copy inlined into `f` on line 3, `n + 1` is always 2");
    assert_has(&remarks, "in a copy inlined into `f` on line 4, `n + 1` is always 6");
}

#[test]
fn the_copies_of_an_unswitched_loop_are_told_apart() {
    let source = "void f(int *a, int n, int fill) {
        for (int i = 0; i < n; i++) { if (!fill) a[i + 1] = a[i]; else a[i] = 1; } }";
    let remarks = explain("-O3 --explain", source);
    assert_has(&remarks, "line 2 (its copy for when `fill` is true) is vectorized");
    assert_has(&remarks, "line 2 (its copy for when `fill` is false) is not vectorized");
}

#[test]
fn a_value_does_not_go_by_text_that_means_something_else() {
    let source = "#define PUSH(x) do { stack[*top] = x; *top += 1; } while (0)
        struct code { char op, bits; short value; };
        void f(int *stack, short *top) { PUSH(1); PUSH(2); }
        int g(int *p) { *p -= 1; return *p + 1; }
        struct code h(void) { struct code c; c.op = 64; c.bits = 1; c.value = 0; return c; }
        int factorial(int n) { if (n < 2) return 1; return n * factorial(n - 1); }";
    let remarks = explain("--explain", source);
    assert_lacks(&remarks, "`PUSH(");
    assert_has(&remarks, "`*p + 1` is just an earlier value of `*p`");
    assert_lacks(&remarks, "is always");
    assert_lacks(&remarks, "`return 1;`");
    assert_has(&explain("--explain=load-elim", source), "a place in `PUSH(2)` is not loaded");
}

#[test]
fn iterations_are_counted_as_in_the_source() {
    let go = "package main
//go:noinline
func sum(a *[3]int) (t int) {
    for _, x := range a { t += x }
    return
}
func main() { println(sum(&[3]int{1, 2, 3})) }";
    for rotation in ["-frotate", "-fno-rotate"] {
        let options = format!("{rotation} --explain=full-unroll");
        assert_has(
            &explain(&options, go),
            "the `for` loop on line 4 is unrolled: its 3 iterations",
        );
        for statement in [
            "for (; i < 3; i++) t += a[i];",
            "do t += a[i]; while (++i < 3);",
            "while (1) { t += a[i]; if (++i == 3) break; t ^= 5; }",
        ] {
            let source = format!("int f(int *a) {{ int t = 0, i = 0; {statement} return t; }}");
            assert_has(&explain(&options, &source), "its 3 iterations");
        }
    }
}

#[test]
fn each_loop_of_a_nest_is_named() {
    let nest = |inside: &str, before: &str| {
        format!(
            "void f(float *a, int n, int m, int *k) {{ {before}
            for (int i = 0; i < n; i++)
                for (int j = 0; j < m; j++) a[i * m + j] += {inside}; }}"
        )
    };
    let remarks = explain("--explain=licm", &nest("*k", ""));
    assert_has(&remarks, "`*k` is loaded once, before the `for` loop on line 3");
    assert_has(&remarks, "`*k` stays in the `for` loop on line 2");
    assert_has(&remarks, "help: if that is safe, put it in a local variable before the loop");
    assert_lacks(&explain("--explain=licm", &nest("step", "float step = *k;")), "stays in");
}

#[test]
fn a_call_in_a_loops_test_is_not_said_to_be_made_once() {
    let count = |first: &str, length: &str| {
        format!(
            "#include <string.h>
            int f(const char *s) {{ int n = 0; {first}
                for (unsigned long i = 0; i < {length}; i++) n += s[i];
                return n; }}"
        )
    };
    let calls = |source: &str| {
        Desk::with(&[("a.c", source)]).ok("glasscc -O2 -S -o - a.c").matches("call strlen").count()
    };
    let source = count("", "strlen(s)");
    let remarks = explain("--explain", &source);
    assert_lacks(&remarks, "once, before");
    assert_has(&remarks, "it is still called twice");
    assert_eq!(calls(&source), 2);
    assert_has(&remarks, "help: keep the result in a variable");
    assert_eq!(calls(&count("unsigned long length = strlen(s);", "length")), 1);
}

#[test]
fn the_vectorizer_tells_its_own_limits_from_the_programs() {
    let reason = |body: &str| {
        let source = format!(
            "int f(int *a, int *b, int n, int x) {{ for (int i = 0; i < n; i++) {{ {body} }} return x; }}"
        );
        explain("--explain=vectorize", &source)
    };
    assert_has(&reason("a[i] = b[a[i]];"), "glasscc needs each access to move by a steady step");
    assert_has(&reason("a[i] /= x;"), "glasscc has no vector form of `a[i] /= x`");
    assert_has(&reason("if (a[i] == x) return i;"), "help: if it goes far, and stores nothing");
    assert_has(&reason("x += a[i]; b[i] = x;"), "each value of `x` needs the one before");
    assert_has(&reason("if (a[i] > 0) a[i] = 7;"), "help: if that is harmless, always store");
    assert_has(&reason("a[i] = a[i] > 0 ? 7 : a[i];"), "is vectorized");
}

#[test]
fn a_local_variable_gets_round_a_call_that_may_touch_a_global() {
    let function = |body| format!("int limit, total; void tick(int); void f(void) {{ {body} }}");
    let remarks = explain(
        "--explain=licm",
        &function("for (int i = 0; i < limit; i++) total += i, tick(i);"),
    );
    assert_has(&remarks, "help: if it does not change, copy it to a local variable");
    assert_has(&remarks, "help: if it does not, work on a local variable");
    let advised =
        "int n = limit, t = total; for (int i = 0; i < n; i++) t += i, tick(i); total = t;";
    assert_lacks(&explain("--explain=licm", &function(advised)), "the call to `tick`");
}

#[test]
fn one_can_insist_on_inlining_a_big_function() {
    let source = format!(
        "void tick(int); void big(int n) {{ {} }} void f(int n) {{ big(n); }}",
        "tick(n);".repeat(20)
    );
    assert_has(
        &explain("--explain", &source),
        "help: to insist, mark it `__attribute__((always_inline))`",
    );
    let advised = source.replace("void big", "__attribute__((always_inline)) void big");
    assert_has(&explain("--explain", &advised), "inlining call to `big`");
}

#[test]
fn a_refusal_is_forgotten_when_its_code_goes() {
    let source = "static int one(void) { return 1; }
        static int apply(int (*f)(void)) { return f(); }
        __attribute__((noinline)) int rare(int);
        int rare(int x) { return x; }
        static int maybe(int x) { return x ? rare(x) : 0; }
        int main(void) { return apply(one) + maybe(0); }";
    let remarks = explain("--explain", source);
    assert_has(&remarks, "becomes a call to `one`");
    assert_lacks(&remarks, "stays indirect");
    assert_lacks(&remarks, "cannot inline");
}

#[test]
fn a_run_that_is_only_for_other_functions_does_not_overturn_a_refusal() {
    let source = "void tick(void); int f(int *p) { int a = *p; tick(); return a + *p; }";
    for level in ["-O2", "-O3"] {
        assert_has(&explain(&format!("{level} --explain=load-elim"), source), "the call to `tick`");
    }
}

#[test]
fn a_rewrite_is_no_news_when_its_code_goes() {
    let source = "int f(void) { int j; for (int i = 0; i < 100; i++) j = 2 * i; return j; }";
    assert_lacks(&explain("--explain", source), "cheaper operation");
    assert_has(&explain("--explain=fold", source), "cheaper operation");
}

#[test]
fn go_gives_its_own_reasons_and_speaks_only_of_the_program() {
    let source = "package main
var kept *int
func add(a, b int) int { return a + b }
func fib(n int) int { if n < 2 { return n }; return fib(n-1) + fib(n-2) }
func main() { kept = new(int); println(add(*kept, 2), fib(9) % *kept) }";
    for options in ["--explain", "--explain=inline"] {
        let remarks = explain(options, source);
        assert_has(&remarks, "`main.add`, because Go's rule accepts it: cost 4 fits budget 80");
        assert_has(&remarks, "`main.fib`, because Go's rule refuses it: recursive");
        assert_lacks(&remarks, "go_");
        assert_lacks(&remarks, "runtime.");
        // The tests for `nil` and for zero are not what the program's expressions compute.
        assert_lacks(&remarks, "is always false");
    }
}

#[test]
fn a_loop_in_go_is_vectorized_whether_or_not_it_is_rotated() {
    let source = "package main
//go:noinline
func sum(a []int32) (t int32) {
    for _, x := range a { t += x }
    return
}
func main() { println(sum(nil)) }";
    assert_has(&explain("--explain=vectorize", source), "is vectorized");
    assert_has(&explain("-frotate --explain=vectorize", source), "is vectorized");
}
