//! Whether the registers that an `asm` asks for can all be had at once. The allocator takes that
//! for granted, so a program that asks too much must be refused here.

use super::Statement;
use crate::lir::{
    Binding, Operand, RBP, RSP, Register, RegisterSet, Size, class_of, register_name,
};
use crate::select::{Selected, Selector};

impl Selector<'_> {
    pub(super) fn check_registers(&self, statement: &Statement) -> Selected<()> {
        let reserved =
            RegisterSet::of(if self.code.has_frame_pointer { &[RSP, RBP] } else { &[RSP] });
        let (mut read, mut written) = (reserved, reserved);
        for (register, is_read, is_written) in statement.operands.iter().filter_map(named) {
            if (is_read && read.contains(register)) || (is_written && written.contains(register)) {
                let name = register_name(register, Size::Quad);
                return self.error(format!("this `asm` needs {name}, which is already in use"));
            }
            if is_read {
                read.insert(register);
            }
            if is_written {
                written.insert(register);
            }
        }
        let mut needed = [0; 2];
        (read | written).iter().for_each(|register| needed[class_of(register) as usize] += 1);
        for operand in &statement.operands {
            match *operand {
                Operand::Bound(reg, Binding::Read | Binding::Write | Binding::Early) => {
                    needed[self.class(reg) as usize] += 1
                }
                Operand::Mem(address) => {
                    needed[0] += address.base.iter().chain(&address.index).count()
                }
                _ => {}
            }
        }
        if needed.iter().any(|&count| count > 16) {
            return self.error("this `asm` needs more registers than there are");
        }
        Ok(())
    }
}

/// The register that an operand names, and whether it occupies it while the inputs are read and while
/// the outputs are written.
fn named(operand: &Operand) -> Option<(Register, bool, bool)> {
    match *operand {
        Operand::Input(_, register) => Some((register, true, false)),
        Operand::Output(_, register) => Some((register, false, true)),
        Operand::Bound(_, Binding::EarlyIn(register)) => Some((register, true, true)),
        _ => None,
    }
}
