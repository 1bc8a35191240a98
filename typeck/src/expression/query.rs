//! The operators that ask about a type: `sizeof`, `_Alignof`, `offsetof` and `_Generic`.
//!
//! Their operand is checked and then thrown away, so `sizeof(x++)` leaves `x` alone. The one
//! exception is a variable-length array, whose size is known only when the program runs.

use glass_parser::ast::{self, Designator, GenericAssociation, TypeOrExpr};
use glass_source::{Diagnostic, Span};

use super::Operand;
use crate::checker::Checker;
use crate::hir::{BinaryOp, Expr, Place, PlaceKind};
use crate::types::{Length, Type, TypeKind};

impl Checker<'_> {
    pub(super) fn size_query(&mut self, subject: &TypeOrExpr, span: Span) -> Expr {
        let start = self.prelude.len();
        let (ty, place) = self.subject(subject, span);
        place.iter().for_each(|place| self.warn_about_measured_parameter(place));
        if !self.types.is_variable_length(ty) {
            self.prelude.truncate(start);
        } else if let Some(place) = place {
            let address = self.address(place);
            self.prelude.push(address);
        }
        let size = if ty.is_error() { Expr::error(span) } else { self.size_of(ty, span) };
        self.after_prelude(start, size)
    }

    pub(super) fn alignment_query(&mut self, subject: &TypeOrExpr, span: Span) -> Expr {
        let (ty, place) = self.unevaluated(|it| it.subject(subject, span));
        let align = match place.map(|place| place.kind) {
            Some(PlaceKind::Local(id)) => self.frame.locals[id].align,
            Some(PlaceKind::Global(id)) => self.globals[id].align.max(self.types.align(ty)),
            Some(PlaceKind::Member { record, index, .. }) => {
                self.types.record(record.ty).map_or(1, |it| it.members()[index].align)
            }
            _ => self.types.align(ty),
        };
        Expr::integer(align, Type::SIZE, span)
    }

    /// The type that is asked about, and the place that has it.
    fn subject(&mut self, subject: &TypeOrExpr, span: Span) -> (Type, Option<Place>) {
        let (ty, place) = match subject {
            TypeOrExpr::Type(name) => (self.type_name(name), None),
            TypeOrExpr::Expr(expr) => match self.operand(expr) {
                Operand::Place(place) => (place.ty, Some(place)),
                Operand::Value(value) => (value.ty, None),
            },
        };
        if place.as_ref().is_some_and(|place| place.bits().is_some()) {
            self.error(span, "a bit-field has no size or alignment in bytes");
        } else if ty.is_void() || self.types.is_function(ty) {
            self.extension(span, "`void` or a function to be measured");
        } else if !self.require_complete(ty, span, "the operand") {
            return (Type::ERROR, None);
        }
        (ty, place)
    }

    /// Runs `check`, and drops what it adds to the prelude.
    pub fn unevaluated<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.prelude.len();
        let result = check(self);
        self.prelude.truncate(start);
        result
    }

    pub(super) fn offset_query(
        &mut self,
        name: &ast::TypeName,
        path: &[Designator],
        span: Span,
    ) -> Expr {
        let mut ty = self.unevaluated(|it| it.type_name(name));
        let mut offset = Expr::integer(0, Type::SIZE, span);
        for designator in path {
            let Some((part, distance)) = self.offset_step(ty, designator) else {
                return Expr::error(span);
            };
            (ty, offset) = (part, self.simplified(offset.binary(BinaryOp::Add, distance)));
        }
        offset
    }

    /// The type of one part of `whole`, and how far in it lies.
    fn offset_step(&mut self, whole: Type, designator: &Designator) -> Option<(Type, Expr)> {
        match designator {
            Designator::Member(name) => {
                let path = self.member_path(whole, *name)?;
                let (_, last) = *path.last()?;
                if last.bits.is_some() {
                    self.error(name.span, "a bit-field has no offset in bytes");
                }
                let offset: u64 = path.iter().map(|(_, member)| member.offset).sum();
                Some((last.ty, Expr::integer(offset, Type::SIZE, name.span)))
            }
            Designator::Index(index) | Designator::Range(index, _) => {
                let Some(element) = self.types.element(whole) else {
                    self.wrong_type(index.span, "only an array can be indexed here", whole);
                    return None;
                };
                let count = self.value(index);
                let count = self.step_count((whole, index.span), BinaryOp::Add, count);
                let size = self.size_of(element, index.span);
                Some((
                    element,
                    self.simplified(
                        self.convert(count, Type::SIZE).binary(BinaryOp::Multiply, size),
                    ),
                ))
            }
        }
    }

    pub(super) fn compatibility_query(
        &mut self,
        left: &ast::TypeName,
        right: &ast::TypeName,
        span: Span,
    ) -> Expr {
        let [left, right] = [left, right].map(|name| self.unevaluated(|it| it.type_name(name)));
        let [a, b] = [left, right].map(|ty| self.types.innermost_element(ty).qualifiers());
        let (left, right) = (self.types.qualified(left, b), self.types.qualified(right, a));
        Expr::integer(self.types.compatible_unqualified(left, right), Type::INT, span)
    }

    /// `_Generic(control, type: value, …)` becomes the value whose type `control` has.
    pub(super) fn generic(
        &mut self,
        control: &ast::Expr,
        choices: &[GenericAssociation],
    ) -> Operand {
        let actual = self.value(control).ty;
        let (mut matched, mut fallback, mut seen) = (None, None, Vec::new());
        for choice in choices {
            let ty = choice.type_name.as_ref().map(|name| self.association_type(name));
            self.require_new_association(ty, choice.span, &mut seen);
            let operand = self.operand(&choice.value);
            match ty {
                None => fallback = Some(operand),
                Some(ty) if self.types.compatible(ty, actual) => matched = Some(operand),
                Some(_) => {}
            }
        }
        let chosen = matched.or(fallback).filter(|_| !actual.is_error());
        chosen.unwrap_or_else(|| {
            self.wrong_type(control.span, "no choice of `_Generic` fits", actual).into()
        })
    }

    fn association_type(&mut self, name: &ast::TypeName) -> Type {
        let ty = self.unevaluated(|it| it.type_name(name));
        if self.types.is_variably_modified(ty)
            || matches!(self.types.kind(ty), TypeKind::Array(_, Length::Unknown))
        {
            return self
                .wrong_type(name.span, "a choice of `_Generic` needs a constant size", ty)
                .ty;
        }
        if self.require_complete(ty, name.span, "this choice") { ty } else { Type::ERROR }
    }

    fn require_new_association(
        &mut self,
        ty: Option<Type>,
        span: Span,
        seen: &mut Vec<(Option<Type>, Span)>,
    ) {
        let is_same = |other: Option<Type>| match (ty, other) {
            (Some(a), Some(b)) => !a.is_error() && !b.is_error() && self.types.compatible(a, b),
            (a, b) => a == b,
        };
        match seen.iter().find(|(other, _)| is_same(*other)) {
            Some(&(_, earlier)) => {
                let error = Diagnostic::error(span, "`_Generic` has this choice already");
                self.report(error.with_label(earlier, "the first one"));
            }
            None => seen.push((ty, span)),
        }
    }
}
