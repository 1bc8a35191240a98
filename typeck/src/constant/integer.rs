//! Integer arithmetic as the target does it.
//!
//! Every value is held in an `i128`, within the range of its type, so one wide operation followed
//! by [`IntegerKind::wrap`] gives the answer for any width. Only where the sign changes the
//! *operation* (dividing, shifting right, comparing) do unsigned types need a case of their own.

use std::cmp::Ordering;

use crate::hir::BinaryOp;
use crate::types::IntegerKind;

/// `left op right` in the type `kind`; nothing where C gives it no value.
pub fn binary(op: BinaryOp, left: i128, right: i128, kind: IntegerKind) -> Option<i128> {
    let count = u32::try_from(right).ok().filter(|&count| count < kind.width());
    let value = match op {
        BinaryOp::Add => left.wrapping_add(right),
        BinaryOp::Subtract => left.wrapping_sub(right),
        BinaryOp::Multiply => left.wrapping_mul(right),
        BinaryOp::Divide | BinaryOp::Remainder if right == 0 => return None,
        BinaryOp::Divide if kind.is_signed() => left.wrapping_div(right),
        BinaryOp::Divide => (left as u128 / right as u128) as i128,
        BinaryOp::Remainder if kind.is_signed() => left.wrapping_rem(right),
        BinaryOp::Remainder => (left as u128 % right as u128) as i128,
        BinaryOp::ShiftLeft => left << count?,
        BinaryOp::ShiftRight if kind.is_signed() => left >> count?,
        BinaryOp::ShiftRight => (left as u128 >> count?) as i128,
        BinaryOp::And => left & right,
        BinaryOp::Or => left | right,
        BinaryOp::Xor => left ^ right,
    };
    Some(kind.wrap(value))
}

/// How two values of the type `kind` are ordered.
pub fn compare(left: i128, right: i128, kind: IntegerKind) -> Ordering {
    if kind.is_signed() { left.cmp(&right) } else { (left as u128).cmp(&(right as u128)) }
}
