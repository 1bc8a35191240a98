//! Keeping a function out of the registers that it may not use.
//!
//! Code that has a choice, such as a copy of memory, asks before it picks a vector register. What
//! is left here is the arithmetic that the program itself wrote, which has to be refused.

use glass_source::Diagnostic;
use glass_ssa::Type;
use glass_target::{BLOCK, Features};

use super::{Selected, Selector};
use crate::lir::{Class, Effect, Function, Inst, Opcode, Reg, Size, class_of};

impl Selector<'_> {
    /// Refuses a vector that no register holds. `legalize` leaves one whole for an `asm` or a call.
    pub fn check_vector_sizes(&self) -> Selected<()> {
        let func = self.func;
        if !func.has_vectors() {
            return Ok(());
        }
        let register = if self.code.uses_avx { 2 * BLOCK } else { BLOCK };
        for value in func.all_instructions() {
            let types = func.args(value).iter().chain([&value]).map(|&it| func.ty(it));
            if let Some(bytes) = types.map(Type::bytes).find(|&bytes| bytes > register as u64) {
                let message =
                    format!("`{}` has no register for a vector of {bytes} bytes", func.name);
                return Err(Diagnostic::error(func.span(value).or(func.span), message).into());
            }
        }
        Ok(())
    }
}

pub(super) fn confine(code: &mut Function, features: Features) -> Selected<()> {
    if features == Features::BASELINE {
        return Ok(());
    }
    for inst in code.insts() {
        let lacking = if !features.extended_floats && inst.properties().effect == Effect::X87 {
            "the x87's registers"
        } else if !features.vectors && uses_vectors(inst, code) && !is_scalar_move(inst) {
            "the vector registers"
        } else {
            continue;
        };
        let message = format!("this needs {lacking}, which `{}` may not use", code.name);
        return Err(Diagnostic::error(inst.origin.span.or(code.span), message).into());
    }
    if !features.vectors {
        move_floats_as_integers(code);
    }
    Ok(())
}

fn uses_vectors(inst: &Inst, code: &Function) -> bool {
    let mut is_found = false;
    inst.visit_registers(|reg, _| {
        let class = match reg {
            Reg::Virtual(vreg) => code.virtuals[vreg].class(),
            Reg::Physical(register) => class_of(register),
        };
        is_found |= class == Class::Float;
    });
    is_found
}

fn is_scalar_move(inst: &Inst) -> bool {
    inst.opcode == Opcode::Mov && matches!(inst.size, Size::Float | Size::Double)
}

/// A number that is only loaded and stored is just as happy in a general register.
fn move_floats_as_integers(code: &mut Function) {
    let insts = code.blocks.iter_mut().flat_map(|block| &mut block.insts);
    let moves = insts.filter(|inst| is_scalar_move(inst)).map(|inst| &mut inst.size);
    for size in moves.chain(&mut code.virtuals) {
        *size = Size::of_register(Class::Int, size.bytes().into());
    }
}
