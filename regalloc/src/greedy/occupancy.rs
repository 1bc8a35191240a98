//! Which registers are taken at which points.
//!
//! Each point has a set, and so does each *group* of points, so that a question about a long
//! interval looks at single points only near its ends.

use crate::machine::RegSet;
use crate::timeline::{Interval, Point};

const GROUP: usize = 16;

#[derive(Clone)]
pub(super) struct Occupancy {
    points: Vec<RegSet>,
    /// The registers that are taken anywhere in each group.
    groups: Vec<RegSet>,
}

impl Occupancy {
    /// A table in which every register is free at every point before `end`.
    pub fn new(end: Point) -> Occupancy {
        let groups = (end.0 as usize).div_ceil(GROUP);
        Occupancy {
            points: vec![RegSet::EMPTY; groups * GROUP],
            groups: vec![RegSet::EMPTY; groups],
        }
    }

    pub fn take(&mut self, registers: RegSet, interval: Interval) {
        let (start, end) = bounds(interval);
        self.points[start..end].iter_mut().for_each(|taken| *taken |= registers);
        let touched = &mut self.groups[start / GROUP..end.div_ceil(GROUP)];
        touched.iter_mut().for_each(|taken| *taken |= registers);
    }

    pub fn release(&mut self, registers: RegSet, interval: Interval) {
        let (start, end) = bounds(interval);
        self.points[start..end].iter_mut().for_each(|taken| *taken = *taken - registers);
        for group in start / GROUP..end.div_ceil(GROUP) {
            self.groups[group] = union(&self.points[group * GROUP..][..GROUP]);
        }
    }

    /// Those of `candidates` that are free throughout `interval`.
    pub fn free(&self, candidates: RegSet, interval: Interval) -> RegSet {
        let (start, end) = bounds(interval);
        let (first_whole, last_whole) = (start.div_ceil(GROUP), end / GROUP);
        if first_whole >= last_whole {
            return candidates - union(&self.points[start..end]);
        }
        candidates
            - union(&self.points[start..first_whole * GROUP])
            - union(&self.groups[first_whole..last_whole])
            - union(&self.points[last_whole * GROUP..end])
    }
}

fn bounds(interval: Interval) -> (usize, usize) {
    (interval.start.0 as usize, interval.end.0 as usize)
}

fn union(sets: &[RegSet]) -> RegSet {
    sets.iter().fold(RegSet::EMPTY, |all, &set| all | set)
}
