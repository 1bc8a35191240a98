//! Vectors, which the pass `legalize` has cut to fit the machine.
//!
//! So nearly every operation is one instruction, which the target's table names. A few instructions
//! have no operation of their own, and that pass writes them like this:
//!
//! | SSA | Instruction |
//! |---|---|
//! | `and (not a), b` | `pandn` |
//! | `mul i64 (and a, 0xffffffff), (and b, 0xffffffff)` | `pmuludq` |
//! | `mul i64 (ashr (shl a, 32), 32), …` | `pmuldq` |
//! | `shl a, (splat n)` | `pslld`. Any other `splat` has become a shuffle, so this one is just a count |
//! | `shuffle (ssat a), (ssat b)` | `packssdw`, in `shuffle.rs` |
//!
//! A shift by a count for each lane has had those counts brought into range.

use glass_ssa::{BinaryOp, Comparison, Conversion, Op, Type, UnaryOp, Value};
use glass_target::Target;

use super::{Selected, Selector, register_size, size_of};
use crate::lir::{Address, Form, Opcode, Operand, Reg, Role, Size};

use Role::*;
pub(super) const FROM_ONE: &[Role] = &[Write, Read];
pub(super) const FROM_TWO: &[Role] = &[Write, Tied, Read];
/// The last operand is an immediate or a mask.
pub(super) const FROM_THREE: &[Role] = &[Write, Tied, Read, ReadRegister];
pub(super) const FROM_REGISTERS: &[Role] = &[Write, ReadRegister, ReadRegister];
/// Without AVX-512, what is shifted cannot be in memory.
pub(super) const SHIFTED: &[Role] = &[Write, Tied, ReadRegister];

