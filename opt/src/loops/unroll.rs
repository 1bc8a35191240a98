//! `unroll` and `full-unroll`: several iterations for one test.
//!
//! ```text
//! for (k = 0; k < 3; k++) f(k);    =>    f(0); f(1); f(2);
//!
//! for (i = 0; i < n; i++) f(i);    =>    for (…; i += 4) { f(i); f(i + 1); f(i + 2); f(i + 3); }
//!                                        for (…; i < n; i++) f(i);
//! ```
//!
//! Both paste copies of the loop, and lead the back edge of each to the header of the next. The
//! [trip count](crate::analysis::evolution) says which of the copied tests must pass, and those are dropped.
//!
//! Unrolling in full makes the counter a constant, which is often what lets a small array live in
//! registers. Unrolling in part saves only the tests, which a modern processor hides well, so only
//! `unroll` does it, at `-O3` or with a profile. A profile also says which loops are worth much room.

use glass_ssa::{BinaryOp, Comparison, Copies, Edge, Func, Op, Position, Region, Type};

use super::canonical::innermost_loops;
use super::remarks::{self, NotUnrolled};
use super::strip::{Strip, is_strip, iterations_seen, tests_at_the_end};
use super::vectorize::is_better_rolled;
use crate::analysis::evolution::{Evolutions, TripCount};
use crate::analysis::shape::Shape;
use crate::scalar::simplify_cfg::remove_unreachable_blocks;
use crate::{Context, Level};

/// The most iterations that are written out in full.
const MOST_ITERATIONS: u64 = 16;

/// How many iterations a partly unrolled loop does for one test.
const FACTOR: u64 = 4;

/// The size of the largest loop that is unrolled in part.
const LARGEST_BODY: usize = 20;

/// The same for a hot loop, and how much one may grow by being unrolled in full.
const LARGEST_HOT_BODY: usize = 60;
const HOT_BUDGET: usize = 1000;

/// With fewer iterations than this, the plain copy would do most of the work.
const FEWEST_ITERATIONS: f64 = 1.5 * FACTOR as f64;

/// What counting and testing add to the size of a loop.
const OVERHEAD: usize = 3;

/// How many levels of a nest one run unrolls.
const ROUNDS: usize = 3;

/// `full-unroll`: replaces short loops by copies of their bodies, but for those that are better as vectors.
pub fn run_full(func: &mut Func, context: &Context) {
    const FEWEST_LANES: u64 = 8;
    unroll_short_loops(func, context, |func, shape, iterations| {
        iterations >= FEWEST_LANES && is_better_rolled(func, context, shape)
    });
}

/// Does that for all but those that `is_spared` picks, given their number of iterations.
fn unroll_short_loops(
    func: &mut Func,
    context: &Context,
    is_spared: impl Fn(&Func, &Shape, u64) -> bool,
) {
    let budget = match context.options.level {
        _ if context.options.for_size => 6,
        Level::O3 => 200,
        _ => 64,
    };
    for _ in 0..ROUNDS {
        let mut changed = false;
        for Counted { shape, count, is_hot } in counted_loops(func, context) {
            let Some(repeats) = count.repeats.as_count().filter(|&it| it < MOST_ITERATIONS) else {
                continue;
            };
            let growth = shape.size(func).saturating_sub(OVERHEAD) * repeats as usize;
            let budget = if is_hot { HOT_BUDGET } else { budget };
            // Next to a call the test costs nothing, and a constant argument gains little.
            let budget = if shape.has_call(func) { budget / 8 } else { budget };
            if growth > budget || is_spared(func, &shape, repeats + 1) {
                continue;
            }
            let explain = |func: &Func| remarks::unrolled_fully(func, &shape, count.exit, repeats);
            if func.begin_rewrite("loops unrolled in full", shape.span, explain) {
                unroll_fully(func, &shape, count.exit, repeats);
                changed = true;
            }
        }
        if !changed {
            break;
        }
        remove_unreachable_blocks(func);
    }
}

/// `unroll`: does the same, and then unrolls the other small loops in part.
pub fn run(func: &mut Func, context: &Context) {
    unroll_short_loops(func, context, |_, _, _| false);
    for counted in counted_loops(func, context) {
        let Counted { shape, count, .. } = &counted;
        if is_strip(func, shape) || Strip::rounds(count, FACTOR).is_zero() {
            continue;
        }
        if let Some(why) = obstacle(func, context, &counted) {
            let explain = |func: &Func| remarks::not_unrolled(func, shape, why);
            func.decline("loops not unrolled", shape.span, explain);
            continue;
        }
        let explain = |func: &Func| remarks::unrolled_partly(func, shape, FACTOR);
        if func.begin_rewrite("loops unrolled in part", shape.span, explain) {
            unroll_partly(func, shape, count);
        }
    }
}

