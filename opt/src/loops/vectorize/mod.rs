//! `vectorize`: several iterations with one instruction.
//!
//! ```text
//!                                   for (i = 0; i + 4 <= n; i += 4)
//! for (i = 0; i < n; i++)     =>        y[i..i+4] = {a,a,a,a} * x[i..i+4] + y[i..i+4];
//!     y[i] = a*x[i] + y[i];         for (; i < n; i++)
//!                                       y[i] = a*x[i] + y[i];
//! ```
//!
//! Each lane of a vector does one iteration. That takes five steps, each of which may end in an
//! [`Obstacle`] that names the culprit:
//!
//! | Step | The core | Refinements |
//! |---|---|---|
//! | How do the accesses move? | [`plan`] | [`form`], [`paths`], [`pinned`] |
//! | May the iterations run side by side? | [`dependence`] | [`overlap`], [`order`] |
//! | What does one compute? | [`kernel`] | its masks, widths, idioms and totals |
//! | Does it pay, and with how many lanes? | [`cost`] | [`stages`] |
//! | Write it [in front of](super::strip) the old loop | [`mod@write`] | its sums and searches |
//!
//! The loop may hold others. Each lane then does a whole run of the inner loop, in that
//! loop's own order, so even a sum of floats comes out the same.

mod cost;
mod dependence;
mod form;
mod kernel;
mod obstacle;
mod order;
mod overlap;
mod paths;
mod pinned;
mod plan;
mod remarks;
mod stages;
mod write;

use glass_ssa::{Func, Loop, Op, Value};

use super::canonical::canonical_loops;
use super::strip::is_strip;
use crate::analysis::Analyses;
use crate::analysis::evolution::Evolutions;
use crate::analysis::shape::Shape;
use crate::vectors::VectorUnit;
use crate::{Context, Level, Options};
use form::Form;
use kernel::Body;
use obstacle::Obstacle;
use overlap::Checks;
use paths::Paths;
use plan::Plan;
use stages::OUTER_HANDICAP;
pub use stages::Stages;
pub use write::is_below;

/// Vectorizes the loops that gain by it.
pub fn run(func: &mut Func, context: &Context) {
    let Some(unit) = VectorUnit::of(func, context).filter(|_| !context.options.for_size) else {
        return;
    };
    let loops = canonical_loops(func);
    let studies = study_all(func, context.analyses, context.options, &loops);
    let verdicts = decide(func, &loops, &studies, unit, context.options);

    let mut changed: Vec<&Shape> = Vec::new();
    for ((shape, study), verdict) in loops.iter().zip(&studies).zip(&verdicts) {
        match (study, verdict) {
            (Some(Ok(study)), Some(Ok(stages))) => {
                let explain = |func: &Func| remarks::vectorized(func, shape, study, stages);
                if func.begin_rewrite("loops vectorized", shape.span, explain) {
                    // A nest is copied before any loop in it has changed.
                    let is_new = |nest: &&Shape| !changed.iter().any(|it| nest.contains(it.header));
                    let nest = write::nest_to_copy(func, &loops, shape, study).filter(is_new);
                    let mut entered = shape.clone();
                    if let Some(nest) = nest {
                        let entry = write::copy_nest(func, nest, study, stages);
                        entered.entry =
                            if nest.header == shape.header { entry } else { shape.entry };
                    }
                    write::vectorize(func, &entered, study, stages, nest.is_some());
                    changed.push(shape);
                }
            }
            (_, Some(Err(obstacle))) if is_innermost(shape) => {
                let around =
                    loops.iter().zip(&verdicts).find(|(it, _)| Some(it.id()) == parent(shape));
                let outer = around.and_then(|(_, it)| it.as_ref()?.as_ref().err());
                let explain = |func: &Func| remarks::not_vectorized(func, shape, obstacle, outer);
                func.decline("loops not vectorized", shape.span, explain);
            }
            _ => {}
        }
    }
}

/// All that is known of a loop that can be vectorized, whatever the machine.
pub struct Study {
    form: Form,
    plan: Plan,
    checks: Checks,
    body: Body,
}

/// What is found out about a loop, or nothing if it is not looked at.
pub type Finding<T> = Option<Result<T, Obstacle>>;