impl Selector<'_> {
    /// An operation that takes or gives a vector, and has a result.
    pub fn select_vector(&mut self, value: Value) -> Selected<Reg> {
        let func = self.func;
        let args = func.args(value);
        if let Some(operand) = self.viewed(value) {
            return Ok(self.view(operand, size_of(func.ty(value))));
        }
        match func.op(value).without_strictness() {
            Op::Shuffle(picks) => self.select_shuffle(value, &picks),
            Op::Lane(index) => self.select_lane(args[0], index, None),
            Op::SetLane(index) => self.select_set_lane(args[0], index, args[1]),
            Op::Splat => Ok(self.count_for_all(args[0])),
            Op::Blend => self.select_blend(args[0], args[1], args[2]),
            Op::SignBits => self.select_sign_bits(args[0]),
            Op::LoadMasked => self.select_load_masked(args[0], args[1]),
            Op::Convert(conversion) => self.vector_convert(conversion, args[0], func.ty(value)),
            Op::Unary(UnaryOp::Not) => Ok(self.invert(args[0])),
            Op::Unary(op) => self.vector_unary(op, args[0]),
            Op::Binary(op) if op.is_shift() => self.vector_shift(op, args[0], args[1]),
            Op::Binary(op) => self.vector_binary(op, args[0], args[1]),
            Op::Compare(comparison) => {
                let commutes = comparison == Comparison::Eq;
                self.lanewise(comparison.keyword(), commutes, args[0], args[1])
            }
            op @ (Op::Dot | Op::SumDifferences) => {
                self.lanewise(op.keyword(), true, args[0], args[1])
            }
            _ => self.not_legal(),
        }
    }

    /// The instruction for an operation on the lanes of a type, which must fill a register.
    pub fn mnemonic(&self, operation: &str, ty: Type) -> Selected<&'static str> {
        self.conversion_mnemonic(operation, ty, None)
    }

    fn conversion_mnemonic(
        &self,
        operation: &str,
        from: Type,
        to_bits: Option<u32>,
    ) -> Selected<&'static str> {
        let vectors = &Target::DEFAULT.vectors;
        match vectors.instruction(operation, from.lane().bits(), to_bits, self.features) {
            Some(instruction) => Ok(instruction.mnemonic),
            None => self.not_legal(),
        }
    }

    pub fn not_legal<T>(&self) -> Selected<T> {
        let keyword = self.func.op(self.root).keyword();
        self.error(format!(
            "no instruction does this `{keyword}`: the pass `legalize` must run first"
        ))
    }

    /// A view that is wanted in a register of its own size, as the argument of a phi is.
    fn view(&mut self, operand: Value, size: Size) -> Reg {
        let source = self.behind_views(operand);
        let reg = self.reg(source);
        if size <= size_of(self.func.ty(source)) {
            return reg;
        }
        self.compute(size, Opcode::Widen, size, &[reg.into()])
    }

    fn lanewise(
        &mut self,
        operation: &str,
        commutes: bool,
        mut left: Value,
        mut right: Value,
    ) -> Selected<Reg> {
        let ty = self.func.ty(left);
        let size = size_of(ty);
        let mnemonic = self.mnemonic(operation, ty)?;
        let merit = |value| match self.func.op(value) {
            Op::Vector(_) => 1,
            _ => 2 * u8::from(self.foldable_load(value, size).is_some()),
        };
        if commutes && merit(left) > merit(right) {
            std::mem::swap(&mut left, &mut right);
        }
        let inputs = [(self.vector(left).into(), size), (self.vector_or_memory(right, size), size)];
        let result = self.named(mnemonic, FROM_TWO, size, &inputs);
        if commutes {
            self.amend_form(Form::commuting);
        }
        Ok(result)
    }

    fn vector_binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Selected<Reg> {
        let func = self.func;
        if op == BinaryOp::And {
            for (inverted, other) in [(left, right), (right, left)] {
                let inverted = self.behind_views(inverted);
                if func.op(inverted) == Op::Unary(UnaryOp::Not) {
                    return self.and_not(func.arg(inverted, 0), other);
                }
            }
        }
        if op == BinaryOp::Mul && func.ty(left).lane() == Type::I64 {
            return self.multiply_halves(left, right);
        }
        self.lanewise(op.keyword(), op.is_commutative(), left, right)
    }

    fn and_not(&mut self, inverted: Value, other: Value) -> Selected<Reg> {
        let ty = self.func.ty(other);
        let size = size_of(ty);
        let inputs =
            [(self.vector(inverted).into(), size), (self.vector_or_memory(other, size), size)];
        Ok(self.named(self.mnemonic("and_not", ty)?, FROM_TWO, size, &inputs))
    }

    fn multiply_halves(&mut self, left: Value, right: Value) -> Selected<Reg> {
        let func = self.func;
        let ty = func.ty(left);
        let operand_of = |value: Value, op: BinaryOp, constant: u128| {
            let is_it = func.op(value) == Op::Binary(op)
                && func.as_uniform(func.arg(value, 1)) == Some(constant);
            is_it.then(|| func.arg(value, 0))
        };
        let unsigned = |value| operand_of(value, BinaryOp::And, u32::MAX.into());
        let signed = |value| operand_of(operand_of(value, BinaryOp::AShr, 32)?, BinaryOp::Shl, 32);
        let (operation, factors) =
            match (unsigned(left), unsigned(right), signed(left), signed(right)) {
                (Some(left), Some(right), ..) => ("umul_halves", [left, right]),
                (.., Some(left), Some(right)) => ("smul_halves", [left, right]),
                _ => return self.not_legal(),
            };
        let size = size_of(ty);
        let inputs = factors.map(|factor| (self.vector(factor).into(), size));
        let result = self.named(self.mnemonic(operation, ty)?, FROM_TWO, size, &inputs);
        self.amend_form(Form::commuting);
        Ok(result)
    }

    fn invert(&mut self, vector: Value) -> Reg {
        let size = size_of(self.func.ty(vector));
        let ones = self.vector_constant(&vec![u8::MAX; size.bytes().into()]);
        let inputs = [(ones.into(), size), (self.vector_or_memory(vector, size), size)];
        let result = self.named("pxor", FROM_TWO, size, &inputs);
        self.amend_form(Form::commuting);
        result
    }

    fn vector_unary(&mut self, op: UnaryOp, operand: Value) -> Selected<Reg> {
        let ty = self.func.ty(operand);
        let size = size_of(ty);
        let input = (self.vector_or_memory(operand, size), size);
        Ok(self.named(self.mnemonic(op.keyword(), ty)?, FROM_ONE, size, &[input]))
    }

    fn vector_shift(&mut self, op: BinaryOp, vector: Value, counts: Value) -> Selected<Reg> {
        let ty = self.func.ty(vector);
        let count = match self.func.as_uniform(counts) {
            Some(count) => Operand::Imm(count as i64),
            None if self.func.op(counts) == Op::Splat => self.reg(counts).into(),
            None => return self.lanewise(op.keyword(), false, vector, counts),
        };
        let mnemonic = self.mnemonic(&format!("{}_all", op.keyword()), ty)?;
        let inputs = [(self.vector(vector).into(), size_of(ty)), (count, Size::Floats)];
        Ok(self.named(mnemonic, SHIFTED, size_of(ty), &inputs))
    }

    /// The machine takes the low 64 bits of a vector register as the count for every lane.
    fn count_for_all(&mut self, scalar: Value) -> Reg {
        let mask = i64::from(self.func.ty(scalar).bits() - 1);
        let count = self.reg(scalar);
        let count = self.binary(Opcode::And, Size::Long, count, mask);
        self.compute(Size::Floats, Opcode::MovBits, Size::Long, &[count.into()])
    }

    fn vector_convert(&mut self, conversion: Conversion, vector: Value, to: Type) -> Selected<Reg> {
        let from = self.func.ty(vector);
        let mnemonic =
            self.conversion_mnemonic(conversion.keyword(), from, Some(to.lane().bits()))?;
        let size = if from.bytes() == 2 { Size::Word } else { size_of(from) };
        // From memory, a conversion to narrower lanes would need a suffix to give its size.
        let (roles, input): (&[Role], Operand) = if to.bytes() < from.bytes() {
            (&[Write, ReadRegister], self.vector(vector).into())
        } else {
            (FROM_ONE, self.vector_or_memory(vector, size))
        };
        Ok(self.named(mnemonic, roles, size_of(to).max(Size::Floats), &[(input, size)]))
    }

    fn select_blend(&mut self, mask: Value, if_true: Value, if_false: Value) -> Selected<Reg> {
        let ty = self.func.ty(if_true);
        let size = size_of(ty);
        let inputs = [
            (self.vector(if_false).into(), size),
            (self.vector_or_memory(if_true, size), size),
            (self.vector(mask).into(), size),
        ];
        Ok(self.named(self.mnemonic("blend", ty)?, FROM_THREE, size, &inputs))
    }

    fn select_sign_bits(&mut self, vector: Value) -> Selected<Reg> {
        let ty = self.func.ty(vector);
        let input = (self.vector(vector).into(), size_of(ty));
        let mnemonic = self.mnemonic("sign_bits", ty)?;
        Ok(self.named(mnemonic, &[Write, ReadRegister], Size::Quad, &[input]))
    }

    fn select_load_masked(&mut self, pointer: Value, mask: Value) -> Selected<Reg> {
        let ty = self.func.ty(mask);
        let size = size_of(ty);
        let inputs = [(self.vector(mask).into(), size), (self.address(pointer).into(), size)];
        Ok(self.named(self.mnemonic("load_masked", ty)?, FROM_TWO, size, &inputs))
    }

    pub fn select_store_masked(
        &mut self,
        pointer: Value,
        vector: Value,
        mask: Value,
    ) -> Selected<()> {
        let ty = self.func.ty(mask);
        let operands =
            [self.address(pointer).into(), self.vector(mask).into(), self.vector(vector).into()];
        let operands = operands.map(|operand: Operand| (operand, size_of(ty)));
        self.emit_named(self.mnemonic("store_masked", ty)?, FROM_REGISTERS, &operands);
        Ok(())
    }

    /// Stores a lane, or the upper block, straight from its register, if `value` is one and the
    /// machine can. Says whether it did.
    pub fn store_from_vector(&mut self, address: Address, value: Value) -> bool {
        let func = self.func;
        let ty = func.ty(value);
        if ty.is_vector() {
            if !self.store_upper_block(address, value) {
                let vector = self.vector(value);
                self.store(size_of(ty), address, vector);
            }
            return true;
        }
        let Op::Lane(index) = func.op(value) else { return false };
        let vector = func.arg(value, 0);
        if index == 0 && ty.bits() >= 32 {
            let vector = self.vector(vector);
            self.store(if ty.bits() == 32 { Size::Float } else { Size::Double }, address, vector);
            return true;
        }
        self.features.has(glass_target::Extension::Sse41)
            && self.is_private(value)
            && self.select_lane(vector, index, Some(address)).is_ok()
    }

    /// Takes a lane to a register, and gives that. If there is a `place` in memory, the lane goes there.
    fn select_lane(&mut self, vector: Value, index: u32, place: Option<Address>) -> Selected<Reg> {
        let ty = self.func.ty(vector);
        let source = self.vector(vector);
        let size = register_size(ty.lane());
        if index == 0 && place.is_none() {
            let is_float = ty.lane().is_float();
            return Ok(if is_float { source } else { self.unary(Opcode::MovBits, size, source) });
        }
        let mnemonic = self.mnemonic("lane", ty)?;
        let inputs = [(source.into(), Size::Floats), (i64::from(index).into(), Size::Byte)];
        let Some(place) = place else {
            return Ok(self.named(mnemonic, FROM_REGISTERS, size, &inputs));
        };
        let operands = [(place.into(), size_of(ty.lane())), inputs[0], inputs[1]];
        self.emit_named(mnemonic, FROM_REGISTERS, &operands);
        Ok(source)
    }

    fn select_set_lane(&mut self, vector: Value, index: u32, scalar: Value) -> Selected<Reg> {
        let func = self.func;
        let ty = func.ty(scalar);
        if index == 0 && func.op(vector) == Op::Undef {
            return Ok(self.integer_to_vector(scalar));
        }
        // `insertps` has the lane in the middle of its immediate.
        let (operation, index) =
            if ty.is_float() { ("set_float_lane", index << 4) } else { ("set_lane", index) };
        let inputs = [
            (self.vector(vector).into(), Size::Floats),
            (self.reg_or_memory(scalar, size_of(ty)), size_of(ty)),
            (i64::from(index).into(), Size::Byte),
        ];
        Ok(self.named(self.mnemonic(operation, ty)?, FROM_THREE, Size::Floats, &inputs))
    }

    fn integer_to_vector(&mut self, scalar: Value) -> Reg {
        let size = register_size(self.func.ty(scalar));
        match self.reg_or_memory(scalar, size) {
            memory @ Operand::Mem(_) => {
                let size = if size == Size::Long { Size::Float } else { Size::Double };
                self.compute(Size::Floats, Opcode::Mov, size, &[memory])
            }
            register => self.compute(Size::Floats, Opcode::MovBits, size, &[register]),
        }
    }
}
