//! Which machine registers hold something that is still needed, once they have been allocated.
//!
//! A register is *live* before an instruction if that reads it, or if it is live afterwards and the
//! instruction does not write it. A set of registers is one machine word, so it is cheap to sweep
//! backward over the blocks until nothing changes.

use index_vec::IndexVec;

use super::{BlockId, Function, Inst, RBP, RSP, Register, RegisterSet};

/// What is live at one point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Live {
    pub registers: RegisterSet,
    pub flags: bool,
}

impl Live {
    /// What is live at the end of each block.
    pub fn at_block_ends(code: &Function) -> IndexVec<BlockId, Live> {
        let mut effects = code.block_table((RegisterSet::EMPTY, RegisterSet::EMPTY));
        for &id in &code.order {
            let (needed, replaced) = &mut effects[id];
            for (read, written) in code.blocks[id].insts.iter().map(Inst::physical_registers) {
                *needed |= read - *replaced;
                *replaced |= written;
            }
        }
        let always = RegisterSet::of(if code.has_frame_pointer { &[RSP, RBP] } else { &[RSP] });
        let mut ends = code.block_table(Live { registers: always, flags: false });
        let (order, mut has_changed) = (code.reverse_postorder(), true);
        while std::mem::take(&mut has_changed) {
            for &id in order.iter().rev() {
                let at_start =
                    |next: BlockId| effects[next].0 | (ends[next].registers - effects[next].1);
                let live =
                    code.blocks[id].targets().fold(always, |live, next| live | at_start(next));
                has_changed |= std::mem::replace(&mut ends[id].registers, live) != live;
            }
        }
        ends
    }

    /// What is live before an instruction, given that this is live after it.
    pub fn before(self, inst: &Inst) -> Live {
        let ((read, written), flags) = (inst.physical_registers(), inst.flags());
        Live {
            registers: (self.registers - written) | read,
            flags: flags.are_read() || (self.flags && !flags.are_written()),
        }
    }

    pub fn has(self, register: Register) -> bool {
        self.registers.contains(register)
    }
}
