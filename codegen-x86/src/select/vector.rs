//! Vectors, in SSE2: the part of the vector instruction set that every x86-64 machine has.
//!
//! It is full of holes. The small ones are filled here with a few instructions each. The optimizer
//! is told of the large ones and avoids them, so only SSA that was written by hand can meet one.

use glass_ssa::{BinaryOp, Comparison, Conversion, Op, Type, UnaryOp, Value};

use super::{Selected, Selector, size_of};
use crate::lir::{Opcode, Operand, Reg, Size};

impl Selector<'_> {
    pub fn select_vector(&mut self, value: Value) -> Selected<Reg> {
        let (func, op) = (self.func, self.func.op(value).without_strictness());
        let (args, ty) = (func.args(value), func.ty(value));
        let operand_ty = func.ty(args[0]);
        let selected = match op {
            Op::Splat => Some(self.splat(args[0])),
            Op::Unary(op) if op.is_float() => Some(self.float_unary(op, ty, args[0])),
            Op::Unary(op) => self.vector_unary(op, ty, args[0]),
            Op::Binary(op) if op.is_float() => Some(self.float_binary(op, ty, args[0], args[1])),
            Op::Binary(op) if op.is_shift() => self.vector_shift(op, ty, args[0], args[1]),
            Op::Binary(op) => {
                let (left, right) = (self.reg(args[0]), self.reg(args[1]));
                self.vector_binary(op, size_of(ty.lane()), left, right)
            }
            Op::Reduce(op) => self.reduce(op, size_of(ty), args[0]),
            Op::Compare(comparison) => self.vector_compare(comparison, args[0], args[1]),
            Op::Convert(conversion) => self.vector_convert(conversion, args[0]),
            _ => None,
        };
        match selected {
            Some(result) => Ok(result),
            None => self.error(format!(
                "SSE2 has no instruction for this `{}` of {operand_ty}",
                op.keyword()
            )),
        }
    }

    pub fn lanewise(
        &mut self,
        opcode: Opcode,
        lane: Size,
        left: Reg,
        right: impl Into<Operand>,
    ) -> Reg {
        self.compute(Size::Floats, opcode, lane, &[left.into(), right.into()])
    }

    /// Picks a 32-bit lane for each position.
    pub fn shuffle(&mut self, vector: Reg, lanes: [i64; 4]) -> Reg {
        let pattern = lanes.iter().rfold(0, |pattern, lane| pattern << 2 | lane);
        self.lanewise(Opcode::Pshufd, Size::Long, vector, pattern)
    }

    fn splat(&mut self, scalar: Value) -> Reg {
        let (ty, mut vector) = (self.func.ty(scalar), self.reg(scalar));
        if ty.is_int() {
            let size = size_of(ty).max(Size::Long);
            vector = self.compute(Size::Floats, Opcode::MovBits, size, &[vector.into()]);
        }
        for lane in [Size::Byte, Size::Word].into_iter().filter(|&lane| lane >= size_of(ty)) {
            vector = self.lanewise(Opcode::Punpckl, lane, vector, vector);
        }
        self.shuffle(vector, if ty.bits() == 64 { [0, 1, 0, 1] } else { [0; 4] })
    }

    fn vector_unary(&mut self, op: UnaryOp, ty: Type, operand: Value) -> Option<Reg> {
        let operand = self.reg(operand);
        match op {
            UnaryOp::Not => Some(self.invert(operand)),
            UnaryOp::Neg => {
                let zero = self.constant(Size::Floats, 0);
                Some(self.lanewise(Opcode::Psub, size_of(ty.lane()), zero, operand))
            }
            _ => None,
        }
    }

    fn invert(&mut self, vector: Reg) -> Reg {
        let ones = self.constant(Size::Floats, u128::MAX);
        self.binary(Opcode::Fxor, Size::Floats, vector, ones)
    }

    fn vector_binary(&mut self, op: BinaryOp, lane: Size, left: Reg, right: Reg) -> Option<Reg> {
        let (opcode, size) = match (op, lane) {
            (BinaryOp::Add, _) => (Opcode::Padd, lane),
            (BinaryOp::Sub, _) => (Opcode::Psub, lane),
            (BinaryOp::And, _) => (Opcode::Fand, Size::Floats),
            (BinaryOp::Or, _) => (Opcode::For, Size::Floats),
            (BinaryOp::Xor, _) => (Opcode::Fxor, Size::Floats),
            (BinaryOp::Mul, Size::Word) => (Opcode::Pmull, lane),
            (BinaryOp::Mul, Size::Long) => return Some(self.multiply_longs(left, right)),
            _ => return None,
        };
        Some(self.lanewise(opcode, size, left, right))
    }

    /// `pmuludq` multiplies only the even lanes, so the odd ones take a second turn.
    fn multiply_longs(&mut self, left: Reg, right: Reg) -> Reg {
        let odd = [left, right].map(|vector| self.shuffle(vector, [1, 1, 3, 3]));
        let [even, odd] = [[left, right], odd].map(|[left, right]| {
            let products = self.lanewise(Opcode::Pmuludq, Size::Quad, left, right);
            self.shuffle(products, [0, 2, 0, 0])
        });
        self.lanewise(Opcode::Punpckl, Size::Long, even, odd)
    }

    /// Every lane must have the same count.
    fn vector_shift(
        &mut self,
        op: BinaryOp,
        ty: Type,
        vector: Value,
        counts: Value,
    ) -> Option<Reg> {
        let (func, lane) = (self.func, ty.lane());
        let opcode = match (op, lane) {
            (_, Type::I8) => return None,
            (BinaryOp::Shl, _) => Opcode::Psll,
            (BinaryOp::LShr, _) => Opcode::Psrl,
            (BinaryOp::AShr, Type::I16 | Type::I32) => Opcode::Psra,
            _ => return None,
        };
        let mask = i64::from(lane.bits() - 1);
        let count = match func.op(counts) {
            Op::Vector(_) => Operand::Imm(func.as_uniform(counts)? as i64 & mask),
            Op::Splat => {
                let count = self.reg(func.arg(counts, 0));
                let count = self.binary(Opcode::And, Size::Long, count, mask);
                self.compute(Size::Floats, Opcode::MovBits, Size::Long, &[count.into()]).into()
            }
            _ => return None,
        };
        let vector = self.reg(vector);
        Some(self.lanewise(opcode, size_of(lane), vector, count))
    }

    /// Combines the upper half with the lower, again and again, until one lane is left.
    fn reduce(&mut self, op: BinaryOp, lane: Size, vector: Value) -> Option<Reg> {
        let mut vector = self.reg(vector);
        for bytes in [8, 4, 2, 1].into_iter().filter(|&bytes| bytes >= lane.bytes()) {
            let upper = match bytes {
                8 => self.shuffle(vector, [2, 3, 2, 3]),
                _ => self.lanewise(Opcode::Psrl, Size::Quad, vector, i64::from(bytes) * 8),
            };
            vector = self.vector_binary(op, lane, vector, upper)?;
        }
        Some(self.unary(Opcode::MovBits, lane.max(Size::Long), vector))
    }

    fn vector_compare(&mut self, comparison: Comparison, left: Value, right: Value) -> Option<Reg> {
        use Comparison::*;
        let lane = size_of(self.func.ty(left).lane());
        let opcode = match comparison {
            _ if lane == Size::Quad || comparison.is_unsigned() => return None,
            SLt | FGt | FGe => return self.vector_compare(comparison.swapped(), right, left),
            Ne | SLe | SGe => {
                let opposite = self.vector_compare(comparison.negated()?, left, right)?;
                return Some(self.invert(opposite));
            }
            Eq => Opcode::Pcmpeq,
            SGt => Opcode::Pcmpgt,
            _ => {
                let size = if lane == Size::Float { Size::Floats } else { Size::Doubles };
                return Some(self.float_mask(comparison, size, left, right));
            }
        };
        let (left, right) = (self.reg(left), self.reg(right));
        Some(self.lanewise(opcode, lane, left, right))
    }

    fn vector_convert(&mut self, conversion: Conversion, vector: Value) -> Option<Reg> {
        let opcode = match (conversion, self.func.ty(vector)) {
            (Conversion::SignedToFloat, Type::I32x4) => Opcode::Cvtdq2ps,
            (Conversion::FloatToSigned, Type::F32x4) => Opcode::Cvttps2dq,
            _ => return None,
        };
        let vector = self.reg(vector);
        Some(self.unary(opcode, Size::Floats, vector))
    }
}