/// Studies each loop that is a candidate at this level.
pub fn study_all(
    func: &Func,
    analyses: &Analyses,
    options: &Options,
    loops: &[Shape],
) -> Vec<Finding<Study>> {
    // So many levels of loops may be inside one that is vectorized.
    let most_levels = if options.level == Level::O3 { 2 } else { 1 };
    let is_candidate = |shape: &Shape| {
        let deepest = shape.loops().depth(shape.header) + most_levels;
        !is_strip(func, shape)
            && shape.blocks().iter().all(|&it| shape.loops().depth(it) <= deepest)
    };
    loops
        .iter()
        .map(|it| is_candidate(it).then(|| Study::of(func, analyses, options, it)))
        .collect()
}

/// The stages of each loop that is to be vectorized with this unit. Of a loop and those inside it,
/// only the one that gains most is.
pub fn decide(
    func: &Func,
    loops: &[Shape],
    studies: &[Finding<Study>],
    unit: VectorUnit,
    options: &Options,
) -> Vec<Finding<Stages>> {
    let mut verdicts: Vec<Finding<Stages>> = Vec::new();
    for (shape, study) in loops.iter().zip(studies) {
        let mut verdict = study.as_ref().map(|study| match study {
            Ok(study) => stages::choose(func, shape, study, unit, options),
            Err(obstacle) => Err(*obstacle),
        });
        if let Some(Ok(stages)) = &verdict {
            let is_inside = |at: &usize| shape.contains(loops[*at].header);
            let inside: Vec<usize> = (0..verdicts.len()).filter(is_inside).collect();
            let rivals = inside.iter().filter_map(|&at| verdicts[at].as_ref()?.as_ref().ok());
            if rivals.into_iter().any(|rival| rival.gain >= stages.gain * OUTER_HANDICAP) {
                verdict = None;
            } else {
                inside.into_iter().for_each(|at| verdicts[at] = None);
            }
        }
        verdicts.push(verdict);
    }
    verdicts
}

/// Whether a loop that is short enough to be written out in full would be far better as vectors.
pub fn is_better_rolled(func: &Func, context: &Context, shape: &Shape) -> bool {
    const LEAST_GAIN: f64 = 3.0;
    let Some(unit) = VectorUnit::of(func, context).filter(|_| !context.options.for_size) else {
        return false;
    };
    let Ok(study) = Study::of(func, context.analyses, context.options, shape) else { return false };
    // A local array may leave memory altogether, once its indexes are constants.
    let is_local =
        |start: Option<Value>| start.is_some_and(|it| matches!(func.op(it), Op::Slot(_)));
    let mut starts =
        study.plan.recipes.iter().map(|(it, _)| study.plan.streams[it].motion.start.base);
    !starts.any(is_local)
        && study.checks.count() == 0
        && stages::choose(func, shape, &study, unit, context.options)
            .is_ok_and(|it| it.gain >= LEAST_GAIN)
}

fn parent(shape: &Shape) -> Option<Loop> {
    shape.loops()[shape.id()].parent
}

fn is_innermost(shape: &Shape) -> bool {
    shape.loops()[shape.id()].children.is_empty()
}

impl Study {
    fn of(
        func: &Func,
        analyses: &Analyses,
        options: &Options,
        shape: &Shape,
    ) -> Result<Study, Obstacle> {
        let ranges = &*analyses.ranges(func);
        let form = Form::of(func, analyses.globals(), ranges, shape)?;
        if let Some(exit) = form.early_exits.first().filter(|_| options.level < Level::O3) {
            return Err(match form.count {
                Some(_) => Obstacle::Search(func.terminator(exit.from)),
                None => Obstacle::NoTripCount,
            });
        }
        let evolutions =
            &mut Evolutions::new(func, ranges, shape).assuming_fixed(form.pinned.values());
        let aliases = &analyses.aliases(func);
        let paths = &Paths::new(func, shape, &form);
        let mut plan = Plan::new(func, (ranges, aliases), evolutions, paths)?;
        let body = Body::new(func, ranges, evolutions, paths, &plan)?;
        order::check(func, paths, &mut plan, &body)?;
        let checks = Checks::new(func, aliases, &form, &plan)?;
        Ok(Study { form, plan, checks, body })
    }

    /// Whether the first iteration of a round has the last lane.
    fn descends(&self) -> bool {
        self.plan.direction < 0
    }
}
