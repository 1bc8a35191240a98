//! Sums that are wider than their terms, such as a `long` total of `int`s.
//!
//! A sum does not care which lane a term lands in. So read the vector of terms as half as many
//! lanes of twice the width, add the two halves of each, and repeat until the lanes are wide enough:
//!
//! ```text
//! | a | b | c | d |     =>     | a + b | c + d |
//! ```
//!
//! That treats the terms as unsigned. Flipping the sign bit of a signed term makes it an unsigned
//! one that is too large by a known amount, which is then taken off.

use glass_ssa::{BinaryOp, Builder, Conversion, Func, Op, Type, Value};

use super::plan::reduction;
use crate::analysis::ranges::Reading;
use crate::analysis::shape::Shape;

/// `next = phi + extend(term)`
#[derive(Clone, Copy)]
pub struct WideSum {
    pub phi: Value,
    pub term: Value,
    /// The type of the lanes that hold the terms.
    pub lane: Type,
    reading: Reading,
}

impl WideSum {
    /// The sum whose next value this is.
    pub fn ending_in(func: &Func, shape: &Shape, next: Value) -> Option<WideSum> {
        let (Op::Binary(BinaryOp::Add), &[left, right]) = (func.op(next), func.args(next)) else {
            return None;
        };
        let is_total = |phi| shape.carries(func, phi) && shape.next_value(func, phi) == Some(next);
        let (phi, extended) = if is_total(left) { (left, right) } else { (right, left) };
        let reading = match func.op(extended) {
            Op::Convert(Conversion::SignExtend) => Reading::Signed,
            Op::Convert(Conversion::ZeroExtend) => Reading::Unsigned,
            _ => return None,
        };
        // The answer of a comparison comes in a lane as wide as what was compared.
        let narrow = func.arg(extended, 0);
        let (term, lane) = match func.op(narrow) {
            Op::Compare(_) => (extended, Type::int(func.ty(func.arg(narrow, 0)).bits())?),
            _ => (narrow, func.ty(narrow)),
        };
        let fits = (Type::I8..func.ty(next)).contains(&lane)
            && func.ty(next).vector(128 / func.ty(next).bits()).is_some();
        let is_sum = fits && is_total(phi) && reduction(func, shape, phi).is_some();
        is_sum.then_some(WideSum { phi, term, lane, reading })
    }

    /// A vector with lanes of the total's type, which add up to what the lanes of `terms` do.
    pub fn widen(&self, builder: &mut Builder, mut terms: Value) -> Value {
        let wide = builder.func.ty(self.phi);
        let mut lane = self.lane;
        let bias = if self.reading == Reading::Signed { 1 << (lane.bits() - 1) } else { 0 };
        if bias != 0 {
            terms = with_constant(builder, BinaryOp::Xor, terms, bias);
        }
        while lane < wide {
            let double = Type::int(2 * lane.bits()).expect("a wider type exists");
            let pairs = double.vector(128 / double.bits()).expect("the total's type has a vector");
            let pairs = builder.convert(Conversion::Bitcast, pairs, terms);
            let low = with_constant(builder, BinaryOp::And, pairs, lane.mask());
            let high = with_constant(builder, BinaryOp::LShr, pairs, lane.bits().into());
            terms = builder.binary(BinaryOp::Add, low, high);
            lane = double;
        }
        match bias * u128::from(wide.bits() / self.lane.bits()) {
            0 => terms,
            excess => with_constant(builder, BinaryOp::Sub, terms, excess),
        }
    }
}

/// An operation between each lane and one number.
fn with_constant(builder: &mut Builder, op: BinaryOp, vector: Value, number: u128) -> Value {
    let ty = builder.func.ty(vector);
    let bits = (0..ty.lanes()).map(|lane| number << (lane * ty.lane().bits())).sum();
    let constant = builder.func.constant(ty, bits);
    builder.binary(op, vector, constant)
}
