//! Division by a constant, which no machine has for vectors of integers.
//!
//! `x / 3` is `(x * 21846) >> 16` for every `x` up to 32767. The smaller the numbers are known to be,
//! the shorter the reciprocal can be, and so the narrower the lanes.

use glass_ssa::{BinaryOp, Comparison};

use super::{Kernel, Node, Range};

impl Kernel {
    /// The quotient, rounded toward zero, unless the lanes are too wide for that.
    pub(super) fn quotient(&mut self, x: Node, divisor: i128) -> Option<Node> {
        let range = self[x].range;
        let zero = self.constant(0);
        let quotient = if divisor < 0 {
            let opposite = self.quotient(x, -divisor)?;
            self.negative(opposite)
        } else if (divisor as u128).is_power_of_two() {
            // A shift rounds down, so a negative number is raised first.
            let is_negative = self.compare(Comparison::SLt, x, zero);
            let bias = self.ring_constant(BinaryOp::And, is_negative, divisor - 1);
            let raised = self.ring(BinaryOp::Add, x, bias);
            let raised = self.known_to_be(raised, range.joined(Range::exactly(divisor - 1)))?;
            self.shift_right(raised, divisor.ilog2())
        } else {
            // Divide the magnitude, and give it its sign again.
            let is_negative = self.compare(Comparison::SLt, x, zero);
            let magnitude = self.abs(x);
            let quotient = self.natural_quotient(magnitude, divisor)?;
            let flipped = self.ring(BinaryOp::Xor, quotient, is_negative);
            self.ring(BinaryOp::Sub, flipped, is_negative)
        };
        let [a, b] = [range.low, range.high].map(|it| it / divisor);
        self.known_to_be(quotient, Range { low: a.min(b), high: a.max(b) })
    }

    /// What that leaves over.
    pub(super) fn remainder(&mut self, x: Node, divisor: i128) -> Option<Node> {
        let quotient = self.quotient(x, divisor)?;
        let taken = self.ring_constant(BinaryOp::Mul, quotient, divisor);
        let rest = self.ring(BinaryOp::Sub, x, taken);
        let reach = Range { low: 1 - divisor.abs(), high: divisor.abs() - 1 };
        self.known_to_be(rest, reach.met(self[x].range.joined(Range::exactly(0))))
    }

    fn natural_quotient(&mut self, x: Node, divisor: i128) -> Option<Node> {
        let largest = self[x].range.high;
        if largest < divisor {
            return Some(self.constant(0));
        }
        // The reciprocal is rounded up, and its error must not add up to a whole.
        for bits in
            [16, 32].into_iter().filter(|&bits| self.width_for(&[x]) <= bits).collect::<Vec<_>>()
        {
            for shift in bits..2 * bits {
                let reciprocal = (1 << shift) / divisor + 1;
                let error = reciprocal * divisor - (1 << shift);
                if reciprocal < 1 << bits && error * largest < 1 << shift {
                    let product = self.ring_constant(BinaryOp::Mul, x, reciprocal);
                    return Some(self.shift_right(product, shift));
                }
            }
        }
        if largest >= 1 << 32 {
            return None;
        }

        // The reciprocal needs 33 bits. Multiply by its low 32, and add `x` for the other by halves.
        let shift = divisor.ilog2() + 1;
        let reciprocal = (1 << (32 + shift)) / divisor + 1 - (1 << 32);
        let product = self.ring_constant(BinaryOp::Mul, x, reciprocal);
        let part = self.shift_right(product, 32);
        let rest = self.ring(BinaryOp::Sub, x, part);
        let rest = self.known_to_be(rest, Range { low: 0, high: largest })?;
        let half = self.shift_right(rest, 1);
        let sum = self.ring(BinaryOp::Add, half, part);
        let sum = self.known_to_be(sum, Range { low: 0, high: largest })?;
        Some(self.shift_right(sum, shift - 1))
    }

    /// The same number, in lanes that need hold only this range.
    fn known_to_be(&mut self, node: Node, range: Range) -> Option<Node> {
        let node = self.narrowed(node, range);
        let facts = &self[node];
        let natural = self.natural_width(facts.kind, &facts.args, facts.range);
        self.nodes[node].natural = natural.min(self[node].natural);
        (natural <= 64).then_some(node)
    }
}
