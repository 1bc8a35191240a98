//! What the vector loop does sooner than the old loop would, and whether it may.
//!
//! It tests for an exit before it stores anything, and it computes a number that the next iteration
//! takes over before that is used. A search also reads past the element that it will stop at.

use glass_ssa::{BinaryOp, Func};

use super::Obstacle;
use super::kernel::{Body, Carried, Event};
use super::paths::Paths;
use super::plan::{Plan, Recipe};

pub fn check(func: &Func, paths: &Paths, plan: &Plan, body: &Body) -> Result<(), Obstacle> {
    check_early_loads(body)?;
    check_zeros(plan, body)?;
    if paths.form.is_search() { check_search(func, paths, plan, body) } else { Ok(()) }
}

/// What is computed early must need no load that comes after a store, or in an inner loop.
fn check_early_loads(body: &Body) -> Result<(), Obstacle> {
    let handed_on = body.carried.iter().filter_map(|(_, how)| match how {
        &Carried::Previous { next, .. } => Some(next),
        _ => None,
    });
    let is_early = body.kernel.needed_by(handed_on.chain(body.exit));
    for event in body.events.iter().skip_while(|it| matches!(it, Event::Load(_))) {
        let late = match event {
            &Event::Load(node) => vec![node],
            Event::Enter(_, phis) => phis.iter().map(|it| it.node).collect(),
            _ => continue,
        };
        if let Some(node) = late.into_iter().find(|&it| is_early[it]) {
            return Err(Obstacle::LateLoad(body.kernel[node].origin));
        }
    }
    Ok(())
}

/// Whether a maximum is 0 or -0 depends on which came first. If that matters the old loop starts
/// again, which it can only if nothing has been stored.
fn check_zeros(plan: &Plan, body: &Body) -> Result<(), Obstacle> {
    for total in body.totals() {
        let is_extreme = matches!(total.op, BinaryOp::FMin | BinaryOp::FMax);
        if is_extreme && plan.first_store().is_some() {
            return Err(Obstacle::SignOfZero(body.kernel[total.node].origin));
        }
    }
    Ok(())
}

/// A search may only look, and only at arrays that it reads up to the element in hand.
fn check_search(func: &Func, paths: &Paths, plan: &Plan, body: &Body) -> Result<(), Obstacle> {
    let form = paths.form;
    let carried = body.carried.iter().find(|(_, how)| !matches!(how, Carried::Counter(_)));
    let raising = body.covered.iter().copied().find(|&it| func.may_raise(it));
    let inner = form.inner.first().map(|it| func.terminator(it.shape.header));
    if let Some(work) = plan.first_store().or(carried.map(|&(phi, _)| phi)).or(raising).or(inner) {
        return Err(Obstacle::PastExit(work));
    }
    if body.exit.is_none() || plan.recipes.iter().all(|(_, it)| matches!(it, Recipe::Fixed)) {
        return Err(Obstacle::NothingToDo);
    }
    for (load, recipe) in &plan.recipes {
        let stream = &plan.streams[load];
        let moves_up = stream.motion.step.as_constant() == Some(stream.lane.bytes() as i64);
        let is_aligned = stream.properties.align.bytes() >= stream.lane.bytes();
        let comes_first =
            form.early_exits.iter().all(|exit| paths.shape.must_pass(func.home(*load), exit.from));
        let is_steady = moves_up && is_aligned || matches!(recipe, Recipe::Fixed);
        if !is_steady || !comes_first || !paths.always_pass(&[func.home(*load)]) {
            return Err(Obstacle::PastExit(*load));
        }
    }
    Ok(())
}
