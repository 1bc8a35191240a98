//! What C must spell out, and a machine does in one instruction.
//!
//! ```text
//! a < b ? a : b                           min
//! x < 0 ? -x : x                          abs, or for x = a - b their distance
//! x > 255 ? 255 : x < 0 ? 0 : x           x narrowed with saturation, or a saturating sum
//! (a + b + 1) >> 1                        average
//! (a * b) >> 16                           the high half of a product
//! ```
//!
//! Each function gives a node with the same number as the plain one, or nothing.

use glass_ssa::{BinaryOp, Comparison, Conversion, Op, Type};

use super::{Kernel, Kind, Node, Range};
use crate::analysis::ranges::Reading;

/// The lanes that machines can saturate and average in.
const SHORT_LANES: [Type; 2] = [Type::I8, Type::I16];

impl Kernel {
    /// `mask ? if_true : if_false`, of which only so many low `bits` matter.
    pub(super) fn select(&mut self, mask: Node, if_true: Node, if_false: Node, bits: u32) -> Node {
        if let Some(opposite) = self.as_not(mask) {
            return self.select(opposite, if_false, if_true, bits);
        }
        let idiom = match self[if_true].float {
            Some(ty) => self.float_extreme(mask, if_true, if_false, ty),
            None => self.integer_idiom(mask, if_true, if_false, bits),
        };
        idiom.unwrap_or_else(|| self.choice(mask, if_true, if_false))
    }

    fn integer_idiom(&mut self, mask: Node, yes: Node, no: Node, bits: u32) -> Option<Node> {
        use Comparison::*;
        let (Kind::Compare(comparison), &[a, b]) = (self[mask].kind, &self[mask].args[..]) else {
            return None;
        };
        // Put it as `small < large ? yes : no`. For equal operands, either arm must do.
        let (small, large) = match comparison {
            SLt | SLe => (a, b),
            SGt | SGe => (b, a),
            _ => return None,
        };
        // `x < 10` is `x <= 9` too.
        let slack = i128::from(matches!(comparison, SLt | SGt)) * 2 - 1;
        let nudged = match (self.as_constant(small), self.as_constant(large)) {
            (Some(number), _) => (self.constant(number + slack), large),
            (_, Some(number)) => (small, self.constant(number - slack)),
            _ => (small, large),
        };
        [(small, large), nudged]
            .into_iter()
            .find_map(|(small, large)| self.extreme_or_distance([small, large], [yes, no], bits))
    }

    fn extreme_or_distance(
        &mut self,
        [small, large]: [Node; 2],
        [yes, no]: [Node; 2],
        bits: u32,
    ) -> Option<Node> {
        if self.width_for(&[small, large]) > 64 {
            return None;
        }
        for (kind, wanted) in [(Kind::Min, [small, large]), (Kind::Max, [large, small])] {
            let first = self.stand_in(yes, wanted, kind, bits);
            let second = self.stand_in(no, [wanted[1], wanted[0]], kind, bits);
            if let (Some(first), Some(second)) = (first, second) {
                let extreme = self.extreme(kind, first, second);
                return Some(self.saturated(extreme));
            }
        }

        // `small < large ? large - small : small - large`, where either may be zero.
        let up = self.ring(BinaryOp::Sub, large, small);
        let down = self.ring(BinaryOp::Sub, small, large);
        let is_distance = self.agree(yes, up, bits) && self.agree(no, down, bits);
        is_distance.then(|| self.distance(small, large))
    }

    /// The operand of a minimum or a maximum that an arm gives, where `x` is compared with `rival`.
    /// It may have been held from the other side already: `x > 255 ? 255 : max(x, 0)`.
    fn stand_in(
        &mut self,
        arm: Node,
        [x, rival]: [Node; 2],
        kind: Kind,
        bits: u32,
    ) -> Option<Node> {
        if self.agree(arm, x, bits) {
            return Some(x);
        }
        let opposite = if kind == Kind::Min { Kind::Max } else { Kind::Min };
        let [held, end] = self.operands(arm, opposite)?;
        let order = self.as_constant(end)?.cmp(&self.as_constant(rival)?);
        let leaves_room = if kind == Kind::Min { order.is_le() } else { order.is_ge() };
        (held == x && leaves_room).then_some(arm)
    }

    /// Whether two nodes are seen to have the same low bits.
    fn agree(&mut self, a: Node, b: Node, bits: u32) -> bool {
        let [a, b] = [a, b].map(|it| self.unwrapped(it, bits));
        match (self[a].kind, self[b].kind) {
            _ if a == b => true,
            (Kind::Constant(a), Kind::Constant(b)) => (a - b).trailing_zeros() >= bits,
            (Kind::Ring(BinaryOp::Sub), Kind::Ring(BinaryOp::Sub)) => {
                let [a, b] = [a, b].map(|it| self.difference(it, bits));
                (0..2).all(|at| self.agree(a[at], b[at], bits))
            }
            _ => false,
        }
    }

