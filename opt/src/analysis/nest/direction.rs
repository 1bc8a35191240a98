//! Direction vectors, and the orders of loops that they allow.
//!
//! A dependence leads from an earlier iteration to a later one. Its *direction vector* compares the
//! two in each loop, from the outside in. `(<, >)` leads to a later row and an earlier column.
//!
//! Iterations run in the order of a dictionary, so the first entry that is not `=` is always `<`.
//! Reordering the loops reorders the entries, and is legal just if that is still so.

use std::fmt;

/// How the iteration where a dependence starts compares, in one loop, with that where it ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// `<`: it ends in a later one.
    Forward,
    /// `=`
    Same,
    /// `>`
    Backward,
    /// `*`: any of those.
    Any,
}

/// Whether a dependence still leads from an earlier iteration to a later one, if the loops are
/// nested in this `order`. That lists their present positions, beginning with the new outermost.
pub fn survives(directions: &[Direction], order: &[usize]) -> bool {
    for &level in order {
        match directions[level] {
            Direction::Same => {}
            Direction::Forward => return true,
            Direction::Backward | Direction::Any => return false,
        }
    }
    true
}

/// The direction vectors of those of the `distances` that lead to a later iteration. There is one
/// for each loop that can be the first in which the two iterations differ, and so *carry* it.
pub fn carried(distances: &[Option<i64>]) -> Vec<Vec<Direction>> {
    let mut vectors = Vec::new();
    for (carrier, &distance) in distances.iter().enumerate() {
        if distance.is_none_or(|steps| steps > 0) {
            let mut vector = vec![Direction::Same; carrier];
            vector.push(Direction::Forward);
            vector.extend(distances[carrier + 1..].iter().map(|&it| Direction::of(it)));
            vectors.push(vector);
        }
        if distance.is_some_and(|steps| steps != 0) {
            break;
        }
    }
    vectors
}

impl Direction {
    fn of(distance: Option<i64>) -> Direction {
        match distance {
            Some(1..) => Direction::Forward,
            Some(0) => Direction::Same,
            Some(_) => Direction::Backward,
            None => Direction::Any,
        }
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Direction::Forward => "<",
            Direction::Same => "=",
            Direction::Backward => ">",
            Direction::Any => "*",
        })
    }
}

/// A vector as it is written: `(<, =)`.
pub fn spell(directions: &[Direction]) -> String {
    let entries: Vec<String> = directions.iter().map(Direction::to_string).collect();
    format!("({})", entries.join(", "))
}
