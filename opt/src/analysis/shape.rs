//! The parts of one loop, by name.
//!
//! ```text
//!   preheader
//!       | entry
//!     header <--+
//!       …       | back edge
//!     latch ----+
//!       | exit
//! ```

use std::sync::Arc;

use glass_source::Span;
use glass_ssa::{Block, DominatorTree, Edge, Flags, Func, Globals, Loop, Loops, Op, Use, Value};

use crate::analysis::effects::has_effect;

/// A loop that is entered by one edge, as it was when this was made. Newer blocks count as outside.
#[derive(Clone)]
pub struct Shape {
    /// The edge that enters it.
    pub entry: Edge,
    /// Its first block.
    pub header: Block,
    /// The edges that leave it.
    pub exits: Vec<Edge>,
    /// Where remarks about it point.
    pub span: Span,
    id: Loop,
    loops: Arc<Loops>,
    dominators: Arc<DominatorTree>,
}

impl Shape {
    /// The shape of one of `func.loops()`, unless it has several entries or an irreducible cycle,
    /// or is too big.
    pub fn of(func: &Func, id: Loop) -> Option<Shape> {
        let loops = func.loops();
        if loops.is_too_big(id) || loops[id].has_irreducible_cycle {
            return None;
        }
        let [entry] = loops.entries(func, id)[..] else { return None };
        Some(Shape {
            entry,
            header: loops[id].header,
            exits: loops.exits(func, id),
            span: loop_span(func, id),
            id,
            loops,
            dominators: func.dominators(),
        })
    }

    /// The loops as they were when this was made.
    pub fn loops(&self) -> &Loops {
        &self.loops
    }

    /// Which of them this is.
    pub fn id(&self) -> Loop {
        self.id
    }

    /// The block before the loop.
    pub fn preheader(&self) -> Block {
        self.entry.from
    }

    /// The edges that start another iteration.
    pub fn back_edges(&self) -> &[Edge] {
        &self.loops[self.id].back_edges
    }

    /// The only such edge, if there is just one.
    pub fn back_edge(&self) -> Option<Edge> {
        let &[only] = self.back_edges() else { return None };
        Some(only)
    }

    /// The blocks in reverse postorder, those of inner loops included.
    pub fn blocks(&self) -> &[Block] {
        &self.loops[self.id].blocks
    }

    /// The blocks that are in no inner loop.
    pub fn own_blocks(&self) -> impl Iterator<Item = Block> {
        self.blocks().iter().copied().filter(|&block| self.owns(block))
    }

    /// The instructions of all the blocks.
    pub fn instructions(&self, func: &Func) -> impl Iterator<Item = Value> {
        self.blocks().iter().flat_map(|&block| func.instructions(block))
    }

    /// The instructions that are in no inner loop.
    pub fn own_instructions(&self, func: &Func) -> impl Iterator<Item = Value> {
        self.own_blocks().flat_map(|block| func.instructions(block))
    }

    /// Whether a block is in the loop.
    pub fn contains(&self, block: Block) -> bool {
        self.loops.contains(self.id, block)
    }

    /// Whether a block is in the loop, and in no inner one.
    pub fn owns(&self, block: Block) -> bool {
        self.loops.innermost(block) == Some(self.id)
    }

    /// Whether a value is computed in the loop.
    pub fn defines(&self, func: &Func, value: Value) -> bool {
        func.block_of(value).is_some_and(|block| self.contains(block))
    }

    /// The uses of a value by instructions outside the loop.
    pub fn uses_outside(&self, func: &Func, value: Value) -> impl Iterator<Item = Use> {
        func.uses(value).iter().copied().filter(|link| !self.defines(func, link.user))
    }

    /// Whether no iteration can lead to the next without passing through the block.
    pub fn is_on_every_iteration(&self, block: Block) -> bool {
        self.back_edges().iter().all(|edge| self.dominators.dominates(block, edge.from))
    }

    /// Whether control cannot get to `goal` without passing through `block`.
    pub fn must_pass(&self, block: Block, goal: Block) -> bool {
        self.dominators.dominates(block, goal)
    }

    /// Whether a value is a phi of the header: one that is carried from iteration to iteration.
    pub fn carries(&self, func: &Func, value: Value) -> bool {
        func.block_of(value) == Some(self.header) && func.op(value) == Op::Phi
    }

    /// What a phi of the header holds on the first iteration.
    pub fn first_value(&self, func: &Func, phi: Value) -> Value {
        func.phi_arg(phi, self.entry)
    }

    /// What it will hold on the next iteration, if all back edges agree.
    pub fn next_value(&self, func: &Func, phi: Value) -> Option<Value> {
        let mut operands = self.back_edges().iter().map(|&edge| func.phi_arg(phi, edge));
        let first = operands.next()?;
        operands.all(|other| other == first).then_some(first)
    }

    /// About how many machine instructions it takes.
    pub fn size(&self, func: &Func) -> usize {
        self.instructions(func).map(|value| size_of(func, value)).sum()
    }

    /// The calls in it.
    pub fn calls(&self, func: &Func) -> impl Iterator<Item = Value> {
        self.instructions(func).filter(|&value| matches!(func.op(value), Op::Call(_)))
    }

    /// Whether it is likely to make a call, across which few registers keep their values.
    pub fn has_call(&self, func: &Func) -> bool {
        self.calls(func).any(|call| !func.flags(call).contains(Flags::COLD))
    }

    /// Whether its blocks may be copied.
    pub fn can_duplicate(&self, func: &Func) -> bool {
        self.instructions(func).all(|value| func.op(value).can_duplicate())
    }
}

/// Whether any of the blocks does more than compute values and choose where to go.
pub fn has_effect_within(func: &Func, globals: &Globals, blocks: &[Block]) -> bool {
    let mut instructions = blocks.iter().flat_map(|&block| func.instructions(block));
    instructions.any(|value| !func.op(value).is_terminator() && has_effect(func, globals, value))
}

/// About how many machine instructions a value takes.
pub fn size_of(func: &Func, value: Value) -> usize {
    match func.op(value) {
        Op::Phi | Op::Jump | Op::PtrAdd | Op::Lifetime(_) | Op::ScopeEdge(_) => 0,
        Op::Call(_) | Op::MemCopy(_) | Op::MemSet(_) => func.args(value).len() + 1,
        Op::Switch(cases) => cases.len() + 1,
        _ => 1,
    }
}

/// The source text that stands for a loop: the test that ends it, or else its jump back.
pub fn loop_span(func: &Func, id: Loop) -> Span {
    span_among(func, &func.loops(), id)
}

/// The same, for one of the loops that the function had a few edits ago.
pub fn span_among(func: &Func, loops: &Loops, id: Loop) -> Span {
    let latch = loops[id].back_edges[0].from;
    let leaves = |block: &Block| func.successors(*block).iter().any(|&to| !loops.contains(id, to));
    let test = [latch, loops[id].header].into_iter().find(leaves).map(|it| func.terminator(it));
    let jump = func.span(func.terminator(latch));
    test.map_or(jump, |test| func.span(test).or(jump)).or(func.span)
}
