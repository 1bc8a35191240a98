//! When two types are the same to C (6.2.7).
//!
//! Two types are *compatible* if they agree wherever both say something: `int []` and `int [3]`
//! are, and so are `int ()` and `int (long)`. Their *composite* says all that either says, and is
//! the type of a name that has been declared with both.

use super::{FloatKind, IntegerKind, Length, Signature, Type, TypeKind, Types};

impl Types {
    /// Whether the types are compatible, qualifiers included.
    pub fn compatible(&self, left: Type, right: Type) -> bool {
        left.qualifiers == right.qualifiers && self.compatible_unqualified(left, right)
    }

    /// Whether the types are compatible apart from their outermost qualifiers.
    pub fn compatible_unqualified(&self, left: Type, right: Type) -> bool {
        use TypeKind::*;
        match (self.kind(left), self.kind(right)) {
            _ if left.same_shape(right) => true,
            (Error, _) | (_, Error) => true,
            (Enum(id), Integer(kind)) | (Integer(kind), Enum(id)) => {
                self.enums[id].underlying == kind
            }
            (Pointer(left), Pointer(right)) => self.compatible(left, right),
            (Array(_, Length::Fixed(m)), Array(_, Length::Fixed(n))) if m != n => false,
            (Array(left, _), Array(right, _)) => self.compatible(left, right),
            (Function(left), Function(right)) => {
                self.compatible_signatures(&self.signatures[left], &self.signatures[right])
            }
            _ => false,
        }
    }

    fn compatible_signatures(&self, left: &Signature, right: &Signature) -> bool {
        let parameters_agree = match (left.has_prototype, right.has_prototype) {
            (true, true) => {
                let mut pairs = left.parameters.iter().zip(&right.parameters);
                left.is_variadic == right.is_variadic
                    && left.parameters.len() == right.parameters.len()
                    && pairs.all(|(&left, &right)| self.compatible_parameters(left, right))
            }
            (true, false) => self.callable_without_prototype(left),
            (false, true) => self.callable_without_prototype(right),
            (false, false) => true,
        };
        parameters_agree && self.compatible(left.result, right.result)
    }

    /// A parameter that is a transparent union also matches the type of any of its members.
    fn compatible_parameters(&self, left: Type, right: Type) -> bool {
        let has_member = |union: Type, ty: Type| {
            let record = self.record(union).filter(|record| record.is_transparent);
            let mut members = record.iter().flat_map(|record| record.members());
            members.any(|member| self.compatible_unqualified(member.ty, ty))
        };
        self.compatible(left, right) || has_member(left, right) || has_member(right, left)
    }

    /// A caller without a prototype promotes its arguments, so no parameter may be narrower.
    fn callable_without_prototype(&self, signature: &Signature) -> bool {
        let is_promoted = |&ty: &Type| {
            self.as_integer(ty).is_none_or(|kind| kind >= IntegerKind::Int)
                && self.kind(ty) != TypeKind::Float(FloatKind::Float)
        };
        !signature.is_variadic && signature.parameters.iter().all(is_promoted)
    }

    /// The composite of two compatible types.
    pub fn composite(&mut self, left: Type, right: Type) -> Type {
        use TypeKind::*;
        let composite = match (self.kind(left), self.kind(right)) {
            _ if left.same_shape(right) => return left,
            (Pointer(left), Pointer(right)) => {
                let pointee = self.composite(left, right);
                self.pointer_to(pointee)
            }
            (Array(left, left_length), Array(right, right_length)) => {
                let element = self.composite(left, right);
                let length = match (left_length, right_length) {
                    (_, Length::Fixed(_)) | (Length::Unknown | Length::Unspecified, _) => {
                        right_length
                    }
                    _ => left_length,
                };
                self.array_of(element, length)
            }
            (Function(first), Function(second)) => {
                let (first, second) = (&self.signatures[first], &self.signatures[second]);
                match (first.has_prototype, second.has_prototype) {
                    (_, false) => return left,
                    (false, true) => return right,
                    (true, true) => self.composite_prototype(first.clone(), second.clone()),
                }
            }
            _ => return left,
        };
        if composite.same_shape(left) { left } else { self.qualified(composite, left.qualifiers) }
    }

    fn composite_prototype(&mut self, mut first: Signature, second: Signature) -> Type {
        first.result = self.composite(first.result, second.result);
        for (parameter, other) in first.parameters.iter_mut().zip(second.parameters) {
            *parameter = self.composite(*parameter, other);
        }
        self.function(first)
    }
}
