//! What an unwinder believes at each point of the text.
//!
//! An unwinder reads the directions from the top of the function down to its instruction, and knows
//! nothing of jumps. After an epilogue in the middle of the text, it believes that the frame is
//! gone. So each block starts with whatever directions bring its beliefs back in line.

use index_vec::IndexVec;

use crate::lir::{Block, BlockId, CALLEE_SAVED, Function, Operand, RSP, Register, Unwind};

/// How to find the caller's frame and registers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Beliefs {
    base: Register,
    offset: i32,
    /// Where each general register is saved, or zero.
    saved: [i8; 16],
}

impl Beliefs {
    /// Just after the call.
    pub const AT_ENTRY: Beliefs = Beliefs { base: RSP, offset: 8, saved: [0; 16] };

    /// What is true at the start of each block.
    pub fn at_block_starts(code: &Function) -> IndexVec<BlockId, Option<Beliefs>> {
        let mut starts = code.block_table(None);
        let mut waiting = vec![(code.entry(), Beliefs::AT_ENTRY)];
        while let Some((id, beliefs)) = waiting.pop() {
            if starts[id].replace(beliefs).is_none() {
                let after = beliefs.after(&code.blocks[id]);
                waiting.extend(
                    code.blocks[id]
                        .targets()
                        .filter(|&next| starts[next].is_none())
                        .map(|next| (next, after)),
                );
            }
        }
        starts
    }

    pub fn after(mut self, block: &Block) -> Beliefs {
        for inst in &block.insts {
            match inst.operands.first() {
                Some(&Operand::Unwind(Unwind::FrameAddress(base, offset))) => {
                    (self.base, self.offset) = (base, offset)
                }
                Some(&Operand::Unwind(Unwind::FrameOffset(offset))) => self.offset = offset,
                Some(&Operand::Unwind(Unwind::Saved(register, at))) => {
                    self.saved[register.index()] = at as i8
                }
                _ => {}
            }
        }
        self
    }

    /// The directions that turn these beliefs into the truth.
    pub fn corrections(self, truth: Beliefs) -> impl Iterator<Item = Unwind> {
        let has_moved = (self.base, self.offset) != (truth.base, truth.offset);
        let wrong =
            CALLEE_SAVED.iter().filter(move |it| self.saved[it.index()] != truth.saved[it.index()]);
        let registers = wrong.map(move |register| match truth.saved[register.index()] {
            0 => Unwind::Restored(register),
            at => Unwind::Saved(register, at.into()),
        });
        has_moved
            .then_some(Unwind::FrameAddress(truth.base, truth.offset))
            .into_iter()
            .chain(registers)
    }
}
