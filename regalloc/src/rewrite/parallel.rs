//! Puts moves that happen at once into an order in which they can happen one by one.
//!
//! A move may run when no other still has to read its destination. If none can, those that are
//! left form cycles, and one value of a cycle is set aside to break it:
//!
//! ```text
//!     a <- b, b <- a, c <- a      c <- a;  t <- b;  b <- a;  a <- t
//! ```

use rustc_hash::FxHashMap;

use super::transfers::Transfer;
use crate::allocation::Location;

/// Calls `emit` for each of `moves` in a safe order. No two may have the same destination.
/// `temporary` gives a spare location that can hold what a move reads.
// ANCHOR: sequence
pub(super) fn sequence(
    moves: &mut [Transfer],
    mut temporary: impl FnMut(&Transfer) -> Location,
    mut emit: impl FnMut(Transfer),
) {
    let mut readers: FxHashMap<Location, usize> = FxHashMap::default();
    let mut unwritten: FxHashMap<Location, usize> = FxHashMap::default();
    for (index, transfer) in moves.iter().enumerate() {
        *readers.entry(transfer.from).or_default() += 1;
        unwritten.insert(transfer.to, index);
    }
    // Writes `location` if nothing still reads it. That may free its source, and so on.
    let mut unravel = |mut location: Location, moves: &mut [Transfer], break_cycle: bool| {
        if break_cycle && let Some(&index) = unwritten.get(&location) {
            let spare = temporary(&moves[index]);
            emit(Transfer { to: spare, ..moves[index] });
            location = std::mem::replace(&mut moves[index].from, spare);
            readers.remove(&location);
        }
        while readers.get(&location).is_none_or(|&count| count == 0)
            && let Some(index) = unwritten.remove(&location)
        {
            emit(moves[index]);
            location = moves[index].from;
            readers.entry(location).and_modify(|count| *count -= 1);
        }
    };
    for break_cycle in [false, true] {
        for index in 0..moves.len() {
            unravel(moves[index].to, moves, break_cycle);
        }
    }
}
// ANCHOR_END: sequence
