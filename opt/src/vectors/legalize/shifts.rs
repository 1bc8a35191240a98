//! Shifts and rotations, and counting bits.

use glass_ssa::BinaryOp::*;
use glass_ssa::{BinaryOp, Comparison, Conversion, Op, Type, UnaryOp, Value};

use super::graph::{Byte, Node, View};
use super::{Legalizer, lane_bytes, recast};

/// How far the lanes of a register are shifted. It is less than their width.
#[derive(Clone, Copy)]
enum Count {
    Constant(u32),
    /// All by this scalar, which has the type of a lane.
    Scalar(Node),
    /// Each by its lane of this register.
    Lanes(Node),
}

impl Legalizer<'_> {
    pub(super) fn shift(&mut self, value: Value, mut op: BinaryOp) -> View {
        let func = self.func;
        let ty = func.ty(value);
        let bits = ty.lane().bits();
        let counts = func.arg(value, 1);
        let shifted = self.view(func.arg(value, 0));
        if op == AShr
            && !self.has("ashr_all", ty)
            && self.known(func.arg(value, 0)).is_natural(bits)
        {
            op = LShr;
        }
        let count = match (func.as_uniform(counts), func.op(counts)) {
            (Some(count), _) => Some(Count::Constant(count as u32 % bits)),
            (_, Op::Splat) => Some(Count::Scalar(self.scalar(func.arg(counts, 0)))),
            _ => None,
        };
        if let Some(count) = count {
            return self
                .piecewise(ty, [&shifted], |this, ty, [it]| this.shift_by(op, ty, it, count));
        }
        let is_in_range = self.known(counts).unsigned_bits <= bits.ilog2();
        let counts = self.view(counts);
        self.piecewise(ty, [&shifted, &counts], |this, ty, [it, mut counts]| {
            if !is_in_range {
                counts = this.with_constant(And, ty, counts, (bits - 1).into());
            }
            this.shift_by(op, ty, it, Count::Lanes(counts))
        })
    }

    pub(super) fn shift_by_constant(
        &mut self,
        op: BinaryOp,
        ty: Type,
        it: Node,
        count: u32,
    ) -> Node {
        self.shift_by(op, ty, it, Count::Constant(count))
    }

    fn shift_by(&mut self, op: BinaryOp, ty: Type, it: Node, count: Count) -> Node {
        let bits = ty.lane().bits();
        let has_for_all = self.has(for_all(op), ty);
        match (op, count) {
            (_, Count::Constant(0)) => it,
            (Shl, Count::Constant(1)) => self.binary(Add, ty, it, it),
            (RotateLeft, _) => self.rotate(ty, it, count),
            (_, Count::Constant(count)) if has_for_all => {
                let counts = self.graph.uniform(ty, count.into());
                self.graph.pure(Op::Binary(op), ty, ty, &[it, counts], 1)
            }
            (_, Count::Scalar(count)) if has_for_all => {
                // This stands for moving the count to a vector register, as the program's own splat did.
                let cost = if self.graph.operation(count).is_some() { 2 } else { 0 };
                let counts = self.graph.verbatim(Op::Splat, ty, ty, &[count], cost);
                self.graph.verbatim(Op::Binary(op), ty, ty, &[it, counts], 1)
            }
            (_, Count::Lanes(counts)) if self.has(op.keyword(), ty) => {
                self.instruction(Op::Binary(op), ty, &[it, counts])
            }
            (AShr, Count::Constant(count)) if count == bits - 1 => self.sign(ty, it),
            (_, Count::Lanes(counts)) if op != AShr || has_for_all => {
                self.shift_each(op, ty, it, counts)
            }
            // Shift zeros in. Then flipping the sign where it has ended up, and subtracting it, spreads it.
            (AShr, _) => {
                let sign_bit = self.graph.uniform(ty, 1 << (bits - 1));
                let [moved, sign_bit] = [it, sign_bit].map(|it| self.shift_by(LShr, ty, it, count));
                let flipped = self.binary(Xor, ty, moved, sign_bit);
                self.binary(Sub, ty, flipped, sign_bit)
            }
            _ => self.shift_bytes(op, ty, it, count),
        }
    }

    /// Shifts words instead, and clears the bits that have crossed from one byte to the other.
    fn shift_bytes(&mut self, op: BinaryOp, ty: Type, it: Node, count: Count) -> Node {
        let words = recast(ty, Type::I16);
        let (count, kept) = match count {
            Count::Constant(bits) => {
                let kept = if op == Shl { 0xff << bits } else { 0xff >> bits };
                (count, self.graph.uniform(ty, kept))
            }
            Count::Scalar(scalar) => {
                let ones = self.graph.uniform(Type::I8, 0xff);
                let kept = self.graph.pure(Op::Binary(op), Type::I8, Type::I8, &[ones, scalar], 0);
                let kept = self.in_first_lane(kept, Type::I8).repeat(ty.lanes() as usize);
                let bits = self.scalar_binary(And, Type::I8, scalar, 7);
                let bits = self.scalar_convert(Conversion::ZeroExtend, Type::I8, Type::I16, bits);
                (Count::Scalar(bits), self.gather(&kept))
            }
            Count::Lanes(_) => unreachable!("those are shifted each by itself"),
        };
        let shifted = self.shift_by(op, words, it, count);
        self.binary(And, ty, shifted, kept)
    }

    /// A count for each lane, where the machine has only one for all.
    fn shift_each(&mut self, op: BinaryOp, ty: Type, it: Node, counts: Node) -> Node {
        let mut ways = vec![self.shift_bit_by_bit(op, ty, it, counts)];
        if let (Shl, Some(counts)) = (op, self.graph.as_constant(counts)) {
            let powers: Vec<u128> =
                ty.lanes_in(counts).iter().map(|count| 1 << (count % 64)).collect();
            let powers = self.graph.constant(ty.bytes_of(&powers));
            ways.push(self.binary(Mul, ty, it, powers));
        }
        if ty.lane() == Type::I16 && self.has(op.keyword(), Type::I32) {
            ways.push(self.shift_words_in_pairs(op, ty, it, counts));
        }
        if ty.lane().bits() >= 32 {
            ways.push(self.shift_once_for_each(op, ty, it, counts));
        }
        self.graph.cheapest(ways)
    }

    /// For each bit of the counts, shifts that far the lanes that have it set.
    fn shift_bit_by_bit(&mut self, op: BinaryOp, ty: Type, mut it: Node, counts: Node) -> Node {
        for step in (0..ty.lane().bits().ilog2()).map(|bit| 1 << bit) {
            let bit = self.with_constant(And, ty, counts, step.into());
            let zero = self.graph.uniform(ty, 0);
            let stays = self.compare(Comparison::Eq, ty, bit, zero);
            let shifted = self.shift_by_constant(op, ty, it, step);
            it = self.blend(ty, stays, it, shifted);
        }
        it
    }

    /// Shifts the whole register by each count, and keeps the one lane that it was meant for.
    fn shift_once_for_each(&mut self, op: BinaryOp, ty: Type, it: Node, counts: Node) -> Node {
        let width = lane_bytes(ty);
        let mut view = View::new();
        for bytes in self.graph.view(counts, ty.bytes() as usize).chunks(width) {
            let count = self.extract(bytes, ty.lane());
            let count = match self.graph.as_uniform(count, ty.lane()) {
                Some(count) => Count::Constant(count as u32 % ty.lane().bits()),
                None => Count::Scalar(count),
            };
            let shifted = self.shift_by(op, ty, it, count);
            view.extend_from_slice(
                &self.graph.view(shifted, ty.bytes() as usize)[view.len()..][..width],
            );
        }
        self.gather(&view)
    }

    /// Shifts each word as the upper half of a lane that is twice as wide, and whose lower half is zero.
    fn shift_words_in_pairs(&mut self, op: BinaryOp, ty: Type, it: Node, counts: Node) -> Node {
        let pairs = recast(ty, Type::I32);
        let even = [
            self.with_constant(Shl, pairs, it, 16),
            self.with_constant(And, pairs, counts, 0xffff),
        ];
        let odd = [
            self.with_constant(And, pairs, it, 0xffff_0000),
            self.with_constant(LShr, pairs, counts, 16),
        ];
        let [even, odd] = [even, odd].map(|[it, counts]| {
            let shifted = self.shift_by(op, pairs, it, Count::Lanes(counts));
            self.graph.view(shifted, ty.bytes() as usize)
        });
        let uppers = even.chunks(4).zip(odd.chunks(4)).flat_map(|(a, b)| [a[2], a[3], b[2], b[3]]);
        self.gather(&uppers.collect::<View>())
    }

    fn rotate(&mut self, ty: Type, it: Node, count: Count) -> Node {
        let bits = ty.lane().bits();
        let rest = match count {
            Count::Constant(count) => Count::Constant(bits - count),
            Count::Scalar(count) => Count::Scalar(self.graph.pure(
                Op::Unary(UnaryOp::Neg),
                ty.lane(),
                ty.lane(),
                &[count],
                0,
            )),
            Count::Lanes(counts) => {
                let negated = self.unary(UnaryOp::Neg, ty, counts);
                Count::Lanes(self.with_constant(And, ty, negated, (bits - 1).into()))
            }
        };
        let upper = self.shift_by(Shl, ty, it, count);
        let lower = self.shift_by(LShr, ty, it, rest);
        let mut ways = vec![self.binary(Or, ty, upper, lower)];
        if let Count::Constant(count) = count
            && count % 8 == 0
        {
            ways.push(self.rotate_bytes(ty, it, count as usize / 8));
        }
        self.graph.cheapest(ways)
    }

    /// Rotates each lane left by whole bytes.
    pub(super) fn rotate_bytes(&mut self, ty: Type, it: Node, bytes: usize) -> Node {
        let mut view = self.graph.view(it, ty.bytes() as usize);
        view.chunks_mut(lane_bytes(ty)).for_each(|lane| lane.rotate_right(bytes));
        self.gather(&view)
    }

    /// A mask of the negative lanes.
    pub(super) fn sign(&mut self, ty: Type, it: Node) -> Node {
        if self.has("ashr_all", ty) {
            return self.shift_by_constant(AShr, ty, it, ty.lane().bits() - 1);
        }
        if self.has("sgt", ty) {
            let zero = self.graph.uniform(ty, 0);
            return self.compare(Comparison::SGt, ty, zero, it);
        }
        let halves = self.sign(recast(ty, Type::I32), it);
        let view = self.graph.view(halves, ty.bytes() as usize);
        let uppers: Vec<Byte> = view.chunks(8).flat_map(|lane| lane[4..].repeat(2)).collect();
        self.gather(&uppers)
    }

    /// Adds neighbouring bits, then pairs, then nibbles, and last the bytes of each lane.
    pub(super) fn count_ones(&mut self, ty: Type, it: Node) -> Node {
        let bytes = recast(ty, Type::I8);
        let words = recast(ty, Type::I16);
        let odd = self.with_constant(LShr, words, it, 1);
        let odd = self.with_constant(And, bytes, odd, 0x55);
        let pairs = self.binary(Sub, bytes, it, odd);
        let upper = self.with_constant(LShr, words, pairs, 2);
        let [lower, upper] = [pairs, upper].map(|it| self.with_constant(And, bytes, it, 0x33));
        let nibbles = self.binary(Add, bytes, lower, upper);
        let upper = self.with_constant(LShr, words, nibbles, 4);
        let sums = self.binary(Add, bytes, nibbles, upper);
        let mut sums = self.with_constant(And, bytes, sums, 0x0f);
        if ty.lane() == Type::I64 {
            let zero = self.graph.uniform(bytes, 0);
            return self.instruction(Op::SumDifferences, bytes, &[sums, zero]);
        }
        // The total collects in the top byte.
        let bits = ty.lane().bits();
        for distance in [8, 16].into_iter().filter(|&distance| distance < bits) {
            let raised = self.shift_by_constant(Shl, ty, sums, distance);
            sums = self.binary(Add, bytes, sums, raised);
        }
        self.shift_by_constant(LShr, ty, sums, bits - 8)
    }

    /// Copies the highest one into all the bits below it, and counts the zeros that are left.
    pub(super) fn leading_zeros(&mut self, ty: Type, mut it: Node) -> Node {
        for bit in 0..ty.lane().bits().ilog2() {
            let lowered = self.shift_by_constant(LShr, ty, it, 1 << bit);
            it = self.binary(Or, ty, it, lowered);
        }
        let zeros = self.not(ty, it);
        self.count_ones(ty, zeros)
    }
}

/// What the target calls a shift of every lane by one count.
fn for_all(op: BinaryOp) -> &'static str {
    match op {
        Shl => "shl_all",
        LShr => "lshr_all",
        AShr => "ashr_all",
        _ => "rotl_all",
    }
}
