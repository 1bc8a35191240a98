//! Whether iterations can run side by side.
//!
//! The vector loop does its first access for every lane, and only then its second. That changes the
//! order of two accesses in just one case: the second, in some iteration, touches what the first
//! touches in a later one.
//!
//! ```text
//! x = a[i];  a[i + 1] = x;     the store is one element ahead of the load: unsafe
//! x = a[i + 1];  a[i] = x;     it is behind: safe
//! x = a[i];  a[i + 4] = x;     it is a whole vector ahead: safe
//! ```
//!
//! These accesses move at one pace, so the distance between two never changes. If it is not a
//! constant, and alias analysis cannot part them, it is checked once before the loop. The accesses
//! that move otherwise are left to [`overlap`](super::overlap).

use glass_ssa::{Func, Value};

use super::Obstacle;
use super::plan::{Plan, Recipe, VECTOR_BYTES};
use crate::analysis::evolution::Formula;
use crate::analysis::memory::Aliases;

/// Every pair of accesses is compared, so a loop with more than this is given up.
const MOST_ACCESSES: usize = 128;

/// The distances in bytes that must not lie between 0 and the size of a vector.
pub fn distances_to_check(
    func: &Func,
    aliases: &Aliases,
    plan: &Plan,
) -> Result<Vec<Formula>, Obstacle> {
    let mut accesses: Vec<(Value, &Formula)> = Vec::new();
    for (value, recipe) in &plan.recipes {
        if let Recipe::Access(start) = recipe {
            accesses.push((*value, start));
        }
    }
    if accesses.len() > MOST_ACCESSES {
        return Err(Obstacle::TooManyChecks);
    }
    let mut unknown = Vec::new();
    for (position, &(second, second_start)) in accesses.iter().enumerate() {
        for &(first, first_start) in &accesses[..position] {
            if !may_conflict(func, aliases, first, second) {
                continue;
            }
            // How far the second access is ahead of the first, in the way that the loop moves.
            let lead = second_start.minus(first_start).scaled(plan.direction);
            match lead.as_constant() {
                Some(1..VECTOR_BYTES) => return Err(Obstacle::Dependence(second, first)),
                None if !unknown.contains(&lead) => unknown.push(lead),
                _ => {}
            }
        }
    }
    Ok(unknown)
}

/// Whether `second` may have to come before a `first` of a later iteration.
pub fn may_conflict(func: &Func, aliases: &Aliases, first: Value, second: Value) -> bool {
    let object = |access| aliases.accessed_by(func, access).expect("it is an access").anywhere();
    aliases.may_depend(&object(second), &object(first))
}
