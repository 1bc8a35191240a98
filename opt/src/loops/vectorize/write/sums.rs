//! Sums of integers, whose terms are often much narrower than the total.
//!
//! A sum does not care which lane a term lands in. So rather than widen each term, add neighbours:
//!
//! ```text
//! | a | b | c | d |     =>     | a + b | c + d |
//! ```
//!
//! Machines do that on the way for products of short numbers, and for distances of bytes.

use glass_ssa::{BinaryOp, Conversion, Op, Type, Value};

use super::super::kernel::{Kind, Node, Range, Total};
use super::round::Round;
use crate::analysis::ranges::Reading;

/// A vector whose lanes add up to the terms of a round.
#[derive(Clone, Copy)]
struct Terms {
    vector: Value,
    /// Of the true number of each lane, which the lane may hold only the low bits of.
    range: Range,
}

impl Round<'_> {
    pub fn add_terms(&mut self, phi: Value, total: &Total) {
        let bits = self.kernel[total.node].natural;
        let mut parts = vec![(total.term, false)];
        while let Some((part, is_subtracted)) = parts.pop() {
            // Take a sum apart where that uncovers something cheap.
            let part = self.kernel.unwrapped(part, bits);
            if let (Kind::Ring(op @ (BinaryOp::Add | BinaryOp::Sub)), &[left, right]) =
                (self.kernel[part].kind, &self.kernel[part].args[..])
            {
                let right = (right, is_subtracted != (op == BinaryOp::Sub));
                if self.kernel.as_constant(left) == Some(0) {
                    parts.push(right);
                    continue;
                }
                if self.has_short_cut(left, bits) || self.has_short_cut(right.0, bits) {
                    parts.extend([right, (left, is_subtracted)]);
                    continue;
                }
            }
            let terms = self.terms(part, bits);
            let vector = self.widened(terms, bits);
            let zero = self.func.int(self.func.ty(vector), 0);
            let so_far = self.start(phi, zero);
            let next = self.inside().binary(BinaryOp::Add, so_far, vector);
            self.hand_on(so_far, next).is_subtracted = is_subtracted;
        }
    }

    pub fn conclude_sum(&mut self, phi: Value) -> Value {
        let mut sum = self.entering[&phi];
        let ty = self.func.ty(sum);
        let own = self.accumulators.iter().filter(|it| it.of == phi);
        for (vector, is_subtracted) in own.map(|it| (it.last, it.is_subtracted)).collect::<Vec<_>>()
        {
            let mut builder = self.inside();
            let part = builder.derive(Op::Reduce(BinaryOp::Add), &[vector]);
            let part = builder.convert(Conversion::Truncate, ty, part);
            sum = builder.binary(
                if is_subtracted { BinaryOp::Sub } else { BinaryOp::Add },
                sum,
                part,
            );
        }
        sum
    }

    fn has_short_cut(&self, node: Node, bits: u32) -> bool {
        let facts = &self.kernel[node];
        match facts.kind {
            Kind::Distance => {
                self.lanes >= 8
                    && bits > 8
                    && self.kernel.are_short(&facts.args, Type::I8, Reading::Unsigned)
            }
            Kind::Ring(BinaryOp::Mul) => {
                bits > 16 && self.kernel.are_short(&facts.args, Type::I16, Reading::Signed)
            }
            _ => false,
        }
    }

    fn terms(&mut self, node: Node, bits: u32) -> Terms {
        let facts = &self.kernel[node];
        if !self.has_short_cut(node, bits) {
            let own = self.study.body.widths.of(node).min(bits);
            return Terms { vector: self.vector(node, own), range: facts.range };
        }
        let (op, lane, group) = if facts.kind == Kind::Distance {
            (Op::SumDifferences, 8, 8)
        } else {
            (Op::Dot, 16, 2)
        };
        let operands: Vec<Value> = facts.args.iter().map(|&it| self.vector(it, lane)).collect();
        Terms { vector: self.inside().derive(op, &operands), range: times(facts.range, group) }
    }

    /// Adds lanes together until they are at least so many bits wide.
    fn widened(&mut self, mut terms: Terms, bits: u32) -> Value {
        loop {
            let ty = self.func.ty(terms.vector);
            let width = ty.lane().bits();
            if width >= bits {
                return terms.vector;
            }
            let is_long = ty.bytes() > u64::from(self.register_bytes);
            let doubled = times(terms.range, 2);
            terms = if is_long && doubled.high - doubled.low < 1 << width {
                // While the lanes have room, whole registers can be added as they are.
                let [low, high] = self.inside().halves(terms.vector);
                Terms { vector: self.inside().binary(BinaryOp::Add, low, high), range: doubled }
            } else {
                self.add_neighbours(terms)
            };
        }
    }

    /// Neighbours are added as signed numbers if they have 16 bits, and else as unsigned ones. So they
    /// are first raised or lowered to fit, which is undone afterwards.
    fn add_neighbours(&mut self, Terms { vector, range }: Terms) -> Terms {
        let ty = self.func.ty(vector);
        let width = ty.lane().bits();
        let mut builder = self.inside();
        let reading =
            if width == 16 && ty.lanes() > 1 { Reading::Signed } else { Reading::Unsigned };
        let bias =
            if range.fits(width, reading) { 0 } else { Range::of(width, reading).low - range.low };
        let biased =
            if bias == 0 { vector } else { builder.binary_const(BinaryOp::Add, vector, bias) };
        let double = Type::int(2 * width).expect("the total is wider");
        let (sums, group) = match (width, ty.lanes()) {
            (_, 1) => (builder.convert(Conversion::ZeroExtend, ty.with_lane(double), biased), 1),
            (8, 8..) => {
                let zeros = builder.int(ty, 0);
                (builder.derive(Op::SumDifferences, &[biased, zeros]), 8)
            }
            (16, _) => {
                let ones = builder.int(ty, 1);
                (builder.derive(Op::Dot, &[biased, ones]), 2)
            }
            (_, lanes) => {
                let pairs =
                    builder.convert(Conversion::Bitcast, double.with_lanes(lanes / 2), biased);
                let low = builder.binary_const(BinaryOp::And, pairs, (1i128 << width) - 1);
                let high = builder.binary_const(BinaryOp::LShr, pairs, width);
                (builder.binary(BinaryOp::Add, low, high), 2)
            }
        };
        let vector =
            if bias == 0 { sums } else { builder.binary_const(BinaryOp::Sub, sums, bias * group) };
        Terms { vector, range: times(range, group) }
    }
}

fn times(range: Range, count: i128) -> Range {
    range.combined(BinaryOp::Mul, Range::exactly(count))
}
