//! What the vector loop does sooner than the old loop would, and whether it may.
//!
//! It tests for an exit before it stores anything, and it computes a number that the next iteration
//! takes over before that is used. A search also reads past the element that it will stop at.

use glass_ssa::{Func, Value};

use super::Obstacle;
use super::kernel::{Body, Carried, Event, Kind};
use super::paths::Paths;
use super::plan::{Plan, Recipe};

pub fn check(func: &Func, paths: &Paths, plan: &mut Plan, body: &Body) -> Result<(), Obstacle> {
    advance_loads(plan, body)?;
    check_zeros(plan, body)?;
    if paths.form.is_search() { check_search(func, paths, plan, body) } else { Ok(()) }
}

/// What is computed early takes its loads with it, past any stores. It cannot come out of an inner loop.
fn advance_loads(plan: &mut Plan, body: &Body) -> Result<(), Obstacle> {
    let handed_on = body.carried.iter().filter_map(|(_, how)| match how {
        &Carried::Previous { next, .. } => Some(next),
        _ => None,
    });
    let is_early = body.kernel.needed_by(handed_on.chain(body.exit));
    let mut depth = 0;
    for event in &body.events {
        let nodes = match event {
            &Event::Load(node) => vec![node],
            Event::Enter(_, phis) => phis.iter().map(|it| it.node).collect(),
            _ => Vec::new(),
        };
        depth += i32::from(matches!(event, Event::Enter(..)))
            - i32::from(matches!(event, Event::Leave(_)));
        for node in nodes.into_iter().filter(|&it| is_early[it]) {
            let facts = &body.kernel[node];
            match plan.streams.get_mut(&facts.origin).filter(|_| depth == 0) {
                Some(stream) => stream.since = 0,
                None => return Err(Obstacle::LateResult(facts.origin)),
            }
        }
    }
    // Nor can a counter of an inner loop.
    let is_inner = |phi: &Value| !body.counters[phi].inner_steps.is_empty();
    let mut early = body.kernel.nodes.iter_enumerated().filter(|&(node, _)| is_early[node]);
    match early.find(|(_, facts)| matches!(&facts.kind, Kind::Counter(phi) if is_inner(phi))) {
        Some((_, facts)) => Err(Obstacle::LateResult(facts.origin)),
        None => Ok(()),
    }
}

/// Whether a maximum is 0 or -0 depends on which came first. If that matters the old loop starts
/// again, which it can only if nothing has been stored.
fn check_zeros(plan: &Plan, body: &Body) -> Result<(), Obstacle> {
    for total in body.totals() {
        if total.is_float_extreme() && plan.first_store().is_some() {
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
