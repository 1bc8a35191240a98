//! `#if` and its arithmetic.

use crate::{check, check_message};

#[test]
fn one_group_is_taken() {
    check("#if 0\na\n#elif 1\nb\n#elif 1 / 0\nc\n#else\nd\n#endif", "b");
    check("#define X\n#ifndef X\na\n#elifdef Y\nb\n#elifndef Y\nc\n#endif", "c");
    check("#if 0\n#if 1\nit's\n#else\n#nonsense\n#endif\n/*\n#endif */\n#else\nb\n#endif", "b");
    check("#define f(x) [x]\nf(\n#if 0\na\n#else\nb\n#endif\n)", "[b]");
}

#[test]
fn conditions_that_hold() {
    for condition in [
        "1 + 2 * 3 == 7 && 7 - 2 - 1 == 4",
        "-1 > 0u && -1 < 0 && (1 ? -1 : 0u) > 0",
        "-8 >> 1 == -4 && -1 >> 1u < 0 && 1 << 63 < 0",
        "-7 / 2 == -3 && -7 % 2 == -1 && 0xffffffffffffffff > 0",
        "1 || 1 / 0",
        "(0 ? 1 / 0 : 0 ? 2 : 3) == 3",
        "'a' == 97 && '\\377' < 0 && unknown == 0",
        "defined __LINE__ && !defined(unknown) && HAS_LINE",
        "__has_include(<stddef.h>) && !__has_include(\"no/such.h\")",
        "__has_c_attribute(nodiscard) && !__has_builtin(__builtin_nothing)",
    ] {
        check(&format!("#define HAS_LINE defined(__LINE__)\n#if {condition}\nyes\n#endif"), "yes");
    }
}

#[test]
fn faults() {
    check_message("#if 1", "this `#if` has no `#endif`");
    check_message("#endif", "this `#endif` has no `#if`");
    check_message("#if 1\n#else\n#elif 1\n#endif", "`#elif` after `#else`");
    check_message("#if 1 / 0\n#endif", "division by zero in `#if`");
    check_message("#if 1 +\n#endif", "expected a value in this condition");
    check_message("#if 1.0\n#endif", "`#if` can only compute with integers");
    check_message("#if F(1)\n#endif", "`F` is not a macro, so `#if` cannot call it");
    check_message("#error don't", "#error don't");
    let deep = format!("#if {}1\n#endif", "(".repeat(5000));
    check_message(&deep, "this nests deeper than the limit of 1000 levels");
}