/// What speaks against unrolling a loop in part.
fn obstacle(func: &Func, context: &Context, counted: &Counted) -> Option<NotUnrolled> {
    let Counted { shape, count, is_hot } = counted;
    let largest = if *is_hot { LARGEST_HOT_BODY } else { LARGEST_BODY };
    if !tests_at_the_end(shape, count) {
        Some(NotUnrolled::StopsEarly)
    } else if shape.has_call(func) {
        Some(NotUnrolled::Calls)
    } else if shape.size(func) > largest || context.options.for_size {
        Some(NotUnrolled::TooLarge)
    } else if func.calls.is_some() && !is_hot {
        Some(NotUnrolled::NotHot)
    } else if iterations_seen(func, count).is_some_and(|seen| seen < FEWEST_ITERATIONS) {
        Some(NotUnrolled::Brief)
    } else {
        None
    }
}

/// A loop that has a trip count at some exit, with its smallest.
struct Counted {
    shape: Shape,
    count: TripCount,
    /// Whether a profile shows that it is worth a lot of room, and room may be spent.
    is_hot: bool,
}

/// The innermost loops that are counted.
fn counted_loops(func: &mut Func, context: &Context) -> Vec<Counted> {
    let loops = innermost_loops(func);
    let profile = context.analyses.profile(func).filter(|_| !context.options.for_size);
    let ranges = context.analyses.ranges(func);
    let mut counted = Vec::new();
    for shape in loops {
        let mut evolutions = Evolutions::new(func, &ranges, &shape);
        let mut counts = Vec::new();
        for &exit in &shape.exits {
            counts.extend(evolutions.count_at(exit));
        }
        let soonest = counts.into_iter().min_by_key(|it| it.repeats.as_count().unwrap_or(u64::MAX));
        if let Some(soonest) = soonest
            && shape.can_duplicate(func)
        {
            let is_hot = profile.as_ref().is_some_and(|it| it.is_hot(shape.header));
            counted.push(Counted { shape, count: soonest, is_hot });
        }
    }
    counted
}

/// The copies do the iterations that pass the test at `exit`, and the original does the last.
fn unroll_fully(func: &mut Func, shape: &Shape, exit: Edge, repeats: u64) {
    let copies = chain_copies(func, shape, repeats);
    if let Some(first) = copies.first() {
        first.enter(func, shape.entry);
    }
    Copies::repair_all_uses(func, &copies);
    for copy in &copies {
        func.keep_only_edge(copy.edge(other_edge(exit)));
    }
    func.keep_only_edge(exit);
}

/// Pastes copies of a loop. Each goes on to the next, and the last to the original.
fn chain_copies(func: &mut Func, shape: &Shape, count: u64) -> Vec<Copies> {
    let region = Region::capture(func, shape.blocks());
    let copies: Vec<Copies> = (0..count).map(|_| region.paste(func)).collect();
    for (position, copy) in copies.iter().enumerate() {
        let next = copies.get(position + 1).map_or(shape.header, |it| it.block(shape.header));
        for &edge in shape.back_edges() {
            let operands = func.phi_args(copy.edge(edge));
            func.redirect(copy.edge(edge), next, &operands);
        }
    }
    copies
}

fn unroll_partly(func: &mut Func, shape: &Shape, count: &TripCount) {
    let span = shape.span.before();
    let first_values = func.phi_args(shape.entry);

    // The new loop's body is a chain of copies, none of which leaves early.
    let copies = chain_copies(func, shape, FACTOR);
    for copy in &copies {
        func.keep_only_edge(copy.edge(other_edge(count.exit)));
    }
    let header = copies[0].block(shape.header);
    let latch = copies[copies.len() - 1].block(count.exit.from);
    let next_values = func.phi_args(Edge::new(latch, 0));

    // It goes in front of the old loop, which takes over where it stops.
    let strip = Strip::open(func, shape, count, FACTOR);
    strip.resume_with(func, &next_values);
    func.terminate(strip.start, Op::Jump, &[], &[header], span);
    func.redirect(Edge::new(strip.start, 0), header, &first_values);

    // The new loop counts its rounds down to zero.
    let left = func.add_phi(header, Type::I64, span);
    let mut end = func.build(Position::End(latch), span);
    let fewer = end.binary_const(BinaryOp::Add, left, -1);
    let zero = end.int(Type::I64, 0);
    let goes_on = end.compare(Comparison::Ne, fewer, zero);
    strip.close(&mut end, goes_on, header);
    func.set_phi_arg(left, Edge::new(strip.start, 0), strip.rounds);
    func.redirect(Edge::new(latch, 0), header, &[&[fewer], &next_values[..]].concat());
}

/// The other way out of a branch.
fn other_edge(edge: Edge) -> Edge {
    Edge { index: 1 - edge.index, ..edge }
}
