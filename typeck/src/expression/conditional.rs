//! `condition ? then : otherwise`, whose one type must suit both arms (C17 6.5.15).

use glass_parser::ast;
use glass_source::{Span, Warning};

use crate::checker::Checker;
use crate::hir::Expr;
use crate::types::Type;

impl Checker<'_> {
    pub(super) fn conditional(
        &mut self,
        condition: &ast::Expr,
        then: Option<&ast::Expr>,
        otherwise: &ast::Expr,
        span: Span,
    ) -> Expr {
        self.with_prelude(|it| {
            let mut test = it.condition(condition);
            let then = match then {
                Some(then) => it.guarded_by(&test, true, |it| it.value(then)),
                None => {
                    test = it.share(test);
                    test.clone()
                }
            };
            let otherwise = it.guarded_by(&test, false, |it| it.value(otherwise));
            let ty = it.type_of_arms(&then, &otherwise, span);
            let choice = test.select(it.convert(then, ty), it.convert(otherwise, ty));
            it.simplified(choice.at(span))
        })
    }

    fn type_of_arms(&mut self, first: &Expr, second: &Expr, span: Span) -> Type {
        let (a, b, types) = (first.ty, second.ty, &self.types);
        let is_address = |ty| types.is_pointer(ty) || types.is_integer(ty);
        if a.is_error() || b.is_error() {
            Type::ERROR
        } else if types.is_arithmetic(a) && types.is_arithmetic(b) {
            self.common_type(self.promoted_type(first), self.promoted_type(second))
        } else if is_address(a) && is_address(b) {
            self.type_of_pointer_arms(first, second, span)
        } else if types.compatible(a, b) {
            a
        } else if a.is_void() || b.is_void() {
            self.extension(span, "only one arm of `?:` to be `void`");
            Type::VOID
        } else {
            let operands = [(a, first.span), (b, second.span)];
            self.wrong_operands("the arms of `?:` have no type in common", operands, span).ty
        }
    }

    /// The result points to something as qualified as either arm's target.
    fn type_of_pointer_arms(&mut self, first: &Expr, second: &Expr, span: Span) -> Type {
        let (a, b) = match (self.types.pointee(first.ty), self.types.pointee(second.ty)) {
            (Some(_), _) if self.is_null_pointer_constant(second) => return first.ty,
            (_, Some(_)) if self.is_null_pointer_constant(first) => return second.ty,
            (Some(a), Some(b)) => (a, b),
            (target, _) => {
                self.warn(
                    Warning::IntConversion,
                    span,
                    "one arm is a pointer and the other an integer",
                );
                return if target.is_some() { first.ty } else { second.ty };
            }
        };
        let qualifiers = self.target_qualifiers(first.ty) | self.target_qualifiers(second.ty);
        let target = if self.have_compatible_targets(first.ty, second.ty) {
            self.types.composite(a, b)
        } else {
            if !a.is_void() && !b.is_void() {
                self.warn(
                    Warning::IncompatiblePointerTypes,
                    span,
                    "the arms point to different types",
                );
            }
            Type::VOID
        };
        let target = self.types.qualified(target, qualifiers);
        self.types.pointer_to(target)
    }
}
