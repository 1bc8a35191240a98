//! What changes in a function that may use AVX.
//!
//! AVX gives every SSE instruction a second encoding, *VEX*, whose destination is a register of its
//! own, and whose memory operand need not be aligned:
//!
//! ```text
//!   movaps %xmm0, %xmm2
//!   addps %xmm1, %xmm2           vaddps %xmm1, %xmm0, %xmm2
//! ```
//!
//! It also doubles the registers. The old encoding must keep their upper halves as they were, which
//! slows it down badly unless they are known to be zero. So such a function never uses the old one,
//! and clears those halves with `vzeroupper` before it lets other code run.

use glass_ssa::Remark;

use crate::lir::{Class, Effect, Function, Inst, Opcode, Size};

/// Gives the new encoding to every instruction that has one.
pub(crate) fn encode(code: &mut Function) {
    for inst in code.blocks.iter_mut().flat_map(|block| &mut block.insts) {
        inst.is_vex = has_vex_encoding(inst);
    }
}

fn has_vex_encoding(inst: &Inst) -> bool {
    match (inst.opcode, inst.form) {
        (_, Some(form)) => form.is_for_vectors(),
        (Opcode::Mov, _) => inst.size.class() == Class::Float,
        (opcode, _) => (Opcode::MovBits..=Opcode::Cvtsd2ss).contains(&opcode),
    }
}

/// Puts a `vzeroupper` before each call and return that an upper half may be in use at. No vector
/// register is live across a call, so only one that passes a whole register must go without.
pub(crate) fn clear_upper_halves(code: &mut Function) {
    let starts_dirty = dirty_blocks(code);
    for id in code.order.clone() {
        let mut is_dirty = starts_dirty[id];
        let old = std::mem::take(&mut code.blocks[id].insts);
        let count = old.len();
        for inst in old {
            if is_dirty && lets_others_run(&inst) {
                let clear = Inst::new(Opcode::Vzeroupper, Size::Quad, &[], inst.origin);
                code.blocks[id].insts.push(clear);
            }
            is_dirty = is_dirty_after(is_dirty, &inst);
            code.blocks[id].insts.push(inst);
        }
        if code.blocks[id].insts.len() > count {
            code.log.begin_chore("upper halves cleared", code.span, || {
                Remark::routine("code without AVX may run next, which is slow if they are in use")
            });
            code.record_block(id);
        }
    }
}

/// For each block, whether some path to it leaves an upper half in use.
fn dirty_blocks(code: &Function) -> index_vec::IndexVec<crate::lir::BlockId, bool> {
    let mut starts_dirty = code.block_table(false);
    let mut waiting = code.order.clone();
    while let Some(id) = waiting.pop() {
        let block = &code.blocks[id];
        if block.insts.iter().fold(starts_dirty[id], is_dirty_after) {
            for target in block.targets() {
                if !std::mem::replace(&mut starts_dirty[target], true) {
                    waiting.push(target);
                }
            }
        }
    }
    starts_dirty
}

fn is_dirty_after(was_dirty: bool, inst: &Inst) -> bool {
    inst.size == Size::Wide || (was_dirty && !lets_others_run(inst))
}

/// A call or a return has the size [`Size::Wide`] if a whole register crosses it.
fn lets_others_run(inst: &Inst) -> bool {
    let leaves = matches!(inst.opcode, Opcode::Ret | Opcode::TailCall);
    (leaves || inst.properties().effect == Effect::Calls) && inst.size != Size::Wide
}
