//! What instructions work on: registers, immediates and memory.
//!
//! Nearly any x86 instruction can take one operand from memory, at an address of the form
//! `displacement + base + index * scale`. Filling those parts well is much of what instruction
//! selection is about.

use glass_source::Symbol;
use glass_ssa::Intern;

use super::{Binding, Class, ConstantId, Fragment, Register, RegisterSet, SlotId, TableId, VReg};

/// How much data an instruction works on, and of what kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Size {
    /// An 8-bit integer.
    Byte,
    /// A 16-bit integer.
    Word,
    /// A 32-bit integer.
    Long,
    /// A 64-bit integer.
    Quad,
    /// One `float`.
    Float,
    /// One `double`.
    Double,
    /// A vector of 128 bits.
    Floats,
    /// One of 256.
    Wide,
    /// One `long double`.
    Extended,
}

impl Size {
    /// The width in bytes.
    pub fn bytes(self) -> u8 {
        match self {
            Size::Byte => 1,
            Size::Word => 2,
            Size::Long | Size::Float => 4,
            Size::Quad | Size::Double => 8,
            Size::Extended => 10,
            Size::Floats => 16,
            Size::Wide => 32,
        }
    }

    /// The kind of register that holds this much.
    pub fn class(self) -> Class {
        if self <= Size::Quad { Class::Int } else { Class::Float }
    }

    /// The smallest register of a class that holds so many bytes.
    pub fn of_register(class: Class, bytes: u64) -> Size {
        match (class, bytes) {
            (Class::Int, ..=4) => Size::Long,
            (Class::Int, _) => Size::Quad,
            (Class::Float, ..8) => Size::Float,
            (Class::Float, 8) => Size::Double,
            (Class::Float, ..=16) => Size::Floats,
            (Class::Float, _) => Size::Wide,
        }
    }

    /// The widest single move of at most `bytes` bytes.
    pub fn at_most(bytes: u64) -> Size {
        [Size::Byte, Size::Word, Size::Long, Size::Quad, Size::Floats]
            [bytes.ilog2().min(4) as usize]
    }
}

/// A register of either sort.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reg {
    /// One that the allocator has yet to place.
    Virtual(VReg),
    /// One of the machine's. Before allocation, only `%rsp` and a frame pointer appear like this.
    Physical(Register),
}

impl Reg {
    /// The machine register, if it is one.
    pub fn physical(self) -> Option<Register> {
        match self {
            Reg::Physical(register) => Some(register),
            Reg::Virtual(_) => None,
        }
    }

    /// The virtual register, if it is one.
    pub fn virtual_register(self) -> Option<VReg> {
        match self {
            Reg::Virtual(vreg) => Some(vreg),
            Reg::Physical(_) => None,
        }
    }
}

/// One operand. The first three kinds stand where the opcode's roles say, and the rest follow them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    /// A register.
    Reg(Reg),
    /// A number. It fits in 32 signed bits, except in a move to a register.
    Imm(i64),
    /// Memory, or for `lea` its address.
    Mem(Address),
    /// The function that a direct call goes to.
    Callee(Symbol, Reference),
    /// A value that is read from this very register: an argument, a dividend, a shift's count.
    Input(Reg, Register),
    /// A value that is written to this very register.
    Output(Reg, Register),
    /// Registers that are overwritten with nothing of use.
    Clobbers(RegisterSet),
    /// A register operand of inline assembly, which has no row in the table to give its role.
    Bound(Reg, Binding),
    /// Says that an indirect call or jump need not arrive at an `endbr64`.
    Untracked,
    /// The text of inline assembly.
    Template(Intern<Vec<Fragment>>),
    /// The news of an [`Opcode::Unwind`](super::Opcode::Unwind).
    Unwind(Unwind),
}

impl Operand {
    /// The register that the operand is, pinned or not.
    pub fn reg(&self) -> Option<Reg> {
        match *self {
            Operand::Reg(reg)
            | Operand::Input(reg, _)
            | Operand::Output(reg, _)
            | Operand::Bound(reg, _) => Some(reg),
            _ => None,
        }
    }

