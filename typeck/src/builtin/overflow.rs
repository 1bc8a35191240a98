//! Arithmetic that notices overflow, on any mix of integer types.
//!
//! Where one type holds both operands and the result, the machine can tell. Otherwise we write out
//! in C how to find the exact result, and compare it with the one that was stored.

use super::Call;
use crate::checker::Checker;
use crate::hir::{BinaryOp, Builtin, Comparison, Expr, LogicalOp, UnaryOp};
use crate::types::{IntegerKind, Type};

const WIDEST: Type = Type::integer(IntegerKind::UnsignedInt128);

impl Checker<'_> {
    /// Whether `left op right` does not fit `ty`. The wrapped result is stored through `pointer`.
    pub(super) fn checked_arithmetic(
        &mut self,
        op: BinaryOp,
        operands: [Expr; 2],
        ty: Type,
        pointer: Option<Expr>,
        call: Call,
    ) -> Option<Expr> {
        let kind = |ty| self.types.as_integer(ty);
        let (Some(left), Some(right), Some(result)) =
            (kind(operands[0].ty), kind(operands[1].ty), kind(ty))
        else {
            self.error(call.span, format!("`{}` works on integers", call.name.symbol));
            return None;
        };
        if left.size().max(right.size()) > 8 {
            return Some(self.long_arithmetic(op, operands, ty, pointer));
        }
        let fits = |value: &Expr, kind: IntegerKind| match self.known_integer(value) {
            Some(number) => result.wrap(number) == number,
            None if kind.is_signed() == result.is_signed() => kind.size() <= result.size(),
            None => result.is_signed() && kind.size() < result.size(),
        };
        match pointer {
            Some(pointer)
                if matches!(result.size(), 4 | 8)
                    && fits(&operands[0], left)
                    && fits(&operands[1], right) =>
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
        let narrowed = self.stored_result(exact.clone(), ty, pointer);
        let changes_sign =
            is_negative(&narrowed).compare(Comparison::NotEqual, is_negative(&exact));
        let changes_bits = self.convert(narrowed, wide).compare(Comparison::NotEqual, exact);
        self.folded(self.convert(changes_bits.logical(LogicalOp::Or, changes_sign), Type::BOOL))
    }

    /// No type is wider than 128 bits, so the exact result is kept as `low + high × 2¹²⁸`. It fits
    /// if `low` survives narrowing and `high` is only its sign, 0 or −1.
    fn long_arithmetic(
        &mut self,
        op: BinaryOp,
        operands: [Expr; 2],
        ty: Type,
        pointer: Option<Expr>,
    ) -> Expr {
        let operands = operands.map(|it| self.share(it));
        let signs = operands.each_ref().map(sign);
        let [left, right] = operands.map(|it| self.convert(it, WIDEST));
        let low = self.share(left.clone().binary(op, right.clone()));
        let high = if op == BinaryOp::Multiply {
            high_part_of_product([left, right], signs, low.clone())
        } else {
            let (less, greater) =
                if op == BinaryOp::Add { (low.clone(), left) } else { (left, right) };
            let [left_sign, right_sign] = signs;
            left_sign.binary(op, right_sign).binary(op, less.compare(Comparison::Less, greater))
        };
        let narrowed = self.stored_result(low.clone(), ty, pointer);
        let changes_sign = sign(&narrowed).compare(Comparison::NotEqual, high);
        let changes_bits = self.convert(narrowed, WIDEST).compare(Comparison::NotEqual, low);
        self.folded(self.convert(changes_bits.logical(LogicalOp::Or, changes_sign), Type::BOOL))
    }

    fn stored_result(&mut self, value: Expr, ty: Type, pointer: Option<Expr>) -> Expr {
        let narrowed = self.convert(value, ty);
        self.prelude.extend(pointer.map(|pointer| pointer.pointee(ty).assign(narrowed.clone())));
        narrowed
    }
}

/// The product's sign, or 1 if its magnitude does not fit 128 bits.
fn high_part_of_product(factors: [Expr; 2], signs: [Expr; 2], low: Expr) -> Expr {
    let span = low.span;
    let [left, right] = [0, 1].map(|it| {
        signs[it].clone().select(factors[it].clone().unary(UnaryOp::Negate), factors[it].clone())
    });
    let greatest_left = Expr::integer(-1, WIDEST, span).binary(BinaryOp::Divide, right.clone());
    let is_too_large =
        right.logical(LogicalOp::And, left.compare(Comparison::Greater, greatest_left));
    let ([left_sign, right_sign], number) = (signs, |it| Expr::integer(it, Type::INT, span));
    is_too_large
        .select(number(1), low.select(left_sign.binary(BinaryOp::Xor, right_sign), number(0)))
}

fn is_negative(value: &Expr) -> Expr {
    value.clone().compare(Comparison::Less, Expr::integer(0, value.ty, value.span))
}

/// −1 if the value is negative, and otherwise 0.
fn sign(value: &Expr) -> Expr {
    is_negative(value).unary(UnaryOp::Negate)
}
