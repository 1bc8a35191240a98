//! C's rules for types, sizes and constants, each stated in C itself.

use crate::{check, rows};

const DECLARATIONS: &str = "
    char c; unsigned short us; int i; unsigned u; long l; unsigned long ul; long long ll;
    float f; double d; _Complex float z; int a[3]; const int *cp; volatile int *vp; void *p;
    enum color { RED } color; const struct { int m; unsigned narrow : 3, full : 32; } s;
    int function(void);";

fn assert_holds(declarations: &str, condition: &str) {
    let source = format!("{DECLARATIONS} {declarations} _Static_assert({condition}, \"\");");
    assert_eq!(check(&source, "-w").messages(), "");
}

#[test]
fn expressions_have_their_types() {
    let table = r#"
        c + c => int
        us << l => int
        i + u => unsigned
        u + l => long
        ul + ll => unsigned long long
        l + f => float
        z * d => _Complex double
        color + 0 => unsigned
        RED => int
        +s.narrow => int
        +s.full => unsigned
        +(unsigned)s.narrow => unsigned
        &s.m => const int *
        a => int *
        &a => int (*)[3]
        2[a] => int
        a - a => long
        **function => int (*)(void)
        i ? cp : vp => const volatile int *
        i ? cp : p => const void *
        i ? cp : (void *)0 => const int *
        2147483648 => long
        0x80000000 => unsigned
        1.0f32 => _Float32
        'a' => int
        u"wide"[0] => unsigned short
        sizeof c => unsigned long"#;
    for (expression, ty) in rows(table) {
        assert_holds("", &format!("_Generic(({expression}), {ty}: 1, default: 0)"));
    }
}

#[test]
fn constants_are_evaluated_in_their_own_type() {
    let table = "
        -1 < 1u => 0
        -7 / 2 => -3
        -7 % 2 => -1
        (unsigned char)300 => 44
        (_Bool)0.5 => 1
        -1u >> 31 => 1
        0 && 1 / 0 => 0
        (int)(16777216.0f + 1) => 16777216
        (long)&((struct { int a, b[4]; } *)0)->b[2] => 12
        __builtin_clz(1) + __builtin_popcountl(-1) => 95
        __builtin_add_overflow_p(100, 100, (char)0) => 1
        __builtin_isinf_sign(-__builtin_inf()) => -1";
    for (expression, value) in rows(table) {
        assert_holds("", &format!("({expression}) == {value}"));
    }
}

#[test]
fn objects_have_their_sizes() {
    let table = r#"
        struct { char a; long b; char c; } x; => 24
        struct __attribute__((packed)) { char a; long b; } x; => 9
        struct { char a : 3; int : 0; char b; } x; => 5
        struct { int a : 30, b : 4; } x; => 8
        struct { int n; long rest[]; } x; => 8
        union { char a[5]; int b; } x; => 8
        int x[] = { 1, [5] = 2, 3, [1] = 4 }; => 28
        int x[][2] = { 1, 2, 3 }; => 16
        char x[] = { "four" }; => 5
        char x[][3] = { "ab", "cd", [4 ... 6] = "e" }; => 21
        extern int x[]; int x[2]; => 8"#;
    for (declaration, size) in rows(table) {
        assert_holds(declaration, &format!("sizeof x == {size}"));
    }
}
