//! The pairs of accesses that [`dependence`](super::dependence) does not settle.
//!
//! It speaks only of accesses that move side by side, and of the shortest vectors. Beyond that:
//!
//! - Two accesses a known distance apart *limit the lanes*. `a[i + 8] = a[i]` allows eight.
//! - Two that move at different paces, or not at all, must keep to *separate ranges* for the whole
//!   loop. That is tested before it, from the first and the last address of each.
//! - In a nest, the lanes are whole runs of the inner loop, and no two may meet in either order.

use glass_ssa::{Func, Type, Value};

use super::Obstacle;
use super::dependence::{distances_to_check, may_conflict};
use super::form::{Form, Motion};
use super::plan::{Plan, Recipe, Stream, VECTOR_BYTES};
use crate::analysis::evolution::Formula;
use crate::analysis::memory::Aliases;

/// The most tests that are worth making before a loop.
const MOST_CHECKS: usize = 16;

/// What must hold for the iterations to run side by side.
pub struct Checks {
    /// How many may do so, at the most.
    pub most_lanes: u32,
    /// The two accesses that set that limit.
    limited_by: Option<(Value, Value)>,
    /// None of these distances may lie strictly between 0 and the bytes that the lanes span.
    pub leads: Vec<Spread<Formula>>,
    /// The bytes from one lane to the next, for those.
    pub pace: u64,
    /// The addresses that some accesses visit.
    pub extents: Vec<Spread<Motion>>,
    /// Pairs of those, by position, that must share no byte.
    pub apart: Vec<(usize, usize)>,
}

/// Something that has no constant part, plus any constant from `low` to `high`. Neighbours such as
/// `a[i - 1]` and `a[i + 1]` thus need only one test.
pub struct Spread<T> {
    pub of: T,
    pub low: i64,
    pub high: i64,
}

impl Checks {
    pub fn new(
        func: &Func,
        aliases: &Aliases,
        form: &Form,
        plan: &Plan,
    ) -> Result<Checks, Obstacle> {
        let mut checks = Checks {
            most_lanes: Type::MOST_LANES,
            limited_by: None,
            leads: Vec::new(),
            pace: plan.pace,
            extents: Vec::new(),
            apart: Vec::new(),
        };
        for lead in distances_to_check(func, aliases, plan)? {
            checks.test_lead(&lead);
        }
        for (position, (second, second_recipe)) in plan.recipes.iter().enumerate() {
            // In a nest, a store may also meet itself.
            let end = position + usize::from(!form.inner.is_empty());
            for (first, first_recipe) in &plan.recipes[..end] {
                let pair = Pair::of(plan, *first, *second);
                let is_settled = !pair.is_tangled()
                    && matches!(
                        (first_recipe, second_recipe),
                        (Recipe::Access(_), Recipe::Access(_))
                    );
                // An inner loop, or moving an access, lets the two come in either order.
                let is_mutual = pair.is_tangled() || !form.inner.is_empty();
                let conflicts = may_conflict(func, aliases, *first, *second)
                    || is_mutual && may_conflict(func, aliases, *second, *first);
                if !conflicts {
                    continue;
                }
                if !form.inner.is_empty() {
                    checks.part_runs(&pair)?;
                } else if is_settled {
                    checks.allow_longer_vectors(&pair, plan.direction);
                } else {
                    checks.part_iterations(&pair);
                }
            }
        }
        match checks.limited_by {
            Some((second, first)) if checks.most_lanes < 2 => {
                Err(Obstacle::Dependence(second, first))
            }
            _ if checks.count() > MOST_CHECKS => Err(Obstacle::TooManyChecks),
            _ => Ok(checks),
        }
    }

    /// How many tests there are.
    pub fn count(&self) -> usize {
        self.leads.len() + self.apart.len()
    }

    /// A lead that is safe for the shortest vectors may not be for longer ones.
    fn allow_longer_vectors(&mut self, pair: &Pair, direction: i64) {
        let lead = pair.distance().scaled(direction).as_constant();
        if let Some(lead @ VECTOR_BYTES..) = lead {
            self.limit_to(pair, lead as u64 / self.pace);
        }
    }

    /// Finds the fewest iterations after which the first access touches what the second has.
    fn part_iterations(&mut self, pair: &Pair) {
        let step = pair.first.motion.step.as_constant();
        let (Some(distance), Some(step)) = (pair.second.bytes_from(pair.first), step) else {
            return self.keep_apart(pair);
        };
        let meet_after = |iterations: i128| {
            let gap = i128::from(distance) - iterations * i128::from(step);
            -i128::from(pair.second.lane.bytes()) < gap && gap < i128::from(pair.first.lane.bytes())
        };
        for iterations in 0..i128::from(self.most_lanes) {
            let is_reversed = pair.is_tangled() && meet_after(-iterations);
            if is_reversed || iterations > 0 && meet_after(iterations) {
                return self.limit_to(pair, iterations as u64);
            }
        }
    }

