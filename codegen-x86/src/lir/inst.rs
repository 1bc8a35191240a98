//! One instruction, and the questions that passes ask of it. The answers all come from the
//! opcode's row in the table and from the kinds of its operands.

use glass_source::Span;
use glass_ssa::{Intern, Value};
use smallvec::SmallVec;

use super::{
    Address, Condition, Effect, Flags, Form, Opcode, Operand, Properties, RSP, Reg, RegisterSet,
    Role, Size, VReg, caller_saved,
};

/// A machine instruction.
#[derive(Clone, Debug, PartialEq)]
pub struct Inst {
    /// What it does.
    pub opcode: Opcode,
    /// What stands for its row of the table, if the opcode is [`Opcode::Named`].
    pub form: Option<Intern<Form>>,
    /// Whether it has the encoding of AVX, which starts its mnemonic with a `v`.
    pub is_vex: bool,
    /// To how much.
    pub size: Size,
    /// What it asks of the flags, if it tests them.
    pub condition: Option<Condition>,
    /// What may be assumed of the memory that it touches.
    pub stability: Stability,
    /// One for each of the opcode's roles, destination first, and then any pinned registers.
    pub operands: SmallVec<[Operand; 3]>,
    /// Why it exists.
    pub origin: Origin,
}

/// Where an instruction came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// The source text.
    pub span: Span,
    /// The SSA value that it helps to compute. Frame code has none. The allocator's moves have the
    /// one that they carry, but only in a function that somebody follows.
    pub value: Option<Value>,
}

/// How the memory that an instruction touches may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stability {
    /// Not at all while the function runs.
    Constant,
    /// Only as the program's own stores and calls change it.
    Ordinary,
    /// At any time. The access is volatile or atomic, and must happen as written.
    Volatile,
}

/// What an instruction does with a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    /// Needs its value.
    Read,
    /// Gives it a value. A write of 8 or 16 bits leaves the rest, but nothing relies on that.
    Write,
}

impl Inst {
    /// An instruction with no condition, whose memory is ordinary.
    pub fn new(opcode: Opcode, size: Size, operands: &[Operand], origin: Origin) -> Inst {
        let operands = SmallVec::from_slice(operands);
        let stability = Stability::Ordinary;
        Inst {
            opcode,
            form: None,
            is_vex: false,
            size,
            condition: None,
            stability,
            operands,
            origin,
        }
    }

