//! Scalar evolution: a value as a function of the iteration number.
//!
//! ```text
//! i = phi [0] [i + 1]           starts at 0, with step 1
//! p = a + 4*i                   starts at a, with step 4
//! sum = phi [0] [sum + i]       starts at 0, with step 0, which grows by 1
//! ```
//!
//! These are the *chains of recurrences* of Bachmann, Wang and Zima, cut off at the second order.
//! The work has two halves. [`algebra`] writes a value as a sum of atoms, with no thought of loops.
//! Then each atom is either fixed during the loop, or a phi of its header. The step of a phi is its
//! next value less itself, and the evolution of a sum is the sum of the evolutions.

mod algebra;
mod formula;
mod polynomial;
mod trip_count;

use glass_ssa::{BinaryOp, Func, Type, Value};

use super::ranges::{Number, Point, Ranges, Reading, is_countable};
use super::shape::Shape;
use algebra::Algebra;
use formula::Atom;
pub use formula::Formula;
pub use polynomial::Polynomial;
pub use trip_count::{TripCount, is_finite};

/// How a value changes from iteration to iteration. No formula here changes during the loop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Evolution {
    /// The value on the first iteration.
    pub start: Formula,
    /// What the first iteration adds to it.
    pub step: Formula,
    /// What each iteration adds to the step. If that is zero, the evolution is *affine*.
    pub growth: Formula,
}

impl Evolution {
    /// A value that does not change.
    fn fixed(start: Formula) -> Evolution {
        let zero = Formula::constant(start.ty, 0);
        Evolution { start, step: zero.clone(), growth: zero }
    }

    pub fn is_fixed(&self) -> bool {
        self.step.is_zero() && self.growth.is_zero()
    }

    fn plus(&self, other: &Evolution) -> Evolution {
        Evolution {
            start: self.start.plus(&other.start),
            step: self.step.plus(&other.step),
            growth: self.growth.plus(&other.growth),
        }
    }

    fn times(&self, factor: &Formula) -> Evolution {
        Evolution {
            start: self.start.times(factor),
            step: self.step.times(factor),
            growth: self.growth.times(factor),
        }
    }

    /// The value after `n` iterations: `start + step*n + growth*n*(n - 1)/2`.
    pub fn after(&self, n: &Formula) -> Formula {
        let ty = self.start.ty;
        // The product wraps, so it cannot be halved. Halve whichever factor is even instead.
        let odd = n.plus_constant(-1).apply(BinaryOp::Or, &Formula::constant(n.ty, 1));
        let pairs = n.divided_by(2).resized(ty).times(&odd.resized(ty));
        self.start.plus(&self.step.times(&n.resized(ty))).plus(&self.growth.times(&pairs))
    }
}

/// The evolutions of values in one loop. It borrows the function, so a pass asks all of its
/// questions about a loop before it changes anything.
pub struct Evolutions<'a> {
    func: &'a Func,
    shape: &'a Shape,
    algebra: Algebra<'a>,
    /// What the loop computes again and again, but the caller will see to it that it stays the same.
    assumed_fixed: Vec<Value>,
}

impl<'a> Evolutions<'a> {
    pub fn new(func: &'a Func, ranges: &'a Ranges, shape: &'a Shape) -> Evolutions<'a> {
        Evolutions { func, shape, algebra: Algebra::new(func, ranges), assumed_fixed: Vec::new() }
    }

    /// The evolutions that there would be if these loads and phis never changed. A formula may then
    /// mention such a load, though it is in the loop.
    pub fn assuming_fixed(self, assumed_fixed: Vec<Value>) -> Evolutions<'a> {
        Evolutions { assumed_fixed, ..self }
    }

    /// The evolution of a value.
    pub fn of(&mut self, value: Value) -> Option<Evolution> {
        self.up_to_order(value, 2)
    }

    /// The same, if it changes by a fixed step or not at all.
    pub fn affine(&mut self, value: Value) -> Option<Evolution> {
        self.up_to_order(value, 1)
    }

    /// An integer or a pointer as a formula, with no thought of this loop.
    pub fn formula(&mut self, value: Value) -> Option<Formula> {
        is_countable(self.func.ty(value)).then(|| self.algebra.formula(value))
    }

