//! Instructions as text, in AT&T syntax: the source comes before the destination, a suffix gives
//! the size, and an address reads `offset(base,index,scale)`.
//!
//! The dumps use the same printer. Code that is not yet allocated reads `v3 = addl v2, v1`.

use super::text::Text;
use crate::frame::PAGE;
use crate::lir::{
    Address, Anchor, BlockId, Class, Condition, Fragment, Inst, Opcode, Operand, Reference, Reg,
    Role, Size, Style, Suffix, Unwind, register_name,
};

const SIZED: [&str; 8] = ["b", "w", "l", "q", "ss", "sd", "ps", "ps"];
const LANES: [&str; 4] = ["b", "w", "d", "q"];

/// Prints the instructions of one function.
pub(super) struct Printer<'a> {
    pub text: &'a mut Text,
    /// The function's number, which keeps its local labels apart from the others'. A dump has none.
    pub number: Option<usize>,
}

impl Printer<'_> {
    /// Prints one instruction, without the line's ends. A jump's targets are left to the caller.
    pub fn inst(&mut self, inst: &Inst) {
        match (inst.opcode, &inst.operands[..]) {
            (Opcode::Unwind, &[Operand::Unwind(news)]) => self.unwind(news),
            (Opcode::Asm, &[Operand::Template(fragments), ..]) => {
                fragments.iter().for_each(|&fragment| self.fragment(fragment, inst))
            }
            (
                Opcode::Zero | Opcode::Fzero | Opcode::Fsqrt | Opcode::Cvtss2sd | Opcode::Cvtsd2ss,
                &[Operand::Reg(reg @ Reg::Physical(_)), ..],
            ) => {
                self.mnemonic(inst);
                let source = inst.operands.get(1).and_then(Operand::reg).unwrap_or(reg);
                // Clearing the lower half of a register clears it all.
                let size = inst.size.min(Size::Floats);
                self.text.put(" ");
                if inst.is_vex {
                    self.reg(source, size).put(", ");
                }
                self.reg(source, size).put(", ");
                self.reg(reg, size);
            }
            // The register comes first among the operands, but it is the source.
            (Opcode::Xadd, &[addend @ Operand::Reg(Reg::Physical(_)), .., memory]) => {
                self.mnemonic(inst);
                self.text.put(" ");
                self.operand(&addend, inst.size);
                self.text.put(", ");
                self.operand(&memory, inst.size);
            }
            (Opcode::Fcmov, [to, _, from]) if self.number.is_some() => {
                self.select_float(inst, [*to, *from])
            }
            (Opcode::ProbeTo, [goal]) if self.number.is_some() => self.probe_to(goal),
            (Opcode::CallTls, [Operand::Mem(descriptor), ..]) => self.call_tls(descriptor),
            _ => {
                self.mnemonic(inst);
                self.operands(inst);
            }
        }
    }

    fn mnemonic(&mut self, inst: &Inst) {
        let properties = inst.properties();
        let touches_memory = || inst.operands.iter().any(|operand| operand.address().is_some());
        let suffix = match (inst.opcode, inst.size) {
            // `movss` between registers would merge, and so wait for the destination's old value.
            (Opcode::Mov, size) if size.class() == Class::Float && !touches_memory() => "aps",
            (Opcode::Mov, Size::Floats | Size::Wide) => "ups",
            (Opcode::SignFill, Size::Long) => return self.text.0.push_str("cltd"),
            (Opcode::Fld | Opcode::Fstp, Size::Float) => "s",
            (Opcode::Fld | Opcode::Fstp, Size::Double) => "l",
            (Opcode::Fld | Opcode::Fstp, _) => "t",
            (Opcode::Fistp, Size::Word) => "s",
            (Opcode::Fistp, Size::Long) => "l",
            (Opcode::Fistp, _) => "q",
            (_, size) => match properties.suffix {
                Suffix::Bare => "",
                Suffix::Sized => SIZED[size as usize],
                Suffix::Lanes => LANES[size as usize],
                Suffix::Conditional => inst.condition.map_or("", Condition::suffix),
            },
        };
        if inst.operands.contains(&Operand::Untracked) {
            self.text.put("notrack ");
        }
        if inst.is_vex && !properties.mnemonic.starts_with('v') {
            self.text.put("v");
        }
        self.text.put(properties.mnemonic).put(suffix);
    }

    fn operands(&mut self, inst: &Inst) {
        let mut separator = " ";
        for (position, &role) in inst.properties().roles.iter().enumerate().rev() {
            let Some(operand) = inst.operands.get(position) else { continue };
            let is_implied = match operand {
                Operand::Reg(Reg::Virtual(_)) => role == Role::Write,
                _ => role == Role::Tied && !inst.is_untied(),
            };
            if is_implied {
                continue;
            }
            self.text.put(std::mem::replace(&mut separator, ", "));
            if role == Role::Target && !matches!(operand, Operand::Callee(..)) {
                self.text.put("*");
            }
            let size = match inst.form {
                // Those that read a byte or a word of a general register name 32 bits of it.
                Some(form) if form.is_for_vectors() => form.sizes[position].max(Size::Long),
                Some(form) => form.sizes[position],
                None => inst.size_in_role(role),
            };
            self.operand(operand, size);
        }
    }

    pub fn operand(&mut self, operand: &Operand, size: Size) {
        match *operand {
            Operand::Reg(reg)
            | Operand::Input(reg, _)
            | Operand::Output(reg, _)
            | Operand::Bound(reg, _) => {
                self.reg(reg, size);
            }
            Operand::Imm(number) => _ = self.text.put("$").number(number),
            Operand::Mem(address) => self.address(&address),
            Operand::Callee(name, reference) => _ = self.text.symbol(name).put(modifier(reference)),
            Operand::Clobbers(_)
            | Operand::Untracked
            | Operand::Template(_)
            | Operand::Unwind(_) => {}
        }
    }

    pub fn reg(&mut self, reg: Reg, size: Size) -> &mut Text {
        match reg {
            Reg::Virtual(vreg) => self.text.put("%v").number(vreg.index()),
            Reg::Physical(register) => self.text.put(register_name(register, size)),
        }
    }

    fn address(&mut self, address: &Address) {
        let has_registers = address.base.is_some() || address.index.is_some();
        self.anchor(address.anchor);
        match address.anchor {
            Anchor::None | Anchor::Thread if address.offset == 0 && has_registers => {
                &mut *self.text
            }
            Anchor::None | Anchor::Thread => self.text.number(address.offset),
            _ => self.text.addend(address.offset.into()),
        };
        if has_registers {
            self.text.put("(");
            if let Some(base) = address.base {
                self.reg(base, Size::Quad);
            }
            if let Some(index) = address.index {
                self.text.put(",");
                self.reg(index, Size::Quad);
                if address.scale != 1 {
                    self.text.put(",").number(address.scale);
                }
            }
            self.text.put(")");
        } else if is_relative(address.anchor) {
            self.text.put("(%rip)");
        }
    }

    fn anchor(&mut self, anchor: Anchor) {
        match anchor {
            Anchor::None => return,
            Anchor::Slot(slot) => self.text.put("slot").number(slot.index()),
            Anchor::Incoming => self.text.put("incoming"),
            Anchor::Outgoing => self.text.put("outgoing"),
            Anchor::AboveOutgoing => self.text.put("above_outgoing"),
            Anchor::Symbol(name, reference) => self.text.symbol(name).put(modifier(reference)),
            Anchor::Constant(constant) => self.local("C", constant.index()),
            Anchor::Table(table) => self.local("T", table.index()),
            Anchor::Thread => self.text.put("%fs:"),
        };
    }

    /// A label that stays out of the symbol table, because it starts with `.L`.
    pub fn local(&mut self, kind: &str, index: usize) -> &mut Text {
        match self.number {
            Some(number) => self.text.put(".L").number(number).put("_").put(kind).number(index),
            None => self.text.put(if kind.is_empty() { "L" } else { kind }).number(index),
        }
    }

    pub fn label(&mut self, block: BlockId) -> &mut Text {
        self.local("", block.index())
    }

    pub fn unwind(&mut self, news: Unwind) {
        let name = |register| register_name(register, Size::Quad);
        let text = self.text.put(".cfi_");
        match news {
            Unwind::FrameAddress(base, by) => {
                text.put("def_cfa ").put(name(base)).put(", ").number(by)
            }
            Unwind::FrameOffset(by) => text.put("def_cfa_offset ").number(by),
            Unwind::Saved(register, at) => {
                text.put("offset ").put(name(register)).put(", ").number(at)
            }
            Unwind::Restored(register) => text.put("restore ").put(name(register)),
        };
    }

    fn fragment(&mut self, fragment: Fragment, inst: &Inst) {
        let (operand, style) = match fragment {
            Fragment::Text(text) => return self.text.0.push_str(text.as_str()),
            Fragment::Operand(position, style) => (&inst.operands[position], style),
        };
        match (style, operand, operand.reg()) {
            (Style::Suffix(size), ..) => _ = self.text.put(SIZED[size as usize]),
            (Style::Bare, _, Some(Reg::Physical(register))) => {
                self.text.put(register_name(register, Size::Quad).trim_start_matches('%'));
            }
            (Style::WideVector(family), _, Some(Reg::Physical(register))) => {
                self.text.put(&register_name(register, Size::Quad).replace("xmm", family));
            }
            (Style::UpperHalf, Operand::Mem(address), _) => self.address(&address.plus(8)),
            (Style::Pointee, _, Some(pointer)) => self.address(&Address::at(pointer)),
            (Style::HighByte, _, Some(Reg::Physical(register))) => {
                self.text.put(&register_name(register, Size::Word).replace('x', "h"));
            }
            (Style::Sized(size), ..) => self.operand(operand, size),
            _ => self.operand(operand, Size::Quad),
        }
    }

    /// SSE has no conditional move. `1f` is the next label called `1`.
    fn select_float(&mut self, inst: &Inst, operands: [Operand; 2]) {
        let skip = inst.condition.expect("a conditional move has a condition").negated();
        self.text.put("j").put(skip.suffix()).put(" 1f\n\t");
        let copy = Inst::new(Opcode::Mov, inst.size, &operands, inst.origin);
        self.inst(&Inst { is_vex: inst.is_vex, ..copy });
        self.text.put("\n1:");
    }

    fn probe_to(&mut self, goal: &Operand) {
        self.text.put("1:\tsubq $").number(PAGE).put(", %rsp\n\t");
        self.text.put(Opcode::Probe.properties().mnemonic).put("\n\tcmpq ");
        self.operand(goal, Size::Quad);
        self.text.put(", %rsp\n\tjne 1b");
    }

    /// The prefixes pad the pair to 16 bytes, so that the linker can put a faster model in its place.
    fn call_tls(&mut self, descriptor: &Address) {
        self.text.put(".byte 0x66\n\tleaq ");
        self.address(descriptor);
        self.text.put(", %rdi\n\t.value 0x6666\n\trex64\n\tcall __tls_get_addr@PLT");
    }
}

/// Whether an address with no registers is reached from the instruction pointer.
fn is_relative(anchor: Anchor) -> bool {
    matches!(anchor, Anchor::Symbol(..) | Anchor::Constant(_) | Anchor::Table(_))
}

fn modifier(reference: Reference) -> &'static str {
    match reference {
        Reference::Relative | Reference::Absolute => "",
        Reference::Got => "@GOTPCREL",
        Reference::Plt => "@PLT",
        Reference::ThreadOffset => "@tpoff",
        Reference::GotThreadOffset => "@gottpoff",
        Reference::ThreadDescriptor => "@tlsgd",
    }
}
