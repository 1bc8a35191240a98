//! Block layout: the order of the text.
//!
//! Falling into the next block is free, while a jump that is taken ends the processor's fetch for
//! that cycle. So the likely successor should come next, and rare code should be out of the way.
//!
//! Following Pettis and Hansen, every block starts as a *chain* of one. Edges are taken from the
//! most frequent down, and each joins two chains if it leads from the end of one to the start of
//! another. The chains are then placed one after another, each time the one that those already
//! placed lead to most often.
//!
//! ```text
//!   test:  jge done                   jmp test
//!   body:  ...                body:   ...
//!          jmp test           test:   jl body
//!   done:                     done:
//! ```

mod remarks;

use std::collections::BinaryHeap;

use glass_ssa::Remark;
use index_vec::IndexVec;

use crate::lir::{BlockId, Function, Opcode, Successor};

/// An unconditional jump that is saved is a whole instruction, and not just a taken branch.
const JUMP_WEIGHT: f32 = 2.1;
/// A loop is aligned if it runs this many times for each time that it is entered,
const HOT: f32 = 4.0;
/// where it counts as being entered by at least this share of its function's calls.
const SELDOM: f32 = 0.25;
/// A way out of the function is common if this share of its calls takes it.
const OFTEN: f32 = 0.15;

/// The allocator does best with blocks in something like their final order.
pub(crate) fn order_for_allocation(code: &mut Function) {
    let order = code.reverse_postorder();
    let chains = Chains::build(code, &order);
    let order = chains.place(code);
    if code.log.wants_edits() {
        remarks::tell_new_order(code, &order);
    }
    code.order = order;
}

pub(crate) fn run(code: &mut Function) {
    order_for_allocation(code);
    copy_epilogues(code);
    align_loops(code);
}

/// A jump to an epilogue is replaced by a copy of it, if that is no longer or is often taken.
fn copy_epilogues(code: &mut Function) {
    for position in 0..code.order.len() {
        let block = &code.blocks[code.order[position]];
        let [Successor { target, frequency, .. }] = block.successors[..] else { continue };
        let exit = &code.blocks[target];
        let length = exit.insts.iter().filter(|inst| inst.opcode != Opcode::Unwind).count();
        let is_worth_it = block.terminator().opcode == Opcode::Jump
            && exit.terminator().opcode == Opcode::Ret
            && code.order.get(position + 1) != Some(&target)
            && length <= if frequency >= OFTEN { 10 } else { 3 };
        let explain =
            || Remark::routine(format!("the jump to {target} is replaced by that block's return"));
        if is_worth_it
            && code.log.begin_rewrite("epilogues copied", block.terminator().origin.span, explain)
        {
            code.absorb(code.order[position], target);
        }
    }
    let unreachable = code.remove_unreachable_blocks();
    code.record_unreachable(unreachable);
}

struct Chains {
    next: IndexVec<BlockId, Option<BlockId>>,
    previous: IndexVec<BlockId, Option<BlockId>>,
    /// For a block at one end of a chain, the block at the other.
    other_end: IndexVec<BlockId, BlockId>,
    /// Where each block stands in reverse postorder.
    positions: IndexVec<BlockId, usize>,
}

impl Chains {
    fn build(code: &Function, order: &[BlockId]) -> Chains {
        let mut chains = Chains {
            next: code.block_table(None),
            previous: code.block_table(None),
            other_end: code.blocks.indices().collect(),
            positions: positions(code, order),
        };
        let mut edges = chains.candidates(code, order);
        edges.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, from, to) in edges {
            let start = chains.other_end[from];
            let end = chains.other_end[to];
            // Join the end of one chain to the start of another.
            if chains.next[from].is_none() && chains.previous[to].is_none() && start != to {
                chains.next[from] = Some(to);
                chains.previous[to] = Some(from);
                chains.other_end[start] = end;
                chains.other_end[end] = start;
            }
        }
        chains
    }

    /// The edges that could fall through, with what that would save. A loop that is tested at the
    /// bottom is as good as it can be, so its back edge is left as a jump.
    fn candidates(&self, code: &Function, order: &[BlockId]) -> Vec<(f32, BlockId, BlockId)> {
        let mut edges = Vec::with_capacity(2 * order.len());
        for &from in order {
            let block = &code.blocks[from];
            for edge in &block.successors {
                let is_forward = self.positions[from] < self.positions[edge.target];
                match block.terminator().opcode {
                    Opcode::Jump => edges.push((edge.frequency * JUMP_WEIGHT, from, edge.target)),
                    Opcode::Branch if is_forward => edges.push((edge.frequency, from, edge.target)),
                    _ => {}
                }
            }
        }
        edges
    }

    fn place(&self, code: &Function) -> Vec<BlockId> {
        let mut order = Vec::with_capacity(code.order.len());
        let mut is_placed = code.block_table(false);
        // Positive floats are ordered as their bits are.
        let mut waiting = BinaryHeap::from([(0, std::cmp::Reverse(0), code.entry())]);
        while let Some((_, _, block)) = waiting.pop() {
            if is_placed[block] {
                continue;
            }
            let start = std::iter::successors(Some(block), |&block| self.previous[block]).last();
            for block in std::iter::successors(start, |&block| self.next[block]) {
                is_placed[block] = true;
                order.push(block);
                for edge in
                    code.blocks[block].successors.iter().filter(|edge| !is_placed[edge.target])
                {
                    let position = std::cmp::Reverse(self.positions[edge.target]);
                    waiting.push((edge.frequency.to_bits(), position, edge.target));
                }
            }
        }
        order
    }
}

fn positions(code: &Function, order: &[BlockId]) -> IndexVec<BlockId, usize> {
    let mut positions = code.block_table(0);
    order.iter().enumerate().for_each(|(position, &block)| positions[block] = position);
    positions
}

/// Instructions are fetched in aligned groups, so a block that is jumped back to often, and seldom
/// fallen into, is worth the padding that starts it on a boundary.
fn align_loops(code: &mut Function) {
    let positions = positions(code, &code.order);
    let (mut jumped_back, mut fallen_into) = (code.block_table(0.0), code.block_table(0.0));
    for (position, &from) in code.order.iter().enumerate() {
        for edge in &code.blocks[from].successors {
            match positions[edge.target] {
                target if target <= position => jumped_back[edge.target] += edge.frequency,
                target if target == position + 1 => fallen_into[edge.target] += edge.frequency,
                _ => {}
            }
        }
    }
    for &id in &code.order {
        code.blocks[id].aligned = jumped_back[id] >= HOT * f32::max(SELDOM, fallen_into[id]);
    }
}