    /// That register, or those of its address.
    pub fn regs_mut(&mut self) -> impl Iterator<Item = &mut Reg> {
        let (first, second) = match self {
            Operand::Reg(reg)
            | Operand::Input(reg, _)
            | Operand::Output(reg, _)
            | Operand::Bound(reg, _) => (Some(reg), None),
            Operand::Mem(address) => (address.base.as_mut(), address.index.as_mut()),
            _ => (None, None),
        };
        first.into_iter().chain(second)
    }

    /// Whether it is a register that is written whatever the opcode.
    pub fn is_result(&self) -> bool {
        match *self {
            Operand::Bound(_, binding) => binding != Binding::Read,
            _ => matches!(self, Operand::Output(..)),
        }
    }

    /// Its address, if it is memory.
    pub fn address(&self) -> Option<&Address> {
        match self {
            Operand::Mem(address) => Some(address),
            _ => None,
        }
    }
}

impl From<Reg> for Operand {
    fn from(reg: Reg) -> Operand {
        Operand::Reg(reg)
    }
}

impl From<Register> for Operand {
    fn from(register: Register) -> Operand {
        Operand::Reg(Reg::Physical(register))
    }
}

impl From<Address> for Operand {
    fn from(address: Address) -> Operand {
        Operand::Mem(address)
    }
}

impl From<i64> for Operand {
    fn from(number: i64) -> Operand {
        Operand::Imm(number)
    }
}

/// `anchor + offset + base + index * scale`
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    /// The part that is not known until the frame is laid out, or the program is linked.
    pub anchor: Anchor,
    /// A constant number of bytes.
    pub offset: i32,
    /// A register that is added.
    pub base: Option<Reg>,
    /// A register that is scaled and added.
    pub index: Option<Reg>,
    /// 1, 2, 4 or 8.
    pub scale: u8,
}

impl Address {
    /// The anchor itself.
    pub fn of(anchor: Anchor) -> Address {
        Address { anchor, offset: 0, base: None, index: None, scale: 1 }
    }

    /// The address that a register holds.
    pub fn at(base: Reg) -> Address {
        Address { base: Some(base), ..Address::of(Anchor::None) }
    }

    /// The address a few bytes further on.
    pub fn plus(self, bytes: i32) -> Address {
        Address { offset: self.offset + bytes, ..self }
    }

    /// This address, which has no index, plus `index * scale`.
    pub fn indexed(self, index: Reg, scale: u8) -> Address {
        Address { index: Some(index), scale, ..self }
    }
}

/// The symbolic part of an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Anchor {
    /// Zero.
    None,
    /// An object in the frame. Like the next two, it will become a base register and an offset.
    Slot(SlotId),
    /// The arguments that the caller left on the stack.
    Incoming,
    /// The room for the stack arguments of a call.
    Outgoing,
    /// The end of that room, where `alloca` puts things.
    AboveOutgoing,
    /// A symbol.
    Symbol(Symbol, Reference),
    /// An entry of the constant pool.
    Constant(ConstantId),
    /// A jump table.
    Table(TableId),
    /// The thread pointer, which is the base of the segment `%fs`.
    Thread,
}

impl Anchor {
    /// Whether this is on the stack.
    pub fn is_in_frame(self) -> bool {
        use Anchor::*;
        matches!(self, Slot(_) | Incoming | Outgoing | AboveOutgoing)
    }
}

/// How code refers to a symbol, and so what the linker must fill in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reference {
    /// By its distance from the instruction. Such an address takes no registers.
    Relative,
    /// By its address, which fits in 32 bits in an executable that does not move.
    Absolute,
    /// To the entry of the global offset table that holds its address.
    Got,
    /// To its stub in the procedure linkage table.
    Plt,
    /// By its distance from the thread pointer: the *local exec* model.
    ThreadOffset,
    /// To the table entry that holds that distance: the *initial exec* model.
    GotThreadOffset,
    /// To the pair of entries that `__tls_get_addr` takes: the *general dynamic* model.
    ThreadDescriptor,
}

/// A change in where an unwinder finds the caller's frame. The *canonical frame address* is the
/// stack pointer as it was just before the call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unwind {
    /// That address is now this register plus this many bytes.
    FrameAddress(Register, i32),
    /// It is the same register as before, plus this many bytes.
    FrameOffset(i32),
    /// The caller's value of this register is at this offset from that address.
    Saved(Register, i32),
    /// This register holds the caller's value again.
    Restored(Register),
}
