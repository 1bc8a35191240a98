//! How few bits the lanes of a vector really need. That often permits a cheaper instruction.

use glass_ssa::{BinaryOp, Conversion, Func, Op, UnaryOp, Value};

use super::Legalizer;

/// How many instructions back to look.
const DEPTH: u32 = 24;

/// What holds of every lane of a vector of integers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Known {
    /// It fits in so many bits, as an unsigned number.
    pub unsigned_bits: u32,
    /// It fits in so many, as a signed one. A mask needs one.
    pub signed_bits: u32,
}

impl Legalizer<'_> {
    pub(super) fn known(&mut self, value: Value) -> Known {
        self.known_within(value, DEPTH)
    }

    fn known_within(&mut self, value: Value, depth: u32) -> Known {
        if let Some(&known) = self.known.get(&value) {
            return known;
        }
        let func = self.func;
        let bits = func.ty(value).lane().bits();
        let (unsigned, signed) = match depth {
            0 => (bits, bits),
            _ => bounds(func, value, |index| self.known_within(func.arg(value, index), depth - 1)),
        };
        let signed_bits = signed.min(unsigned + 1).min(bits);
        let known = Known { unsigned_bits: unsigned.min(bits), signed_bits };
        self.known.insert(value, known);
        known
    }
}

impl Known {
    /// Whether no lane of this width is negative.
    pub fn is_natural(self, bits: u32) -> bool {
        self.unsigned_bits < bits
    }

    /// What holds of a lane that may come from either.
    fn or(self, other: Known) -> (u32, u32) {
        (self.unsigned_bits.max(other.unsigned_bits), self.signed_bits.max(other.signed_bits))
    }
}

/// The unsigned and the signed bits, either of which may be more than a lane has.
fn bounds(func: &Func, value: Value, mut operand: impl FnMut(usize) -> Known) -> (u32, u32) {
    let lane = func.ty(value).lane();
    let bits = lane.bits();
    let of_constant = |lanes: &[u128]| {
        let magnitude = |&it: &u128| (lane.signed(it) ^ lane.signed(it) >> 127) as u128;
        let length = |all: u128| u128::BITS - all.leading_zeros();
        let unsigned = length(lanes.iter().fold(0, |all, it| all | it));
        (unsigned, 1 + length(lanes.iter().map(magnitude).fold(0, |all, it| all | it)))
    };
    match func.op(value).without_strictness() {
        Op::Vector(lanes) => of_constant(&lanes),
        Op::Const(number) => of_constant(&[number.get()]),
        Op::Compare(_) if bits > 1 => (bits, 1),
        Op::Unary(UnaryOp::Not) => (bits, operand(0).signed_bits),
        Op::Unary(UnaryOp::CountOnes) => (bits.ilog2() + 1, bits),
        Op::Unary(UnaryOp::Abs) => (operand(0).signed_bits, bits),
        Op::Convert(Conversion::ZeroExtend) => (operand(0).unsigned_bits, bits),
        Op::Convert(Conversion::SignExtend) => {
            let known = operand(0);
            let is_natural = known.is_natural(func.ty(func.arg(value, 0)).lane().bits());
            (if is_natural { known.unsigned_bits } else { bits }, known.signed_bits)
        }
        Op::Convert(Conversion::Truncate) | Op::Splat => {
            let known = operand(0);
            (known.unsigned_bits, known.signed_bits)
        }
        Op::Shuffle(picks) if picks.iter().all(|&it| it < func.ty(func.arg(value, 0)).lanes()) => {
            let known = operand(0);
            (known.unsigned_bits, known.signed_bits)
        }
        Op::Shuffle(_) => operand(0).or(operand(1)),
        Op::Blend | Op::Select => operand(1).or(operand(2)),
        Op::Binary(op) if op.is_shift() => {
            let count = func.as_uniform(func.arg(value, 1)).map(|count| count as u32 % bits);
            after_shift(op, bits, operand(0), count)
        }
        Op::Binary(op) if !op.is_float() => after_arithmetic(op, bits, operand(0), operand(1)),
        _ => (bits, bits),
    }
}

fn after_shift(op: BinaryOp, bits: u32, known: Known, count: Option<u32>) -> (u32, u32) {
    let Known { unsigned_bits, signed_bits } = known;
    let least = count.unwrap_or(0);
    match (op, count) {
        (BinaryOp::Shl, Some(count)) => (unsigned_bits + count, signed_bits + count),
        (BinaryOp::AShr, _) if !known.is_natural(bits) => {
            (bits, signed_bits.saturating_sub(least).max(1))
        }
        (BinaryOp::LShr | BinaryOp::AShr, _) => (unsigned_bits.saturating_sub(least), bits),
        _ => (bits, bits),
    }
}

fn after_arithmetic(op: BinaryOp, bits: u32, left: Known, right: Known) -> (u32, u32) {
    let (unsigned, signed) = left.or(right);
    let smaller = left.unsigned_bits.min(right.unsigned_bits);
    match op {
        BinaryOp::And | BinaryOp::UMin => (smaller, signed),
        BinaryOp::Or | BinaryOp::Xor | BinaryOp::SMin | BinaryOp::UMax => (unsigned, signed),
        // The greater of two is not negative if either is not.
        BinaryOp::SMax if smaller < bits => (unsigned.min(signed - 1), signed),
        BinaryOp::SMax => (unsigned, signed),
        BinaryOp::UMulHigh => {
            ((left.unsigned_bits + right.unsigned_bits).saturating_sub(bits), bits)
        }
        BinaryOp::USubSat => (left.unsigned_bits, bits),
        BinaryOp::UAverage => (unsigned, bits),
        BinaryOp::Add => (unsigned + 1, signed + 1),
        BinaryOp::Sub => (bits, signed + 1),
        BinaryOp::Mul => {
            (left.unsigned_bits + right.unsigned_bits, left.signed_bits + right.signed_bits)
        }
        _ => (bits, bits),
    }
}
