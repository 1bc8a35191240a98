//! A whole program: its data, its kernels, and a `main` that prints a checksum after each call.

use fastrand::Rng;

use super::counting::LONGEST;
use super::expression::{Expression, Type};
use super::kernel::{Kernel, POINTERS};
use super::scope::WINDOW;
use crate::chance::Chance;

const KERNELS: usize = 8;

/// How many times each kernel is called.
const CALLS: usize = 4;

/// `noise` makes small numbers as often as large ones. All NaNs count as one, since C does not say
/// which an operation gives. `opaque` is a zero that the compiler cannot see through.
pub const PRELUDE: &str = r#"int printf(const char *, ...);
typedef signed char i8; typedef short i16; typedef int i32; typedef long long i64;
typedef unsigned char u8; typedef unsigned short u16; typedef unsigned u32;
typedef unsigned long long u64; typedef float f32; typedef double f64;
#define APART __attribute__((noinline))
static u64 checksum, state;
static volatile i32 opaque;
APART static i64 noise(void) {
state = state * 0x2545f4914f6cdd1d + 1;
return (i64)state >> (state >> 40 & 1 ? 59 : state >> 41 & 31);
}
APART static void note(u64 bits) {
checksum = (checksum ^ checksum >> 29 ^ bits) * 0x100000001b3;
}
APART static void note_float(f64 value) {
union { f64 value; u64 bits; } both = {value};
note(value == value ? both.bits : 1);
}
"#;

/// The program with this seed.
pub fn generate(seed: u64) -> String {
    let random = &mut Rng::with_seed(seed);
    let members: Vec<Type> = (0..random.u32(1..5)).map(|_| random.pick(&Type::all())).collect();
    let mut text = PRELUDE.to_string();
    text += &data(&members);
    text += &stir(random, &members);

    let mut calls = String::new();
    for number in 0..KERNELS {
        let kernel = Kernel::new(random, format!("kernel{number}"), &members);
        text += &kernel.definition;
        for call in 0..CALLS {
            // The first length is too short for a vector or an unrolled body.
            let length = random.i32(0..=if call == 0 { 3 } else { LONGEST });
            let veil = if random.u32(..4) == 0 { "" } else { " + opaque" };
            let call = kernel.call(random, &format!("{length}{veil}"));
            calls += &format!("fill();\nreport({number}, {call});\n");
        }
    }
    text += &format!("int main(void) {{\nstate = {seed};\n{calls}}}\n");
    indent(&text)
}

/// The variables, with a function that fills them all and one that prints their checksum.
fn data(members: &[Type]) -> String {
    let length = POINTERS as i32 * WINDOW;
    let mut text = String::new();
    let mut scalars = Vec::new();
    for ty in Type::all() {
        let note = if ty.is_float() { "note_float" } else { "note" };
        text += &format!("#define note_{ty} {note}\n");
        text += &format!("{ty} shared_{ty}[{length}], own_{ty}[{length}], global_{ty};\n");
        for name in [format!("shared_{ty}[i]"), format!("own_{ty}[i]"), format!("global_{ty}")] {
            scalars.push((name, ty));
        }
    }
    text += "struct record {";
    for (index, &ty) in members.iter().enumerate() {
        text += &format!(" {ty} m{index};");
        scalars.push((format!("records[i].m{index}"), ty));
    }
    text += &format!(" }} records[{length}];\n");

    let mut fill = String::new();
    let mut report = String::new();
    for (name, ty) in scalars {
        fill += &format!("{name} = noise(){};\n", if ty.is_float() { " % 1000 / 8.0" } else { "" });
        report += &format!("note_{ty}({name});\n");
    }
    let each = format!("for (i32 i = 0; i < {length}; i++)");
    text += &format!("APART static void fill(void) {{\n{each} {{\n{fill}}}\n}}\n");
    text += &format!(
        "APART static void report(i32 kernel, struct record result) {{\n\
         records[{}] = result;\n{each} {{\n{report}}}\n\
         printf(\"kernel%d %llx\\n\", kernel, checksum);\nchecksum = 0;\n}}\n",
        length - 1
    );
    text
}

/// A function that takes and returns a `struct record` by value.
fn stir(random: &mut Rng, members: &[Type]) -> String {
    let member = |index: usize| Expression::any(format!("r.m{index}"), members[index]);
    let amount = Expression::any("amount", Type::Unsigned(8));
    let mut text = random.pick(&["static ", "APART "]).to_string();
    text += "struct record stir(struct record r, u8 amount) {\n";
    for (index, &ty) in members.iter().enumerate() {
        let source = member(random.usize(..members.len()));
        let value = source.binary(random.pick(&["+", "-", "^"]), &amount);
        text += &format!("r.m{index} = {};\n", value.convert(ty));
    }
    text + "return r;\n}\n"
}

/// Indents each line by the braces around it, for whoever has to read a program that failed.
pub fn indent(text: &str) -> String {
    let mut indented = String::new();
    let mut depth = 0;
    for line in text.lines() {
        depth -= usize::from(line.starts_with('}'));
        indented += &format!("{}{line}\n", "  ".repeat(depth));
        depth += usize::from(line.ends_with('{'));
    }
    indented
}
