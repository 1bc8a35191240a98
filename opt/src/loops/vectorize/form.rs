//! The control flow of a loop, as far as it matters to vectors.
//!
//! Lanes cannot go separate ways. So each edge of the body must be one of these:
//!
//! | Edge | In the vector loop |
//! |---|---|
//! | The exit that has a trip count | Never taken: the vector loop stops in time |
//! | Any other exit, or the way to a rare call | If any lane would take it, the old loop takes over |
//! | The back edge of an inner loop | All lanes take it equally often |
//! | The way round an inner loop | Never taken: that is tested before the loop |
//! | Any other | Both sides run, under masks |

use glass_ssa::{Block, Edge, Flags, Func, Globals, Op, Value};

use super::Obstacle;
use super::pinned::{Pinned, is_invariant};
use crate::analysis::evolution::{Evolution, Evolutions, Formula, TripCount};
use crate::analysis::memory::LibraryFunction;
use crate::analysis::ranges::Ranges;
use crate::analysis::shape::Shape;
use crate::loops::strip::tests_at_the_end;

/// The most that a loop may have of each.
const MOST_BLOCKS: usize = 40;
const MOST_INSTRUCTIONS: usize = 600;

/// What the edges of a loop are for.
pub struct Form {
    /// A search need not have one.
    pub count: Option<TripCount>,
    /// The exits that depend on the data.
    pub early_exits: Vec<Edge>,
    /// The blocks that only call the library to set `errno`.
    pub rare_blocks: Vec<Block>,
    /// The loops inside, each after those around it.
    pub inner: Vec<Inner>,
    /// The edges that go round an inner loop, on a condition that never changes.
    pub bypasses: Vec<Edge>,
    pub pinned: Pinned,
}

/// A loop inside the one that is vectorized.
pub struct Inner {
    pub shape: Shape,
    /// How often it repeats, which is the same every time.
    pub repeats: Formula,
}

/// A number or an address that moves steadily with each loop around it.
#[derive(Clone, PartialEq, Eq)]
pub struct Motion {
    /// Where it is in the first iteration of them all.
    pub start: Formula,
    /// What an iteration of the vectorized loop adds.
    pub step: Formula,
    /// What one of an inner loop adds, with that loop's position in [`Form::inner`]. None is zero.
    pub inner_steps: Vec<(usize, Formula)>,
}

impl Form {
    pub fn of(
        func: &Func,
        globals: &Globals,
        ranges: &Ranges,
        shape: &Shape,
    ) -> Result<Form, Obstacle> {
        let rare_blocks = check_effects(func, globals, shape)?;
        if shape.blocks().len() > MOST_BLOCKS || shape.size(func) > MOST_INSTRUCTIONS {
            return Err(Obstacle::TooLarge);
        }

        // One exit may be counted. If there is a choice, it is the last.
        let pinned = Pinned::of(func, shape);
        let mut evolutions = Evolutions::new(func, ranges, shape).assuming_fixed(pinned.values());
        let own_exits = shape.exits.iter().filter(|exit| shape.owns(exit.from));
        let count = own_exits.rev().find_map(|&exit| evolutions.count_at(exit));
        let mut early_exits = shape.exits.clone();
        early_exits.retain(|&exit| count.as_ref().is_none_or(|count| count.exit != exit));
        if shape.exits.is_empty() {
            return Err(Obstacle::NoTripCount);
        }

        let inner = inner_loops(func, ranges, shape)?;
        let bypasses = bypasses(func, shape, &inner);
        Ok(Form { count, early_exits, rare_blocks, inner, bypasses, pinned })
    }

