//! The floating-point environment: the rounding mode, and the exceptions raised so far.
//!
//! `a / b` on floats reads the one and may add to the other, and a program can ask for a signal
//! when it does. How much of that the optimizer must respect is written on each instruction:
//!
//! | Instruction | Merged, moved or deleted | Run on a path that did not ask | Folded |
//! |---|---|---|---|
//! | `fdiv notrap` | Yes | Yes | Always |
//! | `fdiv` | Yes | No | Unless it raises more than *inexact* |
//! | `fdiv strict` | No | No | Only if it is exact |
//!
//! A pass that forgets the promise `notrap` loses only speed. And `strict` makes another [`Op`],
//! which is not pure, so a pass that has never heard of it leaves it alone.

use super::{BinaryOp, Comparison, Conversion, Flags, Lanes, Op, Type, UnaryOp, Value};
use crate::Func;
use crate::eval::{Exactness, eval, eval_lanes, exactness};

/// The operations that can be strict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arithmetic {
    /// A square root.
    Unary(UnaryOp),
    /// A sum, difference, product or quotient.
    Binary(BinaryOp),
    /// A comparison of floats.
    Compare(Comparison),
    /// A conversion to or from a float.
    Convert(Conversion),
}

impl Op {
    /// The strict form of an operation that uses the floating-point environment.
    pub fn strict(self) -> Option<Op> {
        use Conversion::*;
        let arithmetic = match self {
            Op::Unary(op @ UnaryOp::FSqrt) => Arithmetic::Unary(op),
            Op::Binary(op) if op.is_float() => Arithmetic::Binary(op),
            Op::Compare(op) if op.is_float() => Arithmetic::Compare(op),
            Op::Convert(Truncate | ZeroExtend | SignExtend | Bitcast) => return None,
            Op::Convert(SaturateSigned | SaturateUnsigned) => return None,
            Op::Convert(op) => Arithmetic::Convert(op),
            _ => return None,
        };
        Some(Op::Strict(arithmetic))
    }

    /// What a strict operation computes. Any other operation stays as it is.
    #[inline]
    pub fn without_strictness(self) -> Op {
        match self {
            Op::Strict(Arithmetic::Unary(op)) => Op::Unary(op),
            Op::Strict(Arithmetic::Binary(op)) => Op::Binary(op),
            Op::Strict(Arithmetic::Compare(op)) => Op::Compare(op),
            Op::Strict(Arithmetic::Convert(op)) => Op::Convert(op),
            other => other,
        }
    }
}

impl Func {
    /// Whether an instruction may raise a floating-point exception that somebody minds. Only
    /// strict code minds what a signaling NaN does.
    pub fn may_raise(&self, value: Value) -> bool {
        if self.flags(value).contains(Flags::NO_TRAP) {
            return false;
        }
        let source = || self.ty(self.arg(value, 0)).lane();
        let result = self.ty(value).lane();
        match self.op(value) {
            Op::Strict(_) => true,
            // `<` raises *invalid* for a NaN, and `==` does not.
            Op::Compare(Comparison::FEq | Comparison::FNe | Comparison::FUnordered) => false,
            // A conversion is exact if the new type holds every value of the old.
            Op::Convert(Conversion::FloatToFloat) => result.bits() < source().bits(),
            Op::Convert(Conversion::SignedToFloat | Conversion::UnsignedToFloat) => {
                source().bits() > significant_bits(result)
            }
            Op::Reduce(op) => op.is_float(),
            Op::Machine(..) => source().is_float(),
            op => op.strict().is_some(),
        }
    }

    /// The result of an instruction on scalars whose operands have these bits, if it need not run
    /// to give it.
    pub fn fold(&self, value: Value, operands: &[u128]) -> Option<u128> {
        let op = self.op(value).without_strictness();
        let ty = self.ty(value);
        let operand_ty = self.ty(*self.args(value).first()?);
        if ty.is_vector() || operand_ty.is_vector() || !self.goes_well(value, operands) {
            return None;
        }
        eval(op, ty, operand_ty, operands)
    }

    /// The same for an instruction that takes or gives a vector, with the lanes of each operand.
    pub fn fold_lanes(&self, value: Value, operands: &[&[u128]]) -> Option<Lanes> {
        let op = self.op(value).without_strictness();
        let operand_ty = self.ty(*self.args(value).first()?);
        if self.may_raise(value) {
            let lane = |at: usize| operands.iter().map(|lanes| lanes[at]).collect::<Lanes>();
            let mut lanes = (0..operand_ty.lanes() as usize).map(lane);
            if matches!(op, Op::Reduce(_) | Op::Machine(..))
                || !lanes.all(|lane| self.goes_well(value, &lane))
            {
                return None;
            }
        }
        eval_lanes(op, self.ty(value), operand_ty, operands)
    }

    /// Whether an instruction, or one of its lanes, raises nothing that anybody minds.
    fn goes_well(&self, value: Value, operands: &[u128]) -> bool {
        let worst_allowed = match self.op(value) {
            Op::Strict(_) => Exactness::Exact,
            _ if self.may_raise(value) => Exactness::Rounded,
            _ => return true,
        };
        let op = self.op(value).without_strictness();
        let from = self.ty(self.arg(value, 0)).lane();
        exactness(op, self.ty(value).lane(), from, operands) <= worst_allowed
    }

    /// Promises, for the whole function, that nobody minds floating-point exceptions.
    pub fn ignore_float_exceptions(&mut self) {
        for value in self.all_instructions().collect::<Vec<_>>() {
            if self.may_raise(value) {
                self.set_flags(value, self.flags(value) | Flags::NO_TRAP);
            }
        }
    }

    /// Permits, for the whole function, that sums and products of floats be regrouped.
    pub fn permit_regrouping(&mut self) {
        use BinaryOp::{FAdd, FMul, FSub};
        for value in self.all_instructions().collect::<Vec<_>>() {
            if matches!(self.op(value), Op::Binary(FAdd | FSub | FMul)) {
                self.set_flags(value, self.flags(value) | Flags::REGROUP);
            }
        }
    }

    /// Makes all the function's arithmetic on floats strict.
    pub fn make_floats_strict(&mut self) {
        for value in self.all_instructions().collect::<Vec<_>>() {
            if let Some(strict) = self.op(value).strict() {
                self.set_op(value, strict);
            }
        }
    }
}

fn significant_bits(float: Type) -> u32 {
    match float {
        Type::F32 => 24,
        Type::F64 => 53,
        _ => 64,
    }
}
