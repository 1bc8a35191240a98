//! The least and the greatest that a true number can be. Unlike the IR's integers, these never wrap.

use glass_ssa::{BinaryOp, Comparison};

use crate::analysis::ranges::Reading;

/// Inclusive bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub low: i128,
    pub high: i128,
}

impl Range {
    /// Of a truth value.
    pub const MASK: Range = Range { low: -1, high: 0 };

    /// Of a number that no lane can hold. Arithmetic keeps it so, and cannot overflow on it.
    const VAST: Range = Range { low: -(1 << 100), high: 1 << 100 };

    pub fn exactly(number: i128) -> Range {
        Range { low: number, high: number }
    }

    /// All that so many bits can hold.
    pub fn of(bits: u32, reading: Reading) -> Range {
        match reading {
            Reading::Signed => Range { low: -(1 << (bits - 1)), high: (1 << (bits - 1)) - 1 },
            Reading::Unsigned => Range { low: 0, high: (1 << bits) - 1 },
        }
    }

    pub fn as_constant(self) -> Option<i128> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn is_within(self, outer: Range) -> bool {
        outer.low <= self.low && self.high <= outer.high
    }

    /// Whether so many bits hold every member, when they are read in this way.
    pub fn fits(self, bits: u32, reading: Reading) -> bool {
        self.is_within(Range::of(bits, reading))
    }

    /// The width of the narrowest lane that holds every member, or 128 if none does.
    pub fn width(self) -> u32 {
        let holds =
            |&bits: &u32| self.fits(bits, Reading::Signed) || self.fits(bits, Reading::Unsigned);
        [8, 16, 32, 64].into_iter().find(holds).unwrap_or(128)
    }

    /// The members of either.
    pub fn joined(self, other: Range) -> Range {
        Range { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// The members of both.
    pub fn met(self, other: Range) -> Range {
        Range { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    /// The greatest magnitude of a member.
    pub fn reach(self) -> i128 {
        self.low.abs().max(self.high.abs())
    }

    /// The results of an operation on a member of each.
    pub fn combined(self, op: BinaryOp, other: Range) -> Range {
        use BinaryOp::*;
        let is_natural = |it: &Range| it.low >= 0;
        let result = match (op, self.as_constant(), other.as_constant()) {
            (And, Some(a), Some(b)) => Range::exactly(a & b),
            (Or, Some(a), Some(b)) => Range::exactly(a | b),
            (Xor, Some(a), Some(b)) => Range::exactly(a ^ b),
            (And, ..)
                if let Some(high) =
                    [self, other].iter().filter(|it| is_natural(it)).map(|it| it.high).min() =>
            {
                Range { low: 0, high }
            }
            _ if self == Range::VAST || other == Range::VAST => Range::VAST,
            (Add, ..) => Range { low: self.low + other.low, high: self.high + other.high },
            (Sub, ..) => Range { low: self.low - other.high, high: self.high - other.low },
            (Mul, ..) => {
                let [a, b] = [self.low, self.high].map(|factor| {
                    let [x, y] = [other.low, other.high].map(|it| it.saturating_mul(factor));
                    Range { low: x.min(y), high: x.max(y) }
                });
                a.joined(b)
            }
            // A mask either keeps a number or gives zero.
            (And, ..) if self == Range::MASK => other.joined(Range::exactly(0)),
            (And, ..) if other == Range::MASK => self.joined(Range::exactly(0)),
            // Otherwise a bitwise operation needs no more bits than its operands.
            _ => {
                let both = self.joined(other);
                let ones = (both.high.max(!both.low) as u128 + 1).next_power_of_two() as i128 - 1;
                Range { low: if both.low < 0 { !ones } else { 0 }, high: ones }
            }
        };
        if result.is_within(Range::of(100, Reading::Signed)) { result } else { Range::VAST }
    }

    /// The answer of a signed comparison, if it is the same for all members.
    pub fn decide(self, comparison: Comparison, other: Range) -> Option<bool> {
        use Comparison::*;
        match comparison {
            SLt if self.high < other.low => Some(true),
            SLt if self.low >= other.high => Some(false),
            Eq if self.high < other.low || other.high < self.low => Some(false),
            Eq if self == other && self.low == self.high => Some(true),
            SGt => other.decide(SLt, self),
            Ne | SLe | SGe => self.decide(comparison.negated()?, other).map(|holds| !holds),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_is_in_the_combined_range() {
        use BinaryOp::*;
        let ends = [-9, -8, -2, -1, 0, 1, 3, 4, 8];
        let ranges = ends.iter().flat_map(|&low| ends.map(|high| Range { low, high }));
        let ranges: Vec<Range> = ranges.filter(|it| it.low <= it.high).collect();
        for (a, b) in ranges.iter().flat_map(|a| ranges.iter().map(move |b| (*a, *b))) {
            for (x, y) in (a.low..=a.high).flat_map(|x| (b.low..=b.high).map(move |y| (x, y))) {
                let results = [
                    (Add, x + y),
                    (Sub, x - y),
                    (Mul, x * y),
                    (And, x & y),
                    (Or, x | y),
                    (Xor, x ^ y),
                ];
                for (op, result) in results {
                    assert!(
                        Range::exactly(result).is_within(a.combined(op, b)),
                        "{a:?} {op} {b:?}"
                    );
                }
            }
        }
    }
}
