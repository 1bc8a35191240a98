//! The choices that the machine can make without a `cmp`.
//!
//! | Choice | Code |
//! |---|---|
//! | `a < b ? a : b` on floats | `minsd` |
//! | `a < b ? x : y` on floats | `cmpltsd` makes a mask, which picks the bits of `x` or of `y` |
//! | `x < 0 ? -x : x` | `neg` sets the flags itself, and `cmov` undoes it if that was wrong |
//!
//! The instructions on floats raise *invalid* for just the operands that `comisd` would.

use glass_ssa::{BinaryOp, Comparison, Op, Type, UnaryOp, Value};

use super::{Selector, size_of};
use crate::lir::{Condition, Opcode, Reg, Size};

impl Selector<'_> {
    /// A `select` between two floats, if it depends on a comparison of floats of that type.
    pub fn choice_of_floats(&mut self, select: Value) -> Option<Reg> {
        let func = self.func;
        let ty = func.ty(select);
        let [truth, if_true, if_false] = [0, 1, 2].map(|index| func.arg(select, index));
        let (Op::Compare(comparison), &[left, right]) = (func.op(truth), func.args(truth)) else {
            return None;
        };
        if !matches!(ty, Type::F32 | Type::F64) || func.ty(left) != ty {
            return None;
        }
        // The machine has `<` and `<=`, and not their mirror images.
        let (comparison, left, right) = match comparison {
            Comparison::FGt | Comparison::FGe => (comparison.swapped(), right, left),
            _ => (comparison, left, right),
        };

        // `minsd` is exactly `a < b ? a : b`, even for NaNs and the two zeros.
        let size = size_of(ty);
        let opcode = match comparison {
            Comparison::FLt if [left, right] == [if_true, if_false] => Opcode::Fmin,
            Comparison::FLt if [right, left] == [if_true, if_false] => Opcode::Fmax,
            _ => {
                let mask = self.float_mask(comparison, size, left, right);
                return Some(self.blend(size, mask, if_true, if_false));
            }
        };
        let first = self.reg(if_true);
        let second = self.reg(if_false);
        Some(self.binary(opcode, size, first, second))
    }

    /// All ones if the comparison holds, which may not be `>` or `>=`.
    fn float_mask(&mut self, comparison: Comparison, size: Size, left: Value, right: Value) -> Reg {
        let predicate: i64 = match comparison {
            Comparison::FEq => 0,
            Comparison::FLt => 1,
            Comparison::FLe => 2,
            Comparison::FUnordered => 3,
            Comparison::FNe => 4,
            _ => unreachable!("the machine has no mask for `{comparison}`"),
        };
        let operands = [self.reg(left).into(), self.reg(right).into(), predicate.into()];
        self.compute(size, Opcode::Fcmp, size, &operands)
    }

    /// `mask & if_true | ~mask & if_false`. A side that is zero adds nothing.
    fn blend(&mut self, size: Size, mask: Reg, if_true: Value, if_false: Value) -> Reg {
        let mut sides = Vec::new();
        for (opcode, value) in [(Opcode::Fand, if_true), (Opcode::Fandn, if_false)] {
            if self.func.as_bits(value) != Some(0) {
                let operands = [mask.into(), self.reg(value).into()];
                sides.push(self.compute(size, opcode, Size::Floats, &operands));
            }
        }
        match sides[..] {
            [a, b] => self.compute(size, Opcode::For, Size::Floats, &[a.into(), b.into()]),
            [only] => only,
            _ => self.reg(if_true),
        }
    }

    /// The absolute value of an integer, if that is what an instruction computes.
    pub fn absolute_value(&mut self, value: Value) -> Option<Reg> {
        let ty = self.func.ty(value);
        if !matches!(ty, Type::I32 | Type::I64) {
            return None;
        }
        let operand = self.negated_by_choice(value).or_else(|| self.negated_by_sign(value))?;
        let number = self.reg(operand);
        let negated = self.unary(Opcode::Neg, size_of(ty), number);
        Some(self.choose(Condition::Sign, size_of(ty), number.into(), negated))
    }

    /// The `x` of `x < 0 ? -x : x`, or of `x > 0 ? x : -x`. Zero may go either way.
    fn negated_by_choice(&self, value: Value) -> Option<Value> {
        let func = self.func;
        let (Op::Select, &[truth, if_true, if_false]) = (func.op(value), func.args(value)) else {
            return None;
        };
        let (Op::Compare(comparison), &[x, bound]) = (func.op(truth), func.args(truth)) else {
            return None;
        };
        let (kept, negated) = match (comparison, self.immediate(bound)?) {
            (Comparison::SLt, 0 | 1) => (if_false, if_true),
            (Comparison::SGt, -1 | 0) => (if_true, if_false),
            _ => return None,
        };
        let is_negation = func.op(negated) == Op::Unary(UnaryOp::Neg) && func.arg(negated, 0) == x;
        (kept == x && is_negation).then_some(x)
    }

    /// The `x` of `(x ^ sign) - sign`, where `sign` is the top bit of `x` spread over the word.
    fn negated_by_sign(&self, value: Value) -> Option<Value> {
        let func = self.func;
        let (Op::Binary(BinaryOp::Sub), &[flipped, sign]) = (func.op(value), func.args(value))
        else {
            return None;
        };
        let (a, b) = self.private_operands(flipped, Op::Binary(BinaryOp::Xor))?;
        let (Op::Binary(BinaryOp::AShr), &[x, count]) = (func.op(sign), func.args(sign)) else {
            return None;
        };
        let is_sign = func.as_bits(count) == Some(u128::from(func.ty(x).bits() - 1));
        (is_sign && ([a, b] == [x, sign] || [b, a] == [x, sign])).then_some(x)
    }
}
