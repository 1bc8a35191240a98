//! What the back end cannot do gets an error, and not a crash or bad assembly.

use glass_codegen_x86::{Options, compile_module};
use glass_ssa::Level;

use crate::module;

#[test]
fn each_refusal_names_its_cause() {
    let many = format!("asm \"\" ({})", ["in \"r\" i32 a"; 15].join(", "));
    let cases = [
        ("p = slot size 2000000000 align 1", "more than 1 GiB"),
        ("v = splat i32x8 a", "no register for a vector of 32 bytes"),
        ("v = splat i32x4 a\nw = sdiv i32x4 v, v", "the pass `legalize` must run first"),
        (r#"asm "" (in "y" i32 a)"#, "\"y\" is not supported"),
        (r#"asm "" (in "t" i32 a)"#, "only floating-point"),
        (r#"asm "" (in "i" i32 a)"#, "needs a constant"),
        (r#"asm "" (in "3" i32 a)"#, "not an output"),
        (r#"asm "inc %eax" (in "r" i32 a)"#, "names no operand"),
        (r#"asm "" (in "a" i32 a, in "a" i32 1)"#, "needs %rax"),
        (r#"asm "" (in "a" i32 a) clobbers ("eax")"#, "both clobbers"),
        (r#"asm "" () clobbers ("rbp")"#, "needs %rbp"),
        (r#"asm "" () clobbers ("r77")"#, "not a register"),
        (&many, "more registers than there are"),
    ];
    for (body, cause) in cases {
        let error = compile_module(
            &module("(i32)", &format!("{body}\nreturn")),
            &Options::at_level(Level::O0),
        )
        .unwrap_err();
        assert!(error.message.contains(cause), "`{body}` gave: {}", error.message);
    }
}
