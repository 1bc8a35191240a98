//! Multiplying, which the machine does at only some widths. Other products are put together from those.

use glass_ssa::BinaryOp::*;
use glass_ssa::{BinaryOp, Op, Type};

use super::graph::{Node, View};
use super::known::Known;
use super::{Legalizer, integer, lane_bytes, recast};

impl Legalizer<'_> {
    /// The cheapest product that what is known of the factors permits.
    pub(super) fn multiply(&mut self, ty: Type, [a, b]: [Node; 2], known: [Known; 2]) -> Node {
        let unsigned = known[0].unsigned_bits.max(known[1].unsigned_bits);
        let signed = known[0].signed_bits.max(known[1].signed_bits);
        let mut ways = vec![self.binary(Mul, ty, a, b)];
        match ty.lane() {
            Type::I64 if unsigned <= 32 => ways.push(self.multiply_halves(UMulHigh, ty, a, b)),
            Type::I64 if signed <= 32 && self.has("smul_halves", ty) => {
                ways.push(self.multiply_halves(SMulHigh, ty, a, b));
            }
            // A `dot` adds the products of the lower and of the upper halves, so those must be zero.
            Type::I32 if signed <= 16 && self.has("dot", Type::I16) => {
                let is_clear = known.iter().any(|it| it.is_natural(16));
                let b = if is_clear { b } else { self.with_constant(And, ty, b, 0xffff) };
                ways.push(self.instruction(Op::Dot, recast(ty, Type::I16), &[a, b]));
            }
            _ => {}
        }
        ways.extend(self.graph.as_uniform(b, ty).and_then(|it| self.multiply_by_shifts(ty, a, it)));
        self.graph.cheapest(ways)
    }

    /// A product with the sum or the difference of two powers of two.
    fn multiply_by_shifts(&mut self, ty: Type, a: Node, factor: u128) -> Option<Node> {
        let lowest = factor & factor.wrapping_neg();
        let (op, other) = [(Add, factor - lowest), (Sub, factor + lowest)]
            .into_iter()
            .find(|(_, other)| other.is_power_of_two() && *other <= ty.lane().mask())?;
        let [high, low] = [other, lowest].map(|it| self.shift_by_constant(Shl, ty, a, it.ilog2()));
        Some(self.binary(op, ty, high, low))
    }

    /// The whole products of the lower halves of lanes of `i64`. `high` says whether they are signed.
    fn multiply_halves(&mut self, high: BinaryOp, ty: Type, a: Node, b: Node) -> Node {
        let halves = [a, b].map(|factor| {
            let mut part = |op, left, right| {
                let right = self.graph.uniform(ty, right);
                self.graph.verbatim(Op::Binary(op), ty, ty, &[left, right], 0)
            };
            if high == UMulHigh {
                return part(And, factor, u32::MAX.into());
            }
            let raised = part(Shl, factor, 32);
            part(AShr, raised, 32)
        });
        self.graph.verbatim(Op::Binary(Mul), ty, ty, &halves, 1)
    }

    /// The lower half of a product, where the machine has no instruction for it.
    pub(super) fn multiply_in_parts(&mut self, ty: Type, a: Node, b: Node) -> Node {
        match ty.lane() {
            // The low byte of a product of words is that of their low bytes.
            Type::I8 => {
                let words = recast(ty, Type::I16);
                let even = self.binary(Mul, words, a, b);
                let even = self.with_constant(And, words, even, 0x00ff);
                let a = self.with_constant(LShr, words, a, 8);
                let b = self.with_constant(And, words, b, 0xff00);
                let odd = self.binary(Mul, words, a, b);
                self.binary(Or, words, even, odd)
            }
            // As on paper, with digits of 32 bits. The product of the upper two is out of range.
            Type::I64 => {
                let mut sum = self.multiply_halves(UMulHigh, ty, a, b);
                let mut crossed = Vec::new();
                for (upper, lower) in [(a, b), (b, a)] {
                    let upper = self.with_constant(LShr, ty, upper, 32);
                    if self.graph.as_uniform(upper, ty) != Some(0) {
                        crossed.push(self.multiply_halves(UMulHigh, ty, upper, lower));
                    }
                }
                if let Some(crossed) = crossed.into_iter().reduce(|x, y| self.binary(Add, ty, x, y))
                {
                    let crossed = self.with_constant(Shl, ty, crossed, 32);
                    sum = self.binary(Add, ty, sum, crossed);
                }
                sum
            }
            _ => self.half_of_whole_products(UMulHigh, ty, [a, b], 0),
        }
    }

    /// The upper half of a product, likewise.
    pub(super) fn multiply_high(&mut self, op: BinaryOp, ty: Type, a: Node, b: Node) -> Node {
        if op == UMulHigh || ty.lane() == Type::I8 || self.has("smul_halves", Type::I64) {
            return self.half_of_whole_products(op, ty, [a, b], 1);
        }
        // Read as unsigned, a negative factor is too large by 2^32, which adds the other to this half.
        let mut high = self.multiply_high(UMulHigh, ty, a, b);
        for (factor, other) in [(a, b), (b, a)] {
            let sign = self.sign(ty, factor);
            if self.graph.as_uniform(sign, ty) != Some(0) {
                let excess = self.binary(And, ty, sign, other);
                high = self.binary(Sub, ty, high, excess);
            }
        }
        high
    }

    /// Multiplies the even lanes at twice the width, and then the odd ones, and takes one half of each.
    fn half_of_whole_products(
        &mut self,
        high: BinaryOp,
        ty: Type,
        factors: [Node; 2],
        half: usize,
    ) -> Node {
        let width = lane_bytes(ty);
        let wide = recast(ty, integer(2 * width));
        let bits = ty.lane().bits();
        let down = if high == SMulHigh { AShr } else { LShr };
        let products = if wide.lane() == Type::I64 {
            let odd = factors.map(|it| self.shift_by_constant(LShr, wide, it, bits));
            [factors, odd].map(|[a, b]| self.multiply_halves(high, wide, a, b))
        } else {
            let raised = factors.map(|it| self.shift_by_constant(Shl, wide, it, bits));
            [raised, factors].map(|pair| {
                let [a, b] = pair.map(|it| self.shift_by_constant(down, wide, it, bits));
                self.binary(Mul, wide, a, b)
            })
        };
        let [even, odd] = products.map(|it| self.graph.view(it, ty.bytes() as usize));
        let mut view = View::new();
        for start in (half * width..even.len()).step_by(2 * width) {
            view.extend(&even[start..][..width]);
            view.extend(&odd[start..][..width]);
        }
        self.gather(&view)
    }
}
