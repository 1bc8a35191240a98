//! The interpreter runs good programs, and says what is wrong with bad ones.

use glass_ssa::{Behaviour, FaultKind, observe};
use pretty_assertions::assert_eq;

use crate::module;

/// Runs `body` as a function of one `i32`, with some of the library at hand.
fn run(body: &str, argument: u128) -> Behaviour {
    let text = format!(
        "declare @malloc\ndeclare @free\ndeclare @outside\ndeclare @strcpy
         data @text internal constant size 6 align 1 = {{ 0: \"hello\" }}
         data @counter size 4 align 4 = {{}}
         func @leak() -> ptr {{\nb0:\n x = slot size 4 align 4\n return x\n}}
         func @f(i32) -> i32 {{\nentry:\n n = param i32 0\n{body}\n}}"
    );
    observe(&module(&text), "f", &[argument])
}

#[test]
fn phis_read_all_at_once() {
    let swap = "jump loop
        loop:
          a = phi i32 [entry: 1], [loop: b]
          b = phi i32 [entry: 2], [loop: a]
          i = phi i32 [entry: n], [loop: next]
          next = sub i32 i, 1
          again = ne i32 i, 0
          branch again, loop, done
        done:
          tens = mul i32 a, 10
          both = add i32 tens, b
          return both";
    assert_eq!(run(swap, 3).outcome, Ok(vec![21]));
    assert_eq!(run(swap, 4).outcome, Ok(vec![12]));
}

#[test]
fn undefined_behaviour_is_named() {
    let block = "p = call @malloc(i64 8) -> ptr";
    let faults = [
        ("q = sdiv i32 1, n".into(), "division by zero"),
        ("store i32 1 to null".into(), "write through a null pointer"),
        ("store i8 1 to @text".into(), "write to `text`, which is read-only"),
        ("x = load i64 @counter".into(), "8 bytes at offset 0 of `counter`, whose size is 4"),
        (format!("{block}\nq = ptradd p, -1\nx = load i8 q"), "1 byte at offset -1"),
        (format!("{block}\ncall @free(ptr p)\nx = load i8 p"), "use after free"),
        (format!("{block}\ncall @free(ptr p)\ncall @free(ptr p)"), "double free"),
        ("call @free(ptr @counter)".into(), "that `malloc` did not return"),
        ("p = call @leak() -> ptr\nx = load i32 p".into(), "read of `x` after its life ended"),
        ("call @strcpy(ptr @counter, ptr @text)".into(), "out-of-bounds write"),
    ];
    for (body, expected) in faults {
        let (kind, message) = run(&format!("{body}\nreturn 0"), 0).outcome.unwrap_err();
        assert!(kind == FaultKind::Undefined && message.contains(expected), "{body}: {message}");
    }
}

#[test]
fn endless_programs_are_stopped() {
    for body in ["jump spin\nspin:\njump spin", "r = call @f(i32 n) -> i32\nreturn r"] {
        assert_eq!(run(body, 0).outcome.unwrap_err().0, FaultKind::Limit);
    }
}

#[test]
fn only_what_is_visible_must_be_kept() {
    let permits = |before: &str, after: &str| {
        let run = |body| run(&format!("{body}\nreturn 0"), i32::MAX as u128);
        run(before).permits(&run(after))
    };
    assert!(permits("x = load i32 @counter", ""));
    assert!(!permits("x = add i32 n, 1\nstore i32 x to @counter", ""));
    assert!(!permits("x = load i32 @counter volatile", ""));
    assert!(!permits("call @outside(i32 1)", "call @outside(i32 2)"));
    assert!(!permits("", "x = sdiv i32 1, 0"));
    assert!(!permits("call @outside(i32 1)\njump spin\nspin:\njump spin\nend:", ""));
}

#[test]
fn an_undefined_run_vouches_for_nothing() {
    for body in [
        "x = add nsw i32 n, 1",
        "x = sdiv i32 1, 0",
        "x = frame_address",
        "store i32 1 to @counter <int>\nx = load f32 @counter <f32>",
    ] {
        let behaviour = run(&format!("{body}\nreturn 0"), i32::MAX as u128);
        assert!(behaviour.is_undefined() && !behaviour.permits(&behaviour), "{body}");
    }
}

#[test]
fn a_store_gives_memory_a_new_class() {
    let body = "store f32 1.0 to @counter <f32>\nstore i32 1 to @counter <int>";
    let behaviour = run(&format!("{body}\nx = load i32 @counter <int>\nreturn x"), 0);
    assert!(behaviour.permits(&behaviour));
}

#[test]
fn printf_follows_the_standard() {
    let cases = [
        ("%5d|%-5d|%05d|%+d", "i32 42, i32 42, i32 -42, i32 7", "   42|42   |-0042|+7"),
        (
            "%#x %#o %lu %hhd",
            "i32 255, i32 8, i64 -1, i32 200",
            "0xff 010 18446744073709551615 -56",
        ),
        ("%.3d|%*d|%c|%.2s|%%", "i32 5, i32 -3, i32 1, i32 65, ptr @format", "005|1  |A|%.|%"),
        ("%f %.0f %8.2e", "f64 1.5, f64 2.5, f64 -1234.5", "1.500000 2 -1.23e+03"),
        (
            "%g %g %g %G",
            "f64 100000.0, f64 1e6, f64 0.0001, f64 1.5e-5",
            "100000 1e+06 0.0001 1.5E-05",
        ),
    ];
    for (format, arguments, expected) in cases {
        let text = format!(
            "declare @printf\ndata @format size 32 align 1 = {{ 0: \"{format}\" }}
             func @f() {{\nb0:\ncall @printf(ptr @format, ..., {arguments})\nreturn\n}}"
        );
        assert_eq!(observe(&module(&text), "f", &[]).output, expected);
    }
}

#[test]
fn long_vectors_cross_edges_and_calls() {
    let text = "
        func @swap(i32x16, i32, i8x2) -> i8x2, i32x16, i32 {
        entry:
          wide = param i32x16 0
          n = param i32 1
          short = param i8x2 2
          return short, wide, n
        }
        func @last(i32, ...) -> i32 {
        entry:
          list = slot size 24 align 8
          va_start list
          wide = va_arg i32x16 list
          after = va_arg i32 list
          top = lane 15 i32x16 wide
          sum = add i32 top, after
          return sum
        }
        func @f(i32) -> i32 {
        entry:
          n = param i32 0
          all = splat i32x16 n
          jump loop
        loop:
          sums = phi i32x16 [entry: all], [loop: more]
          i = phi i32 [entry: 0], [loop: next]
          more = add i32x16 sums, all
          next = add i32 i, 1
          again = ne i32 next, 3
          branch again, loop, done
        done:
          three = call @swap(i32x16 more, i32 100, i8x2 undef) -> i8x2, i32x16, i32
          back = extract i32x16 three, 1
          hundred = extract i32 three, 2
          result = call @last(i32 0, ..., i32x16 back, i32 hundred) -> i32
          return result
        }";
    assert_eq!(observe(&module(text), "f", &[5]).outcome, Ok(vec![120]));
}

#[test]
fn only_a_mask_or_a_promise_lets_a_vector_overhang_its_object() {
    let masked = "all = splat i32x8 n
        mask = set_lane 0 i32x8 <0, 0, 0, 0, 0, 0, 0, 0>, -1
        store_masked i32x8 @counter, all, mask
        back = load_masked i32x8 @counter, mask
        sum = reduce add i32x8 back
        return sum";
    assert_eq!(run(masked, 7).outcome, Ok(vec![7]));
    assert!(run(&masked.replace("set_lane 0", "set_lane 1"), 7).is_undefined());

    let ahead = "at = sext i32 n to i64
        p = ptradd @text, at
        bytes = load ahead i8x32 p align 1
        first = lane 0 i8x32 bytes
        result = zext i8 first to i32
        return result";
    assert_eq!(run(ahead, 4).outcome, Ok(vec![b'o'.into()]));
    assert_eq!(run(ahead, 16).outcome, Ok(vec![0]));
    assert!(run(ahead, u32::MAX.into()).is_undefined());
    assert!(run(&ahead.replace("ahead ", ""), 4).is_undefined());
}
