//! Which registers are taken at which points: a row of bits for each register.
//!
//! One word covers about twenty instructions, so most questions look at one word a register.

use crate::machine::{Reg, RegSet};
use crate::timeline::{Interval, Point};

#[derive(Clone)]
pub(super) struct Occupancy {
    /// The words of all registers for the first 64 points, then for the next 64, and so on.
    words: Vec<u64>,
    registers: usize,
}

/// The words that `interval` touches, each with the bits that it covers there.
fn masks(interval: Interval) -> impl Iterator<Item = (usize, u64)> {
    let (first, last) = (interval.start.0 as usize, interval.end.0 as usize - 1);
    (first / 64..last / 64 + 1).map(move |word| {
        let from_first = if word == first / 64 { u64::MAX << (first % 64) } else { u64::MAX };
        let up_to_last = if word == last / 64 { u64::MAX >> (63 - last % 64) } else { u64::MAX };
        (word, from_first & up_to_last)
    })
}

impl Occupancy {
    /// A table in which `registers` are free at every point before `end`.
    pub fn new(registers: RegSet, end: Point) -> Occupancy {
        let registers = registers.iter().last().map_or(0, |reg| reg.index() + 1);
        Occupancy { words: vec![0; (end.0 as usize).div_ceil(64) * registers], registers }
    }

    pub fn take(&mut self, reg: Reg, interval: Interval) {
        for (word, mask) in masks(interval) {
            self.words[word * self.registers + reg.index()] |= mask;
        }
    }

    pub fn release(&mut self, reg: Reg, interval: Interval) {
        for (word, mask) in masks(interval) {
            self.words[word * self.registers + reg.index()] &= !mask;
        }
    }

    /// Those of `candidates` that are free throughout `interval`.
    pub fn free(&self, mut candidates: RegSet, interval: Interval) -> RegSet {
        for (word, mask) in masks(interval) {
            let row = &self.words[word * self.registers..][..self.registers];
            candidates = candidates.filter(|reg| row[reg.index()] & mask == 0);
            if candidates.is_empty() {
                break;
            }
        }
        candidates
    }
}
