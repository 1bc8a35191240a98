//! Shorthands for making nodes. They check nothing: the operands already have the right types.

use glass_source::Span;

use super::*;
use crate::types::{BitField, Type};

impl Expr {
    /// Stands for an expression that has been reported as wrong.
    pub(crate) fn error(span: Span) -> Expr {
        Expr::new(ExprKind::Nothing, Type::ERROR, span)
    }

    pub(crate) fn nothing(span: Span) -> Expr {
        Expr::new(ExprKind::Nothing, Type::VOID, span)
    }

    pub(crate) fn integer(value: impl Into<i128>, ty: Type, span: Span) -> Expr {
        Expr::new(ExprKind::Integer(value.into()), ty, span)
    }

    pub(crate) fn builtin(builtin: Builtin, arguments: Vec<Expr>, ty: Type, span: Span) -> Expr {
        Expr::new(ExprKind::Builtin(builtin, arguments), ty, span)
    }

    /// The same, said to be written at `span`.
    pub(crate) fn at(self, span: Span) -> Expr {
        Expr { span, ..self }
    }

    pub(crate) fn unary(self, op: UnaryOp) -> Expr {
        let (ty, span) = (if op == UnaryOp::Not { Type::INT } else { self.ty }, self.span);
        Expr::new(ExprKind::Unary(op, Box::new(self)), ty, span)
    }

    pub(crate) fn binary(self, op: BinaryOp, right: Expr) -> Expr {
        let (ty, span) = (self.ty, self.span);
        Expr::new(ExprKind::Binary(op, Box::new(self), Box::new(right)), ty, span)
    }

    pub(crate) fn compare(self, comparison: Comparison, right: Expr) -> Expr {
        let span = self.span;
        Expr::new(ExprKind::Compare(comparison, Box::new(self), Box::new(right)), Type::INT, span)
    }

    pub(crate) fn logical(self, op: LogicalOp, right: Expr) -> Expr {
        let span = self.span;
        Expr::new(ExprKind::Logical(op, Box::new(self), Box::new(right)), Type::INT, span)
    }

    /// `self ? then : otherwise`
    pub(crate) fn select(self, then: Expr, otherwise: Expr) -> Expr {
        let (ty, span) = (then.ty, self.span);
        let kind = ExprKind::Conditional(Box::new(self), Box::new(then), Box::new(otherwise));
        Expr::new(kind, ty, span)
    }

    /// `self, next`
    pub(crate) fn then(self, next: Expr) -> Expr {
        let (ty, span) = (next.ty, next.span);
        Expr::new(ExprKind::Sequence(Box::new(self), Box::new(next)), ty, span)
    }

    /// `*self`, which has type `pointee`.
    pub(crate) fn pointee(self, pointee: Type) -> Place {
        Place { ty: pointee, span: self.span, kind: PlaceKind::Deref(Box::new(self)) }
    }

    pub(crate) fn into_statement(self) -> Stmt {
        Stmt { span: self.span, kind: StmtKind::Expr(self) }
    }

    /// The place whose address this is, if it plainly is one, be it converted to another pointer.
    pub(crate) fn addressed_place(&self) -> Option<&Place> {
        match &self.kind {
            ExprKind::Address(place) => Some(place),
            ExprKind::Convert(inner) => inner.addressed_place(),
            _ => None,
        }
    }

    /// The bit-field that this is the value of.
    pub(crate) fn bit_field(&self) -> Option<BitField> {
        match &self.kind {
            ExprKind::Load(place) | ExprKind::Assign(place, _) => place.bits(),
            ExprKind::Update(update) => update.place.bits(),
            ExprKind::Sequence(_, last) => last.bit_field(),
            _ => None,
        }
    }

    /// The global whose address this is.
    pub(crate) fn addressed_global(&self) -> Option<GlobalId> {
        if let PlaceKind::Global(id) = self.addressed_place()?.kind { Some(id) } else { None }
    }
}

impl Place {
    pub(crate) fn load(self) -> Expr {
        let (ty, span) = (self.ty.unqualified(), self.span);
        Expr::new(ExprKind::Load(Box::new(self)), ty, span)
    }

    pub(crate) fn assign(self, value: Expr) -> Expr {
        let (ty, span) = (self.ty.unqualified(), self.span);
        Expr::new(ExprKind::Assign(Box::new(self), Box::new(value)), ty, span)
    }

    /// Whether the program may name this place. A member of a mere value, as in `f().x`, is one
    /// only to us.
    pub(crate) fn is_lvalue(&self) -> bool {
        match &self.kind {
            PlaceKind::Member { record: whole, .. } | PlaceKind::Part(whole, _) => {
                whole.is_lvalue()
            }
            kind => !matches!(kind, PlaceKind::Temporary(_)),
        }
    }

    /// The whole object that this is a part of: `s` for `s.a[1].b`.
    pub fn root(&self) -> &Place {
        match &self.kind {
            PlaceKind::Member { record: whole, .. }
            | PlaceKind::Element(whole, _)
            | PlaceKind::Part(whole, _) => whole.root(),
            _ => self,
        }
    }

    /// The variable that this is, or is a part of.
    pub(crate) fn root_local(&self) -> Option<LocalId> {
        if let PlaceKind::Local(local) = self.root().kind { Some(local) } else { None }
    }
}
