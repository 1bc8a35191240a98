//! Integer arithmetic of up to 64 bits.
//!
//! An 8-bit or 16-bit number lives in a 32-bit register with rubbish above it. Sums, products and
//! logic never carry information downward, so they can ignore that. Whatever does, such as a right
//! shift or a division, extends its operands first. A truth value is a byte that is 0 or 1.

use glass_ssa::{BinaryOp, Conversion, Extension, Op, Type, UnaryOp, Value};
use glass_target::Extension::{Lzcnt, Popcnt};

use super::{Selector, register_size, size_of};
use crate::lir::{Address, Opcode, Operand, RCX, Reg, Size};

impl Selector<'_> {
    pub fn select_integer(&mut self, value: Value) -> Reg {
        let (func, ty) = (self.func, self.func.ty(value));
        let (first, size) = (func.arg(value, 0), register_size(ty));
        if let Some(result) = self.absolute_value(value) {
            return result;
        }
        match func.op(value) {
            Op::Unary(op) => self.integer_unary(op, ty, first),
            Op::Binary(op) => self.integer_binary(op, ty, first, func.arg(value, 1)),
            Op::Convert(Conversion::ZeroExtend) => self.extended(first, Extension::Zero, size),
            Op::Convert(Conversion::SignExtend) => self.extended(first, Extension::Sign, size),
            _ => self.truncate(first, ty),
        }
    }

    /// The upper bits just become rubbish.
    pub fn truncate(&mut self, value: Value, to: Type) -> Reg {
        let low = self.reg(value);
        if to == Type::I1 { self.binary(Opcode::And, Size::Long, low, 1) } else { low }
    }

    fn integer_binary(&mut self, op: BinaryOp, ty: Type, left: Value, right: Value) -> Reg {
        let size = register_size(ty);
        let (left, right) =
            if op.is_commutative() { self.commuted(left, right) } else { (left, right) };
        if let Some(result) = self.bit_instruction(op, left, right) {
            return result;
        }
        match op {
            BinaryOp::Add => self.select_add(size, left, right),
            BinaryOp::And => self.select_and(size, left, right),
            BinaryOp::Mul => match self.immediate(right) {
                Some(factor) => {
                    let left = self.reg_or_memory(left, size);
                    self.compute(size, Opcode::ImulBy, size, &[left, factor.into()])
                }
                None => self.two_address(Opcode::Imul, size, left, right),
            },
            BinaryOp::Sub => self.two_address(Opcode::Sub, size, left, right),
            BinaryOp::Or => self.two_address(Opcode::Or, size, left, right),
            BinaryOp::Xor => self.two_address(Opcode::Xor, size, left, right),
            BinaryOp::SMulHigh | BinaryOp::UMulHigh => self.select_multiply_high(op, left, right),
            _ if op.is_shift() => self.select_shift(op, ty, left, right),
            _ => self.select_division(op, left, right),
        }
    }

    fn two_address(&mut self, opcode: Opcode, size: Size, left: Value, right: Value) -> Reg {
        let (left, right) = (self.reg(left), self.operand(right, size));
        self.binary(opcode, size, left, right)
    }

    /// `lea` adds two registers, one of them scaled, and a constant.
    fn select_add(&mut self, size: Size, left: Value, right: Value) -> Reg {
        let inner = self.private_operands(left, Op::Binary(BinaryOp::Add));
        let in_registers = |&(a, b): &(Value, Value)| {
            [a, b].iter().all(|&term| self.immediate(term).is_none() && !self.can_fold_load(term))
        };
        let ((a, b), offset) = match (inner.filter(in_registers), self.immediate(right)) {
            (Some(terms), Some(offset)) => (terms, offset as i32),
            _ => ((left, right), 0),
        };
        let scaled =
            |base, term| Some((base, self.scaled(term).filter(|_| self.is_private(term))?));
        let (base, (index, scale)) = match scaled(a, b).or_else(|| scaled(b, a)) {
            Some(terms) if self.immediate(terms.0).is_none() => terms,
            _ if offset != 0 => (a, (b, 1)),
            _ => return self.add(size, left, right),
        };
        let address = Address::at(self.reg(base)).indexed(self.reg(index), scale).plus(offset);
        self.unary(Opcode::Lea, size, address)
    }

    /// `add` overwrites an operand. If both are still needed, `lea` saves a copy.
    pub fn add(&mut self, size: Size, left: Value, right: Value) -> Reg {
        let survive = [left, right].map(|term| self.outlives_root(term));
        let (left, right) = (self.reg(left), self.operand(right, size));
        let address = match (right, survive) {
            (Operand::Imm(offset), [true, _]) => Address::at(left).plus(offset as i32),
            (Operand::Reg(right), [true, true]) => Address::at(left).indexed(right, 1),
            _ => return self.binary(Opcode::Add, size, left, right),
        };
        self.unary(Opcode::Lea, size, address)
    }

    /// A mask of whole low bytes is a zero extension, and any 32-bit mask clears the upper half.
    fn select_and(&mut self, size: Size, left: Value, right: Value) -> Reg {
        let kept = match self.func.as_bits(right) {
            Some(0xff) => Size::Byte,
            Some(0xffff) => Size::Word,
            Some(0xffff_ffff) => Size::Long,
            Some(mask @ ..0xffff_ffff) => {
                let operands = [self.reg(left).into(), self.number(Size::Long, mask as i64)];
                return self.compute(size, Opcode::And, Size::Long, &operands);
            }
            _ => return self.two_address(Opcode::And, size, left, right),
        };
        let source = self.reg_or_memory(left, kept);
        self.extend(source, kept, Extension::Zero, size)
    }

    fn select_shift(&mut self, op: BinaryOp, ty: Type, left: Value, count: Value) -> Reg {
        let size = register_size(ty);
        let (opcode, size, left) = match op {
            BinaryOp::Shl => (Opcode::Shl, size, self.reg(left)),
            BinaryOp::LShr => (Opcode::Shr, size, self.extended(left, Extension::Zero, size)),
            BinaryOp::AShr => (Opcode::Sar, size, self.extended(left, Extension::Sign, size)),
            _ => (Opcode::Rol, size_of(ty), self.reg(left)),
        };
        let count = self.shift_count(count, ty);
        self.binary(opcode, size, left, count)
    }

    /// A count is an immediate or is in `%cl`. The machine reads only its low five or six bits, so
    /// whatever leaves those alone can be skipped.
    pub fn shift_count(&mut self, mut count: Value, ty: Type) -> Operand {
        let (func, mask) = (self.func, u128::from(ty.bits() - 1));
        if let Some(bits) = func.as_bits(count) {
            return Operand::Imm((bits & mask) as i64);
        }
        let keeps_low_bits = |value| match func.op(value) {
            Op::Convert(Conversion::ZeroExtend | Conversion::SignExtend) => {
                func.ty(func.arg(value, 0)) != Type::I1
            }
            Op::Binary(BinaryOp::And) => {
                func.as_bits(func.arg(value, 1)).is_some_and(|bits| bits & mask == mask)
            }
            _ => false,
        };
        while keeps_low_bits(count)
            && (func.uses(count).len() == 1 || !matches!(func.op(count), Op::Binary(_)))
        {
            count = func.arg(count, 0);
        }
        let count = self.reg(count);
        let is_narrow = ty.bits() < 32;
        Operand::Input(
            if is_narrow {
                self.binary(Opcode::And, Size::Long, count, mask as i64)
            } else {
                count
            },
            RCX,
        )
    }

    fn integer_unary(&mut self, op: UnaryOp, ty: Type, operand: Value) -> Reg {
        let size = register_size(ty);
        let operand = match op {
            UnaryOp::LeadingZeros | UnaryOp::CountOnes => {
                self.extended(operand, Extension::Zero, size)
            }
            _ => self.reg(operand),
        };
        match (op, ty) {
            (UnaryOp::Neg, _) => self.unary(Opcode::Neg, size, operand),
            (UnaryOp::Not, Type::I1) => self.binary(Opcode::Xor, size, operand, 1),
            (UnaryOp::Not, _) => self.unary(Opcode::Not, size, operand),
            (UnaryOp::LeadingZeros, _) => self.leading_zeros(ty, operand),
            (UnaryOp::TrailingZeros, _) => self.unary(Opcode::Tzcnt, size, operand),
            (UnaryOp::CountOnes, _) => self.count_ones(size, operand),
            (_, Type::I8) => operand,
            (_, Type::I16) => self.binary(Opcode::Rol, Size::Word, operand, 8),
            _ => self.unary(Opcode::Bswap, size, operand),
        }
    }

    /// `bsr` numbers the highest set bit from the bottom, and flipping that number counts from the top.
    pub fn leading_zeros(&mut self, ty: Type, operand: Reg) -> Reg {
        let size = register_size(ty);
        if self.features.has(Lzcnt) && ty.bits() >= 32 {
            return self.unary(Opcode::Lzcnt, size, operand);
        }
        let highest = self.unary(Opcode::Bsr, size, operand);
        self.compute(
            size,
            Opcode::Xor,
            Size::Long,
            &[highest.into(), i64::from(ty.bits() - 1).into()],
        )
    }

    /// The first x86-64 machines lack `popcnt`. So add neighbouring bits, then pairs, then nibbles,
    /// and let a multiplication add up the bytes.
    pub fn count_ones(&mut self, size: Size, operand: Reg) -> Reg {
        if self.features.has(Popcnt) {
            return self.unary(Opcode::Popcnt, size, operand);
        }
        let repeated = |byte: u8| i64::from_le_bytes([byte; 8]);
        let mut counts = operand;
        for (width, byte) in [(1, 0x55), (2, 0x33), (4, 0x0f)] {
            let mask = self.number(size, repeated(byte));
            let shifted = self.binary(Opcode::Shr, size, counts, width);
            let [low, high] =
                [counts, shifted].map(|half| self.binary(Opcode::And, size, half, mask));
            counts = self.binary(Opcode::Add, size, low, high);
        }
        let total = self.multiply_by(size, counts, repeated(1));
        self.binary(Opcode::Shr, size, total, i64::from(size.bytes() - 1) * 8)
    }

    pub fn multiply_by(&mut self, size: Size, left: Reg, factor: i64) -> Reg {
        match self.number(size, factor) {
            factor @ Operand::Imm(_) => self.binary(Opcode::ImulBy, size, left, factor),
            factor => self.binary(Opcode::Imul, size, left, factor),
        }
    }
}
