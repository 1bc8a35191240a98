//! The builtins that count bits, swap bytes, and notice overflow.

use super::Call;
use crate::checker::Checker;
use crate::hir::{BinaryOp, Builtin, Expr};
use crate::types::{IntegerKind, Type};

#[derive(Clone, Copy)]
pub enum Operation {
    /// `clz` and its kin, on the given unsigned type.
    Count(&'static str, IntegerKind),
    Swap(IntegerKind),
    /// With the type that its name fixes, as `saddl_overflow` does.
    Overflow(BinaryOp, Option<IntegerKind>),
    /// `add_overflow_p`, which stores nothing.
    WouldOverflow(BinaryOp),
}

pub fn recognize(name: &str) -> Option<Operation> {
    let length = |suffix: &str| match suffix {
        "" => Some(IntegerKind::Int),
        "l" => Some(IntegerKind::Long),
        "ll" => Some(IntegerKind::LongLong),
        _ => None,
    };
    let count = |stem: &'static str| {
        Some(Operation::Count(stem, length(name.strip_prefix(stem)?)?.to_unsigned()))
    };
    let overflow = |(stem, op): (&str, BinaryOp)| match name.split_once(stem)? {
        ("", "_overflow") => Some(Operation::Overflow(op, None)),
        ("", "_overflow_p") => Some(Operation::WouldOverflow(op)),
        (sign @ ("s" | "u"), rest) => {
            let kind = length(rest.strip_suffix("_overflow")?)?;
            Some(Operation::Overflow(op, Some(if sign == "s" { kind } else { kind.to_unsigned() })))
        }
        _ => None,
    };
    let operators =
        [("add", BinaryOp::Add), ("sub", BinaryOp::Subtract), ("mul", BinaryOp::Multiply)];
    match name {
        "bswap16" => Some(Operation::Swap(IntegerKind::UnsignedShort)),
        "bswap32" => Some(Operation::Swap(IntegerKind::UnsignedInt)),
        "bswap64" => Some(Operation::Swap(IntegerKind::UnsignedLong)),
        "bswap128" => Some(Operation::Swap(IntegerKind::UnsignedInt128)),
        _ => (["clz", "ctz", "popcount", "parity", "ffs", "clrsb"].into_iter().find_map(count))
            .or_else(|| operators.into_iter().find_map(overflow)),
    }
}

impl Checker<'_> {
    pub(super) fn integer_builtin(&mut self, operation: Operation, call: Call) -> Option<Expr> {
        match operation {
            Operation::Swap(kind) => {
                let ty = Type::integer(kind);
                Some(Expr::builtin(
                    Builtin::ByteSwap,
                    self.converted(call, [ty])?.into(),
                    ty,
                    call.span,
                ))
            }
            Operation::Count(stem, kind) => {
                let [value] = self.converted(call, [Type::integer(kind)])?;
                let count = self.count_bits(stem, value, kind);
                Some(self.convert(self.folded(count), Type::INT))
            }
            Operation::Overflow(op, kind) => {
                let [left, right, pointer] = match kind.map(Type::integer) {
                    Some(ty) => {
                        let pointer = self.types.pointer_to(ty);
                        self.converted(call, [ty, ty, pointer])?
                    }
                    None => self.values(call)?,
                };
                let ty = self
                    .types
                    .pointee(pointer.ty)
                    .filter(|it| !it.is_const())
                    .unwrap_or(Type::VOID);
                self.checked_arithmetic(op, [left, right], ty, Some(pointer), call)
            }
            Operation::WouldOverflow(op) => {
                let [left, right, model] = self.values(call)?;
                let ty = self.share(model).ty;
                self.checked_arithmetic(op, [left, right], ty, None, call)
            }
        }
    }

    fn count_bits(&mut self, stem: &str, value: Expr, kind: IntegerKind) -> Expr {
        let (ty, span) = (Type::integer(kind), value.span);
        let count = |builtin, value| Expr::builtin(builtin, vec![value], ty, span);
        let number = |value: u32| Expr::integer(value, ty, span);
        match stem {
            "clz" => count(Builtin::LeadingZeros, value),
            "ctz" => count(Builtin::TrailingZeros, value),
            "popcount" => count(Builtin::CountOnes, value),
            "parity" => count(Builtin::CountOnes, value).binary(BinaryOp::And, number(1)),
            "ffs" => {
                let value = self.share(value);
                let position =
                    count(Builtin::TrailingZeros, value.clone()).binary(BinaryOp::Add, number(1));
                value.select(position, number(0))
            }
            // The copies of the sign bit end where a bit first differs from the one below it.
            _ => {
                let value = self.share(value);
                let changes = value
                    .clone()
                    .binary(BinaryOp::Xor, value.binary(BinaryOp::ShiftLeft, number(1)));
                count(Builtin::LeadingZeros, changes.binary(BinaryOp::Or, number(1)))
            }
        }
    }
}
