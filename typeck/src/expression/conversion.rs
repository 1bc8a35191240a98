//! Conversions: those that a cast asks for, and the fewer that happen without one.
//!
//! Assigning, initializing, passing an argument and returning all convert "as if by assignment"
//! (C17 6.5.16.1). Numbers convert freely. Pointers must agree about their target, or go through
//! `void *`, and may gain qualifiers but not lose them.

use glass_parser::ast;
use glass_source::{Diagnostic, Span, Warning};

use crate::checker::Checker;
use crate::hir::{Expr, ExprKind, Initializer, Place, PlaceKind, Store};
use crate::types::{IntegerKind, Qualifiers, RecordKind, Type};

/// Why a value is converted without a cast.
#[derive(Clone, Copy)]
pub enum Purpose {
    Assignment,
    Initializer,
    /// Counting from 1.
    Argument(usize),
    Return,
}

impl Checker<'_> {
    /// Converts without asking whether C allows it.
    pub fn convert(&self, value: Expr, ty: Type) -> Expr {
        let ty = ty.unqualified();
        let span = value.span;
        if value.ty.same_shape(ty) {
            Expr { ty, ..value }
        } else if value.ty.is_error() || ty.is_error() {
            Expr::error(span)
        } else {
            self.simplified(Expr::new(ExprKind::Convert(Box::new(value)), ty, span))
        }
    }

    /// Converts as if by assignment.
    pub fn coerce(&mut self, value: Expr, to: Type, purpose: Purpose) -> Expr {
        let (from, types) = (value.ty, &self.types);
        let objection = if from.is_error() || to.is_error() {
            None
        } else if types.is_arithmetic(from) && types.is_arithmetic(to) {
            self.warn_about_changed_constant(&value, to);
            None
        } else if types.is_pointer(from) && types.is_pointer(to) {
            self.objection_to_pointer(&value, to)
        } else if types.is_pointer(to) && types.is_integer(from) {
            let why = "an integer becomes a pointer without a cast";
            (!self.is_null_pointer_constant(&value)).then_some((Warning::IntConversion, why))
        } else if types.is_pointer(from) && types.is_integer(to) {
            let why = "a pointer becomes an integer without a cast";
            (!to.same_shape(Type::BOOL)).then_some((Warning::IntConversion, why))
        } else if (types.record(to).is_some() && from.same_shape(to))
            || self.are_alike_vectors(from, to)
        {
            None
        } else {
            self.report(Diagnostic::error(value.span, self.mismatch(from, to, purpose)));
            return Expr::error(value.span);
        };
        if let Some((warning, why)) = objection {
            let message = self.mismatch(from, to, purpose);
            self.report(Diagnostic::warning(warning, value.span, message).with_caption(why));
        }
        self.convert(value, to)
    }

    fn mismatch(&self, from: Type, to: Type, purpose: Purpose) -> String {
        let what = match purpose {
            Purpose::Assignment => "this assignment".to_owned(),
            Purpose::Initializer => "this initializer".to_owned(),
            Purpose::Argument(number) => format!("argument {number}"),
            Purpose::Return => "this `return`".to_owned(),
        };
        let (from, to) = (self.types.describe(from), self.types.describe(to.unqualified()));
        format!("{what} needs {to}, not {from}")
    }

    fn objection_to_pointer(&mut self, value: &Expr, to: Type) -> Option<(Warning, &'static str)> {
        let (source, target) = (self.types.pointee(value.ty)?, self.types.pointee(to)?);
        let unsigned = |ty| self.types.as_integer(ty).map(IntegerKind::to_unsigned);
        let differs_in_sign = unsigned(source).is_some() && unsigned(source) == unsigned(target);
        if source.is_void() || target.is_void() {
            let has_function = self.types.is_function(source) || self.types.is_function(target);
            if has_function && !self.is_null_pointer_constant(value) {
                return Some((Warning::Pedantic, "ISO C keeps `void *` and functions apart"));
            }
        } else if !self.have_compatible_targets(value.ty, to) {
            let is_strict = self.diagnostics.is_enabled(Warning::Pedantic);
            return Some(match differs_in_sign {
                true if is_strict => (Warning::Pedantic, "the targets differ in sign"),
                true => (Warning::PointerSign, "the targets differ in sign"),
                false => (Warning::IncompatiblePointerTypes, "these point to different types"),
            });
        }
        let keeps_qualifiers =
            self.target_qualifiers(to).contains(self.target_qualifiers(value.ty));
        (!keeps_qualifiers).then_some((Warning::DiscardedQualifiers, "a qualifier would be lost"))
    }

    /// The qualifiers of what a pointer points to. `_Atomic` makes a different type, so is not one.
    pub(super) fn target_qualifiers(&self, pointer: Type) -> Qualifiers {
        let target = self.types.pointee(pointer).map(|it| self.types.innermost_element(it));
        target.map_or(Qualifiers::NONE, |it| it.qualifiers().without(Qualifiers::ATOMIC))
    }

    /// Whether two pointers point to the same type, qualifiers aside.
    pub(super) fn have_compatible_targets(&mut self, left: Type, right: Type) -> bool {
        let all = self.target_qualifiers(left) | self.target_qualifiers(right);
        let (Some(left), Some(right)) = (self.types.pointee(left), self.types.pointee(right))
        else {
            return false;
        };
        let (left, right) = (self.types.qualified(left, all), self.types.qualified(right, all));
        self.types.compatible(left, right)
    }

    /// `(type) operand`
    pub(super) fn cast(&mut self, name: &ast::TypeName, operand: &ast::Expr, span: Span) -> Expr {
        self.with_prelude(|it| {
            let (to, value) = (it.type_name(name).unqualified(), it.value(operand));
            if to.is_error() || value.ty.is_error() || !it.may_cast(&value, to, span) {
                return Expr::error(span);
            }
            match it.types.record(to) {
                Some(_) if !value.ty.same_shape(to) => it.wrap_in_union(value, to),
                // The node stays, since a cast bit-field is no longer promoted by its width.
                None if value.bit_field().is_some() => {
                    Expr::new(ExprKind::Convert(Box::new(value)), to, span)
                }
                _ => it.convert(value, to).at(span),
            }
        })
    }

    fn may_cast(&mut self, value: &Expr, to: Type, span: Span) -> bool {
        let (from, types) = (value.ty, &self.types);
        let is_address = |ty| types.is_pointer(ty) || types.is_integer(ty);
        if to.is_void() || (types.is_arithmetic(from) && types.is_arithmetic(to)) {
            return self.types.is_complete(to)
                || to.is_void()
                || self.require_complete(to, span, "this cast");
        }
        if is_address(from) && is_address(to) {
            self.warn_about_resized_pointer(value, to, span);
            return true;
        }
        let is_bits =
            |ty| types.is_vector(ty) || types.is_integer(ty) && !ty.same_shape(Type::BOOL);
        if is_bits(from) && is_bits(to) && types.fixed_size(from) == types.fixed_size(to) {
            return true;
        }
        let union = types.record(to).filter(|it| it.kind == RecordKind::Union);
        let is_member = union.is_some_and(|it| {
            it.members().iter().any(|it| types.compatible_unqualified(it.ty, from))
        });
        if is_member || (types.record(to).is_some() && from.same_shape(to)) {
            self.extension(span, "a cast to a struct or a union");
            return true;
        }
        let (from, to) = (types.describe(from), types.describe(to));
        self.error(span, format!("{from} cannot be cast to {to}"));
        false
    }

    /// A union that holds `value`.
    fn wrap_in_union(&mut self, value: Expr, ty: Type) -> Expr {
        let span = value.span;
        let initializer =
            Initializer { clears: true, stores: vec![Store { offset: 0, bits: None, value }] };
        let kind = PlaceKind::Literal(self.add_local(None, ty, span), Box::new(initializer));
        Place { kind, ty, span }.load()
    }

    /// A parameter that is a transparent union takes a value for any of its members.
    pub(super) fn transparent_argument(&mut self, value: Expr, parameter: Type) -> Expr {
        let union = self.types.record(parameter).filter(|it| it.is_transparent);
        let members: Vec<Type> = union.iter().flat_map(|it| it.members()).map(|it| it.ty).collect();
        let takes_value =
            |&member: &Type| match (self.types.is_pointer(member), self.types.is_pointer(value.ty))
            {
                (true, true) => self.objection_to_pointer(&value, member).is_none(),
                (true, false) => self.is_null_pointer_constant(&value),
                (false, _) => self.types.compatible_unqualified(member, value.ty),
            };
        match members.into_iter().find(takes_value) {
            Some(member) => self.wrap_in_union(self.convert(value, member), parameter),
            None => value,
        }
    }
}