    /// The evolution of a formula, if it changes by a fixed step or not at all.
    pub fn affine_formula(&mut self, formula: &Formula) -> Option<Evolution> {
        self.of_formula(formula, 1)
    }

    /// The same for a narrow integer once it is extended to 64 bits, which needs it not to wrap.
    pub fn widened(&mut self, number: Number) -> Option<Evolution> {
        let formula = self.algebra.formula_at(number, Type::I64);
        self.of_formula(&formula, 1)
    }

    fn up_to_order(&mut self, value: Value, order: u32) -> Option<Evolution> {
        if !is_countable(self.func.ty(value)) {
            return None;
        }
        let formula = self.algebra.formula(value);
        self.of_formula(&formula, order)
    }

    fn of_formula(&mut self, formula: &Formula, order: u32) -> Option<Evolution> {
        let ty = formula.ty;
        let mut sum = Evolution::fixed(Formula::constant(ty, formula.constant.into()));
        if let Some(value) = formula.base {
            let base = Number { value, reading: Reading::Signed };
            sum = sum.plus(&self.of_number(base, ty, order)?);
        }
        for (atom, factor) in &formula.terms {
            let factor = Formula::constant(ty, (*factor).into());
            sum = sum.plus(&self.of_atom(atom, ty, order)?.times(&factor));
        }
        Some(sum)
    }

    /// Each phi uses up an order, which also ends the search when a phi's step depends on itself.
    fn of_number(&mut self, number: Number, ty: Type, order: u32) -> Option<Evolution> {
        let func = self.func;
        let shape = self.shape;
        let mut formula = |value| self.algebra.formula_at(Number { value, ..number }, ty);
        if !shape.defines(func, number.value) {
            return Some(Evolution::fixed(formula(number.value)));
        }
        if self.assumed_fixed.contains(&number.value) {
            let is_phi = shape.carries(func, number.value);
            let first = if is_phi { shape.first_value(func, number.value) } else { number.value };
            return Some(Evolution::fixed(formula(first)));
        }
        if order == 0 || !shape.carries(func, number.value) {
            return None;
        }

        // A phi's step is its next value less itself, and may have an evolution of its own.
        let phi = number.value;
        let start = formula(shape.first_value(func, phi));
        let step = formula(shape.next_value(func, phi)?).minus(&formula(phi));
        let change = self.of_formula(&step, order - 1).or_else(|| self.tested_step(number, ty))?;
        Some(Evolution { start, step: change.start, growth: change.step })
    }

    /// The counter of `while (n--)` does wrap, but only on the way out of the loop.
    fn tested_step(&self, phi: Number, ty: Type) -> Option<Evolution> {
        let next = Number { value: self.shape.next_value(self.func, phi.value)?, ..phi };
        let mut prover = self.algebra.prover();
        let step = prover.constant_added(next.value)?;
        let going_on = Point::On(self.shape.back_edge()?);
        if self.func.arg(next.value, 0) != phi.value || !prover.adds_exactly(next, going_on) {
            return None;
        }
        Some(Evolution::fixed(Formula::constant(ty, step)))
    }

    fn of_atom(&mut self, atom: &Atom, ty: Type, order: u32) -> Option<Evolution> {
        match atom {
            // The distance between two pointers is no step: it is not derived from either.
            Atom::Number(number) if self.func.ty(number.value) == Type::Ptr => None,
            Atom::Number(number) => self.of_number(*number, ty, order),
            Atom::Binary(BinaryOp::Mul, factors) => {
                let left = self.of_formula(&factors[0], order)?;
                let right = self.of_formula(&factors[1], order)?;
                if left.is_fixed() {
                    Some(right.times(&left.start))
                } else if right.is_fixed() {
                    Some(left.times(&right.start))
                } else {
                    None
                }
            }
            // Any other operation is understood only if its operands stay as they are.
            Atom::Binary(_, operands) => self.unchanging(atom, &operands[..], ty),
            Atom::Provided(_, operands) => self.unchanging(atom, &operands[..], ty),
            Atom::Resized(operand) => self.unchanging(atom, std::slice::from_ref(operand), ty),
        }
    }

    fn unchanging(&mut self, atom: &Atom, operands: &[Formula], ty: Type) -> Option<Evolution> {
        for operand in operands {
            self.of_formula(operand, 0)?;
        }
        Some(Evolution::fixed(Formula::atom(ty, atom.clone())))
    }
}
