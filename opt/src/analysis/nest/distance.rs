//! How many iterations lie between two accesses to the same bytes.
//!
//! The rows of an array are gone by now, and `a[i - 1][j + 1]` is just `a + 8n*i + 8*j - 8n + 8`.
//! To compare it with `a[i][j]`, we write the difference of their starts as we would a number in
//! hours and minutes, with the strides for units:
//!
//! ```text
//! 8n - 8  =  1 * (8n)  +  -1 * (8)            one iteration of i later, and one of j earlier
//! ```
//!
//! That is the only way to write it, provided that `j` never runs far enough to make up a whole row.
//! Recovering the subscripts like this is called *delinearizing*. Where the trip counts do not prove
//! the proviso, it is left as an [`Assumption`] to be tested as the program runs.

use super::{Level, Reference, Walk};
use crate::analysis::evolution::Polynomial;

/// A stride that is fewer times the next smaller one than this is not taken for a row's length.
const SHORTEST_ROW: i64 = 8;

/// That `reach <= stride`: the bytes that some loops go over fit within one step of another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assumption {
    pub reach: Polynomial,
    pub stride: Polynomial,
}

/// When a second access touches what a first one does.
pub enum Distance {
    Never,
    /// This many iterations later, in each loop. Where there is no number, any will do.
    Exactly(Vec<Option<i64>>),
    Unknown,
}

/// The difference of two starts, as a number of steps in each loop and some bytes left over.
struct Digits {
    steps: Vec<Option<i64>>,
    bytes: i64,
}

/// Whether two accesses keep in step, a fixed number of iterations apart.
pub fn are_in_step(first: &Reference, second: &Reference) -> bool {
    let (Some(first), Some(second)) = (&first.walk, &second.walk) else { return false };
    Digits::between(first, second).is_some()
}

/// The distance from one access to another. It holds if what is added to `assumptions` does.
pub fn distance(
    levels: &[Level],
    first: &Reference,
    second: &Reference,
    assumptions: &mut Vec<Assumption>,
) -> Distance {
    let (Some(walk), Some(other)) = (&first.walk, &second.walk) else { return Distance::Unknown };
    let Some(digits) = Digits::between(walk, other) else { return Distance::Unknown };
    let Some(needed) = digits.provisos(levels, walk, first.size.max(second.size)) else {
        return Distance::Unknown;
    };
    for assumption in needed {
        if !assumptions.contains(&assumption) {
            assumptions.push(assumption);
        }
    }

    // The two miss each other if what is left over parts them, or if a loop is too short.
    let interleave = digits.bytes >= second.size || digits.bytes <= -first.size;
    let is_too_far = |(steps, level): (&Option<i64>, &Level)| {
        steps.zip(level.repeats.as_constant()).is_some_and(|(steps, most)| steps.abs() > most)
    };
    if interleave || digits.steps.iter().zip(levels).any(is_too_far) {
        return Distance::Never;
    }
    Distance::Exactly(digits.steps)
}

impl Digits {
    /// Takes out as many of each stride as will go, the largest first.
    fn between(first: &Walk, second: &Walk) -> Option<Digits> {
        if first.base != second.base || first.strides != second.strides {
            return None;
        }
        let mut rest = first.start.minus(&second.start);
        let mut steps = vec![None; first.strides.len()];
        for level in smallest_first(first).into_iter().rev() {
            let count = rest.quotient(&first.strides[level]);
            rest = rest.minus(&first.strides[level].scaled(count));
            steps[level] = Some(count);
        }
        let is_modest = |number: &i64| number.unsigned_abs() < 1 << 32;
        let bytes = rest.as_constant().filter(is_modest)?;
        steps.iter().flatten().all(is_modest).then_some(Digits { steps, bytes })
    }

    /// What must hold for these digits to be the only ones, unless it is sure or likely not to.
    fn provisos(&self, levels: &[Level], walk: &Walk, size: i64) -> Option<Vec<Assumption>> {
        let mut provisos = Vec::new();
        let mut reach = Polynomial::constant(self.bytes.abs() + size);
        let mut smaller = Polynomial::default();
        for level in smallest_first(walk) {
            let stride = walk.strides[level].magnitude();
            match stride.minus(&reach).as_constant() {
                Some(0..) => {}
                Some(_) => return None,
                None if stride.grows_like(&smaller) && stride.quotient(&smaller) < SHORTEST_ROW => {
                    return None;
                }
                None => provisos.push(Assumption { reach: reach.clone(), stride: stride.clone() }),
            }
            let steps = Polynomial::constant(self.steps[level].map_or(0, i64::abs));
            reach = reach.plus(&stride.times(&levels[level].repeats.plus(&steps)));
            smaller = stride;
        }
        Some(provisos)
    }
}

/// The levels in which an address moves, in the likely order of their strides.
fn smallest_first(walk: &Walk) -> Vec<usize> {
    let strides = &walk.strides;
    let mut levels: Vec<usize> =
        (0..strides.len()).rev().filter(|&it| !strides[it].is_zero()).collect();
    levels.sort_by_key(|&level| {
        let (degree, factor) = strides[level].rank();
        (degree, factor.unsigned_abs())
    });
    levels
}
