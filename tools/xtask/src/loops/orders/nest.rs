//! A nest of two or three loops over flattened arrays, which may or may not be safe to reorder.

use std::ops::RangeInclusive;

use fastrand::Rng;

use super::{Function, combine, is_float, operator};
use crate::chance::Chance;

const COUNTERS: [&str; 3] = ["i", "j", "k"];
const LIMITS: [&str; 3] = ["l", "m", "n"];
const ARRAYS: [&str; 3] = ["p", "q", "r"];

/// The largest limit in an ordinary call.
const LONGEST: i32 = 20;

/// Limits that are about large enough for any of the passes.
const LARGE: RangeInclusive<i32> = 126..=150;

/// Which loops choose the row and the column of an array.
#[derive(Clone, Copy)]
struct Shape {
    row: Option<usize>,
    column: usize,
    /// Whether the rows are just as long as the column's loop, and not as a parameter says.
    is_packed: bool,
}

struct Nest<'a> {
    random: &'a mut Rng,
    ty: &'a str,
    depth: usize,
    shapes: [Shape; 3],
    /// Whether every access has the shape of its array.
    is_regular: bool,
}

pub fn function(random: &mut Rng, ty: &str) -> Function {
    let depth = random.usize(2..=3);
    let shapes = ARRAYS.map(|_| shape(random, depth));
    let mut nest = Nest { random, ty, depth, shapes, is_regular: true };
    let body = nest.body();
    let calls = (0..3 + depth).map(|call| nest.arguments(call)).collect();
    Function { parameters: "int l, int m, int n, int wp, int wq, int wr", body, calls }
}

fn shape(random: &mut Rng, depth: usize) -> Shape {
    let column = random.usize(..depth);
    let row = (column + random.usize(1..depth)) % depth;
    Shape { row: Some(row).filter(|_| !random.one_in(4)), column, is_packed: random.bool() }
}

impl Nest<'_> {
    fn body(&mut self) -> String {
        let mut text = "    u64 sum = 1;\n".to_string();
        for level in 0..self.depth {
            text += &format!("{}{} {{\n", "    ".repeat(level + 1), self.header(level));
        }
        for _ in 0..self.random.pick(&[1, 1, 1, 2]) {
            text += &format!("{}{};\n", "    ".repeat(self.depth + 1), self.statement());
        }
        for level in (0..self.depth).rev() {
            text += &format!("{}}}\n", "    ".repeat(level + 1));
            if level > 0 && self.random.one_in(20) {
                text += &format!(
                    "{}{};\n",
                    "    ".repeat(level + 1),
                    self.random.pick(&["p[i] += q[1]", "sum *= 3"])
                );
            }
        }
        text + "    return sum;\n"
    }

    fn header(&mut self, level: usize) -> String {
        let i = COUNTERS[level];
        let limit = LIMITS[level];
        match self.random.u32(..12) {
            0 => format!("for (int {i} = {limit} - 1; {i} >= 0; {i}--)"),
            1 => format!("for (int {i} = 1; {i} < {limit} - 1; {i}++)"),
            2 => format!("for (long {i} = 0; {i} < {limit}; {i}++)"),
            3 => format!("for (int {i} = 0; {i} < {limit}; {i} += 2)"),
            4 => format!("for (int {i} = 0; {i} < 18; {i}++)"),
            5 => format!("for (int {i} = 1; {i} <= {limit}; {i}++)"),
            6 if level > 0 => format!("for (int {i} = 0; {i} < {limit} && {i} < i; {i}++)"),
            _ => format!("for (int {i} = 0; {i} < {limit}; {i}++)"),
        }
    }

    fn statement(&mut self) -> String {
        let mut value = self.access();
        for _ in 0..self.random.usize(..3) {
            let op = operator(self.random, self.ty);
            let other = if self.random.one_in(6) {
                COUNTERS[self.random.usize(..self.depth)].to_string()
            } else {
                self.access()
            };
            value = combine(self.ty, &value, op, &format!("({}){other}", self.ty));
        }
        let array = usize::from(self.random.one_in(8));
        let place = self.element(array);
        match self.random.u32(..10) {
            0 if !is_float(self.ty) => format!("sum += {value}"),
            1 if !is_float(self.ty) => format!("sum = sum * 3 + {value}"),
            2 => format!("if ({} > {}) {place} = {value}", self.access(), self.access()),
            3..=5 => format!("{place} = {value}"),
            _ => format!("{place} = {}", combine(self.ty, &place, "+", &value)),
        }
    }

    fn access(&mut self) -> String {
        let array = self.random.pick(&[0, 1, 1, 2, 2]);
        self.element(array)
    }

    fn element(&mut self, array: usize) -> String {
        let mut shape = self.shapes[array];
        if self.random.one_in(15) {
            shape = self::shape(self.random, self.depth);
            self.is_regular = false;
        }
        let name = ARRAYS[array];
        let mut subscript = |level: usize| {
            format!("{}{}", COUNTERS[level], self.random.pick(&["", "", "", "", " + 1", " - 1"]))
        };
        let column = subscript(shape.column);
        let Some(row) = shape.row.map(subscript) else { return format!("{name}[{column}]") };
        let width =
            if shape.is_packed { LIMITS[shape.column].to_string() } else { format!("w{name}") };
        format!("{name}[({row}) * {width} + {column}]")
    }

    /// The first call has tiny limits, and the last few have one large one if the arrays have room.
    fn arguments(&mut self, call: usize) -> String {
        let range = if call == 0 { 0..=3 } else { 7..=LONGEST };
        let mut limits = LIMITS.map(|_| self.random.i32(range.clone()));
        let is_large = call > 2 && self.is_regular;
        if is_large {
            limits = limits.map(|limit| limit.max(15));
            limits[(call - 3) % self.depth] = self.random.i32(LARGE);
        }
        let widths = self.shapes.map(|shape| match self.random.u32(..8) {
            0 if !is_large => self.random.i32(-LONGEST..=LONGEST),
            slack => limits[shape.column] + slack as i32 % 3,
        });
        let numbers: Vec<String> =
            limits.iter().chain(&widths).map(|it| format!("opaque + {it}")).collect();
        numbers.join(", ")
    }
}
