//! What a [`Target`] says of the machine, in the IR's terms. It is all that a pass knows of that.

use glass_ssa::{BinaryOp, Conversion, Op, Type, UnaryOp};
use glass_target::Target;

/// The questions that a pass can ask about an operation. The type is the result's, except for a
/// comparison or a reduction, where it is the operands'.
pub trait Abilities {
    /// Whether it takes a short run of instructions with no branch or call.
    fn is_legal(&self, op: Op, ty: Type) -> bool;

    /// About how many cycles it takes, where an addition takes one.
    fn cost(&self, op: Op, ty: Type) -> u32;
}

impl Abilities for Target {
    fn is_legal(&self, op: Op, ty: Type) -> bool {
        let operations = &self.operations;
        match op {
            Op::Select if ty.is_float() => operations.selects_floats && ty != Type::F80,
            // An `i128` is a pair of registers, and choosing a vector takes a branch.
            Op::Select => ty != Type::I128 && !ty.is_vector(),
            Op::Binary(op) if ty == Type::I128 => !op.is_division() && op != BinaryOp::RotateLeft,
            _ => true,
        }
    }

    fn cost(&self, op: Op, ty: Type) -> u32 {
        use BinaryOp::*;
        let costs = &self.costs;
        let cycles = match op {
            _ if op.is_immediate() => 0,
            Op::Phi | Op::Param(_) | Op::Slot(_) | Op::Extract(_) | Op::Jump => 0,
            Op::Lifetime(_) | Op::Convert(Conversion::Truncate | Conversion::Bitcast) => 0,
            Op::Binary(Mul | SMulHigh | UMulHigh) => costs.multiply,
            Op::Binary(FAdd | FSub | FMul) => costs.float_arithmetic,
            Op::Binary(SDiv | UDiv | SRem | URem | FDiv) | Op::Unary(UnaryOp::FSqrt) => {
                costs.divide
            }
            // A mask takes the bits of one side, its opposite those of the other, and they are joined.
            Op::Select if ty.is_float() => 3,
            Op::Load(_) => costs.load,
            Op::Reduce(_) => costs.reduce,
            Op::Unary(UnaryOp::CountOnes) => costs.count_ones,
            Op::Call(_) | Op::MemCopy(_) | Op::MemSet(_) => costs.call,
            _ => 1,
        };
        if ty == Type::I128 { 2 * cycles } else { cycles }
    }
}
