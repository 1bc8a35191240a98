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
    for body in [
        "int x; return x;",
        "int x; while (n--) x += n; return x;",
        "int x[9]; while (n--) x[n % 9]++; return 0;",
        "struct { int a, b; } x; return x.b;",
        "int x; n += x; set(&x); return n;",
    ] {
        assert!(messages(body, "-Wall").contains("`x` is read before it has a value"), "{body}");
    }
    assert_eq!(messages("int x; set(&x); return x;", "-Wall"), "");
}

#[test]
fn a_test_that_dooms_a_read_is_blamed() {
    let bodies = [
        "int x; if (n) x = 1; return x;",
        "int x; if (n > 0) x = 1; else if (n < 0) x = 2; while (n--) set(0); return x;",
        "int x; if (!n) goto out; x = 1; set(0); out: return x;",
        "int x; switch (n) { case 1: x = 1; break; case 2: x = 2; } return x;",
        "int x[2]; if (n) set(x); return x[1];",
    ];
    for body in bodies {
        let messages = messages(body, "-Wall");
        assert!(messages.contains("[-Wmaybe-uninitialized]: `x` may be read"), "{body}");
        assert!(messages.contains("one outcome of this"), "{body}");
    }
    assert_eq!(messages(bodies[0], "-Wall -Wno-uninitialized"), "");
}

#[test]
fn a_mere_doubt_is_voiced_only_on_request() {
    let bodies = [
        "int x; if (n) x = 1; set(0); return n ? x : 0;",
        "for (int x, i = 0;; i++) { if (i > n) return x; x = i; }",
        "for (int x, i = 0;; i++) if (i) return x; else x = n;",
        "int x; switch (n & 1) { case 0: x = 1; break; case 1: x = 2; } return x;",
    ];
    for body in bodies {
        assert_eq!(messages(body, "-Wall"), "", "{body}");
        let messages = messages(body, "-Wconditional-uninitialized");
        assert!(messages.contains("`x` may be read"), "{body}");
    }
}

#[test]
fn sound_assignments_raise_no_doubt() {
    let bodies = [
        "int x; if (n) x = 1; else x = 2; return x;",
        "int x; if (n) x = 1; else stop(); return x;",
        "struct { int a : 3, b : 4; } x; x.b = n; return x.b;",
        "int x, *p = &x; *p = n; return x;",
        "int x, setjmp(void *); if (!setjmp(0)) set(&x); return x;",
        "int x = x; if (n) x = 1; return x;",
    ];
    for body in bodies {
        assert_eq!(messages(body, "-Wall -Wconditional-uninitialized"), "", "{body}");
    }
}
