//! Keeping the runs of a loop that turn out to be brief as fast as they were.
//!
//! The old loop could do them, but it must be ready to resume anywhere, and lies behind all the
//! vector loops. For three iterations, that shows. So a small loop gets a plain copy:
//!
//! - If it has a trip count, one test chooses between the two. That is done outside as many loops as
//!   can be, since setting up the vectors moves out there too, and takes their registers.
//! - Nobody knows how far a search will go. So it does its first few iterations in a copy, about as
//!   many as setting up the vectors costs, and never takes much more than twice the best time.

use glass_ssa::{BinaryOp, Block, Comparison, Edge, Func, Op, Position, Region, Type, Value};

use super::super::Study;
use super::super::stages::{SEARCH_PRELUDE, Stages};
use super::checks::is_below;
use crate::analysis::shape::Shape;
use crate::loops::strip::BRIEF;

/// The size of the largest loop that is copied, for each level that it has. In a larger one, the loss
/// does not show.
const LARGEST_LEVEL: usize = 40;

/// Ends `block` with a copy of a search that stops after a few iterations. Gives the block after that.
pub fn write_prelude(
    func: &mut Func,
    shape: &Shape,
    block: Block,
    first_values: &[Value],
) -> Block {
    let span = shape.span.before();
    let copy = Region::capture(func, shape.blocks()).paste(func);
    let header = copy.block(shape.header);
    func.set_label(header, Some(BRIEF.into()));
    func.terminate(block, Op::Jump, &[], &[header], span);
    func.redirect(Edge::new(block, 0), header, first_values);

    // Its back edges pass through a new test.
    let back_edges: Vec<Edge> = shape.back_edges().iter().map(|&edge| copy.edge(edge)).collect();
    let latch = func.gather_edges(&back_edges, None);
    let next_values = func.phi_args(Edge::new(latch, 0));
    let left = func.add_phi(header, Type::I32, span);
    let after = func.add_block(None);
    let mut builder = func.build(Position::End(latch), span);
    let all = builder.int(Type::I32, SEARCH_PRELUDE);
    let fewer = builder.binary_const(BinaryOp::Add, left, -1);
    let zero = builder.int(Type::I32, 0);
    let goes_on = builder.compare(Comparison::Ne, fewer, zero);
    builder.branch(goes_on, header, after);
    func.set_phi_arg(left, Edge::new(block, 0), all);
    func.redirect(Edge::new(latch, 0), header, &[&[fewer], &next_values[..]].concat());
    copy.repair_uses(func);
    after
}

/// The outermost small loop, this one or one around it, in which its trip count does not change.
pub fn nest_to_copy<'a>(
    func: &Func,
    loops: &'a [Shape],
    shape: &Shape,
    study: &Study,
) -> Option<&'a Shape> {
    let repeats = &study.form.count.as_ref()?.repeats;
    if repeats.as_constant().is_some() || func.calls.is_some() {
        return None;
    }
    let around = loops.iter().filter(|it| it.contains(shape.header));
    let levels = |it: &Shape| {
        it.blocks().iter().filter(|&&block| it.loops().headed_by(block).is_some()).count()
    };
    let is_fit = |it: &&Shape| {
        !repeats.mentions(&|value| it.defines(func, value))
            && it.size(func) <= LARGEST_LEVEL * levels(it)
            && it.calls(func).next().is_none()
            && it.can_duplicate(func)
    };
    around.take_while(is_fit).last()
}

/// Copies a nest, for when a loop in it is too short for its vectors. Gives the edge that now enters
/// the original.
pub fn copy_nest(func: &mut Func, nest: &Shape, study: &Study, stages: &Stages) -> Edge {
    let count = study.form.count.as_ref().expect("the loop is counted").repeats.plus_constant(1);
    let copy = Region::capture(func, nest.blocks()).paste(func);
    for &block in nest.blocks().iter().filter(|&&it| nest.loops().headed_by(it).is_some()) {
        func.set_label(copy.block(block), Some(BRIEF.into()));
    }

    let preheader = nest.preheader();
    let first_values = func.phi_args(nest.entry);
    let entry = func.split_edge(nest.entry);
    let mut before = func.build(Position::End(preheader), nest.span.before());
    let is_short = is_below(&mut before, &count, stages.fewest_iterations);
    before.branch(is_short, copy.block(nest.header), entry);
    func.redirect(Edge::new(preheader, 0), copy.block(nest.header), &first_values);
    copy.repair_uses(func);
    Edge::new(entry, 0)
}
