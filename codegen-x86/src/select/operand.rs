//! A value as an operand: in a register, as an immediate, or still in memory.
//!
//! A load can become its user's memory operand if nothing else wants it, and no store between the
//! two could have changed what it reads.
//!
//! A constant that no instruction can hold is put in a register afresh for each use, so that it
//! ties up no register in between. In a loop it is put there once, beforehand. That is never a
//! loss, since the allocator makes a constant again rather than spill it.

use glass_ssa::{Block, Extension, Func, Loop, Loops, Op, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::builder::Item;
use super::{Parts, Selector, part_sizes, register_size, size_of};
use crate::lir::{Address, Anchor, Class, ConstantId, Inst, Opcode, Operand, Reg, Size, Stability};

/// What is known of the constants that have been needed so far.
#[derive(Default)]
pub(super) struct Constants {
    pool: FxHashMap<([u128; 2], u8), ConstantId>,
    /// Where the current block's constants are made, if not in place.
    preheader: Option<Block>,
    hoisted: FxHashMap<Block, Vec<Inst>>,
    registers: FxHashMap<(Block, Opcode, Size, Option<Operand>), Reg>,
    has_call: FxHashMap<Loop, bool>,
}

impl Selector<'_> {
    /// The registers that hold a value.
    pub fn parts(&mut self, value: Value) -> Parts {
        let ty = self.func.ty(value);
        match self.func.op(value) {
            Op::Vector(lanes) => smallvec![self.vector_constant(&ty.bytes_of(&lanes))],
            Op::Const(bits) => {
                let halves = [bits.get() as u64, (bits.get() >> 64) as u64];
                part_sizes(ty)
                    .zip(halves)
                    .map(|(size, half)| self.constant(size, half.into()))
                    .collect()
            }
            Op::Undef => part_sizes(ty).map(|size| self.undefined(size)).collect(),
            _ if self.is_fixed_address(value) => {
                let address = self.address(value);
                smallvec![self.address_in_register(address)]
            }
            _ => self.promise(value),
        }
    }

    /// The same, for a use that would have to copy a constant if it were kept anywhere else.
    pub fn parts_in_place(&mut self, value: Value) -> Parts {
        self.in_place(|this| this.parts(value))
    }

    /// Runs `select` with constants made where they are used.
    pub fn in_place<T>(&mut self, select: impl FnOnce(&mut Self) -> T) -> T {
        let preheader = self.constants.preheader.take();
        let result = select(self);
        self.constants.preheader = preheader;
        result
    }

    /// The register that holds a value, or its low part.
    pub fn reg(&mut self, value: Value) -> Reg {
        self.parts(value)[0]
    }

    /// The value, if it is an integer that an instruction can hold.
    pub fn immediate(&self, value: Value) -> Option<i64> {
        match self.func.ty(value) {
            Type::I1 => self.func.as_bits(value).map(|bit| bit as i64),
            _ => i32::try_from(self.func.as_int(value)?).ok().map(i64::from),
        }
    }

    pub fn reg_or_immediate(&mut self, value: Value) -> Operand {
        self.immediate(value).map_or_else(|| self.reg(value).into(), Operand::Imm)
    }

    /// A register or memory, for an instruction that reads `size` of it.
    pub fn reg_or_memory(&mut self, value: Value, size: Size) -> Operand {
        let ty = self.func.ty(value);
        match self.func.op(value) {
            Op::Const(bits) if size.class() == Class::Float && bits.get() != 0 => {
                self.pooled(bits.get(), size.bytes()).into()
            }
            _ if ty.is_vector() => self.vector_or_memory(value, size),
            Op::Load(_) if size.bytes() <= size_of(ty).bytes() && self.can_fold_load(value) => {
                self.address(self.func.arg(value, 0)).into()
            }
            _ => self.reg(value).into(),
        }
    }

    /// Whichever kind of operand is cheapest.
    pub fn operand(&mut self, value: Value, size: Size) -> Operand {
        self.immediate(value).map_or_else(|| self.reg_or_memory(value, size), Operand::Imm)
    }

    /// Whether the current instruction may do this load itself.
    pub fn can_fold_load(&self, value: Value) -> bool {
        let func = self.func;
        matches!(func.op(value), Op::Load(access) if access.is_plain())
            && self.is_private(value)
            && func.users(value).all(|user| user == self.root || self.is_private(user))
    }

    /// Whether a value has one use, and could as well be computed at the current instruction.
    pub fn is_private(&self, value: Value) -> bool {
        self.func.uses(value).len() == 1 && self.epochs[value] == self.epochs[self.root]
    }

    /// The operands of a private value, if it is this operation.
    pub fn private_operands(&self, value: Value, op: Op) -> Option<(Value, Value)> {
        let func = self.func;
        (func.op(value) == op && self.is_private(value))
            .then(|| (func.arg(value, 0), func.arg(value, 1)))
    }

    /// A guess at whether a value is still needed after the current instruction.
    pub fn outlives_root(&self, value: Value) -> bool {
        self.promised[value].is_some() || !self.is_in_same_loop(value)
    }

    /// Whether a value is computed as often as the current instruction, as far as loops go.
    pub fn is_in_same_loop(&self, value: Value) -> bool {
        let (Some((_, loops)), Some(home)) = (&self.estimates, self.func.block_of(value)) else {
            return true;
        };
        loops.innermost(self.block).is_none_or(|id| loops.contains(id, home))
    }

    /// An integer in a register, made `size` wide.
    pub fn extended(&mut self, value: Value, extension: Extension, size: Size) -> Reg {
        let (func, ty) = (self.func, self.func.ty(value));
        if size_of(ty) >= size {
            return self.reg(value);
        }
        if let Some(bits) = func.as_bits(value) {
            let is_signed = extension == Extension::Sign;
            return self.constant(size, if is_signed { ty.signed(bits) as u128 } else { bits });
        }
        let source = self.reg_or_memory(value, size_of(ty));
        if ty == Type::I1 && extension == Extension::Sign {
            let bit = self.extend(source, Size::Byte, Extension::Zero, size);
            return self.unary(Opcode::Neg, size, bit);
        }
        self.extend(source, size_of(ty), extension, size)
    }

    /// Writing 32 bits clears the upper half, so zero extension never needs a 64-bit instruction.
    pub fn extend(&mut self, source: Operand, from: Size, extension: Extension, to: Size) -> Reg {
        let (opcode, size) = match (extension, from) {
            (Extension::Zero, Size::Byte) => (Opcode::Movzb, Size::Long),
            (Extension::Zero, Size::Word) => (Opcode::Movzw, Size::Long),
            (Extension::Zero, _) => (Opcode::Movzl, Size::Long),
            (Extension::Sign, Size::Byte) => (Opcode::Movsb, to),
            (Extension::Sign, Size::Word) => (Opcode::Movsw, to),
            (Extension::Sign, _) => (Opcode::Movsl, to),
        };
        self.compute(to, opcode, size, &[source])
    }

    /// A register that holds these bits.
    pub fn constant(&mut self, size: Size, bits: u128) -> Reg {
        let (opcode, written, source) = match size.class() {
            Class::Float if bits == 0 => (Opcode::Fzero, size, None),
            Class::Float => (Opcode::Mov, size, Some(self.pooled(bits, size.bytes()).into())),
            Class::Int if size < Size::Quad || bits as u64 >> 32 == 0 => {
                (Opcode::Mov, Size::Long, Some(Operand::Imm((bits as i32).into())))
            }
            Class::Int => (Opcode::Mov, size, Some(Operand::Imm(bits as i64))),
        };
        self.invariant(size, opcode, written, source)
    }

    /// A 32-bit or 64-bit number, as an immediate if it can be one.
    pub fn number(&mut self, size: Size, number: i64) -> Operand {
        match i32::try_from(number) {
            _ if size <= Size::Long => Operand::Imm((number as i32).into()),
            Ok(_) => Operand::Imm(number),
            Err(_) => self.constant(size, number as u128).into(),
        }
    }

    pub fn undefined(&mut self, size: Size) -> Reg {
        self.compute(size, Opcode::Undefined, size, &[])
    }

    /// The address of these bits in the constant pool.
    pub fn pooled(&mut self, bits: u128, bytes: u8) -> Address {
        self.pooled_blocks([bits, 0], bytes)
    }

    /// The same for up to twice as many.
    pub fn pooled_blocks(&mut self, blocks: [u128; 2], bytes: u8) -> Address {
        let pool = &mut self.code.constants;
        let entry = (blocks, bytes);
        let id = self.constants.pool.entry(entry).or_insert_with(|| pool.push(entry));
        Address::of(Anchor::Constant(*id))
    }

    /// Whether the current block's constants are made before a loop.
    pub fn hoists_constants(&self) -> bool {
        self.constants.preheader.is_some()
    }

    /// The result of an instruction that gives the same wherever it runs.
    pub fn invariant(
        &mut self,
        result: Size,
        opcode: Opcode,
        size: Size,
        source: Option<Operand>,
    ) -> Reg {
        let key = self.constants.preheader.map(|preheader| (preheader, opcode, result, source));
        if let Some(&reg) = key.and_then(|key| self.constants.registers.get(&key)) {
            return reg;
        }
        let reg = self.compute(result, opcode, size, source.as_slice());
        self.last_inst().stability = Stability::Constant;
        if let Some(key) = key
            && let Some(Item::Inst(inst)) = self.stream.pop()
        {
            self.constants.hoisted.entry(key.0).or_default().push(inst);
            self.constants.registers.insert(key, reg);
        }
        reg
    }

    /// Emits the constants that later loops have left for the current block to make.
    pub fn emit_hoisted_constants(&mut self) {
        self.runs.push(self.stream.len());
        let insts = self.constants.hoisted.remove(&self.block).unwrap_or_default();
        self.stream.extend(insts.into_iter().map(Item::Inst));
    }

    /// Decides where the current block's constants are made: before the loops around it, as far
    /// out as they have no calls. Across a call, a constant would need a callee-saved register.
    pub fn place_hoisted_constants(&mut self) {
        self.constants.preheader = None;
        let Some((frequencies, loops)) = &self.estimates else { return };
        let (func, known) = (self.func, &mut self.constants.has_call);
        let mut has_call = |id| *known.entry(id).or_insert_with(|| may_call(func, loops, id));
        let outermost = loops.around(self.block).take(3).take_while(|&id| !has_call(id)).last();
        let preheader = outermost.and_then(|id| func.dominators().parent(loops[id].header));
        self.constants.preheader =
            preheader.filter(|&before| frequencies.block(before) < frequencies.block(self.block));
    }

    /// Which operand of a commutative operation is better as the right one, which may be an
    /// immediate or memory.
    pub fn commuted(&self, left: Value, right: Value) -> (Value, Value) {
        let merit = |value| match self.func.op(value) {
            Op::Const(_) | Op::Vector(_) => 2,
            _ => u8::from(
                self.can_fold_load(value)
                    && register_size(self.func.ty(value)) == size_of(self.func.ty(value)),
            ),
        };
        if merit(left) > merit(right) { (right, left) } else { (left, right) }
    }
}

/// Whether a loop has a call. A huge one is taken to, which keeps thousands of constants from being live all through it.
fn may_call(func: &Func, loops: &Loops, id: Loop) -> bool {
    const MOST_BLOCKS: usize = 500;
    if loops.is_too_big(id) || loops[id].blocks.len() > MOST_BLOCKS {
        return true;
    }
    let mut values = loops[id].blocks.iter().flat_map(|&block| func.instructions(block));
    values.any(|value| matches!(func.op(value), Op::Call(_)))
}
