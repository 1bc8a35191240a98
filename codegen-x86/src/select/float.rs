//! `float` and `double`, in the low lane of a vector register.
//!
//! Arithmetic maps one to one. The sign is a bit, to be flipped or cleared with a mask. The gap in
//! the instruction set is unsigned 64-bit integers, which must go by way of signed ones.

use glass_ssa::{BinaryOp, Conversion, Extension, Op, Type, UnaryOp, Value};
use glass_target::library::Library;
use smallvec::smallvec;

use super::builder::Item;
use super::vector::FROM_THREE;
use super::{Parts, Selected, Selector, register_size, size_of};
use crate::lir::{Condition, Opcode, Reg, Size, Stability};

impl Selector<'_> {
    /// A strict operation gets the usual code, which later passes may neither move nor delete.
    pub fn select_strict(&mut self, value: Value) -> Selected<Parts> {
        let start = self.stream.len();
        let args = self.func.args(value);
        let parts = match self.func.op(value).without_strictness() {
            Op::Compare(comparison) if !self.func.ty(value).is_vector() => {
                let condition = self.compare_floats(comparison, args[0], args[1]);
                smallvec![self.truth_value(condition)]
            }
            _ => self.select_arithmetic(value)?,
        };
        for item in &mut self.stream[start..] {
            if let Item::Inst(inst) = item {
                inst.stability = Stability::Volatile;
            }
        }
        Ok(parts)
    }

    pub fn select_float(&mut self, value: Value) -> Reg {
        let (func, ty) = (self.func, self.func.ty(value));
        let first = func.arg(value, 0);
        match func.op(value).without_strictness() {
            Op::Unary(op) => self.float_unary(op, ty, first),
            Op::Binary(op) => self.float_binary(op, ty, first, func.arg(value, 1)),
            Op::Convert(Conversion::FloatToFloat) => {
                let opcode = if ty == Type::F64 { Opcode::Cvtss2sd } else { Opcode::Cvtsd2ss };
                let source = self.reg(first);
                self.unary(opcode, size_of(ty), source)
            }
            Op::Convert(Conversion::SignedToFloat) => {
                let size = register_size(func.ty(first));
                let integer = self.extended(first, Extension::Sign, size);
                self.signed_to_float(integer, size, size_of(ty))
            }
            Op::Convert(Conversion::UnsignedToFloat) => self.unsigned_to_float(first, size_of(ty)),
            Op::Convert(Conversion::FloatToUnsigned) if ty == Type::I64 => {
                self.float_to_unsigned(first)
            }
            op => {
                let is_signed = op == Op::Convert(Conversion::FloatToSigned);
                let source = self.reg(first);
                let size = if is_signed { register_size(ty) } else { Size::Quad };
                self.float_to_signed(source, func.ty(first), size)
            }
        }
    }

    fn float_binary(&mut self, op: BinaryOp, ty: Type, left: Value, right: Value) -> Reg {
        let opcode = match op {
            BinaryOp::FAdd => Opcode::Fadd,
            BinaryOp::FSub => Opcode::Fsub,
            BinaryOp::FMul => Opcode::Fmul,
            _ => Opcode::Fdiv,
        };
        let (left, right) =
            if op.is_commutative() { self.commuted(left, right) } else { (left, right) };
        let (left, right) = (self.reg(left), self.reg_or_memory(right, size_of(ty)));
        self.binary(opcode, size_of(ty), left, right)
    }

    fn float_unary(&mut self, op: UnaryOp, ty: Type, operand: Value) -> Reg {
        let operand = self.reg(operand);
        let lane_bits = ty.bits();
        let signs =
            (1..=128 / lane_bits).fold(0, |signs, lane| signs | 1 << (lane * lane_bits - 1));
        let (opcode, mask) = match op {
            UnaryOp::FNeg => (Opcode::Fxor, signs),
            UnaryOp::FAbs => (Opcode::Fand, !signs),
            _ => return self.unary(Opcode::Fsqrt, size_of(ty), operand),
        };
        let mask = self.pooled(mask, 16);
        self.compute(size_of(ty), opcode, Size::Floats, &[operand.into(), mask.into()])
    }

    /// If a call is of `floor`, `ceil` or `trunc`, and SSE4.1 can do that, the number for its direction.
    pub fn rounding_direction(&self, call: Value) -> Option<i64> {
        let func = self.func;
        if !self.options.optimize || !self.features.has(glass_target::Extension::Sse41) {
            return None;
        }
        let callee = self.global(func.callee(call)?).filter(|global| !global.is_defined())?;
        let (direction, ty) = match callee.library()? {
            Library::Floor => (1, Type::F64),
            Library::Floorf => (1, Type::F32),
            Library::Ceil => (2, Type::F64),
            Library::Ceilf => (2, Type::F32),
            Library::Trunc => (3, Type::F64),
            Library::Truncf => (3, Type::F32),
            _ => return None,
        };
        let &[_, operand] = func.args(call) else { return None };
        (func.ty(call) == ty && func.ty(operand) == ty).then_some(direction)
    }

    /// Rounds in place, so as not to wait for another register's upper lanes.
    pub fn round(&mut self, number: Value, direction: i64) -> Reg {
        const WITHOUT_INEXACT: i64 = 8;
        let size = size_of(self.func.ty(number));
        let number = (self.reg(number).into(), size);
        let inputs = [number, number, ((direction | WITHOUT_INEXACT).into(), Size::Byte)];
        let mnemonic = if size == Size::Float { "roundss" } else { "roundsd" };
        self.named(mnemonic, FROM_THREE, size, &inputs)
    }

    /// The conversion writes only the low lane. Starting from zero spares it a wait for the others.
    fn signed_to_float(&mut self, integer: Reg, from: Size, to: Size) -> Reg {
        let opcode = if to == Size::Float { Opcode::Cvtsi2ss } else { Opcode::Cvtsi2sd };
        let zero = self.in_place(|this| this.constant(to, 0));
        self.compute(to, opcode, from, &[zero.into(), integer.into()])
    }

    /// A number that looks negative is halved, converted and doubled. Its lowest bit is kept in the
    /// half, so that the rounding comes out the same.
    fn unsigned_to_float(&mut self, value: Value, to: Size) -> Reg {
        let integer = self.extended(value, Extension::Zero, Size::Quad);
        let direct = self.signed_to_float(integer, Size::Quad, to);
        if self.func.ty(value) != Type::I64 {
            return direct;
        }
        let (large, done) = (self.new_block(0.01), self.new_block(1.0));
        let result = self.add_parameters(done, [to].into_iter())[0];
        self.emit(Opcode::Cmp, Size::Quad, &[integer.into(), 0.into()]);
        self.branch(Condition::Less, self.edge_to(large, &[]), self.edge_to(done, &[direct]));

        self.label(large);
        let half = self.binary(Opcode::Shr, Size::Quad, integer, 1);
        let lowest = self.binary(Opcode::And, Size::Quad, integer, 1);
        let half = self.binary(Opcode::Or, Size::Quad, half, lowest);
        let half = self.signed_to_float(half, Size::Quad, to);
        let doubled = self.binary(Opcode::Fadd, to, half, half);
        self.jump_from(large, done, &[doubled]);
        self.label(done);
        result
    }

    fn float_to_signed(&mut self, source: Reg, from: Type, to: Size) -> Reg {
        self.unary(
            if from == Type::F32 { Opcode::Cvttss2si } else { Opcode::Cvttsd2si },
            to,
            source,
        )
    }

    /// A number of `2^63` or more loses that much before the signed conversion, and gets it back as
    /// the top bit. A smaller one loses zero. Both subtractions are exact, so they raise nothing.
    fn float_to_unsigned(&mut self, value: Value) -> Reg {
        let (source, ty) = (self.reg(value), self.func.ty(value));
        let size = size_of(ty);
        let limit_bits = match ty {
            Type::F32 => 2f32.powi(63).to_bits().into(),
            _ => 2f64.powi(63).to_bits().into(),
        };
        let limit = self.pooled(limit_bits, size.bytes());
        self.emit(Opcode::Ucomi, size, &[source.into(), limit.into()]);
        let (top_bit, excess) = self.excess_over_signed();

        let mut excess = self.compute(Size::Float, Opcode::MovBits, Size::Long, &[excess.into()]);
        if ty == Type::F64 {
            excess = self.unary(Opcode::Cvtss2sd, size, excess);
        }
        let reduced = self.binary(Opcode::Fsub, size, source, excess);
        let signed = self.float_to_signed(reduced, ty, Size::Quad);
        self.binary(Opcode::Xor, Size::Quad, signed, top_bit)
    }

    /// After a number has been compared with `2^63`: that much if it was as large, and otherwise
    /// zero. The amount comes twice, as an integer and as the bits of a `float`.
    pub fn excess_over_signed(&mut self) -> (Reg, Reg) {
        let is_large = self.truth_value(Condition::AboveEqual);
        let integer = self.binary(Opcode::Shl, Size::Quad, is_large, 63);
        let mask = self.binary(Opcode::Sar, Size::Quad, integer, 63);
        let float = self.binary(Opcode::And, Size::Long, mask, i64::from(2f32.powi(63).to_bits()));
        (integer, float)
    }

    pub fn select_bitcast(&mut self, value: Value, to: Type) -> Parts {
        let (from, parts) = (self.func.ty(value), self.parts(value));
        let (source, result) = (size_of(from), size_of(to));
        if source.class() == result.class() {
            return parts;
        }
        smallvec![self.compute(result, Opcode::MovBits, source.min(result), &[parts[0].into()])]
    }
}
