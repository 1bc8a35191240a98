//! The builtins that count bits, swap bytes, and notice overflow.

use super::Call;
use crate::checker::Checker;
use crate::hir::{BinaryOp, Builtin, Comparison, Expr, LogicalOp};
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

    /// Whether `left op right` does not fit `ty`. The wrapped result is stored through `pointer`.
    fn checked_arithmetic(
        &mut self,
        op: BinaryOp,
        operands: [Expr; 2],
        ty: Type,
        pointer: Option<Expr>,
        call: Call,
    ) -> Option<Expr> {
        let kind = |ty| self.types.as_integer(ty).filter(|kind| kind.size() <= 8);
        let (Some(left), Some(right), Some(result)) =
            (kind(operands[0].ty), kind(operands[1].ty), kind(ty))
        else {
            self.error(
                call.span,
                format!("`{}` works on integers of up to 64 bits", call.name.symbol),
            );
            return None;
        };
        let fits = |value: &Expr, kind: IntegerKind| match self.known_integer(value) {
            Some(number) => result.wrap(number) == number,
            None if kind.is_signed() == result.is_signed() => kind.size() <= result.size(),
            None => result.is_signed() && kind.size() < result.size(),
        };
        match pointer {
            Some(pointer)
                if result.size() >= 4 && fits(&operands[0], left) && fits(&operands[1], right) =>
            {
                let [left, right] = operands.map(|it| self.convert(it, ty));
                Some(Expr::builtin(
                    Builtin::Overflow(op),
                    vec![left, right, pointer],
                    Type::BOOL,
                    call.span,
                ))
            }
            _ => {
                let is_signed = left.is_signed() || right.is_signed() || op != BinaryOp::Multiply;
                let wide = IntegerKind::of_size(
                    if left.size().max(right.size()) <= 4 { 8 } else { 16 },
                    is_signed,
                )?;
                Some(self.widened_arithmetic(op, operands, Type::integer(wide), ty, pointer))
            }
        }
    }

    /// Computes in a type that cannot overflow, and sees whether narrowing changes the value.
    fn widened_arithmetic(
        &mut self,
        op: BinaryOp,
        operands: [Expr; 2],
        wide: Type,
        ty: Type,
        pointer: Option<Expr>,
    ) -> Expr {
        let [left, right] = operands.map(|it| self.convert(it, wide));
        let exact = self.share(left.binary(op, right));
        let narrowed = self.convert(exact.clone(), ty);
        if let Some(pointer) = pointer {
            self.prelude.push(pointer.pointee(ty).assign(narrowed.clone()));
        }
        let is_negative =
            |it: &Expr| it.clone().compare(Comparison::Less, Expr::integer(0, it.ty, it.span));
        let changes_sign =
            is_negative(&narrowed).compare(Comparison::NotEqual, is_negative(&exact));
        let changes_bits = self.convert(narrowed, wide).compare(Comparison::NotEqual, exact);
        self.folded(self.convert(changes_bits.logical(LogicalOp::Or, changes_sign), Type::BOOL))
    }
}
