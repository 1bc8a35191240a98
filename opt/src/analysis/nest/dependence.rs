//! The dependences of a nest: pairs of accesses that touch the same bytes, where one writes.
//!
//! Accesses that keep in step form a *group*, such as `a[i][j]` and `a[i - 1][j]`. Within a group the
//! [distance](super::distance) settles the matter. Two groups are as a rule two arrays, and have
//! nothing to do with each other. If alias analysis cannot prove that, it is left for a test of their
//! ranges as the program runs.

use super::direction::{Direction, carried, survives};
pub use super::distance::Assumption;
use super::distance::{Distance, are_in_step, distance};
use super::{Nest, Reference};
use crate::analysis::memory::Aliases;

/// The access at one position in [`Nest::references`] must come before that at another.
pub struct Dependence {
    pub source: usize,
    pub sink: usize,
    /// One for each level of the nest.
    pub directions: Vec<Direction>,
}

/// All the dependences of a nest, provided that the assumptions hold and the rivals do not overlap.
#[derive(Default)]
pub struct Dependences {
    pub list: Vec<Dependence>,
    /// For each reference, the position of the first in its group.
    pub groups: Vec<usize>,
    pub assumptions: Vec<Assumption>,
    /// The pairs of groups that are taken to be apart.
    pub rivals: Vec<[usize; 2]>,
}

impl Dependences {
    pub fn of(nest: &Nest, aliases: &Aliases) -> Dependences {
        let references = &nest.references;
        let mut found = Dependences { groups: groups(references), ..Dependences::default() };
        for (second, b) in references.iter().enumerate() {
            for (first, a) in references[..=second].iter().enumerate() {
                let may_meet = aliases.may_depend(&a.location, &b.location)
                    || aliases.may_depend(&b.location, &a.location);
                if may_meet {
                    found.compare(nest, first, second);
                }
            }
        }
        found
    }

    /// A dependence that forbids nesting the loops in this order.
    pub fn against(&self, order: &[usize]) -> Option<&Dependence> {
        self.list.iter().find(|dependence| !survives(&dependence.directions, order))
    }

    /// Adds what there is between two references, of which `first` is no later in the code.
    fn compare(&mut self, nest: &Nest, first: usize, second: usize) {
        let [a, b] = [first, second].map(|position| &nest.references[position]);
        let mut pair = [self.groups[first], self.groups[second]];
        pair.sort_unstable();
        if pair[0] != pair[1] && are_likely_apart(a, b) {
            if !self.rivals.contains(&pair) {
                self.rivals.push(pair);
            }
            return;
        }
        let forth = match distance(&nest.levels, a, b, &mut self.assumptions) {
            Distance::Never => return,
            Distance::Exactly(steps) => steps,
            Distance::Unknown => vec![None; nest.levels.len()],
        };

        // Either access may be the one in the earlier iteration, or both may be in the same.
        self.add(first, second, carried(&forth));
        if first == second {
            return;
        }
        let back: Vec<_> = forth.iter().map(|steps| steps.map(|steps| -steps)).collect();
        self.add(second, first, carried(&back));
        if forth.iter().all(|steps| steps.is_none_or(|steps| steps == 0)) {
            self.add(first, second, vec![vec![Direction::Same; forth.len()]]);
        }
    }

    fn add(&mut self, source: usize, sink: usize, vectors: Vec<Vec<Direction>>) {
        self.list.extend(vectors.into_iter().map(|directions| Dependence {
            source,
            sink,
            directions,
        }));
    }
}

fn groups(references: &[Reference]) -> Vec<usize> {
    let mut groups: Vec<usize> = Vec::new();
    for (position, reference) in references.iter().enumerate() {
        let mut leaders = (0..position).filter(|&earlier| groups[earlier] == earlier);
        let leader = leaders.find(|&leader| are_in_step(&references[leader], reference));
        groups.push(leader.unwrap_or(position));
    }
    groups
}

/// Whether a test of their ranges is possible, and has a chance. Two walks that start together, such
/// as `a[i][j]` and `a[j][i]`, would fail it.
fn are_likely_apart(a: &Reference, b: &Reference) -> bool {
    let (Some(a), Some(b)) = (&a.walk, &b.walk) else { return false };
    let gap = a.start.minus(&b.start);
    a.base != b.base || a.strides == b.strides && gap.as_constant().is_none()
}
