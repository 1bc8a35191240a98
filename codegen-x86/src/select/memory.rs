//! Loads, stores, and copying and filling memory.
//!
//! A store of what was just loaded from the same place, and changed, is one instruction:
//! `addl $1, (%rdi)`. A short copy is a few moves, of which the last may overlap the one before:
//! seven bytes are bytes 0 to 3 and bytes 3 to 6.

use glass_ssa::{Access, BinaryOp, Conversion, Op, Ordering, Type, Value};
use glass_target::Features;

use super::builder::Item;
use super::wide::half_opcodes;
use super::{Parts, Selected, Selector, part_sizes, size_of};
use crate::lir::{Address, Opcode, Operand, RCX, RDI, RSI, Reg, RegisterSet, Size, Stability};

/// The longest copy or fill that is done without a call.
const MAX_INLINE_BYTES: u64 = 128;

impl Selector<'_> {
    /// A narrow load writes the whole register, so as not to depend on its old value.
    pub fn load(&mut self, size: Size, address: Address) -> Reg {
        match size {
            Size::Byte => self.unary(Opcode::Movzb, Size::Long, address),
            Size::Word => self.unary(Opcode::Movzw, Size::Long, address),
            _ => self.unary(Opcode::Mov, size, address),
        }
    }

    pub fn store(&mut self, size: Size, address: Address, source: impl Into<Operand>) {
        self.emit(Opcode::Mov, size, &[address.into(), source.into()]);
    }

    pub fn load_parts(&mut self, address: Address, sizes: impl Iterator<Item = Size>) -> Parts {
        sizes.zip([0, 8]).map(|(size, offset)| self.load(size, address.plus(offset))).collect()
    }

    pub fn store_parts(
        &mut self,
        address: Address,
        parts: &[Reg],
        sizes: impl Iterator<Item = Size>,
    ) {
        for ((size, offset), &part) in sizes.zip([0, 8]).zip(parts) {
            self.store(size, address.plus(offset), part);
        }
    }

    pub fn select_load(&mut self, pointer: Value, ty: Type, access: Access) -> Parts {
        let address = self.address(pointer);
        if access.ordering.is_some() && ty == Type::I128 {
            return self.load_pair_atomically(address);
        }
        self.accessing(access, |this| this.load_parts(address, part_sizes(ty)))
    }

    pub fn select_store(&mut self, pointer: Value, value: Value, access: Access) {
        let ty = self.func.ty(value);
        let is_ordered = access.ordering == Some(Ordering::SequentiallyConsistent);
        if access.ordering.is_some() && (ty == Type::I128 || is_ordered && !ty.is_float()) {
            self.select_atomic(glass_ssa::AtomicOp::Exchange, pointer, value);
            return;
        }
        let address = self.address(pointer);
        if !access.is_plain() || !self.update_in_place(pointer, address, value) {
            self.accessing(access, |this| this.store_value(address, value));
        }
        if is_ordered {
            self.select_fence(Ordering::SequentiallyConsistent);
        }
    }

    /// Runs `select`, and marks the instructions that make the access if it is not a plain one.
    fn accessing<T>(&mut self, access: Access, select: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.stream.len();
        let result = select(self);
        for item in self.stream[start..].iter_mut().filter(|_| !access.is_plain()) {
            if let Item::Inst(inst) = item
                && (inst.loads() || inst.stores())
            {
                inst.stability = Stability::Volatile;
            }
        }
        result
    }

    pub fn store_value(&mut self, address: Address, value: Value) {
        let (func, ty) = (self.func, self.func.ty(value));
        if self.store_from_vector(address, value) {
            return;
        }
        if self.is_x87_expression(value) {
            self.push_x87(value);
            self.emit(Opcode::Fstp, Size::Extended, &[address.into()]);
        } else if let Some(bits) = func.as_bits(value)
            && let Ok(number) = i32::try_from(ty.signed(bits))
            && ty.bits() <= 64
        {
            self.store(Size::at_most(ty.bytes()), address, i64::from(number));
        } else {
            let parts = self.parts(value);
            self.store_parts(address, &parts, part_sizes(ty));
        }
    }

    /// Selects `*pointer = *pointer op other` as one instruction, if `value` is that.
    fn update_in_place(&mut self, pointer: Value, address: Address, value: Value) -> bool {
        use BinaryOp::*;
        let (func, ty) = (self.func, self.func.ty(value));
        // C computes in `int`, but the low bits of these operations need only their operands' low bits.
        let unwrap = |value, conversions: &[Conversion]| match func.op(value) {
            Op::Convert(it) if conversions.contains(&it) && self.is_private(value) => {
                func.arg(value, 0)
            }
            _ => value,
        };
        let value = unwrap(value, &[Conversion::Truncate]);
        let Op::Binary(op @ (Add | Sub | And | Or | Xor)) = func.op(value) else { return false };
        let is_old_value = |operand| {
            let load = unwrap(operand, &[Conversion::ZeroExtend, Conversion::SignExtend]);
            func.ty(load) == ty && self.can_fold_load(load) && func.arg(load, 0) == pointer
        };
        let other = match [0, 1].map(|index| func.arg(value, index)) {
            _ if !self.is_private(value) || func.ty(value).is_vector() => return false,
            [left, right] if is_old_value(left) => right,
            [left, right] if is_old_value(right) && op.is_commutative() => left,
            _ => return false,
        };
        if func.ty(value) == Type::I128 {
            return ty == Type::I128 && self.update_pair(op, address, other);
        }
        let other = match self.reg_or_immediate(other) {
            Operand::Imm(number) => Operand::Imm(ty.signed(number as u128) as i64),
            other => other,
        };
        self.emit(half_opcodes(op)[0], size_of(ty), &[address.into(), address.into(), other]);
        true
    }

    /// The same for a sum or a difference of 128 bits, which takes one instruction for each half.
    fn update_pair(&mut self, op: BinaryOp, address: Address, other: Value) -> bool {
        if !matches!(op, BinaryOp::Add | BinaryOp::Sub) {
            return false;
        }
        let halves = self.pair(other);
        for ((opcode, half), offset) in half_opcodes(op).into_iter().zip(halves).zip([0, 8]) {
            let place = Operand::from(address.plus(offset));
            self.emit(opcode, Size::Quad, &[place, place, half.into()]);
        }
        true
    }

    pub fn select_memory_copy(&mut self, args: &[Value], access: Access) -> Selected<()> {
        match self.short_length(args[2]) {
            Some(bytes) => {
                let (to, from) = (self.address(args[0]), self.address(args[1]));
                if self.may_be_fresh_words(bytes, access) {
                    self.copy_by_words(to, from, bytes);
                } else {
                    self.accessing(access, |this| this.copy(to, from, bytes));
                }
            }
            None => _ = self.call_library("memcpy", args, &[])?,
        }
        Ok(())
    }

    pub fn select_memory_set(&mut self, args: &[Value], access: Access) -> Selected<()> {
        let (Some(byte), Some(bytes)) = (self.func.as_bits(args[1]), self.short_length(args[2]))
        else {
            return self.call_library("memset", args, &[]).map(drop);
        };
        let (to, pattern) = (self.address(args[0]), u128::from_le_bytes([byte as u8; 16]));
        let vector =
            (bytes >= 16 && self.features.vectors).then(|| self.constant(Size::Floats, pattern));
        for (offset, size) in moves(bytes, self.features) {
            let source = match (size, vector) {
                (Size::Floats, Some(vector)) => vector.into(),
                (Size::Byte, _) => Operand::Imm((pattern as i8).into()),
                (Size::Word, _) => Operand::Imm((pattern as i16).into()),
                _ => self.number(size, pattern as i64),
            };
            self.accessing(access, |this| this.store(size, to.plus(offset), source));
        }
        Ok(())
    }

    fn short_length(&self, length: Value) -> Option<u64> {
        self.func
            .as_bits(length)
            .map(|bytes| bytes as u64)
            .filter(|&bytes| bytes <= MAX_INLINE_BYTES)
    }

    /// Copies without a call, which would disturb the arguments of one that is being prepared.
    pub fn copy(&mut self, to: Address, from: Address, bytes: u64) {
        if bytes <= MAX_INLINE_BYTES {
            for (offset, size) in moves(bytes, self.features) {
                let part = self.load(size, from.plus(offset));
                self.store(size, to.plus(offset), part);
            }
            return;
        }
        let [to, from] = [to, from].map(|address| self.address_in_register(address));
        let count = self.constant(Size::Quad, bytes.into());
        let pinned =
            [Operand::Input(to, RDI), Operand::Input(from, RSI), Operand::Input(count, RCX)];
        let changed = Operand::Clobbers(RegisterSet::of(&[RDI, RSI, RCX]));
        self.emit(Opcode::RepMovs, Size::Byte, &pinned).operands.push(changed);
    }

    pub fn select_prefetch(&mut self, pointer: Value) {
        let address = self.address(pointer);
        self.emit(Opcode::Prefetch, Size::Byte, &[address.into()]);
    }
}

/// The offsets and sizes of the fewest moves that cover so many bytes.
fn moves(bytes: u64, features: Features) -> impl Iterator<Item = (i32, Size)> {
    let register = if features.vectors { 16 } else { 8 };
    let widest = u64::from(Size::at_most(bytes.clamp(1, register)).bytes());
    (0..bytes).step_by(widest as usize).map(move |offset| {
        let width = (bytes - offset).next_power_of_two().min(widest);
        (offset.min(bytes - width) as i32, Size::at_most(width))
    })
}
