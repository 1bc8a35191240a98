//! Precedence, associativity, and the forms that need the typedef table.

use expect_test::expect;

use crate::check_body;

#[test]
fn tighter_operators_group_first() {
    check_body(
        "
        a || b && a | b ^ a & b == a < b << a + b * a;
        a * b + a << b < a == b & a ^ b | a && b || a;
        ",
        expect![[r#"
            ||(a, &&(b, |(a, ^(b, &(a, ==(b, <(a, <<(b, +(a, *(b, a))))))))))
            ||(&&(|(^(&(==(<(<<(+(*(a, b), a), b), a), b), a), b), a), b), a)
        "#]],
    );
}

#[test]
fn binary_operators_group_to_the_left() {
    check_body(
        "a - b - 1; a - b * 2 - 3; a, b, 1;",
        expect![[r#"
        -(-(a, b), 1)
        -(-(a, *(b, 2)), 3)
        comma(comma(a, b), 1)
    "#]],
    );
}

#[test]
fn assignments_and_conditionals_group_to_the_right() {
    check_body(
        "a = b += 1; a ? 1 : b ? 2 : 3; a ? 1, 2 : 3; a ?: b;",
        expect![[r#"
        assign =(a, assign +=(b, 1))
        conditional(a, then: 1, else: conditional(b, then: 2, else: 3))
        conditional(a, then: comma(1, 2), else: 3)
        conditional(a, else: b)
    "#]],
    );
}

#[test]
fn postfix_binds_tighter_than_prefix() {
    check_body(
        "*a++; -a[1].x->y(2, 3); &&here; __real__ a + 1;",
        expect![[r#"
        unary *(postfix ++(a))
        unary -(call(member -> y(member . x(index(a, 1))), 2, 3))
        address of label here
        +(unary __real__(a), 1)
    "#]],
    );
}

#[test]
fn a_parenthesis_opens_a_cast_only_before_a_type() {
    check_body(
        "(T) - 1; (a) - 1; (T){1}.x; (T *)(a);",
        expect![[r#"
        cast(type(T), unary -(1))
        -(a, 1)
        member . x(compound literal(type(T), list(1)))
        cast(type(pointer to, T), a)
    "#]],
    );
}

#[test]
fn sizeof_takes_a_type_or_a_unary_expression() {
    check_body(
        "sizeof(T) * a; sizeof(a)[0]; sizeof (T){1} + 2;",
        expect![[r#"
        *(sizeof(type(T)), a)
        sizeof(index(a, 0))
        +(sizeof(compound literal(type(T), list(1))), 2)
    "#]],
    );
}

#[test]
fn builtins_take_types() {
    check_body(
        "
        __builtin_va_arg(a, T *);
        __builtin_offsetof(struct s, x.y[2]);
        __builtin_types_compatible_p(T, long);
        _Generic(a, T: 1, default: 2);
        ",
        expect![[r#"
            va_arg(a, type(pointer to, T))
            offsetof(type(struct s), member x, member y, element(2))
            types compatible(type(T), type(long))
            _Generic(a, association(type(T), 1), default(2))
        "#]],
    );
}

#[test]
fn literals_stay_as_spelled() {
    check_body(
        r#""a" L"b"; 'c'; 0x1p3; true; nullptr; ({ a; });"#,
        expect![[r#"
        string "a" L"b"
        character 'c'
        0x1p3
        true
        nullptr
        statement expression(block(a))
    "#]],
    );
}
