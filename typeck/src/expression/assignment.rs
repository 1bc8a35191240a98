//! The operators that store: `=`, `op=`, `++` and `--`.
//!
//! `a[f()] += 2` is not `a[f()] = a[f()] + 2`, which would call `f` twice. So it stays one node, an
//! [`Update`], and `x++` is the same node with an operand of 1.

use glass_parser::ast;
use glass_source::{Diagnostic, Span};

use super::{Operand, Operator, Purpose};
use crate::checker::Checker;
use crate::hir::{BinaryOp, Expr, ExprKind, Place, PlaceKind, Update, Yields};
use crate::types::{Type, TypeKind};

impl Checker<'_> {
    pub(super) fn assignment(
        &mut self,
        op: Option<ast::BinaryOp>,
        target: &ast::Expr,
        value: &ast::Expr,
        span: Span,
    ) -> Expr {
        let (place, value) = (self.assignable(target), self.value(value));
        let Some(place) = place else { return Expr::error(span) };
        if let Some(Operator::Arithmetic(op)) = op.map(Operator::from) {
            return match self.types.is_vector(place.ty) {
                true => self.vector_update(place, op, value, Yields::New, span),
                false => self.update(place, op, value, Yields::New, span),
            };
        }
        let value = self.coerce(value, place.ty, Purpose::Assignment);
        match self.needs_lock(place.ty) {
            true => self.locked_assignment(place, value),
            false => place.assign(value).at(span),
        }
    }

    pub(super) fn increment(
        &mut self,
        target: &ast::Expr,
        op: BinaryOp,
        yields: Yields,
        span: Span,
    ) -> Expr {
        match self.assignable(target) {
            Some(place) if self.types.is_scalar(place.ty) => {
                self.update(place, op, Expr::integer(1, Type::INT, span), yields, span)
            }
            Some(place) if self.types.is_vector(place.ty) => {
                self.vector_update(place, op, Expr::integer(1, Type::INT, span), yields, span)
            }
            Some(place) => {
                self.wrong_type(target.span, "only a number or a pointer can step", place.ty)
            }
            None => Expr::error(span),
        }
    }

    fn update(
        &mut self,
        place: Place,
        mut op: BinaryOp,
        value: Expr,
        yields: Yields,
        span: Span,
    ) -> Expr {
        let operand = if self.types.is_pointer(place.ty)
            && matches!(op, BinaryOp::Add | BinaryOp::Subtract)
        {
            let direction = std::mem::replace(&mut op, BinaryOp::Add);
            self.step_count((place.ty, place.span), direction, value)
        } else {
            self.right_operand(
                op,
                (self.promotion(place.ty, place.bits()), place.span),
                value,
                span,
            )
        };
        let (ty, update) = (place.ty.unqualified(), Update { place, op, operand, yields });
        match self.needs_lock(update.place.ty) {
            true => self.locked_update(update),
            false => Expr::new(ExprKind::Update(Box::new(update)), ty, span),
        }
    }

    fn assignable(&mut self, target: &ast::Expr) -> Option<Place> {
        let place = self.modifiable(target)?;
        self.refuse_to_move_stack(&place);
        Some(place)
    }

    /// Checks an expression that is about to be stored to.
    pub fn modifiable(&mut self, target: &ast::Expr) -> Option<Place> {
        let span = target.span;
        let place = match self.operand(target) {
            operand if operand.ty().is_error() => return None,
            Operand::Place(place) if place.is_lvalue() => place,
            _ => {
                let error = Diagnostic::error(span, "this cannot be assigned to");
                self.report(error.with_caption("it is a value, not a place that holds one"));
                return None;
            }
        };
        if matches!(self.types.kind(place.ty), TypeKind::Array(..) | TypeKind::Function(_)) {
            self.wrong_type(span, "an array or a function cannot be assigned to", place.ty);
            return None;
        }
        if self.has_const_part(place.ty) {
            self.refuse_constant_target(&place);
        }
        self.require_complete(place.ty, span, "this").then_some(place)
    }

    fn refuse_constant_target(&mut self, place: &Place) {
        let why = if place.ty.is_const() { "is `const`" } else { "has a `const` member" };
        let error =
            Diagnostic::error(place.span, format!("this cannot be changed, because it {why}"));
        self.report(match place.root().kind {
            PlaceKind::Local(id) => error.with_label(self.frame.locals[id].span, "declared here"),
            PlaceKind::Global(id) => error.with_label(self.globals[id].span, "declared here"),
            _ => error.with_caption(format!("this has type {}", self.types.describe(place.ty))),
        });
    }
}
