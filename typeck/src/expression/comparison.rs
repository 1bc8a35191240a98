//! Comparisons: of two numbers in their common type, or of two pointers.

use glass_source::{Span, Warning};

use crate::checker::Checker;
use crate::hir::{Comparison, Expr};

impl Checker<'_> {
    pub fn comparison(
        &mut self,
        comparison: Comparison,
        [left, right]: [Expr; 2],
        span: Span,
    ) -> Expr {
        let is_ordering = !matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        let types = &self.types;
        let is_number =
            |it: &Expr| types.is_arithmetic(it.ty) && !(is_ordering && types.is_complex(it.ty));
        let is_address = |it: &Expr| types.is_pointer(it.ty) || types.is_integer(it.ty);
        let [left, right] = if is_number(&left) && is_number(&right) {
            self.warn_about_mixed_signs([&left, &right], is_ordering, span);
            self.balance([left, right])
        } else if is_address(&left) && is_address(&right) {
            self.check_compared_pointers(&left, &right, is_ordering, span);
            self.warn_about_compared_string([&left, &right], span);
            let ty = if self.types.is_pointer(left.ty) { left.ty } else { right.ty };
            [left, right]
                .map(|it| if self.types.is_pointer(it.ty) { it } else { self.convert(it, ty) })
        } else {
            let operands = [(left.ty, left.span), (right.ty, right.span)];
            return self.wrong_operands("these cannot be compared", operands, span);
        };
        left.compare(comparison, right)
    }

    /// Any two addresses can be compared by the machine, but C gives a meaning only to some.
    fn check_compared_pointers(
        &mut self,
        left: &Expr,
        right: &Expr,
        is_ordering: bool,
        span: Span,
    ) {
        let is_null =
            |it, other: &Expr| self.types.is_pointer(other.ty) && self.is_null_pointer_constant(it);
        let has_null = is_null(left, right) || is_null(right, left);
        let (warning, why) = match (self.types.pointee(left.ty), self.types.pointee(right.ty)) {
            _ if has_null && !is_ordering => return,
            (Some(_), Some(_)) if self.have_compatible_targets(left.ty, right.ty) => return,
            (Some(a), Some(b)) if (a.is_void() || b.is_void()) && !is_ordering => return,
            (Some(_), Some(_)) => {
                (Warning::CompareDistinctPointerTypes, "pointers to different types")
            }
            _ if has_null => return self.extension(span, "a pointer to be ordered against zero"),
            _ => (Warning::IntConversion, "a pointer and an integer"),
        };
        let (left, right) = (self.types.describe(left.ty), self.types.describe(right.ty));
        self.warn(warning, span, format!("this compares {why}: {left} and {right}"));
    }
}