    /// Two lanes of a nest keep to their own columns of one array if the rows are long enough.
    fn part_runs(&mut self, pair: &Pair) -> Result<(), Obstacle> {
        let [first, second] = [pair.first, pair.second].map(|it| &it.motion);
        let distance = pair.distance();
        let in_step = first.step == second.step
            && pair.first.is_consecutive()
            && pair.second.is_consecutive()
            && !pair.is_tangled();
        let gap = match (&first.inner_steps[..], &second.inner_steps[..]) {
            ([], []) => Some(&distance),
            ([(_, row)], []) | ([], [(_, row)]) => pair.is_in_one_column(row).then_some(row),
            ([(_, row)], [(_, other)]) => {
                (row == other && pair.is_in_one_column(row)).then_some(row)
            }
            _ => None,
        };
        let Some(gap) = gap.filter(|_| in_step) else {
            if first.start.base != second.start.base {
                self.keep_apart(pair);
            } else if first.inner_steps.is_empty() && pair.second.bytes_from(pair.first).is_some() {
                self.part_iterations(pair);
                self.part_iterations(&pair.swapped());
            } else {
                return Err(Obstacle::Dependence(pair.accesses.1, pair.accesses.0));
            }
            return Ok(());
        };
        let size = pair.first.lane.bytes();
        match gap.as_constant() {
            Some(0) => {}
            Some(bytes) => self.limit_to(pair, bytes.unsigned_abs() / size),
            None => {
                self.pace = self.pace.max(size);
                self.test_lead(gap);
                self.test_lead(&gap.scaled(-1));
            }
        }
        Ok(())
    }

    /// A load is slow if it takes its lanes from two recent stores. So where the accesses are close,
    /// the lanes must also divide the distance.
    fn limit_to(&mut self, pair: &Pair, iterations: u64) {
        const RECENT_BYTES: u64 = 256;
        let is_recent = iterations.saturating_mul(pair.first.lane.bytes()) < RECENT_BYTES;
        let log2 =
            if is_recent { (iterations.max(1)).trailing_zeros() } else { iterations.ilog2() - 1 };
        if log2 < self.most_lanes.ilog2() {
            self.most_lanes = 1 << log2;
            self.limited_by = Some((pair.accesses.1, pair.accesses.0));
        }
    }

    fn test_lead(&mut self, lead: &Formula) {
        include(&mut self.leads, lead.variable_part(), lead.constant, lead.constant);
    }

    fn keep_apart(&mut self, pair: &Pair) {
        let [first, second] = [pair.first, pair.second].map(|stream| {
            let Motion { start, .. } = &stream.motion;
            let last = start.constant.wrapping_add(stream.lane.bytes() as i64 - 1);
            let motion = Motion { start: start.variable_part(), ..stream.motion.clone() };
            include(&mut self.extents, motion, start.constant, last)
        });
        if first == second {
            self.limit_to(pair, 1);
        } else if !self.apart.contains(&(first, second)) && !self.apart.contains(&(second, first)) {
            self.apart.push((first, second));
        }
    }
}

/// Widens a spread that is near enough, or else adds one. Gives its position.
fn include<T: PartialEq>(spreads: &mut Vec<Spread<T>>, of: T, low: i64, high: i64) -> usize {
    const NEAR: u64 = 256;
    match spreads.iter().position(|it| it.of == of && it.low.abs_diff(low) <= NEAR) {
        Some(position) => {
            let spread = &mut spreads[position];
            spread.low = spread.low.min(low);
            spread.high = spread.high.max(high);
            position
        }
        None => {
            spreads.push(Spread { of, low, high });
            spreads.len() - 1
        }
    }
}

/// Two accesses, in the order of the body.
struct Pair<'a> {
    accesses: (Value, Value),
    first: &'a Stream,
    second: &'a Stream,
}

impl<'a> Pair<'a> {
    fn of(plan: &'a Plan, first: Value, second: Value) -> Pair<'a> {
        let streams = &plan.streams;
        Pair { accesses: (first, second), first: &streams[&first], second: &streams[&second] }
    }

    fn swapped(&self) -> Pair<'a> {
        let (first, second) = self.accesses;
        Pair { accesses: (second, first), first: self.second, second: self.first }
    }

    /// Whether one has been moved so far that the two are no longer in order.
    fn is_tangled(&self) -> bool {
        let [first, second] = [self.first, self.second];
        let is_moved = first.since < first.at || second.since < second.at;
        self.accesses.0 != self.accesses.1
            && is_moved
            && first.at >= second.since
            && second.at >= first.since
    }

    /// How far the second starts above the first.
    fn distance(&self) -> Formula {
        self.second.motion.start.minus(&self.first.motion.start)
    }

    /// Whether they start at most two whole rows apart.
    fn is_in_one_column(&self, row: &Formula) -> bool {
        let distance = self.distance();
        (-2..=2).any(|rows| distance == row.scaled(rows))
    }
}
