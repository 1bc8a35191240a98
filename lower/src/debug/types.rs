//! C's types in the terms that debuggers use for every language.
//!
//! Types refer to one another in cycles, always through a struct or union. So a record gets its id
//! as soon as it is mentioned, and its members later.

use glass_source::Symbol;
use glass_ssa::debug::{Encoding, Length, Member, Qualifier, Size, Type, TypeId};
use glass_typeck::hir::Unit;
use glass_typeck::types::{
    self as c, IntegerKind, Qualifiers, RecordId, RecordKind, Type as CType, TypeKind,
};
use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::Frame;

const QUALIFIERS: [(Qualifiers, Qualifier); 4] = [
    (Qualifiers::ATOMIC, Qualifier::Atomic),
    (Qualifiers::RESTRICT, Qualifier::Restrict),
    (Qualifiers::CONST, Qualifier::Constant),
    (Qualifiers::VOLATILE, Qualifier::Volatile),
];

/// The types described so far.
pub struct TypeTable<'a> {
    unit: &'a Unit,
    described: IndexVec<TypeId, Type>,
    known: FxHashMap<CType, TypeId>,
    unfinished: Vec<(TypeId, RecordId)>,
}

impl<'a> TypeTable<'a> {
    pub fn new(unit: &'a Unit) -> Self {
        TypeTable {
            unit,
            described: IndexVec::new(),
            known: FxHashMap::default(),
            unfinished: Vec::new(),
        }
    }

    /// The description of `ty`. The lengths of variable-length arrays are found in `frame`.
    pub fn describe(&mut self, ty: CType, frame: Option<&Frame>) -> TypeId {
        if let Some(&id) = self.known.get(&ty) {
            return id;
        }
        let id = self.with_qualifiers(ty, frame);
        if !self.unit.types.is_variably_modified(ty) {
            self.known.insert(ty, id);
        }
        id
    }

    /// Fills in the members of every record that has been mentioned.
    pub fn finish(mut self) -> IndexVec<TypeId, Type> {
        while let Some((id, record)) = self.unfinished.pop() {
            self.described[id] = self.record(record);
        }
        self.described
    }

    fn with_qualifiers(&mut self, ty: CType, frame: Option<&Frame>) -> TypeId {
        let typedef = ty.typedef().map(|id| &self.unit.types.typedefs[id]);
        let inherited = typedef.map_or(Qualifiers::NONE, |typedef| typedef.ty.qualifiers());
        let mut id = match typedef {
            _ if ty != ty.unqualified() => self.describe(ty.unqualified(), frame),
            Some(typedef) => {
                let meaning = self.describe(typedef.ty, frame);
                self.described.push(Type::Named(typedef.name, meaning))
            }
            None => self.shape(ty, frame),
        };
        for (flag, qualifier) in QUALIFIERS {
            if ty.qualifiers().without(inherited).contains(flag) {
                id = self.described.push(Type::Qualified(qualifier, id));
            }
        }
        id
    }

    fn shape(&mut self, ty: CType, frame: Option<&Frame>) -> TypeId {
        let types = &self.unit.types;
        let size = types.fixed_size(ty);
        let base = |name: &str, encoding| Type::Base { name: Symbol::intern(name), size, encoding };
        let described = match types.kind(ty) {
            TypeKind::Void | TypeKind::Error => Type::Void,
            TypeKind::Integer(IntegerKind::Char) if self.unit.types.char_is_unsigned => {
                base("char", encoding(IntegerKind::UnsignedChar))
            }
            TypeKind::Integer(kind) => base(kind.name(), encoding(kind)),
            TypeKind::Float(kind) => base(kind.name(), Encoding::Float),
            TypeKind::Complex(kind) => base(&format!("complex {}", kind.name()), Encoding::Complex),
            TypeKind::Pointer(pointee) => Type::Pointer(self.describe(pointee, frame)),
            TypeKind::Array(element, length) => {
                Type::Array(self.describe(element, frame), self.length(ty, element, length, frame))
            }
            TypeKind::Vector(lane, count) => {
                Type::Array(self.describe(lane, frame), Length::Fixed(count.into()))
            }
            TypeKind::Function(_) => self.function(ty, frame),
            TypeKind::Enum(id) => Type::Enum {
                name: types.enums[id].tag,
                underlying: self.describe(CType::integer(types.enums[id].underlying), None),
                size,
                values: types.enums[id].enumerators.iter().map(|it| (it.name, it.value)).collect(),
            },
            TypeKind::Record(record) => {
                self.unfinished.push((self.described.next_idx(), record));
                Type::Void
            }
        };
        self.described.push(described)
    }

    fn length(
        &self,
        array: CType,
        element: CType,
        length: c::Length,
        frame: Option<&Frame>,
    ) -> Length {
        let computed = |frame: &Frame| {
            let size = |ty| match self.unit.types.size(ty) {
                c::Size::Fixed(bytes) => Some(Size::Fixed(bytes)),
                c::Size::Variable(hidden) => frame.slots[hidden].map(Size::Stored),
            };
            let function = self.unit.globals[frame.id].symbol;
            Some(Length::Computed { function, array: size(array)?, element: size(element)? })
        };
        match length {
            c::Length::Fixed(length) => Length::Fixed(length),
            c::Length::Variable(_) => frame.and_then(computed).unwrap_or(Length::Unknown),
            c::Length::Unknown | c::Length::Unspecified => Length::Unknown,
        }
    }

    fn function(&mut self, ty: CType, frame: Option<&Frame>) -> Type {
        let signature = self.unit.types.signature(ty).expect("a function has a signature");
        let parameters = signature.parameters.iter().map(|&ty| self.describe(ty, None));
        Type::Function {
            parameters: signature.has_prototype.then(|| parameters.collect()),
            result: self.describe(signature.result, frame),
            is_variadic: signature.is_variadic,
        }
    }

    fn record(&mut self, id: RecordId) -> Type {
        let record = &self.unit.types.records[id];
        let members = record.members().iter().filter(|member| !member.is_padding());
        let members = members.map(|member| Member {
            name: member.name,
            ty: self.describe(member.ty, None),
            offset: member.offset,
            bits: member.bits.map(|bits| (bits.shift, bits.width)),
        });
        Type::Record {
            name: record.tag,
            is_union: record.kind == RecordKind::Union,
            size: record.body.as_ref().map(|body| body.size),
            members: members.collect(),
        }
    }
}

fn encoding(kind: IntegerKind) -> Encoding {
    match kind {
        IntegerKind::Bool => Encoding::Boolean,
        IntegerKind::Char | IntegerKind::SignedChar => Encoding::SignedCharacter,
        IntegerKind::UnsignedChar => Encoding::UnsignedCharacter,
        _ if kind.is_signed() => Encoding::Signed,
        _ => Encoding::Unsigned,
    }
}
