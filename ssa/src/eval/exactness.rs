//! What an operation on floats has to do with the floating-point environment, besides its result.

use rustc_apfloat::ieee::{Double, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Status};

use super::{float_arithmetic, widen};
use crate::{BinaryOp, Comparison, Conversion, Op, Type};

/// How well an operation goes, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exactness {
    /// It raises nothing, and gives the same result in every rounding mode.
    Exact,
    /// It may raise *inexact*, or depend on the rounding mode.
    Rounded,
    /// It raises *invalid*, *division by zero*, *overflow* or *underflow*.
    Exceptional,
}

/// How well an operation on floats goes with these operands.
pub(crate) fn exactness(op: Op, to: Type, from: Type, args: &[u128]) -> Exactness {
    if from.is_float() && args.iter().any(|&arg| with_float!(from, is_signaling(arg))) {
        return Exactness::Exceptional;
    }
    let wide = |index: usize| with_float!(from, widen(args[index]));
    let status = match op {
        Op::Binary(BinaryOp::FMin | BinaryOp::FMax) => {
            return exactness(Op::Compare(Comparison::FLt), to, from, args);
        }
        Op::Binary(op) => return with_float!(from, of_binary(op, args[0], args[1])),
        Op::Compare(Comparison::FEq | Comparison::FNe | Comparison::FUnordered) => Status::OK,
        Op::Compare(_) if wide(0).is_nan() || wide(1).is_nan() => Status::INVALID_OP,
        Op::Compare(_) => Status::OK,
        Op::Convert(Conversion::FloatToFloat) => with_float!(to, of_narrowing(wide(0))),
        Op::Convert(Conversion::SignedToFloat) => with_float!(to, of_signed(from.signed(args[0]))),
        Op::Convert(Conversion::UnsignedToFloat) => with_float!(to, of_unsigned(args[0])),
        Op::Convert(Conversion::FloatToSigned) => wide(0).to_i128(to.bits() as usize).status,
        Op::Convert(_) => wide(0).to_u128(to.bits() as usize).status,
        // What is left is the square root.
        _ if wide(0) < Quad::ZERO => Status::INVALID_OP,
        _ => Status::INEXACT,
    };
    Exactness::from(status)
}

fn of_binary<F: Float>(op: BinaryOp, a: u128, b: u128) -> Exactness {
    let result = float_arithmetic(op, F::from_bits(a), F::from_bits(b));
    // `1.0 - 1.0` raises nothing, but it is -0 when rounding down.
    if matches!(op, BinaryOp::FAdd | BinaryOp::FSub) && result.value.is_zero() {
        return Exactness::Rounded;
    }
    Exactness::from(result.status)
}

fn is_signaling<F: Float>(a: u128) -> bool {
    F::from_bits(a).is_signaling()
}

fn of_narrowing<F: Float>(a: Quad) -> Status
where
    Quad: FloatConvert<F>,
{
    a.convert(&mut false).status
}

fn of_signed<F: Float>(a: i128) -> Status {
    F::from_i128(a).status
}

fn of_unsigned<F: Float>(a: u128) -> Status {
    F::from_u128(a).status
}

impl From<Status> for Exactness {
    fn from(status: Status) -> Exactness {
        match status {
            Status::OK => Exactness::Exact,
            Status::INEXACT => Exactness::Rounded,
            _ => Exactness::Exceptional,
        }
    }
}
