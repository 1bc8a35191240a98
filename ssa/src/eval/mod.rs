//! What each pure operation means.
//!
//! This is the one definition of the IR's arithmetic. The folder and the interpreter both call it,
//! so they cannot disagree, and the tests of algebraic rules check each rule against it.
//!
//! A scalar is a `u128` with zeros above its width, and a vector is a list of such [`lanes`].
//! Floats are computed in software, so
//! the answer does not depend on the machine that the compiler runs on.

use rustc_apfloat::ieee::{Double, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, StatusAnd};

use crate::{BinaryOp, Comparison, Conversion, Op, Type, UnaryOp};

/// Calls a generic function with the software float that matches a type.
macro_rules! with_float {
    ($ty:expr, $function:ident($($arg:expr),*)) => {
        match $ty {
            Type::F32 => $function::<Single>($($arg),*),
            Type::F64 => $function::<Double>($($arg),*),
            Type::F80 => $function::<X87DoubleExtended>($($arg),*),
            other => panic!("{other} is not a floating-point type"),
        }
    };
}

mod exactness;
mod lanes;
mod library;

pub(crate) use exactness::{Exactness, exactness};
pub use lanes::eval_lanes;

/// Computes a scalar of type `ty` from the bits of the operands, of which the first has type
/// `operand_ty`. Gives `None` for an undefined division, and for an operation that is not arithmetic.
pub fn eval(op: Op, ty: Type, operand_ty: Type, args: &[u128]) -> Option<u128> {
    let bits = match (op, args) {
        (Op::Const(bits), []) => bits.get(),
        (Op::Select, &[0, _, if_false]) => if_false,
        (Op::Select, &[_, if_true, _]) => if_true,
        (Op::Convert(Conversion::Bitcast) | Op::Member(_), &[a]) => a,
        (Op::IsConstant, [_]) => 1,
        (Op::PtrAdd, &[pointer, bytes]) => pointer + bytes,
        (Op::Unary(op), &[a]) => unary(op, ty, a)?,
        (Op::Binary(op), &[a, b]) if op.is_float() => with_float!(ty, float_binary(op, a, b)),
        (Op::Binary(op), &[a, b]) => binary(op, ty, a, b)?,
        (Op::Compare(op), &[a, b]) => compare(op, operand_ty, a, b).into(),
        (Op::Convert(op), &[a]) => convert(op, operand_ty, ty, a),
        _ => return None,
    };
    Some(bits & ty.mask())
}

fn binary(op: BinaryOp, ty: Type, a: u128, b: u128) -> Option<u128> {
    let signed_a = ty.signed(a);
    let signed_b = ty.signed(b);
    let width = ty.bits();
    // A shift looks only at the low bits of its count.
    let count = b as u32 & (width - 1);
    Some(match op {
        BinaryOp::Add => a.wrapping_add(b),
        BinaryOp::Sub => a.wrapping_sub(b),
        BinaryOp::Mul => a.wrapping_mul(b),
        BinaryOp::SMulHigh => signed_a.wrapping_mul(signed_b).checked_shr(width)? as u128,
        BinaryOp::UMulHigh => a.wrapping_mul(b).checked_shr(width)?,
        BinaryOp::SDiv | BinaryOp::SRem if signed_a == ty.signed_min() && signed_b == -1 => {
            return None;
        }
        BinaryOp::SDiv => signed_a.checked_div(signed_b)? as u128,
        BinaryOp::SRem => signed_a.checked_rem(signed_b)? as u128,
        BinaryOp::UDiv => a.checked_div(b)?,
        BinaryOp::URem => a.checked_rem(b)?,
        BinaryOp::And => a & b,
        BinaryOp::Or => a | b,
        BinaryOp::Xor => a ^ b,
        BinaryOp::Shl => a << count,
        BinaryOp::LShr => a >> count,
        BinaryOp::AShr => (signed_a >> count) as u128,
        BinaryOp::RotateLeft => (a << count) | (a >> ((width - count) % width)),
        BinaryOp::SMin => signed_a.min(signed_b) as u128,
        BinaryOp::SMax => signed_a.max(signed_b) as u128,
        BinaryOp::UMin => a.min(b),
        BinaryOp::UMax => a.max(b),
        BinaryOp::SAddSat => saturate(ty, signed_a.saturating_add(signed_b)),
        BinaryOp::SSubSat => saturate(ty, signed_a.saturating_sub(signed_b)),
        BinaryOp::UAddSat => a.saturating_add(b).min(ty.mask()),
        BinaryOp::USubSat => a.saturating_sub(b),
        BinaryOp::UAverage => (a | b) - ((a ^ b) >> 1),
        BinaryOp::FAdd | BinaryOp::FSub | BinaryOp::FMul | BinaryOp::FDiv => return None,
        BinaryOp::FMin | BinaryOp::FMax => return None,
    })
}

/// The nearest signed number that has this type.
fn saturate(ty: Type, number: i128) -> u128 {
    number.clamp(ty.signed_min(), ty.signed_max()) as u128
}

