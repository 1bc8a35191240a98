//! The warnings that follow control flow.

fn messages(body: &str, options: &str) -> String {
    let context = "void set(int *); _Noreturn void stop(void);";
    crate::translate(&format!("{context} int f(int n) {{ {body} }}"), options).1
}

#[test]
fn a_missing_return() {
    assert!(messages("if (n) return 1;", "-Wall").contains("-Wreturn-type"));
    assert!(messages("while (1) if (n) break;", "-Wall").contains("-Wreturn-type"));
    for body in ["if (n) return 1; else return 2;", "while (1) {}", "if (n) return 1; stop();"] {
        assert_eq!(messages(body, "-Wall"), "");
    }
}

#[test]
fn a_read_before_any_assignment() {
    for body in ["int x; return x;", "int x; while (n--) x += n; return x;"] {
        assert!(messages(body, "-Wall").contains("`x` is read before it has a value"), "{body}");
    }
    assert_eq!(messages("int x; set(&x); return x;", "-Wall"), "");
}

#[test]
fn a_doubt_is_voiced_only_on_request() {
    let in_one_arm = "int x; if (n) x = 1; return x;";
    let in_an_earlier_round = "for (int x, i = 0;; i++) { if (i > n) return x; x = i; }";
    let in_a_later_arm = "for (int x, i = 0;; i++) if (i) return x; else x = n;";
    for body in [in_one_arm, in_an_earlier_round, in_a_later_arm] {
        assert_eq!(messages(body, "-Wall"), "");
        assert!(messages(body, "-Wmaybe-uninitialized").contains("`x` may be read"), "{body}");
    }
    assert_eq!(messages("int x; if (n) x = 1; else x = 2; return x;", "-Wmaybe-uninitialized"), "");
}
