//! Which accesses C lets the optimizer tell apart by their types (C17 6.5p7).
//!
//! An object may be accessed only as its own type, signed or unsigned, or as characters. So in
//!
//! ```c
//! *count = 1;  *weight = 0.5;  return *count;
//! ```
//!
//! the `double` cannot overwrite the `int`, and the result is 1. Each access gets a class of two
//! parts, and two accesses are apart if either part differs:
//!
//! - the *kind* is the scalar type;
//! - the *member* is the offset in the innermost struct, which tells `p->x` from `q->y`.
//!
//! Naming the struct as well would tell more accesses apart. But real programs read a common header
//! through several struct types, and going by the offset keeps those right.

use glass_source::Symbol;
use glass_ssa::AliasClass;
use glass_typeck::hir::{Place, PlaceKind};
use glass_typeck::types::{RecordKind, Type, TypeKind, Types};
use rustc_hash::FxHashMap;

use crate::types::float_type;

/// Makes alias classes, and remembers the names that it has made up.
#[derive(Default)]
pub struct AliasClasses {
    members: FxHashMap<u64, Symbol>,
    /// Whether each union that has been met has an aggregate among its members.
    unions: FxHashMap<Type, bool>,
}

impl AliasClasses {
    /// The class of an access to `place`.
    pub fn of(&mut self, types: &Types, place: &Place) -> AliasClass {
        if types.has_parts(place.ty) || is_byte_of_array(types, place) {
            return AliasClass::ANY;
        }
        let mut kind = kind(types, place);
        let mut offset = None;
        for step in std::iter::successors(Some(place), |step| enclosing(step)) {
            if types.may_alias(step.ty) || self.is_union_of_aggregates(types, step.ty) {
                return AliasClass::ANY;
            }
            match &step.kind {
                // Reading a union as another type than was written is allowed.
                PlaceKind::Member { record, .. } if is_union(types, record.ty) => kind = None,
                PlaceKind::Member { offset: at, .. } => offset = offset.or(Some(*at)),
                _ => {}
            }
        }
        // The units of neighbouring bit-fields can overlap, and yet start at different offsets.
        let member = offset.filter(|_| place.bits().is_none()).map(|offset| self.member(offset));
        AliasClass { kind: kind.map(Symbol::intern), member }
    }

    /// In such a union, members of different structs overlap whatever their offsets.
    fn is_union_of_aggregates(&mut self, types: &Types, ty: Type) -> bool {
        let members = types.record(ty).map_or(&[][..], |record| record.members());
        let has_aggregate = || members.iter().any(|member| types.has_parts(member.ty));
        is_union(types, ty) && *self.unions.entry(ty).or_insert_with(has_aggregate)
    }

    fn member(&mut self, offset: u64) -> Symbol {
        *self.members.entry(offset).or_insert_with(|| Symbol::intern(&format!("at{offset}")))
    }
}

/// All pointers are one kind, since programs freely store them through a `void **`.
fn kind(types: &Types, place: &Place) -> Option<&'static str> {
    match types.kind(place.ty) {
        _ if place.bits().is_some() => Some("bits"),
        TypeKind::Pointer(_) => Some("pointer"),
        TypeKind::Float(kind) | TypeKind::Complex(kind) => Some(match float_type(types, kind) {
            glass_ssa::Type::F32 => "f32",
            glass_ssa::Type::F64 => "f64",
            glass_ssa::Type::F80 => "f80",
            _ => "f128",
        }),
        _ => match types.fixed_size(place.ty) {
            2 => Some("short"),
            4 => Some("int"),
            8 => Some("long"),
            16 => Some("int128"),
            _ => None,
        },
    }
}

/// The object of which `place` is a part.
fn enclosing(place: &Place) -> Option<&Place> {
    match &place.kind {
        PlaceKind::Member { record: whole, .. }
        | PlaceKind::Element(whole, _)
        | PlaceKind::Part(whole, _) => Some(whole),
        _ => None,
    }
}

/// An array of characters is often the storage for objects of other types.
fn is_byte_of_array(types: &Types, place: &Place) -> bool {
    matches!(place.kind, PlaceKind::Element(..)) && types.fixed_size(place.ty) == 1
}

fn is_union(types: &Types, ty: Type) -> bool {
    types.record(ty).is_some_and(|record| record.kind == RecordKind::Union)
}