fn unary(op: UnaryOp, ty: Type, a: u128) -> Option<u128> {
    let width = ty.bits();
    let sign = 1 << (ty.bits() - 1);
    Some(match op {
        UnaryOp::Neg => a.wrapping_neg(),
        UnaryOp::Not => !a,
        UnaryOp::LeadingZeros => (a.leading_zeros() - (128 - width)).into(),
        UnaryOp::TrailingZeros => a.trailing_zeros().min(width).into(),
        UnaryOp::CountOnes => a.count_ones().into(),
        UnaryOp::SwapBytes => a.swap_bytes() >> (128 - width),
        UnaryOp::Abs => ty.signed(a).unsigned_abs(),
        UnaryOp::FNeg => a ^ sign,
        UnaryOp::FAbs => a & !sign,
        // IEEE 754 fixes every square root but the NaN of a negative number.
        UnaryOp::FSqrt if compare(Comparison::FLt, ty, a, 0) => with_float!(ty, invalid()),
        UnaryOp::FSqrt if ty == Type::F32 => f32::from_bits(a as u32).sqrt().to_bits().into(),
        UnaryOp::FSqrt if ty == Type::F64 => f64::from_bits(a as u64).sqrt().to_bits().into(),
        UnaryOp::FSqrt => return None,
    })
}

fn compare(op: Comparison, ty: Type, a: u128, b: u128) -> bool {
    use Comparison::*;
    let ordering = if op.is_float() {
        with_float!(ty, float_compare(a, b))
    } else if op.is_signed() {
        Some(ty.signed(a).cmp(&ty.signed(b)))
    } else {
        Some(a.cmp(&b))
    };
    let Some(ordering) = ordering else { return matches!(op, FNe | FUnordered) };
    match op {
        Eq | FEq => ordering.is_eq(),
        Ne | FNe => ordering.is_ne(),
        SLt | ULt | FLt => ordering.is_lt(),
        SLe | ULe | FLe => ordering.is_le(),
        SGt | UGt | FGt => ordering.is_gt(),
        SGe | UGe | FGe => ordering.is_ge(),
        FUnordered => false,
    }
}

fn convert(op: Conversion, from: Type, to: Type, a: u128) -> u128 {
    match op {
        Conversion::Truncate | Conversion::ZeroExtend | Conversion::Bitcast => a,
        Conversion::SignExtend => from.signed(a) as u128,
        Conversion::SaturateSigned => saturate(to, from.signed(a)),
        Conversion::SaturateUnsigned => (from.signed(a).max(0) as u128).min(to.mask()),
        // Quadruple precision holds every other format exactly, so this rounds only once.
        Conversion::FloatToFloat => with_float!(to, narrow(with_float!(from, widen(a)))),
        Conversion::SignedToFloat => with_float!(to, from_signed(from.signed(a))),
        Conversion::UnsignedToFloat => with_float!(to, from_unsigned(a)),
        Conversion::FloatToSigned => {
            with_float!(from, widen(a)).to_i128(to.bits() as usize).value as u128
        }
        Conversion::FloatToUnsigned => {
            with_float!(from, widen(a)).to_u128(to.bits() as usize).value
        }
    }
}

fn float_binary<F: Float>(op: BinaryOp, a: u128, b: u128) -> u128 {
    let a = F::from_bits(a);
    let b = F::from_bits(b);
    let result = match op {
        BinaryOp::FMin => return if a < b { a } else { b }.to_bits(),
        BinaryOp::FMax => return if a > b { a } else { b }.to_bits(),
        _ => float_arithmetic(op, a, b).value,
    };
    let is_new_nan = result.is_nan() && !a.is_nan() && !b.is_nan();
    if is_new_nan { invalid::<F>() } else { result.to_bits() }
}

fn float_arithmetic<F: Float>(op: BinaryOp, a: F, b: F) -> StatusAnd<F> {
    match op {
        BinaryOp::FAdd => a + b,
        BinaryOp::FSub => a - b,
        BinaryOp::FMul => a * b,
        _ => a / b,
    }
}

/// The NaN of an invalid operation such as `0.0 / 0.0`. Its sign is set, as x86 has it, so that
/// `printf` shows the same whether or not the operation was folded.
fn invalid<F: Float>() -> u128 {
    (-F::NAN).to_bits()
}

fn float_compare<F: Float>(a: u128, b: u128) -> Option<std::cmp::Ordering> {
    F::from_bits(a).partial_cmp(&F::from_bits(b))
}

fn widen<F: FloatConvert<Quad>>(a: u128) -> Quad {
    F::from_bits(a).convert(&mut false).value
}

fn narrow<F: Float>(a: Quad) -> u128
where
    Quad: FloatConvert<F>,
{
    a.convert(&mut false).value.to_bits()
}

fn from_signed<F: Float>(a: i128) -> u128 {
    F::from_i128(a).value.to_bits()
}

fn from_unsigned<F: Float>(a: u128) -> u128 {
    F::from_u128(a).value.to_bits()
}
