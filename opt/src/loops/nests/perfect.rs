//! Making a nest *perfect:* all its work is in the innermost loop, and the others only count.
//!
//! ```text
//! do {                                     if (n > 0)
//!     if (n > 0) {                             do {
//!         row = a + i*n;           =>              do { row = a + i*n;  row[j] = 0; }
//!         do { row[j] = 0; }                       while (++j < n);
//!         while (++j < n);                     } while (++i < m);
//!     }
//! } while (++i < m);
//! ```
//!
//! The program's nest may well have been perfect, but earlier passes have put a guard in front of
//! each loop, and have lifted out of it what they could. So what is fixed goes before the whole nest,
//! the guards among it, and the rest goes back into the body. `licm` will lift it out again.

use glass_ssa::{Block, Builder, Edge, Flags, Func, Likelihood, Op, Position, Value};

use super::carried::{Cell, Sum};
use super::control::Control;
use crate::analysis::nest::Nest;
use crate::analysis::nest::dependence::Dependences;
use crate::scalar::dce::delete_if_unused;

/// How to make one nest perfect.
pub struct Perfect {
    /// One for each level.
    pub controls: Vec<Control>,
    pub sums: Vec<Sum>,
    pub cells: Vec<Cell>,
    /// The blocks that lead down to the innermost loop, in order.
    before: Vec<Block>,
    /// Those that lead from it to the outermost latch.
    after: Vec<Block>,
    /// For each guard, the edge that goes on towards the innermost loop.
    guards: Vec<Edge>,
}

/// The place in front of a nest.
pub struct Porch {
    /// A block that only leads to the outermost header.
    pub last: Block,
    /// Where the nest ends. It has a phi for each sum.
    pub end: Block,
}

impl Perfect {
    pub fn of(func: &Func, nest: &Nest, dependences: &Dependences) -> Option<Perfect> {
        let controls = nest.levels.iter().map(|level| Control::of(func, nest, &level.shape));
        let mut perfect = Perfect {
            controls: controls.collect::<Option<_>>()?,
            sums: Vec::new(),
            cells: Vec::new(),
            before: Vec::new(),
            after: Vec::new(),
            guards: Vec::new(),
        };
        for depth in 0..nest.levels.len() - 1 {
            perfect.follow_level(func, nest, depth)?;
        }

        // Every phi must be a counter, a cell, or a part of a sum.
        let mut phis_of_sums = Vec::new();
        for phi in func.phis(nest.innermost().header) {
            if perfect.is_counter(phi) {
                continue;
            }
            match Cell::of(func, nest, dependences, phi) {
                Some(cell) => perfect.cells.push(cell),
                None => perfect.sums.push(Sum::of(func, nest, phi, &mut phis_of_sums)?),
            }
        }
        for &block in perfect.before.iter().chain(&perfect.after) {
            if !func.phis(block).all(|phi| perfect.is_counter(phi) || phis_of_sums.contains(&phi)) {
                return None;
            }
        }
        let is_closed = perfect.is_closed(func, nest);
        (is_closed && perfect.can_sink_accesses(func, nest, dependences)).then_some(perfect)
    }

    /// Follows a loop's own blocks, which must lead straight to the next loop and from there to the
    /// latch, but for a guard that goes round the next loop.
    fn follow_level(&mut self, func: &Func, nest: &Nest, depth: usize) -> Option<()> {
        let outer = &nest.levels[depth].shape;
        let inner = &nest.levels[depth + 1].shape;
        let mut after = vec![func.target(inner.exits[0])];
        while after[after.len() - 1] != self.controls[depth].latch() {
            let &[next] = func.successors(after[after.len() - 1]) else { return None };
            after.push(next);
        }

        let mut block = outer.header;
        while block != inner.header {
            self.before.push(block);
            let test = func.terminator(block);
            block = match *func.successors(block) {
                [next] => next,
                [first, second] if matches!(func.op(test), Op::Branch(_)) => {
                    let index = usize::from(after.contains(&first));
                    let [taken, avoided] =
                        if index == 0 { [first, second] } else { [second, first] };
                    if !after.contains(&avoided) || !nest.is_fixed(func, func.arg(test, 0)) {
                        return None;
                    }
                    self.guards.push(Edge::new(block, index));
                    taken
                }
                _ => return None,
            };
            if after.contains(&block) {
                return None;
            }
        }
        self.after.splice(0..0, after);
        Some(())
    }

    fn is_counter(&self, phi: Value) -> bool {
        self.controls.iter().any(|control| control.has_counter(phi))
    }

    /// Whether the code after the nest uses only the sums, and what is computed before any guard.
    fn is_closed(&self, func: &Func, nest: &Nest) -> bool {
        let shape = nest.outermost();
        let may_be_used = |value| {
            self.sums.iter().any(|sum| sum.result == value)
                || nest.is_fixed(func, value) && func.home(value) == shape.header
        };
        let is_used = |&value: &Value| shape.uses_outside(func, value).next().is_some();
        shape.instructions(func).filter(is_used).all(may_be_used)
    }