    /// The operands of a subtraction, where `0 - (a - b)` counts as `b - a`.
    fn difference(&self, node: Node, bits: u32) -> [Node; 2] {
        let [left, right] = [self[node].args[0], self.unwrapped(self[node].args[1], bits)];
        match self.operands(right, Kind::Ring(BinaryOp::Sub)) {
            Some([a, b]) if self.as_constant(left) == Some(0) => [b, a],
            _ => [left, right],
        }
    }

    /// A node with the same low bits, from before any wrapping.
    pub fn unwrapped(&self, mut node: Node, bits: u32) -> Node {
        while matches!(self[node].kind, Kind::Wrap(kept, _) if kept >= bits) {
            node = self[node].args[0];
        }
        node
    }

    pub(super) fn extreme(&mut self, kind: Kind, a: Node, b: Node) -> Node {
        // A constant goes on the right.
        let (a, b) = if self.as_constant(a).is_some() { (b, a) } else { (a, b) };
        let [x, y] = [a, b].map(|it| self[it].range);
        let range = match kind {
            Kind::Min => Range { low: x.low.min(y.low), high: x.high.min(y.high) },
            _ => Range { low: x.low.max(y.low), high: x.high.max(y.high) },
        };
        self.integer(kind, &[a, b], range)
    }

    /// A number that is held within constants, as one that saturates if they are a lane's limits.
    fn saturated(&mut self, clamped: Node) -> Node {
        let mut free = clamped;
        while matches!(self[free].kind, Kind::Min | Kind::Max)
            && self.as_constant(self[free].args[1]).is_some()
        {
            free = self[free].args[0];
        }
        let range = self[clamped].range;
        for lane in SHORT_LANES {
            for reading in [Reading::Unsigned, Reading::Signed] {
                let limits = Range::of(lane.bits(), reading);
                if free != clamped
                    && self[free].range.met(limits) == range
                    && let Some(node) = self.saturate(free, lane, reading)
                {
                    let node = self.read(node, lane.bits(), reading);
                    return self.narrowed(node, range);
                }
            }
        }
        clamped
    }

    fn saturate(&mut self, free: Node, lane: Type, reading: Reading) -> Option<Node> {
        use {BinaryOp::*, Reading::*};
        if let (Kind::Ring(op @ (Add | Sub)), &[a, b]) = (self[free].kind, &self[free].args[..]) {
            // `x - 16` comes as `x + -16`.
            let (op, b) = match self.as_constant(b) {
                Some(number @ ..0) if op == Add && reading == Unsigned => {
                    (Sub, self.constant(-number))
                }
                _ => (op, b),
            };
            if self.are_short(&[a, b], lane, reading) {
                let op = match (op, reading) {
                    (Add, Signed) => SAddSat,
                    (Add, Unsigned) => UAddSat,
                    (_, Signed) => SSubSat,
                    (_, Unsigned) => USubSat,
                };
                return Some(self.typed(Op::Binary(op), (lane, lane), &[a, b]));
            }
        }
        let bits = self.width_for(&[free]);
        if bits <= lane.bits() || bits > 32 || !self[free].range.fits(bits, Signed) {
            return None;
        }
        let conversion = match reading {
            Signed => Conversion::SaturateSigned,
            Unsigned => Conversion::SaturateUnsigned,
        };
        Some(self.typed(Op::Convert(conversion), (Type::int(bits)?, lane), &[free]))
    }

    /// Whether these nodes are at home in a lane, when it is read in this way.
    pub fn are_short(&self, nodes: &[Node], lane: Type, reading: Reading) -> bool {
        self.width_for(nodes) <= lane.bits()
            && nodes.iter().all(|&it| self[it].range.fits(lane.bits(), reading))
    }

    /// `(x ^ sign) - sign`, which is how `abs` is written with no branch.
    pub(super) fn distance_by_sign(
        &mut self,
        op: BinaryOp,
        left: Node,
        sign: Node,
    ) -> Option<Node> {
        let (BinaryOp::Sub, Kind::ShiftRight(_)) = (op, self[sign].kind) else { return None };
        let x = self[sign].args[0];
        let [flipped, by] = self.operands(left, Kind::Ring(BinaryOp::Xor))?;
        let is_abs = self[sign].range == Range::MASK && by == sign && flipped == x;
        is_abs.then(|| self.abs(x))
    }

    pub(super) fn abs(&mut self, x: Node) -> Node {
        let range = self[x].range;
        match self.operands(x, Kind::Ring(BinaryOp::Sub)) {
            _ if range.low >= 0 => x,
            Some([a, b]) if self.width_for(&[a, b]) < self[x].natural => self.distance(a, b),
            _ => self.integer(Kind::Abs, &[x], Range { low: 0, high: range.reach() }),
        }
    }

    fn distance(&mut self, a: Node, b: Node) -> Node {
        match [a, b].map(|it| self.as_constant(it)) {
            [Some(0), _] => self.abs(b),
            [_, Some(0)] => self.abs(a),
            _ => {
                let high = self[a].range.combined(BinaryOp::Sub, self[b].range).reach();
                self.integer(Kind::Distance, &[a, b], Range { low: 0, high })
            }
        }
    }

