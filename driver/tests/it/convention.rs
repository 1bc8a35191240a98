//! The rare corners of the calling convention, between glasscc's objects and `cc`'s.
//! `cargo xtask abi` tries random signatures in the same way.

use crate::Desk;

/// Members of a packed structure. Whether that takes registers decides where the next argument is.
const MEMBERS: [&str; 12] = [
    "char c; struct { unsigned x : 32; } m;",
    "char c; struct { unsigned x : 31; } m;",
    "char c; struct { unsigned x : 16; } m;",
    "char c; struct { unsigned y : 8, x : 16; } m;",
    "char c; struct PACKED { unsigned x : 32; } m;",
    "char c; union { unsigned x : 8; } m;",
    "char c; union PACKED { unsigned x : 17; } m;",
    "struct PACKED { float f; char c; } m[3];",
    "union { long x[2]; union { long double l; short s; } inner; } m;",
    "union { long x[2]; long double l; short s; } m;",
    "union { long double l; double d; long x[2]; } m;",
    "union { long double l; struct { float f; int i; long x; } inner; } m;",
];

#[test]
fn packed_bit_fields_and_nested_unions_travel_as_cc_has_them() {
    let mut header =
        String::from("#define PACKED __attribute__((packed))\nint printf(const char *, ...);\n");
    let (mut callees, mut calls) = (String::new(), String::new());
    for (n, members) in MEMBERS.iter().enumerate() {
        header += &format!(
            "struct PACKED s{n} {{ {members} }} extern v{n}; long f{n}(struct s{n}, long);\n"
        );
        callees += &format!("struct s{n} v{n}; long f{n}(struct s{n} a, long b) {{ return b; }}\n");
        calls += &format!("printf(\"%ld \", f{n}(v{n}, {n} + 100));\n");
    }
    let caller = format!("{header}int main(void) {{ {calls} }}");
    let desk = Desk::with(&[("callee.c", &(header + &callees)), ("caller.c", &caller)]);
    let expected: String = (0..MEMBERS.len()).map(|n| format!("{} ", n + 100)).collect();
    for (ours, theirs) in [("caller", "callee"), ("callee", "caller")] {
        let line =
            format!("glasscc -c {ours}.c && cc -w -Wno-psabi {theirs}.c {ours}.o && ./a.out");
        assert_eq!(desk.ok(&line), expected);
    }
}
