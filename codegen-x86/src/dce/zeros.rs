//! Zero extensions that the machine has already done.
//!
//! ```text
//!   %v2 = andl %v1, %v0                 %v2 = andl %v1, %v0
//!   %v3 = movl %v2
//!   %v4 = movzbl (%v9,%v3)              %v4 = movzbl (%v9,%v2)
//! ```
//!
//! Every 32-bit instruction clears the upper half of its result, and a narrow load clears all that it
//! does not fill. A phi is clear if everything that flows into it is, so we search back through phis
//! for an instruction that might leave rubbish.

use glass_ssa::Remark;
use smallvec::{SmallVec, smallvec};

use super::chains::{Chains, Definition, Widening, bypass};
use crate::lir::{Function, Inst, Opcode, Operand, Role, Size, VReg};

/// The search gives up after this many registers, which keeps its cost constant.
const MAX_VISITED: usize = 24;

pub(super) fn run(code: &mut Function) {
    let mut log = std::mem::take(&mut code.log);
    let chains = Chains::new(code);
    let mut is_redundant = |inst: &Inst| {
        let widening = Widening::of(inst).filter(|it| it.fills_with_zeros)?;
        let explain = || Remark::routine(format!("`{inst}` clears bits that are already zero"));
        (fits(&chains, widening.source, widening.bytes)
            && log.begin_rewrite("extensions deleted", inst.origin.span, explain))
        .then_some(widening)
    };
    let redundant: Vec<Widening> =
        chains.insts.iter().filter_map(|inst| is_redundant(inst)).collect();
    bypass(code, &redundant);
    code.log = log;
}

/// Whether a register is sure to have only zeros above its low `bytes`.
fn fits(chains: &Chains, vreg: VReg, bytes: u8) -> bool {
    let mut found: SmallVec<[VReg; MAX_VISITED]> = smallvec![vreg];
    for position in 0..MAX_VISITED {
        let Some(&vreg) = found.get(position) else { return true };
        match chains.definitions[vreg] {
            Definition::Inst(number) if significant_bytes(chains.insts[number]) > bytes => {
                return false;
            }
            Definition::Inst(_) => {}
            Definition::Parameter => {
                for argument in chains.arguments(vreg) {
                    if found.len() > MAX_VISITED {
                        return false;
                    }
                    if !found.contains(&argument) {
                        found.push(argument);
                    }
                }
            }
        }
    }
    false
}

/// How many low bytes of an instruction's result may be other than zero.
fn significant_bytes(inst: &Inst) -> u8 {
    let is_plain = inst.properties().roles.first() == Some(&Role::Write) && inst.size >= Size::Long;
    match (inst.opcode, inst.operands.last()) {
        (Opcode::Movzb, _) => 1,
        (Opcode::Movzw, _) => 2,
        // These may leave the register as it was, or be deleted by `peephole`.
        (Opcode::Undefined | Opcode::Bsr | Opcode::Tzcnt, _) => 8,
        _ if !is_plain || inst.is_identity() => 8,
        (Opcode::Mov | Opcode::And, Some(&Operand::Imm(number @ 0..))) => {
            (64 - number.leading_zeros()).div_ceil(8) as u8
        }
        (Opcode::Shr, Some(&Operand::Imm(count))) => inst.size.bytes() - count as u8 / 8,
        _ => inst.size.bytes(),
    }
}
