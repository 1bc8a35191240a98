//! Which type a bag of keywords names (C17 6.7.2p2).
//!
//! Their order means nothing: `long unsigned int` is `int long unsigned`. So they are sorted, and
//! what is left is a short table.

use glass_parser::ast::TypeKeyword::{self, *};

use crate::types::{FloatKind, IntegerKind, TypeKind};

/// The type that `keywords` name together, if any.
pub fn combine(mut keywords: Vec<TypeKeyword>) -> Option<TypeKind> {
    keywords.sort_unstable();
    match &keywords[..] {
        [Void] => Some(TypeKind::Void),
        [Bool] => Some(TypeKind::Integer(IntegerKind::Bool)),
        [Char, Signed] => Some(TypeKind::Integer(IntegerKind::SignedChar)),
        [size @ .., Unsigned] => integer(size).map(|kind| TypeKind::Integer(kind.to_unsigned())),
        [size @ .., Signed] => integer(size).map(TypeKind::Integer),
        [Complex] => Some(TypeKind::Complex(FloatKind::Double)),
        [real @ .., Complex] | [Complex, real @ ..] => floating(real).map(TypeKind::Complex),
        all => integer(all).map(TypeKind::Integer).or(floating(all).map(TypeKind::Float)),
    }
}

fn integer(keywords: &[TypeKeyword]) -> Option<IntegerKind> {
    Some(match keywords {
        [Char] => IntegerKind::Char,
        [Short] | [Short, Int] => IntegerKind::Short,
        [] | [Int] => IntegerKind::Int,
        [Long] | [Int, Long] => IntegerKind::Long,
        [Long, Long] | [Int, Long, Long] => IntegerKind::LongLong,
        [Int128] => IntegerKind::Int128,
        _ => return None,
    })
}

fn floating(keywords: &[TypeKeyword]) -> Option<FloatKind> {
    Some(match keywords {
        [Float] => FloatKind::Float,
        [Double] => FloatKind::Double,
        [Long, Double] => FloatKind::LongDouble,
        [Float16] => FloatKind::Float16,
        [Float32] => FloatKind::Float32,
        [Float64] => FloatKind::Float64,
        [Float128] => FloatKind::Float128,
        [Float32x] => FloatKind::Float32x,
        [Float64x] => FloatKind::Float64x,
        _ => return None,
    })
}
