//! Declarators, specifiers, initializers, attributes and the scope of typedef names.

use expect_test::expect;

use crate::{check_body, check_items};

#[test]
fn declarators_read_from_the_name_outwards() {
    check_items(
        "
        int *a[3], (*b)[3];
        int *(*table[3])(void);
        void (*signal(int, void (*)(int)))(int);
        char *const *volatile p;
        ",
        expect![[r#"
            declaration(int, declare a(array of(length: 3), pointer to), declare b(pointer to, array of(length: 3)))
            declaration(int, declare table(array of(length: 3), pointer to, function returning(parameter(void)), pointer to))
            declaration(void, declare signal(function returning(parameter(int), parameter(pointer to, function returning(parameter(int)), void)), pointer to, function returning(parameter(int))))
            declaration(char, declare p(volatile pointer to, const pointer to))
        "#]],
    );
}

#[test]
fn a_typedef_name_in_parentheses_is_a_parameter_list() {
    check_items(
        "typedef int T; void f(int (T)); void g(int (x));",
        expect![[r#"
        declaration(typedef int, declare T)
        declaration(void, declare f(function returning(parameter(function returning(parameter(T)), int))))
        declaration(void, declare g(function returning(parameter x(int))))
    "#]],
    );
}

#[test]
fn array_parameters() {
    check_items(
        "void f(int a[static const 2], int b[*], int [], ...);",
        expect![[r#"
        declaration(void, declare f(function returning(parameter a(const array of(least length: 2), int), parameter b(variable array of, int), parameter(array of, int), ...)))
    "#]],
    );
}

#[test]
fn typedef_names_can_be_hidden() {
    check_body(
        "
        T * x;
        { unsigned T; T * x; }
        { enum { T }; T * x; }
        for (int T;;) T * x;
        T: T * y;
        ",
        expect![[r#"
            declaration(T, declare x(pointer to))
            block(declaration(unsigned, declare T), *(T, x))
            block(declaration(enum(enumerator T)), *(T, x))
            for(start: declaration(int, declare T), body: *(T, x))
            labeled(label T, declaration(T, declare y(pointer to)))
        "#]],
    );
}

#[test]
fn a_parameter_hides_a_typedef_name_in_the_body_only() {
    check_items(
        "typedef int T; int f(int T) { T * 2; } T x;",
        expect![[r#"
        declaration(typedef int, declare T)
        define f(function returning(parameter T(int)), int, body: block(*(T, 2)))
        declaration(T, declare x)
    "#]],
    );
}

#[test]
fn old_style_definitions() {
    check_items(
        "main() {} static n; long f(a, b) char *b; {}",
        expect![[r#"
        define main(function returning, body: block)
        declaration(static, declare n)
        define f(function returning(a, b), long, declaration(char, declare b(pointer to)), body: block)
    "#]],
    );
}

#[test]
fn records_and_enumerations() {
    check_items(
        "
        struct s { int x : 3, : 0; union { char c; }; enum e : 2; };
        enum e : short { A, B = 2, };
        ",
        expect![[r#"
            declaration(struct s(members(int, member x(width: 3), member(width: 0)), members(union(members(char, member c))), members(enum e, member(width: 2))))
            declaration(enum e(underlying: type(short), enumerator A, enumerator B(2)))
        "#]],
    );
}

#[test]
fn designators() {
    check_items(
        "int a[] = { [1] = 2, [3 ... 5].x = {}, y: 6, [7] 8, };",
        expect![[r#"
        declaration(int, declare a(array of, initializer: list(designated(element(1), value: 2), designated(elements(3, 5), member x, value: list), designated(member y, value: 6), designated(element(7), value: 8))))
    "#]],
    );
}

#[test]
fn attributes_attach_to_their_neighbours() {
    check_items(
        r#"
        struct __attribute__((__packed__)) s { int x; } __attribute__((aligned(8))) v;
        [[gnu::cold, acme::odd(+ +)]] int f(void) asm("g") __attribute__((const, format(printf, 1, 2)));
        "#,
        expect![[r#"
            declaration(struct s(members(int, member x), attribute packed, attribute aligned(8)), declare v)
            declaration(int, attribute cold, attribute acme::odd, declare f(function returning(parameter(void)), attribute const, attribute format(printf, 1, 2), asm label: string "g"))
        "#]],
    );
}

#[test]
fn specifiers_with_operands() {
    check_items(
        "_Alignas(8) _Atomic(int) a; typeof(a) _Atomic b; __extension__ __auto_type c = 1;",
        expect![[r#"
            declaration(_Atomic(type(int)), _Alignas(8), declare a)
            declaration(_Atomic, typeof(a), declare b)
            declaration(__auto_type, declare c(initializer: 1))
        "#]],
    );
}
