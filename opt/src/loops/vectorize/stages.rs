//! Choosing how many lanes to use, by what each number [costs](super::cost), and whether any are
//! better than one.
//!
//! More lanes than a register holds mean several registers in each round, which share one test and do
//! not wait for each other. But they leave more iterations over, so shorter loops follow.

use glass_ssa::Func;

use super::cost::{Estimate, estimate, scalar_cost};
use super::obstacle::Dearest;
use super::plan::Recipe;
use super::{Obstacle, Study};
use crate::analysis::shape::Shape;
use crate::loops::strip::iterations_seen;
use crate::vectors::VectorUnit;
use crate::{Level, Options};

/// Vectors must be this many times as fast, since the model is rough.
const LEAST_GAIN: f64 = 1.3;

/// More so if an access is masked, since the old loop may nearly always skip it.
const LEAST_GAIN_WITH_MASKS: f64 = 2.0;

/// Twice the lanes must be this much faster, since they mean more code and a longer tail.
const LEAST_GAIN_BY_DOUBLING: f64 = 1.04;

/// The share of an outer loop's gain that one inside it must reach, to be taken instead. It needs
/// fewer checks, and walks memory in order.
pub const OUTER_HANDICAP: f64 = 0.6;

/// Lanes that are loaded one by one each need an integer register for their address.
const MOST_SINGLE_LANES: u32 = 8;

/// How many iterations a search does before it turns to vectors.
pub const SEARCH_PRELUDE: u32 = 24;

/// The vector loops to write.
pub struct Stages {
    /// The lanes of each, from the most to the fewest.
    pub lanes: Vec<u32>,
    pub register_bytes: u32,
    /// With fewer iterations than this, setting up costs more than it saves.
    pub fewest_iterations: u32,
    /// How many times as fast as the old loop the first is expected to be.
    pub gain: f64,
    /// What an iteration of the old loop costs.
    pub scalar_cost: f64,
}

pub fn choose(
    func: &Func,
    shape: &Shape,
    study: &Study,
    unit: VectorUnit,
    options: &Options,
) -> Result<Stages, Obstacle> {
    let repeats = study.form.count.as_ref().and_then(|it| it.repeats.as_count());
    let known = repeats.map(|it| it.saturating_add(1));
    let scalar = scalar_cost(func, shape, study);
    let model = Model { func, study, unit, level: options.level, known, scalar };

    let best = model.first_stage().ok_or(Obstacle::TooShort)?;
    if !model.pays(&best) {
        return Err(Obstacle::NoGain {
            vector: best.per_iteration,
            scalar,
            dearest: dearest(study),
        });
    }
    let stages = model.with_tails(best);

    // The shortest stage alone must make up for all that is done once.
    let last = stages[stages.len() - 1];
    let set_up = last.once + set_up_cost(study, stages.len(), known.is_some());
    let least_saved =
        scalar - if known.is_some() { best.per_iteration } else { last.per_iteration };
    let prelude = if study.form.is_search() { SEARCH_PRELUDE } else { 0 };
    let fewest_iterations = prelude + last.lanes.max((set_up / least_saved).ceil() as u32);
    let seen = study.form.count.as_ref().and_then(|count| iterations_seen(func, count));
    if known.map(|it| it as f64).or(seen).is_some_and(|count| count < fewest_iterations.into()) {
        return Err(Obstacle::TooShort);
    }
    Ok(Stages {
        lanes: stages.iter().map(|it| it.lanes).collect(),
        register_bytes: unit.bytes,
        fewest_iterations,
        gain: scalar / best.per_iteration,
        scalar_cost: scalar,
    })
}

/// The search for one loop's stages.
struct Model<'a> {
    func: &'a Func,
    study: &'a Study,
    unit: VectorUnit,
    level: Level,
    /// The number of iterations, if it is a constant.
    known: Option<u64>,
    /// What one of the old loop costs.
    scalar: f64,
}

impl Model<'_> {
    /// Starts where the narrowest lanes fill a register, and doubles while that pays.
    fn first_stage(&self) -> Option<Estimate> {
        let body = &self.study.body;
        let filling = self.unit.bytes * 8 / body.widths.narrowest(&body.kernel);
        let addressable =
            if self.study.plan.moves_single_lanes() { MOST_SINGLE_LANES } else { u32::MAX };
        let allowed = u64::from(self.study.checks.most_lanes.min(addressable))
            .min(self.known.unwrap_or(u64::MAX));
        let allowed = 1 << allowed.checked_ilog2().filter(|&it| it > 0)?;

        // A few registers' worth are best done in one round, which is no loop at all.
        if self.known.is_some_and(|count| count <= u64::from(filling * 4)) {
            return Some(self.estimate(allowed));
        }
        let registers = if self.level == Level::O3 { 4 } else { 2 };
        let most = allowed.min(filling * registers);
        let mut best = self.estimate(filling.min(most));
        while best.lanes < most {
            let longer = self.estimate(2 * best.lanes);
            if longer.per_iteration * LEAST_GAIN_BY_DOUBLING > best.per_iteration {
                break;
            }
            best = longer;
        }

        // Where other lanes are much wider, even one register of the narrowest may be too many.
        if best.lanes == filling && filling > 2 && best.spills {
            let shorter = self.estimate(filling / 2);
            return Some(if shorter.per_iteration < best.per_iteration { shorter } else { best });
        }
        Some(best)
    }

    /// Each tail has a quarter of the lanes of the stage before, or just what a known count leaves.
    fn with_tails(&self, first: Estimate) -> Vec<Estimate> {
        let mut stages = vec![first];
        let most_stages =
            if self.level == Level::O3 && !self.study.form.is_search() { 3 } else { 2 };
        while stages.len() < most_stages {
            let previous = stages[stages.len() - 1].lanes;
            let lanes = match self.known {
                Some(count) => {
                    (count % u64::from(previous)).checked_ilog2().map_or(0, |it| 1 << it)
                }
                None => (previous / 4).max(4),
            };
            if !(2..previous).contains(&lanes) {
                break;
            }
            let tail = self.estimate(lanes);
            if !self.pays(&tail) {
                break;
            }
            stages.push(tail);
        }
        stages
    }

    fn pays(&self, estimate: &Estimate) -> bool {
        let plan = &self.study.plan;
        let has_masks = plan.recipes.iter().any(|(access, _)| plan.streams[access].is_masked);
        let least_gain = if has_masks { LEAST_GAIN_WITH_MASKS } else { LEAST_GAIN };
        estimate.per_iteration * least_gain <= self.scalar
    }

    fn estimate(&self, lanes: u32) -> Estimate {
        estimate(self.func, self.study, lanes, self.unit)
    }
}

fn set_up_cost(study: &Study, stages: usize, is_count_known: bool) -> f64 {
    let checks = &study.checks;
    let for_counts = if is_count_known { 0 } else { 8 + 4 * stages };
    (for_counts + 5 * checks.leads.len() + 5 * checks.extents.len() + 4 * checks.apart.len()) as f64
}

fn dearest(study: &Study) -> Dearest {
    for &(access, ref recipe) in &study.plan.recipes {
        let stream = &study.plan.streams[&access];
        if stream.is_masked && stream.is_store {
            return Dearest::MaskedStore(access);
        }
        if stream.is_masked || matches!(recipe, Recipe::OneByOne) {
            return Dearest::Access(access);
        }
    }
    Dearest::Unknown
}