    /// `(a + b + 1) >> 1`, or `(a + b) >> 1`, which is less by one if the sum is odd.
    pub(super) fn average(&mut self, sum: Node, count: u32) -> Option<Node> {
        let mut terms = self.operands::<2>(sum, Kind::Ring(BinaryOp::Add))?.to_vec();
        if let Some(at) = terms.iter().position(|&it| self[it].kind == Kind::Ring(BinaryOp::Add)) {
            let inner = terms.remove(at);
            terms.extend(&self[inner].args);
        }
        let one = terms.iter().position(|&it| self.as_constant(it) == Some(1));
        let rounds_up = one.filter(|_| terms.len() == 3).map(|at| terms.remove(at)).is_some();
        let (1, &[a, b]) = (count, &terms[..]) else { return None };
        let lane =
            SHORT_LANES.into_iter().find(|&it| self.are_short(&terms, it, Reading::Unsigned))?;
        let average = self.typed(Op::Binary(BinaryOp::UAverage), (lane, lane), &[a, b]);
        let mut average = self.read(average, lane.bits(), Reading::Unsigned);
        if !rounds_up {
            let differing = self.ring(BinaryOp::Xor, a, b);
            let is_odd = self.ring_constant(BinaryOp::And, differing, 1);
            let less = self.ring(BinaryOp::Sub, average, is_odd);
            average = self.read(less, lane.bits(), Reading::Unsigned);
        }
        Some(average)
    }

    /// `(a * b) >> count`, where the low half of the product is lost.
    pub(super) fn high_product(&mut self, product: Node, count: u32) -> Option<Node> {
        let factors: [Node; 2] = self.operands(product, Kind::Ring(BinaryOp::Mul))?;
        for lane in [Type::I16, Type::I32].into_iter().filter(|it| it.bits() <= count) {
            for (reading, op) in
                [(Reading::Unsigned, BinaryOp::UMulHigh), (Reading::Signed, BinaryOp::SMulHigh)]
            {
                if self.are_short(&factors, lane, reading) {
                    let high = self.typed(Op::Binary(op), (lane, lane), &factors);
                    let high = self.read(high, lane.bits(), reading);
                    return Some(self.shift_right(high, count - lane.bits()));
                }
            }
        }
        None
    }

    /// Compares a narrow number with a wide one that never changes, in narrow lanes. If the limit is
    /// beyond all that the number can be, the answer is the same for any of them.
    pub(super) fn compare_with_limit(
        &mut self,
        comparison: Comparison,
        x: Node,
        limit: Node,
    ) -> Node {
        let Range { low, high } = self[x].range;
        let [low, high] = [low, high].map(|it| self.constant(it));
        let raised = self.extreme(Kind::Max, limit, low);
        let near = self.extreme(Kind::Min, raised, high);
        let is_near = self.compare(Comparison::Eq, limit, near);
        let if_near = self.compare(comparison, x, near);
        let if_far = self.compare(comparison, low, limit);
        let is_far = self.not(is_near);
        let always = self.ring(BinaryOp::And, is_far, if_far);
        let sometimes = self.ring(BinaryOp::And, if_near, is_near);
        self.ring(BinaryOp::Or, sometimes, always)
    }

    /// The order of the operands says what becomes of a NaN, and of zeros of both signs.
    fn float_extreme(&mut self, mask: Node, yes: Node, no: Node, ty: Type) -> Option<Node> {
        let (Kind::Typed { op: Op::Compare(comparison), flags, .. }, &[a, b]) =
            (self[mask].kind, &self[mask].args[..])
        else {
            return None;
        };
        let (small, large) = match comparison {
            Comparison::FLt => (a, b),
            Comparison::FGt => (b, a),
            _ => return None,
        };
        let op = if yes == small
            && (no == large || self.is_held_from_other_side(no, large, small, BinaryOp::FMax))
        {
            BinaryOp::FMin
        } else if yes == large
            && (no == small || self.is_held_from_other_side(no, small, large, BinaryOp::FMin))
        {
            BinaryOp::FMax
        } else {
            return None;
        };
        Some(self.any(Kind::Typed { op: Op::Binary(op), from: ty, to: ty, flags }, &[yes, no], ty))
    }

    /// Whether `arm` is `op(end, x)`, for a constant `end` that is strictly on the far side of `limit`.
    fn is_held_from_other_side(&self, arm: Node, x: Node, limit: Node, op: BinaryOp) -> bool {
        let (Kind::Typed { op: found, to, .. }, &[end, held]) =
            (self[arm].kind, &self[arm].args[..])
        else {
            return false;
        };
        let (Kind::Constant(end), Kind::Constant(limit)) = (self[end].kind, self[limit].kind)
        else {
            return false;
        };
        let order = if op == BinaryOp::FMax { Comparison::FLt } else { Comparison::FGt };
        let is_ordered =
            || glass_ssa::eval(Op::Compare(order), Type::I1, to, &[end as u128, limit as u128]);
        found == Op::Binary(op) && held == x && is_ordered() == Some(1)
    }
}
