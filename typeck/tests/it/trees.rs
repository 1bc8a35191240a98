//! What the HIR makes explicit.

use expect_test::{Expect, expect};

fn check_tree(source: &str, expected: Expect) {
    let checked = crate::check(source, "");
    assert_eq!(checked.messages(), "");
    expected.assert_eq(&checked.unit.dump(None));
}

#[test]
fn conversions_and_places() {
    let source = "struct s { int a; short b[2]; };
        double f(struct s *p, char i) { p->b[i] += 1.5; return p[1].a + sizeof *p * 2; }";
    check_tree(
        source,
        expect![[r#"
        external double f(struct s *, char) {
            parameter struct s *p
            parameter char i
            update_add<double>(at(load(p)).b{+4}[convert<long>(load(i))], 1.5<double>)
            return convert<double>(add<unsigned long>(convert<unsigned long>(load(at(offset<struct s *>(load(p), 1<long>)).a{+0})), 16<unsigned long>))
        }
    "#]],
    );
}

#[test]
fn initializers_are_flat() {
    let source = r#"struct s { int a[2]; char name[4]; char *link; };
        struct s global = { 1, .name = "abc", .name[1] = 'x', .link = global.name + 1 };
        void f(int n) { struct s local = { 1, 2, .a[0] = n }; }"#;
    check_tree(
        source,
        expect![[r#"
        external struct s global = 24 bytes
            +0: 01 00 00 00 00 00 00 00 61 78 63
            +16: address(global)+9
        external void f(int) {
            parameter int n
            declare struct s local = {
                zeros
                +0: load(n)
                +4: 2
            }
        }
    "#]],
    );
}

#[test]
fn a_variable_length_is_computed_once() {
    check_tree(
        "long f(int n) { int rows[n][3]; n++; return sizeof rows; }",
        expect![[r#"
        external long f(int) {
            parameter int n
            assign(tmp.1, multiply<unsigned long>(convert<unsigned long>(load(n)), 12<unsigned long>))
            declare int rows[*][3]
            post_add<int>(n, 1)
            return convert<long>(sequence(address(rows), load(tmp.1)))
        }
    "#]],
    );
}

#[test]
fn cases_are_sorted_labels() {
    let source = "int f(char c) { switch (c) { case 9: case 1 ... 3: return 1; } return 0; }";
    check_tree(
        source,
        expect![[r#"
        external int f(char) {
            parameter char c
            switch convert<int>(load(c)) [1...3: case.0, 9: case.0, default: break] {
                case.0:
                return 1
            }
            return 0
        }
    "#]],
    );
}
