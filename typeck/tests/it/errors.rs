//! Programs that are refused. One mistake gives one error.

use expect_test::expect;

use crate::{check, rows};

fn assert_refused(source: &str, wanted: &str) {
    let checked = check(source, "-w");
    let messages = checked.messages();
    assert!(messages.contains(wanted), "{source}\nlacks `{wanted}`:\n{messages}");
    assert_eq!(checked.diagnostics.error_count(), 1, "{messages}");
}

#[test]
fn in_declarations() {
    let table = r#"
        int x; long x; => conflicting types for `x`
        int x = 1; int x = 2; => `x` is defined twice
        int x; static int x; => `static` here, and was not
        long char x; => do not name a type
        int a[-1]; => negative
        int n; int a[n]; => must be a constant
        int f(void)[3]; => cannot return
        struct s x = { 0 }; => incomplete type
        struct point { int x; }; struct piont p; => did you mean `point`?
        typedef char *p; typedef p v __attribute__((vector_size(16))); => a vector holds
        typedef int v __attribute__((vector_size(16))); v f(v a) { return a + 0.5; } => does not go with
        typedef float v __attribute__((vector_size(16))); v f(v a) { return a % a; } => needs integers
        void f(void) { a: b: ; static int gap = &&b - &&a; } => arithmetic on labels is not supported
        void f(_Atomic long double x) { asm("" : "+t"(x)); } => must stay in memory
        void f(void) { register long top asm("rsp"); top -= 8; } => assigning to the stack pointer
        struct s { int a, a; }; => two members named `a`
        struct s { int a : 33; }; => 1 to 32 bits
        struct s { int a[]; int b; }; => must end a struct
        struct s; union s *p; => already belongs to
        int y; int x = y; => must be a constant
        int a[2] = { [2] = 0 }; => lies outside
        int a[2] = 1; => needs a list in braces
        struct { int a; } s = { .b = 1 }; => has no member `b`
        char a[] = { [0 ... 1 << 30] = 1 }; => exceed the limit
        typedef int v __attribute__((vector_size(12))); => must be a power of two
        void f(void) __attribute__((optimize("trapv"))); => `trapv` is not supported
        _Static_assert(0, "why"); => failed: why"#;
    rows(table).for_each(|(source, wanted)| assert_refused(source, wanted));
}

#[test]
fn in_functions() {
    let table = r#"
        missing + missing * 2; => `missing` is not declared
        1 = i; => cannot be assigned to
        make().m = 1; => cannot be assigned to
        const int c = 0; c++; => because it is `const`
        &s.bits; => has no address
        register int r; &r; => has no address
        *i; => only a pointer can be followed
        p + p; => needs two numbers
        1.0 % 2; => needs two integers
        p < 1.0; => cannot be compared
        i = s; => this assignment needs `int`, not `struct s`
        (double)p; => cannot be cast
        i ? s : 1; => no type in common
        make(1); => takes 0 arguments, not 1
        i(); => only a function can be called
        if (s) ; => a condition must be
        (&s).m; => did you mean `->m`?
        s.bitz; => did you mean `bits`?
        NULL; => `#include <stddef.h>`
        _Generic(i, long: 0); => no choice
        break; => belongs in a loop
        case 1: ; => belong in a `switch`
        switch (i) { case 1 ... 5: case 3: ; } => two cases for 3
        goto nowhere; => no label `nowhere`
        goto in; { int a[i]; in: ; } => jumps into the scope of a variable-length array
        switch (i) { ({ case 1: 0; }); } => jumps into a statement expression
        int a[i] = { 1 }; => only with `{}`
        __builtin_apply(1); => `__builtin_apply` is not supported
        __builtin_va_list list; __builtin_va_start(list, i); => a function that has `...`
        asm("%[x]" : : "r"(i)); => no operand is named `x`
        _Float128 q = i; => `_Float128` is not supported"#;
    for (body, wanted) in rows(table) {
        let context = "struct s { int m, bits : 3; } s, make(void);";
        assert_refused(&format!("{context} void f(int i, int *p) {{ {body} }}"), wanted);
    }
}

#[test]
fn independent_mistakes_are_all_reported() {
    let source = "int count;\nlong count;\nint f(void) { return cuont; }";
    expect![[r#"
        error: conflicting types for `count`
          ┌─ test.c:2:6
          │
        1 │ int count;
          │     ----- declared before as `int`
        2 │ long count;
          │      ^^^^^ declared here as `long`

        error: `cuont` is not declared
          ┌─ test.c:3:22
          │
        3 │ int f(void) { return cuont; }
          │                      ^^^^^
          │
          = did you mean `count`?

    "#]]
    .assert_eq(&check(source, "").messages());
}
