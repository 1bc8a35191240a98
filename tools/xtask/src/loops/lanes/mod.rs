//! Programs for the vectorizer: short bodies made of its idioms, run over arrays that are long enough
//! for its widest vectors, with every kind of overlap.

mod terms;
mod work;

use fastrand::Rng;

use super::expression::{INTEGERS, Type};
use super::program::{PRELUDE, indent};
use crate::chance::Chance;
use terms::Terms;

const KERNELS: usize = 8;
const CALLS: usize = 6;

/// The most iterations of a loop.
const LONGEST: i32 = 330;

/// The elements that one pointer may reach. It starts [`MARGIN`] into them.
const WINDOW: i32 = 5 * LONGEST + 4 * MARGIN;
const MARGIN: i32 = 80;

/// `scramble` is as often large as small, at every width.
const LIBRARY: &str = "int abs(int); f64 sqrt(f64); f64 fabs(f64);
APART static i64 scramble(void) {
i64 small = noise();
return state >> 50 & 1 ? small : (i64)(state ^ state >> 29);
}
";

/// The program with this seed.
pub fn generate(seed: u64) -> String {
    let random = &mut Rng::with_seed(seed);
    let mut text = format!("{PRELUDE}{LIBRARY}");
    for ty in Type::all() {
        text += &pool(ty);
    }
    let mut calls = String::new();
    for number in 0..KERNELS {
        let types = element_types(random);
        text += &work::kernel(&mut Terms::new(random, types), number);
        for _ in 0..CALLS {
            calls += &call(random, number, types);
        }
    }
    text += &format!("int main(void) {{\ni64 amount;\nstate = {seed};\n{calls}}}\n");
    indent(&text)
}

/// The arrays of one type, and what fills them and sums them up. A `flat` filling seldom changes, so
/// that searches go far and extremes tie.
fn pool(ty: Type) -> String {
    let length = 3 * WINDOW;
    let (value, note) = match ty.is_float() {
        true => (
            "x % 509 == 1 ? __builtin_nan(\"\") : x % 7 == 2 ? -0.0 : x % 1000 / 8.0",
            "note_float",
        ),
        false => ("x", "note"),
    };
    format!(
        "static {ty} pool_{ty}[{length}];\n\
         APART static void fill_{ty}(i32 flat) {{\n\
         i64 x = noise();\n\
         for (i32 i = 0; i < {length}; i++) {{\n\
         if (!flat || noise() % 61 == 9) x = flat ? noise() : scramble();\n\
         pool_{ty}[i] = {value};\n}}\n}}\n\
         APART static void sum_{ty}(i32 kernel) {{\n\
         for (i32 i = 0; i < {length}; i++) {note}(pool_{ty}[i]);\n\
         printf(\"kernel%d %llx\\n\", kernel, checksum);\nchecksum = 0;\n}}\n"
    )
}

/// The types of `out`, `a` and `b`. They are often alike, and often narrow.
fn element_types(random: &mut Rng) -> [Type; 3] {
    let mut one = || match random.u32(..4) {
        0 => random.pick(&Type::all()),
        1 => random.pick(&[Type::Signed(32), Type::Float(32), Type::Float(64)]),
        _ => random.pick(&INTEGERS[..4]),
    };
    let [first, second, third] = [one(), one(), one()];
    random.pick(&[[first; 3], [first; 3], [first, second, second], [first, second, third]])
}

fn call(random: &mut Rng, number: usize, types: [Type; 3]) -> String {
    let mut text = String::new();
    let mut pointers = Vec::new();
    let is_flat = i32::from(random.one_in(3));
    for (position, ty) in (0..).zip(types) {
        let start = match random.u32(..8) {
            0 => MARGIN,
            1 => MARGIN + random.i32(-MARGIN + 8..MARGIN),
            _ if position == 0 => MARGIN,
            _ => position * WINDOW + MARGIN + random.i32(0..8),
        };
        pointers.push(format!("pool_{ty} + {start} + opaque"));
        if !types[..position as usize].contains(&ty) {
            text += &format!("fill_{ty}({is_flat});\n");
        }
    }
    let length = match random.u32(..4) {
        0 => random.i32(0..20),
        1 => 1 << random.i32(2..9),
        _ => random.i32(20..=LONGEST),
    };
    let rows = random.i32(0..=4);
    let pointers = pointers.join(", ");
    text + &format!(
        "amount = scramble();\nkernel{number}({pointers}, {length} + opaque, {rows} + opaque, amount, noise());\nsum_{}({number});\n",
        types[0]
    )
}
