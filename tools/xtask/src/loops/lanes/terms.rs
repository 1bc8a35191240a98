//! The expressions of a loop that is meant for vectors.

use fastrand::Rng;

use super::super::expression::{Expression, INT, INTEGERS, Type};
use super::LONGEST;
use crate::chance::Chance;

/// The constants that idioms are made with, and their neighbours.
const CONSTANTS: &[i32] = &[
    0, 1, 1, 2, 3, 7, 10, 16, 77, 127, 128, 254, 255, 256, 1000, 32767, 65535, -1, -32, -128,
    -32768,
];

const LIMITS: &[(i32, i32)] =
    &[(0, 255), (0, 255), (-128, 127), (-32768, 32767), (0, 65535), (16, 235), (0, 254), (9, 3)];

/// What the body of one kernel can speak of.
pub struct Terms<'r> {
    pub random: &'r mut Rng,
    /// Those of `out`, `a` and `b`.
    pub types: [Type; 3],
    /// How many elements most accesses step over.
    pub stride: i32,
    /// Whether there is an inner loop, which counts with `j`.
    pub is_nested: bool,
    pub variables: Vec<Expression>,
}

impl<'r> Terms<'r> {
    pub fn new(random: &'r mut Rng, types: [Type; 3]) -> Terms<'r> {
        let stride = random.pick(&[1, 1, 1, 1, 1, 2, 3, 4]);
        Terms { random, types, stride, is_nested: false, variables: Vec::new() }
    }

    /// A subscript, which is mostly just the counter.
    pub fn index(&mut self) -> String {
        let offset = self.random.pick(&[-1, 1, 2, 4, 8, 16, 32]);
        match self.random.u32(..24) {
            0..12 if self.is_nested => {
                self.random.pick(&["j * n + i", "j * n + i", "i + j", "j", "i * rows + j"]).into()
            }
            0..2 => format!("i + {offset}"),
            2 => "n - i".into(),
            3 => self.random.pick(&["rows", "3", "rows * i"]).into(),
            _ if self.stride > 1 && !self.random.one_in(4) => {
                format!("{} * i + {}", self.stride, self.random.i32(0..self.stride))
            }
            _ => "i".into(),
        }
    }

    pub fn element(&mut self) -> Expression {
        let which = self.random.pick(&[1, 1, 1, 1, 2, 2, 2, 0]);
        Expression::any(
            format!("{}[{}]", ["out", "a", "b"][which], self.index()),
            self.types[which],
        )
    }

    /// Something that does not come from an array.
    pub fn fixed(&mut self) -> Expression {
        match self.random.u32(..10) {
            0 | 1 => Expression::any("amount", INT),
            2 => Expression::any("level", Type::Unsigned(8)),
            3 => Expression::within("(i32)i", INT, (0, LONGEST.into())),
            _ => self.constant(),
        }
    }

    fn constant(&mut self) -> Expression {
        Expression::number(self.random.pick(CONSTANTS))
    }

    pub fn value(&mut self, depth: u32) -> Expression {
        if depth == 0 {
            let is_variable = !self.variables.is_empty() && self.random.bool();
            return if is_variable { self.random.pick(&self.variables) } else { self.element() };
        }
        let x = self.value(depth - 1);
        let shallower = self.random.u32(..depth);
        let y = if self.random.one_in(3) { self.fixed() } else { self.value(shallower) };
        let number = Expression::number;
        match self.random.u32(..19) {
            0..4 => x.binary(self.random.pick(&["+", "+", "-", "*"]), &y),
            4 if !x.ty.is_float() => x.binary(self.random.pick(&["&", "|", "^"]), &y),
            5 if !x.ty.is_float() => {
                x.binary(self.random.pick(&["<<", ">>", ">>"]), &number(self.random.i32(1..18)))
            }
            6 => x.binary(
                self.random.pick(&["/", "/", "%"]),
                &number(self.random.pick(&[2, 3, 4, 7, 9, 10, 255, 256, 1000, 70000])),
            ),
            7 | 8 => self.extreme(&x, &y),
            9 | 10 => {
                let sum = x.binary(self.random.pick(&["+", "-", "*"]), &y);
                self.clamped(&sum)
            }
            11 => self.magnitude(&x, &y),
            12 => x
                .binary("+", &y)
                .binary("+", &number(self.random.i32(0..2)))
                .binary(self.random.pick(&[">>", "/"]), &number(self.random.i32(1..3))),
            13 => x.binary("*", &y).binary(">>", &number(self.random.pick(&[8, 15, 16, 16, 17]))),
            14 => x.convert(self.random.pick(&INTEGERS)),
            15 => x.convert(self.random.pick(&Type::all())),
            16 => self.test(),
            17 if x.ty.is_float() => Expression::any(
                format!("{}({x})", self.random.pick(&["sqrt", "fabs"])),
                Type::Float(64),
            ),
            _ => self.test().choose(&x, &y),
        }
    }

    pub fn test(&mut self) -> Expression {
        let x = self.value(0);
        let y = if self.random.bool() { self.fixed() } else { self.value(0) };
        let test = x.binary(self.random.pick(&["<", "<=", ">", ">=", "==", "!="]), &y);
        if self.random.one_in(5) {
            test.binary(self.random.pick(&["&&", "||"]), &self.test())
        } else {
            test
        }
    }

    /// A minimum or a maximum, in any of its spellings, or something that only looks like one.
    pub fn extreme(&mut self, x: &Expression, y: &Expression) -> Expression {
        let test = x.binary(self.random.pick(&["<", "<=", ">", ">="]), y);
        let near = if self.random.one_in(8) {
            y.binary("+", &Expression::number(self.random.pick(&[1, -1])))
        } else {
            y.clone()
        };
        if self.random.bool() { test.choose(x, &near) } else { test.choose(&near, x) }
    }

    pub fn clamped(&mut self, x: &Expression) -> Expression {
        let (low, high) = self.random.pick(LIMITS);
        let [low, high] = [low, high].map(Expression::number);
        let raised = x.binary("<", &low).choose(&low, x);
        let lowered = x.binary(">", &high).choose(&high, x);
        match self.random.u32(..5) {
            0 => raised,
            1 => lowered,
            2 => x.binary("<", &low).choose(&low, &lowered),
            3 => x.binary(">=", &high).choose(&high, &raised),
            _ => raised.binary(">", &high).choose(&high, &raised),
        }
    }

    fn magnitude(&mut self, x: &Expression, y: &Expression) -> Expression {
        let zero = Expression::number(0);
        let difference = x.binary("-", y);
        let reach = difference.range.0.abs().max(difference.range.1.abs());
        match self.random.u32(..3) {
            0 if difference.ty == INT && reach <= i32::MAX.into() => {
                Expression::within(format!("abs({difference})"), INT, (0, reach))
            }
            1 => x.binary(">", y).choose(&difference, &y.binary("-", x)),
            _ => difference.binary("<", &zero).choose(&zero.binary("-", &difference), &difference),
        }
    }
}
