//! The instructions on bits that later processors have: `popcnt`, `lzcnt`, BMI and BMI2.
//!
//! | SSA | Instruction |
//! |---|---|
//! | `~a & b` | `andn` |
//! | `x & (x - 1)`, `x & -x`, `x ^ (x - 1)` | `blsr`, `blsi` and `blsmsk`, which work from the lowest set bit |
//! | `x & ((1 << n) - 1)` | `bzhi` |
//! | `x << n`, `x >> n` | `shlx`, `shrx` and `sarx`, whose count need not be in `%cl` |
//! | A rotation by a constant | `rorx` |
//!
//! None of them overwrites an operand, so they save copies too.

use glass_ssa::{BinaryOp, Op, Type, UnaryOp, Value};
use glass_target::Extension;

use super::{Selector, size_of};
use crate::lir::{Opcode, Operand, Reg, Size};

impl Selector<'_> {
    /// One of those for `left op right`, if it fits and may be used.
    pub fn bit_instruction(&mut self, op: BinaryOp, left: Value, right: Value) -> Option<Reg> {
        let ty = self.func.ty(left);
        if !self.features.has(Extension::Bmi) && !self.features.has(Extension::Bmi2) {
            return None;
        }
        match op {
            _ if !matches!(ty, Type::I32 | Type::I64) => None,
            BinaryOp::And | BinaryOp::Xor => {
                self.masking(op, left, right).or_else(|| self.masking(op, right, left))
            }
            _ if op.is_shift() && self.features.has(Extension::Bmi2) => {
                self.free_shift(op, left, right)
            }
            _ => None,
        }
    }

    fn masking(&mut self, op: BinaryOp, x: Value, mask: Value) -> Option<Reg> {
        let func = self.func;
        let size = size_of(func.ty(x));
        if !self.is_private(mask) || func.op(mask).is_immediate() {
            return None;
        }
        if op == BinaryOp::And
            && self.features.has(Extension::Bmi2)
            && let Some(count) = self.count_of_low_ones(mask)
        {
            // Unlike a shift, it does not take its count modulo the width.
            let count = self.count_register(count);
            let count =
                self.binary(Opcode::And, Size::Long, count, i64::from(func.ty(x).bits() - 1));
            let operands = [self.reg_or_memory(x, size), count.into()];
            return Some(self.compute(size, Opcode::Bzhi, size, &operands));
        }
        if !self.features.has(Extension::Bmi) {
            return None;
        }
        let opcode = match (op, func.op(mask)) {
            (BinaryOp::And, _) if self.minus_one(mask) == Some(x) => Opcode::Blsr,
            (BinaryOp::Xor, _) if self.minus_one(mask) == Some(x) => Opcode::Blsmsk,
            (BinaryOp::And, Op::Unary(UnaryOp::Neg)) if func.arg(mask, 0) == x => Opcode::Blsi,
            (BinaryOp::And, Op::Unary(UnaryOp::Not)) if self.immediate(x).is_none() => {
                let operands = [self.reg(func.arg(mask, 0)).into(), self.reg_or_memory(x, size)];
                return Some(self.compute(size, Opcode::Andn, size, &operands));
            }
            _ => return None,
        };
        let x = self.reg(x);
        Some(self.unary(opcode, size, x))
    }

    /// The `x` of `x - 1`.
    fn minus_one(&self, value: Value) -> Option<Value> {
        let (x, step) = match self.func.op(value) {
            Op::Binary(BinaryOp::Add) => (self.func.arg(value, 0), -1),
            Op::Binary(BinaryOp::Sub) => (self.func.arg(value, 0), 1),
            _ => return None,
        };
        (self.immediate(self.func.arg(value, 1)) == Some(step)).then_some(x)
    }

    /// The `n` of `(1 << n) - 1`, or of `~(-1 << n)`.
    fn count_of_low_ones(&self, mask: Value) -> Option<Value> {
        let (shift, expected) = match self.func.op(mask) {
            Op::Unary(UnaryOp::Not) => (self.func.arg(mask, 0), -1),
            _ => (self.minus_one(mask)?, 1),
        };
        let (shifted, count) = self.private_operands(shift, Op::Binary(BinaryOp::Shl))?;
        (self.immediate(shifted) == Some(expected)).then_some(count)
    }

    fn free_shift(&mut self, op: BinaryOp, x: Value, count: Value) -> Option<Reg> {
        let ty = self.func.ty(x);
        let (opcode, count) = match (op, self.func.as_bits(count)) {
            (BinaryOp::Shl, None) => (Opcode::Shlx, self.count_register(count).into()),
            (BinaryOp::LShr, None) => (Opcode::Shrx, self.count_register(count).into()),
            (BinaryOp::AShr, None) => (Opcode::Sarx, self.count_register(count).into()),
            (BinaryOp::RotateLeft, Some(left)) => {
                (Opcode::Rorx, Operand::Imm((left.wrapping_neg() % u128::from(ty.bits())) as i64))
            }
            _ => return None,
        };
        let operands = [self.reg_or_memory(x, size_of(ty)), count];
        Some(self.compute(size_of(ty), opcode, size_of(ty), &operands))
    }

    /// A register whose low bits are the count of a shift.
    fn count_register(&mut self, count: Value) -> Reg {
        let operand = self.shift_count(count, self.func.ty(count));
        operand.reg().unwrap_or_else(|| self.reg(count))
    }
}
