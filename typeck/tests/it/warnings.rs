//! Each warning is given where it should be, and not on the nearest innocent code.

use crate::{check, rows};

fn warnings(body: &str, options: &str) -> Vec<&'static str> {
    let context = "int printf(const char *, ...), scanf(const char *, ...), i, *p; unsigned u;";
    let checked = check(&format!("{context} int *f(void) {{ {body} return 0; }}"), options);
    assert!(!checked.diagnostics.has_errors(), "{}", checked.messages());
    checked.diagnostics.iter().filter_map(|it| it.warning).map(|it| it.name()).collect()
}

#[test]
fn suspicious_code_is_named() {
    let table = r#"
        int x; => unused-variable
        int x; x = 1; => unused-but-set-variable
        i == 1; => unused-value
        end: ; => unused-label
        if (i = 1) {} => parentheses
        i = i & 1 == 0; => parentheses
        i = i < u; => sign-compare
        char *s = 0; i = s == "text"; => address
        if (i); => empty-body
        void g(int a[9], char b[sizeof a]); => sizeof-array-argument
        char s[] = "%"; printf(s); => format-security
        i = i == u; => sign-compare
        i = i < sizeof i; => sign-compare
        i = 1 && i / 0; => div-by-zero
        i = i / 0; => div-by-zero
        i = i << 32; => shift-count-overflow
        i = 2147483647 + 1; => overflow
        p = 1; => int-conversion
        p = &p; => incompatible-pointer-types
        p = &u; => pointer-sign
        p = (const int *)p; => discarded-qualifiers
        i = (int)p; => pointer-to-int-cast
        int x = 0; return &x; => return-local-addr
        puts("hello"); => implicit-function-declaration
        printf("%s", i); => format
        printf("%d", 1L); => format
        printf("%*d", i); => format
        printf("%d", i, i); => format
        printf("%y"); => format
        scanf("%d", i); => format
        double d; scanf("%f", &d); => format"#;
    for (body, name) in rows(table) {
        assert_eq!(warnings(body, "-Wall -Wextra -Wformat-security"), [name], "{body}");
    }
}

#[test]
fn idioms_are_left_alone() {
    let bodies = [
        "int x; (void)x;",
        "int x __attribute__((unused));",
        "int x; i = x = 1;",
        "if ((i = 1)) {}",
        r#"if (i); else i = "text" != 0;"#,
        r#"static const char text[] = "text"; printf(text); printf("text");"#,
        "u = -1; i = u < 10 && u != (i & 7);",
        "i = i == sizeof i || 4u != i;",
        "i = 0 && 1 / 0; i = 1 || i % 0; i = sizeof i > 4 ? i >> 32 : 0; i = 1 ? 0 : 2147483647 + 1;",
        "typedef union { int *restrict p; } U __attribute__((transparent_union)); \
         void g(U); void (*h)(int *) = g; h(p);",
        "enum mode { ON } m = (enum mode)p; p = (int *)m;",
        "void *v = p; p = v; p = 0;",
        r#"printf("%-*.*s %% %zu %lld %hhx %p %f", i, i, "", sizeof i, 1LL, i, p, 1.0f);"#,
        r#"char s[9]; scanf("%*d %8[^]%] %x", s, &u);"#,
    ];
    for body in bodies {
        assert_eq!(warnings(body, "-Wall -Wextra -Wformat-security"), [""; 0], "{body}");
    }
}

#[test]
fn extensions_are_named_on_request() {
    for body in ["void *v = p; v++;", "struct { int a;; } s;", "{ end: }", "int a[0];"] {
        assert_eq!(warnings(body, ""), [""; 0], "{body}");
        assert_eq!(warnings(body, "-pedantic"), ["pedantic"], "{body}");
    }
}
