//! The paths that one iteration can take through a loop's body.
//!
//! Without its back edges and the edges that are [never taken](super::form), the body has no cycles.
//! So a question about all paths is answered by one sweep over the blocks.

use glass_ssa::{Block, Edge, Func, Value};
use rustc_hash::FxHashSet;

use super::form::Form;
use crate::analysis::shape::Shape;
use crate::loops::strip::tests_at_the_end;

/// A loop's body as the vector loop sees it.
pub struct Paths<'a> {
    pub func: &'a Func,
    pub shape: &'a Shape,
    pub form: &'a Form,
    /// The blocks that it runs, each after all that lead to it.
    pub blocks: Vec<Block>,
}

/// Where an edge leads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Destination {
    /// On to a later block of the body.
    Block(Block),
    /// To the next iteration.
    End,
    /// To nothing that matters: it is never taken, or all lanes take it alike.
    Nowhere,
}

impl<'a> Paths<'a> {
    pub fn new(func: &'a Func, shape: &'a Shape, form: &'a Form) -> Paths<'a> {
        let mut paths = Paths { func, shape, form, blocks: shape.blocks().to_vec() };
        let reached = paths.reached_from(shape.header, &[]);
        paths.blocks.retain(|block| reached.contains(block));
        paths
    }

    /// The instructions of the blocks, in order.
    pub fn instructions(&self) -> impl Iterator<Item = Value> {
        self.blocks.iter().flat_map(|&block| self.func.instructions(block))
    }

    pub fn destination(&self, edge: Edge) -> Destination {
        let target = self.func.target(edge);
        let repeats_inner = self.form.inner.iter().any(|it| it.shape.back_edge() == Some(edge));
        if repeats_inner || self.form.is_never_taken(self.func, self.shape, edge) {
            Destination::Nowhere
        } else if target == self.shape.header {
            Destination::End
        } else {
            Destination::Block(target)
        }
    }

    /// Whether every iteration passes through one of these blocks.
    pub fn always_pass(&self, blocks: &[Block]) -> bool {
        let reached = self.reached_from(self.shape.header, blocks);
        !self.shape.back_edges().iter().any(|edge| reached.contains(&edge.from))
    }

    /// Whether the last iteration, which the old loop can be left to do, is sure to run a block.
    pub fn last_one_runs(&self, block: Block) -> bool {
        let Some(count) = &self.form.count else { return false };
        self.shape.must_pass(block, count.exit.from)
            || tests_at_the_end(self.shape, count) && self.always_pass(&[block])
    }

    /// Whether one iteration can run `first` and then `second`.
    pub fn leads_to(&self, first: Block, second: Block) -> bool {
        self.reached_from(first, &[]).contains(&second)
    }

    /// The blocks that an iteration can get to from `start` without entering any of the `avoided`.
    fn reached_from(&self, start: Block, avoided: &[Block]) -> FxHashSet<Block> {
        let mut reached = FxHashSet::from_iter([start]);
        for &block in &self.blocks {
            if avoided.contains(&block) {
                reached.remove(&block);
            }
            if !reached.contains(&block) {
                continue;
            }
            for edge in self.func.outgoing(block) {
                if let Destination::Block(next) = self.destination(edge) {
                    reached.insert(next);
                }
            }
        }
        reached
    }
}
