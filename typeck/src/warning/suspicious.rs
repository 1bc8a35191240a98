//! Expressions that are legal, and look like a slip.

use glass_parser::ast::{self, BinaryOp as Written};
use glass_source::{Diagnostic, Span, Warning};

use crate::checker::Checker;
use crate::constant::integer;
use crate::hir::{BinaryOp, Expr, ExprKind, Linkage, Place, PlaceKind};
use crate::types::{IntegerKind, Type, TypeKind};

impl Checker<'_> {
    pub fn warn_about_assignment_as_condition(&mut self, condition: &ast::Expr) {
        if let ast::ExprKind::Assign { op: None, op_span, .. } = condition.kind {
            let warning = Diagnostic::warning(
                Warning::Parentheses,
                op_span,
                "this condition is an assignment",
            );
            self.report(
                warning
                    .with_note("compare with `==`, or add parentheses to show that `=` is meant"),
            );
        }
    }

    /// `if (done);` does nothing. In a macro, that is taken to be meant.
    pub fn warn_about_empty_body(&mut self, arm: &ast::IfArm) {
        if matches!(arm.body.kind, ast::StmtKind::Empty(_)) && !arm.body.span.is_from_macro() {
            let warning = Diagnostic::warning(
                Warning::EmptyBody,
                arm.body.span,
                "this `;` is all that the `if` controls",
            );
            self.report(warning.with_note("remove it, or write `{}` if nothing is to happen"));
        }
    }

    /// `name == "root"` asks whether the two are in the same place.
    pub fn warn_about_compared_string(&mut self, operands: [&Expr; 2], span: Span) {
        let is_string = |it: &&Expr| {
            it.addressed_global().is_some_and(|id| self.globals[id].linkage == Linkage::Literal)
        };
        let is_null = |it: &&Expr| self.known_integer(it).is_some();
        if operands.iter().any(is_string) && !operands.iter().any(is_null) && !span.is_from_macro()
        {
            let warning = Diagnostic::warning(
                Warning::Address,
                span,
                "this compares the addresses of strings",
            );
            self.report(warning.with_note("compare their characters with `strcmp`"));
        }
    }

    pub fn warn_about_measured_parameter(&mut self, place: &Place) {
        if let PlaceKind::Local(local) = place.kind
            && self.frame.usage[local].is_array_parameter
        {
            let warning = Diagnostic::warning(
                Warning::SizeofArrayArgument,
                place.span,
                "this measures a pointer",
            );
            self.report(
                warning
                    .with_label(self.frame.locals[local].span, "an array is passed as its address"),
            );
        }
    }

    /// `flags & MASK == 0` compares first, and `a < b < c` compares `c` with 0 or 1.
    pub fn warn_about_precedence(&mut self, outer: Written, left: &ast::Expr, right: &ast::Expr) {
        use Written::*;
        for operand in [left, right] {
            let ast::ExprKind::Binary { op: inner, .. } = operand.kind else { continue };
            let is_ordering = |op| matches!(op, Less | Greater | LessEqual | GreaterEqual);
            let surprises = match outer {
                BitAnd | BitXor | BitOr => is_ordering(inner) || matches!(inner, Equal | NotEqual),
                ShiftLeft | ShiftRight => matches!(inner, Add | Subtract),
                _ => is_ordering(outer) && is_ordering(inner),
            };
            if surprises {
                let message =
                    format!("`{}` is done before `{}` here", inner.spelling(), outer.spelling());
                let warning = Diagnostic::warning(Warning::Parentheses, operand.span, message);
                self.report(warning.with_note("add parentheses to show which is meant"));
            }
        }
    }

    /// Checks an operand that is evaluated only if `test` is `wanted`. Where a constant rules that
    /// out, as in `sizeof n > 4 ? n >> 32 : 0`, its arithmetic can do no harm.
    pub fn guarded_by(
        &mut self,
        test: &Expr,
        wanted: bool,
        check: impl FnOnce(&mut Self) -> Expr,
    ) -> Expr {
        let was_skipped = self.is_skipped;
        self.is_skipped |=
            matches!(test.kind, ExprKind::Integer(number) if (number != 0) != wanted);
        let operand = check(self);
        self.is_skipped = was_skipped;
        operand
    }

    fn warn_if_evaluated(&mut self, warning: Warning, span: Span, message: impl Into<String>) {
        if !self.is_skipped {
            self.warn(warning, span, message);
        }
    }

    /// `ty` is the type in which the operation happens.
    pub fn warn_about_right_operand(&mut self, op: BinaryOp, ty: Type, right: &Expr) {
        let (Some(kind), ExprKind::Integer(value)) = (self.types.as_integer(ty), &right.kind)
        else {
            return;
        };
        match op {
            BinaryOp::Divide | BinaryOp::Remainder if *value == 0 => {
                self.warn_if_evaluated(Warning::DivByZero, right.span, "this divides by zero");
            }
            // A macro often guards such a shift with a test of the type's size.
            BinaryOp::ShiftLeft | BinaryOp::ShiftRight
                if !(0..kind.width().into()).contains(value) && !right.span.is_from_macro() =>
            {
                let message = format!(
                    "{} can be shifted by 0 to {} bits",
                    self.types.describe(ty),
                    kind.width() - 1
                );
                self.warn_if_evaluated(Warning::ShiftCountOverflow, right.span, message);
            }
            _ => {}
        }
    }

    pub fn warn_about_overflow(&mut self, op: BinaryOp, left: &Expr, right: &Expr, span: Span) {
        if let (ExprKind::Integer(a), ExprKind::Integer(b)) = (&left.kind, &right.kind)
            && let Some(kind) = self.types.as_integer(left.ty).filter(|kind| kind.is_signed())
            && matches!(op, BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply)
            && integer::binary(op, *a, *b, kind) != integer::binary(op, *a, *b, IntegerKind::Int128)
            && !span.is_from_macro()
        {
            self.warn_if_evaluated(
                Warning::Overflow,
                span,
                format!("this overflows {}", self.types.describe(left.ty)),
            );
        }
    }

    /// `char c = 300;`. A change of sign alone, as in `unsigned u = -1;`, is an idiom.
    pub fn warn_about_changed_constant(&mut self, value: &Expr, to: Type) {
        if let ExprKind::Integer(number) = value.kind
            && let Some(kind) =
                self.types.as_integer(to).filter(|kind| (8..128).contains(&kind.width()))
            && let Some(from) =
                self.types.as_integer(value.ty).filter(|from| from.size() > kind.size())
            && !(-1 << kind.width()..1 << kind.width()).contains(&number)
            && from.wrap(!number) >> kind.width() != 0
        {
            let message =
                format!("{number} becomes {} in {}", kind.wrap(number), self.types.describe(to));
            self.warn_if_evaluated(Warning::Overflow, value.span, message);
        }
    }

    /// `n < sizeof x` is false for a negative `n`. But `n == sizeof x` gives the right answer, since
    /// a negative number turns into a huge one.
    pub fn warn_about_mixed_signs(
        &mut self,
        [left, right]: [&Expr; 2],
        is_ordering: bool,
        span: Span,
    ) {
        if !self.diagnostics.is_enabled(Warning::SignCompare) {
            return;
        }
        let common = self.common_type(self.promoted_type(left), self.promoted_type(right));
        let Some(kind) = self.types.as_integer(common).filter(|kind| !kind.is_signed()) else {
            return;
        };
        let is_small = |it: &Expr| matches!(it.kind, ExprKind::Integer(number) if number >> (kind.width() - 1) == 0);
        let is_harmless = !is_ordering && (is_small(left) || is_small(right));
        if !is_harmless && (self.may_be_negative(left) || self.may_be_negative(right)) {
            let message = format!("a signed value is compared as {}", self.types.describe(common));
            self.warn(Warning::SignCompare, span, message);
        }
    }

    fn may_be_negative(&self, value: &Expr) -> bool {
        self.types.is_signed(value.ty)
            && match &value.kind {
                ExprKind::Integer(number) => *number < 0,
                ExprKind::Compare(..)
                | ExprKind::Logical(..)
                | ExprKind::Unary(crate::hir::UnaryOp::Not, _) => false,
                ExprKind::Convert(from) => {
                    self.may_be_negative(from)
                        || self.types.fixed_size(from.ty) >= self.types.fixed_size(value.ty)
                }
                ExprKind::Binary(BinaryOp::And, a, b) => {
                    self.may_be_negative(a) && self.may_be_negative(b)
                }
                ExprKind::Binary(BinaryOp::ShiftRight | BinaryOp::Remainder, a, _) => {
                    self.may_be_negative(a)
                }
                ExprKind::Binary(
                    BinaryOp::Or
                    | BinaryOp::Xor
                    | BinaryOp::Add
                    | BinaryOp::Multiply
                    | BinaryOp::Divide
                    | BinaryOp::ShiftLeft,
                    a,
                    b,
                )
                | ExprKind::Conditional(_, a, b) => {
                    self.may_be_negative(a) || self.may_be_negative(b)
                }
                _ => true,
            }
    }

    pub fn warn_about_resized_pointer(&mut self, value: &Expr, to: Type, span: Span) {
        let is_narrow = |ty| matches!(self.types.kind(ty), TypeKind::Integer(it) if it.size() < 8 && it != IntegerKind::Bool);
        if self.types.is_pointer(value.ty) && is_narrow(to) {
            self.warn(
                Warning::PointerToIntCast,
                span,
                format!("a pointer does not fit {}", self.types.describe(to)),
            );
        } else if self.types.is_pointer(to)
            && is_narrow(value.ty)
            && self.known_integer(value).is_none()
        {
            let message = format!("{} is narrower than a pointer", self.types.describe(value.ty));
            self.warn(Warning::IntToPointerCast, span, message);
        }
    }

    pub fn warn_about_returned_address(&mut self, value: &Expr, result: Type) {
        if let Some(local) = value.addressed_place().and_then(|place| place.root_local())
            && self.types.is_pointer(result)
        {
            let warning = Diagnostic::warning(
                Warning::ReturnLocalAddr,
                value.span,
                "this returns the address of a local",
            );
            self.report(warning.with_label(
                self.frame.locals[local].span,
                "which is gone once the function returns",
            ));
        }
    }
}