    /// Outside the innermost loop there may only be cells, and loads on the way in of what is not written.
    fn can_sink_accesses(&self, func: &Func, nest: &Nest, dependences: &Dependences) -> bool {
        let mut outer =
            nest.references.iter().enumerate().filter(|(_, it)| it.depth < nest.levels.len());
        outer.all(|(position, reference)| {
            let is_written =
                dependences.list.iter().any(|it| [it.source, it.sink].contains(&position));
            let is_cell =
                self.cells.iter().any(|cell| [cell.load, cell.store].contains(&reference.access));
            let is_on_the_way_in = self.before.contains(&func.home(reference.access));
            is_cell || !reference.is_write && is_on_the_way_in && !is_written
        })
    }
}

/// The changes.
impl Perfect {
    /// Moves what is fixed to before the nest, and has each guard go round all of it.
    pub fn lift_guards(&self, func: &mut Func, nest: &Nest) -> Porch {
        let shape = nest.outermost();
        for level in &nest.levels {
            func.note_loop_test(shape.loops(), level.shape.id());
        }
        let mut porch =
            Porch { last: func.split_edge(shape.entry), end: func.split_edge(shape.exits[0]) };
        for sum in &self.sums {
            let uses: Vec<_> = shape.uses_outside(func, sum.result).collect();
            let total = func.add_phi(porch.end, func.ty(sum.result), func.span(sum.result));
            func.set_value_name(total, func.value_name(sum.result));
            func.set_phi_arg(total, shape.exits[0], sum.result);
            for link in uses {
                func.set_arg(link.user, link.index as usize, total);
            }
        }

        let totals: Vec<Value> = func.phis(porch.end).collect();
        for &block in self.before.iter().chain(nest.innermost().blocks()).chain(&self.after) {
            for value in func.instructions(block).collect::<Vec<_>>() {
                if nest.is_fixed(func, value) {
                    func.move_to(value, Position::End(porch.last));
                }
            }
            let Some(&guard) = self.guards.iter().find(|guard| guard.from == block) else {
                continue;
            };
            let test = func.terminator(block);
            let bypass = porch.branch(func, func.arg(test, 0), guard.index as usize, porch.end);
            func.set_span(func.terminator(bypass.from), func.span(test));
            for (&total, sum) in totals.iter().zip(&self.sums) {
                let first = func.phi_arg(sum.phi, Edge::new(porch.last, 0));
                func.set_phi_arg(total, bypass, first);
            }
            func.keep_only_edge(guard);
        }
        porch
    }

    /// Moves all the work into the innermost loop. The checks must have passed by then.
    pub fn sink_work(&self, func: &mut Func) {
        let innermost = &self.controls[self.controls.len() - 1];
        for cell in &self.cells {
            func.replace(cell.phi, cell.load);
            if self.after.contains(&func.home(cell.store)) {
                func.move_to(cell.store, Position::End(innermost.latch()));
            }
        }
        let top = func.build(Position::Start(innermost.header), func.span).position;
        for &block in &self.before {
            let is_work =
                |&value: &Value| func.op(value) != Op::Phi && !func.op(value).is_terminator();
            for value in func.instructions(block).filter(is_work).collect::<Vec<_>>() {
                func.move_to(value, top);
            }
        }
        // In another order, a part of a sum may overflow though the whole does not.
        for sum in &self.sums {
            func.set_flags(sum.step, func.flags(sum.step).without(Flags::NO_SIGNED_WRAP));
        }
    }

    /// Deletes what only the old tests and steps needed.
    pub fn sweep(&self, func: &mut Func) {
        let innermost = &self.controls[self.controls.len() - 1];
        for &block in self
            .after
            .iter()
            .rev()
            .chain([&innermost.latch(), &innermost.header])
            .chain(self.before.iter().rev())
        {
            for value in func.instructions_backward(block).collect::<Vec<_>>() {
                delete_if_unused(func, value);
            }
        }
    }
}

impl Porch {
    /// A builder for what runs just before the nest.
    pub fn builder<'f>(&self, func: &'f mut Func, nest: &Nest) -> Builder<'f> {
        func.build(Position::End(self.last), nest.outermost().span.before())
    }

    /// The edge into the nest.
    pub fn entry(&self) -> Edge {
        Edge::new(self.last, 0)
    }

    /// Adds a branch whose edge at `index` goes on to the nest. Gives the other, which leads `elsewhere`.
    pub fn branch(
        &mut self,
        func: &mut Func,
        condition: Value,
        index: usize,
        elsewhere: Block,
    ) -> Edge {
        let block = self.last;
        self.last = func.split_edge(self.entry());
        let (targets, likelihood) = match index {
            0 => ([self.last, elsewhere], Likelihood::Likely),
            _ => ([elsewhere, self.last], Likelihood::Unlikely),
        };
        let span = func.span(condition).before();
        func.terminate(block, Op::Branch(likelihood), &[condition], &targets, span);
        Edge::new(block, 1 - index)
    }
}
