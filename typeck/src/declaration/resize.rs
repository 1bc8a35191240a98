//! The attributes that replace a declaration's type: `mode`, `vector_size` and `nocf_check`.

use glass_parser::ast;
use glass_source::Span;

use super::attribute::Requests;
use crate::checker::Checker;
use crate::types::{FloatKind, IntegerKind, Length, MOST_LANES, Signature, Type, TypeKind};

impl Checker<'_> {
    /// The type that a declarator makes of `base`.
    pub(super) fn declared_type(
        &mut self,
        base: Type,
        declarator: &ast::Declarator,
        requests: &Requests,
    ) -> Type {
        let base = self.with_vector_size(base, requests);
        let ty = self.derive(base, &declarator.derivations);
        let ty = self.with_mode(ty, requests);
        self.with_tracking(ty, requests)
    }

    /// `vector_size` reaches through pointers, arrays and results, and so is applied to the base.
    pub(super) fn with_vector_size(&mut self, base: Type, requests: &Requests) -> Type {
        match requests.vector_size {
            Some((bytes, span)) => self.vector_of(base, bytes, span),
            None => base,
        }
    }

    /// `nocf_check` is part of a function's type, and reaches it through a pointer too.
    pub(super) fn with_tracking(&mut self, ty: Type, requests: &Requests) -> Type {
        if !requests.is_untracked {
            return ty;
        }
        if let Some(pointee) = self.types.pointee(ty) {
            let pointee = self.with_tracking(pointee, requests);
            let pointer = self.types.pointer_to(pointee);
            return self.types.qualified(pointer, ty.qualifiers());
        }
        match self.types.signature(ty).cloned() {
            Some(signature) => self.types.function(Signature { is_untracked: true, ..signature }),
            None => ty,
        }
    }

    /// `mode` is applied to the whole type.
    pub(super) fn with_mode(&mut self, ty: Type, requests: &Requests) -> Type {
        let Some((bytes, span)) = requests.integer_size else { return ty };
        if self.types.is_pointer(ty) && self.types.fixed_size(ty) == bytes {
            return ty;
        }
        match self.types.as_integer(ty).and_then(|it| IntegerKind::of_size(bytes, it.is_signed())) {
            Some(kind) => self.types.qualified(Type::integer(kind), ty.qualifiers()),
            None => self.wrong_type(span, "`mode` is supported only on integers", ty).ty,
        }
    }

    fn vector_of(&mut self, ty: Type, bytes: u64, span: Span) -> Type {
        let Some(lane) = self.as_lane(ty) else {
            if span.is_in_system_header() {
                return self.opaque_vector(bytes);
            }
            return self.wrong_type(span, "a vector holds integers, `float` or `double`", ty).ty;
        };
        let count = bytes / self.types.fixed_size(lane);
        if !(1..=MOST_LANES.into()).contains(&count) {
            let message =
                format!("a vector has from 1 to {MOST_LANES} lanes, and this has {count}");
            return self.invalid(span, message).ty;
        }
        let vector = self.types.intern(TypeKind::Vector(lane, count as u32));
        self.types.qualified(vector, ty.qualifiers())
    }

    /// `ty` without its qualifiers and its typedef name, if a vector can hold it.
    fn as_lane(&self, ty: Type) -> Option<Type> {
        match self.types.kind(ty) {
            _ if ty.is_atomic() => None,
            TypeKind::Integer(kind) if (8..=64).contains(&kind.width()) => {
                Some(Type::integer(kind))
            }
            TypeKind::Enum(id) => self.as_lane(Type::integer(self.types.enums[id].underlying)),
            TypeKind::Float(kind @ (FloatKind::Float | FloatKind::Double)) => {
                Some(Type::float(kind))
            }
            _ => None,
        }
    }

    /// A struct stands in for a vector that we lack, so that the header which names it compiles.
    fn opaque_vector(&mut self, bytes: u64) -> Type {
        let lanes = self.types.array_of(Type::CHAR, Length::Fixed(bytes));
        self.made_up_struct("<unsupported vector>", &[("<lanes>", lanes)], bytes)
    }
}