    /// Its opcode's row of the table.
    pub fn properties(&self) -> &'static Properties {
        match self.form {
            Some(form) => &form.as_ref().properties,
            None => self.opcode.properties(),
        }
    }

    /// Whether its [`Role::Tied`] operand is free to be in any register, as AVX lets it be.
    pub fn is_untied(&self) -> bool {
        self.is_vex && self.opcode != Opcode::Fcmov && self.form.is_none_or(|form| !form.keeps_tie)
    }

    /// The operands that the assembly shows or implies, each with its role.
    pub fn explicit(&self) -> impl DoubleEndedIterator<Item = (&Operand, Role)> {
        self.operands.iter().zip(self.properties().roles.iter().copied())
    }

    /// How much of the operand with this role is used.
    pub fn size_in_role(&self, role: Role) -> Size {
        match role {
            Role::ReadAs(size) => size,
            Role::Target => Size::Quad,
            _ => self.form.map_or(self.size, |form| form.size_in_role(role)),
        }
    }

    /// How many bytes it touches when the operand with this role is in memory.
    pub fn bytes_in_role(&self, role: Role) -> u8 {
        self.size_in_role(role).bytes()
    }

    /// Calls `visit` on each register, in order: those inside addresses and pinned ones too.
    pub fn visit_registers(&self, mut visit: impl FnMut(Reg, Usage)) {
        for (position, operand) in self.operands.iter().enumerate() {
            match *operand {
                Operand::Mem(address) => {
                    address.base.into_iter().for_each(|base| visit(base, Usage::Read));
                    address.index.into_iter().for_each(|index| visit(index, Usage::Read));
                }
                _ => operand.reg().into_iter().for_each(|reg| visit(reg, self.usage(position))),
            }
        }
    }

    /// Calls `visit` on each virtual register that it uses in this way.
    pub fn visit_virtuals(&self, wanted: Usage, mut visit: impl FnMut(VReg)) {
        self.visit_registers(|reg, usage| match reg {
            Reg::Virtual(vreg) if usage == wanted => visit(vreg),
            _ => {}
        });
    }

    /// What it does with the register that is the operand at a position.
    pub fn usage(&self, position: usize) -> Usage {
        let is_output = self.operands[position].is_result();
        let is_written = self.properties().roles.get(position) == Some(&Role::Write);
        if is_output || is_written { Usage::Write } else { Usage::Read }
    }

    /// The registers that it overwrites besides its operands.
    pub fn clobbers(&self) -> RegisterSet {
        match (self.properties().effect, self.operands.last()) {
            (Effect::Calls, _) => caller_saved(),
            (_, Some(&Operand::Clobbers(registers))) => registers,
            _ => RegisterSet::EMPTY,
        }
    }

    /// The machine registers that it reads, and those that it writes or clobbers.
    pub fn physical_registers(&self) -> (RegisterSet, RegisterSet) {
        let (mut read, mut written) = (RegisterSet::EMPTY, self.clobbers());
        self.visit_registers(|reg, usage| match (reg, usage) {
            (Reg::Physical(register), Usage::Read) => read.insert(register),
            (Reg::Physical(register), Usage::Write) => written.insert(register),
            (Reg::Virtual(_), _) => {}
        });
        (read, written)
    }

    /// What it does with the flags.
    pub fn flags(&self) -> Flags {
        self.properties().flags
    }

    /// Whether it ends a block.
    pub fn is_terminator(&self) -> bool {
        self.properties().effect == Effect::Terminates
    }

    /// Whether it may touch any memory at all, or must otherwise keep its place in the block.
    pub fn is_barrier(&self) -> bool {
        matches!(self.properties().effect, Effect::Barrier | Effect::Calls | Effect::Terminates)
            || self.stability == Stability::Volatile
            || self.operands.first() == Some(&RSP.into())
    }

    /// Whether it loads through a memory operand.
    pub fn loads(&self) -> bool {
        self.has_memory_in(|role| !matches!(role, Role::Write | Role::Address))
    }

    /// Whether it stores through a memory operand.
    pub fn stores(&self) -> bool {
        self.has_memory_in(|role| matches!(role, Role::Write | Role::Update))
    }

    fn has_memory_in(&self, wanted: impl Fn(Role) -> bool) -> bool {
        self.explicit().any(|(operand, role)| operand.address().is_some() && wanted(role))
    }

    /// Whether it matters even if nothing reads the registers and flags that it writes.
    pub fn has_side_effects(&self) -> bool {
        self.is_barrier() || self.stores() || self.properties().effect == Effect::X87
    }

    /// Whether its result is just its first input.
    pub fn is_identity(&self) -> bool {
        use Opcode::*;
        match (self.opcode, self.operands.last()) {
            (Add | Sub | Or | Xor | Shl | Shr | Sar | Rol, Some(Operand::Imm(0))) => true,
            (And, Some(Operand::Imm(-1))) | (ImulBy, Some(Operand::Imm(1))) => true,
            (Lea, Some(&Operand::Mem(address))) => {
                address.base.is_some_and(|base| address == Address::at(base))
            }
            _ => false,
        }
    }

    /// Whether it only gives one register a value that is the same wherever it runs.
    pub fn is_rematerializable(&self) -> bool {
        let is_fixed = |operand: &Operand| match operand {
            Operand::Mem(address) => address.base.is_none() && address.index.is_none(),
            _ => matches!(operand, Operand::Imm(_)),
        };
        matches!(self.operands.first(), Some(Operand::Reg(Reg::Virtual(_))))
            && self.operands[1..].iter().all(is_fixed)
            && self.flags() == Flags::Kept
            && !self.has_side_effects()
            && (self.stability == Stability::Constant || !self.loads())
    }
}
