//! Writing the vector loops in front of the old one.
//!
//! There is a *stage* for each number of lanes, from the most to the fewest. Each takes as many whole
//! rounds as are left, so the old loop has few iterations to do, or none:
//!
//! ```text
//!          if the loop is short, or its arrays overlap, goto resume
//!          while 32 or more are left:  a round of 32 lanes
//!          while 8 or more are left:   a round of 8 lanes
//!          if none is left, leave
//! resume:  the old loop
//! ```
//!
//! Between stages, all is scalar again: how many iterations are done, and each total so far.

mod brief;
mod checks;
mod fixed;
mod join;
mod leave;
mod memory;
mod round;
mod search;
mod stage;
mod sums;
mod totals;

use glass_ssa::{Func, Likelihood, Position, Type, UnaryOp, Value};

use super::Study;
use super::kernel::Carried;
use super::stages::{SEARCH_PRELUDE, Stages};
use crate::analysis::evolution::Formula;
use crate::analysis::ranges::Reading;
use crate::analysis::shape::Shape;
use crate::loops::strip::{Strip, iterations_seen};
pub use brief::{copy_nest, nest_to_copy};
pub use checks::is_below;
use fixed::Fixed;
use join::Join;
use stage::Stage;
pub use stage::{Trial, trial};

/// Puts the vector loops in front of a loop.
pub fn vectorize(
    func: &mut Func,
    shape: &Shape,
    study: &Study,
    stages: &Stages,
    is_known_long: bool,
) {
    let span = shape.span.before();
    let first_values = func.phi_args(shape.entry);
    let trip_count = study.form.count.as_ref();
    let last_exit = leave::exit_for_all(func, shape, study);
    let seen = trip_count.and_then(|count| iterations_seen(func, count));

    // Make room in front of the old loop, behind a test that it is long enough.
    let preheader = shape.preheader();
    let mut before = func.build(Position::End(preheader), span);
    let early_loads = study.form.pinned.load_early(&mut before, shape);
    let count = match trip_count {
        Some(count) => count.repeats.plus_constant(last_exit.is_some().into()),
        None => Formula::constant(Type::I64, i64::MAX.into()),
    };
    let is_long = if is_known_long {
        before.int(Type::I1, 1)
    } else {
        let is_short = is_below(&mut before, &count, stages.fewest_iterations);
        before.unary(UnaryOp::Not, is_short)
    };
    let count = count.resized(Type::I64).emit(&mut before);
    let strip = Strip::open_if(func, shape, count, is_long);
    if let Some((seen, count)) = seen.zip(trip_count) {
        let shortest = stages.lanes[stages.lanes.len() - 1];
        Strip::weigh_remainder(func, preheader, count, seen, shortest.into());
    }

    // The state is the number of iterations done, and the value of each phi that is no counter.
    let mut state = vec![func.int(Type::I64, 0)];
    for ((_, how), &first) in study.body.carried.iter().zip(&first_values) {
        if !matches!(how, Carried::Counter(_)) {
            state.push(first);
        }
    }
    let types: Vec<Type> = state.iter().map(|&it| func.ty(it)).collect();
    let end = Join::in_block(func, strip.finish, &types, span);

    // If a check fails, nothing is done.
    let mut block = strip.start;
    let mut tests = func.build(Position::End(block), span);
    let mut conditions = study.form.pinned.conditions(&mut tests, shape, &first_values);
    conditions.extend(checks::conditions(&mut tests, shape, study, count));
    for condition in conditions {
        block = end.unless(func, block, condition, Likelihood::Likely, &state);
    }
    let lead = checks::shortest_lead(&mut func.build(Position::End(block), span), study);

    if study.form.is_search() {
        block = brief::write_prelude(func, shape, block, &first_values);
        state[0] = func.int(Type::I64, SEARCH_PRELUDE);
    }
    let fixed = &mut Fixed::at(block, span);
    for (position, &lanes) in stages.lanes.iter().enumerate() {
        let is_first = position == 0;
        let rounds = seen.map(|seen| if is_first { seen / f64::from(lanes) } else { 2.0 });
        let register_bytes = stages.register_bytes;
        let stage = Stage { study, lanes, register_bytes, is_first, count, lead, rounds, span };
        (block, state) = stage.write(func, fixed, block, &state);
    }
    end.jump_from(func, block, &state);

    // Tell the old loop where to go on, or leave it out.
    let resumed = resumed_values(func, study, &end);
    strip.resume_with(func, &resumed);
    let last_block =
        last_exit.map(|_| leave::branch_off(func, shape, study, &end, count, &resumed));
    study.form.pinned.use_copies(func, &early_loads);
    if let Some((exit, block)) = last_exit.zip(last_block) {
        leave::join_exit(func, shape, exit, block, &resumed);
    }
}

/// What each phi of the old loop holds after the iterations that are done.
fn resumed_values(func: &mut Func, study: &Study, end: &Join) -> Vec<Value> {
    let mut builder = func.build(Position::End(end.block), end.span);
    let done = Formula::of_value(end.values[0], Type::I64, Reading::Signed);
    let mut others = end.values[1..].iter().copied();
    let mut resumed = Vec::new();
    for (_, how) in &study.body.carried {
        resumed.push(match how {
            Carried::Counter(evolution) => evolution.after(&done).emit(&mut builder),
            _ => others.next().expect("the state has a value for each"),
        });
    }
    resumed
}