    /// How a value that is used in `block` moves, if it does so steadily.
    pub fn motion(
        &self,
        func: &Func,
        ranges: &Ranges,
        evolutions: &mut Evolutions,
        (value, block): (Value, Block),
    ) -> Option<Motion> {
        let mut formula = evolutions.formula(value)?;
        let mut inner_steps = Vec::new();

        // Peel off the loops from the inside out. The start in one is what moves in the next.
        for (position, inner) in self.inner.iter().enumerate().rev() {
            if !inner.shape.contains(block) {
                continue;
            }
            let evolution = Evolutions::new(func, ranges, &inner.shape).affine_formula(&formula)?;
            let step = evolutions.affine_formula(&evolution.step).filter(Evolution::is_fixed)?;
            if !step.start.is_zero() {
                inner_steps.push((position, step.start));
            }
            formula = evolution.start;
        }
        let Evolution { start, step, .. } = evolutions.affine_formula(&formula)?;
        Some(Motion { start, step, inner_steps })
    }

    /// Whether the vector loop never goes along an edge.
    pub fn is_never_taken(&self, func: &Func, shape: &Shape, edge: Edge) -> bool {
        let target = func.target(edge);
        !shape.contains(target)
            || self.rare_blocks.contains(&target)
            || self.bypasses.contains(&edge)
    }

    /// Whether the loop may leave early.
    pub fn is_search(&self) -> bool {
        !self.early_exits.is_empty()
    }
}

/// A loop's only effects must be plain stores, and rare calls that are sure to return. Gives the
/// blocks of those calls.
fn check_effects(func: &Func, globals: &Globals, shape: &Shape) -> Result<Vec<Block>, Obstacle> {
    let mut rare_blocks = Vec::new();
    for value in shape.instructions(func) {
        let is_plain = match func.op(value) {
            Op::Load(access) | Op::Store(access) => access.is_plain(),
            Op::IndirectJump(_) => false,
            op => op.is_pure() || op.is_terminator() || op == Op::Phi,
        };
        if is_plain {
            continue;
        }
        let block = func.home(value);
        let is_rare = func.flags(value).contains(Flags::COLD)
            && !shape.is_on_every_iteration(block)
            && shape.loops()[shape.id()].children.is_empty()
            && LibraryFunction::called_by(func, globals, value).is_some_and(|it| it.sets_errno());
        if !is_rare {
            return Err(Obstacle::Effect(value));
        }
        rare_blocks.push(block);
    }
    Ok(rare_blocks)
}

fn inner_loops(func: &Func, ranges: &Ranges, outer: &Shape) -> Result<Vec<Inner>, Obstacle> {
    let mut inner = Vec::new();
    for &header in &outer.blocks()[1..] {
        let Some(id) = outer.loops().headed_by(header) else { continue };
        let uneven = || Obstacle::Uneven(func.terminator(outer.loops()[id].back_edges[0].from));
        let shape = Shape::of(func, id).ok_or_else(uneven)?;
        let count = Evolutions::new(func, ranges, &shape).trip_count().ok_or_else(uneven)?;
        let changes = count.repeats.mentions(&|value| outer.defines(func, value));
        if changes || !tests_at_the_end(&shape, &count) {
            return Err(uneven());
        }
        inner.push(Inner { shape, repeats: count.repeats });
    }
    Ok(inner)
}

/// Rotation leaves a test in front of each inner loop, for the case that it does not run at all.
fn bypasses(func: &Func, shape: &Shape, inner: &[Inner]) -> Vec<Edge> {
    let leads_in = |edge: &Edge| {
        let target = func.target(*edge);
        func.incoming(target).len() == 1
            && inner.iter().any(|it| shape.must_pass(target, it.shape.header))
    };
    let mut bypasses = Vec::new();
    for &block in shape.blocks() {
        let branch = func.terminator(block);
        let is_fixed = matches!(func.op(branch), Op::Branch(_))
            && is_invariant(func, shape, func.arg(branch, 0));
        if is_fixed && func.outgoing(block).filter(leads_in).count() == 1 {
            bypasses.extend(func.outgoing(block).find(|edge| !leads_in(edge)));
        }
    }
    bypasses
}
