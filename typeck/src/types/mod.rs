//! C's types.
//!
//! A [`Type`] is a small value that can be copied freely: the number of a shape in the table
//! [`Types`], the qualifiers on top of that shape, and the typedef name it was written with, if
//! any. Shapes refer to other types, so `const char *names[3]` is
//!
//! ```text
//! Array(3) ──► Pointer ──► const Integer(Char)
//! ```
//!
//! Qualifiers of an array belong to its element, as the standard says, so an array type never has
//! any of its own. Structs and enums are *nominal*: each definition is a new type, known by its id.

mod compatible;
mod complexity;
mod display;
pub mod layout;
mod record;
mod scalar;

use std::ops::BitOr;

use glass_source::{Span, Symbol};
use glass_target::Target;
use index_vec::{IndexVec, define_index_type};
use rustc_hash::FxHashMap;

pub use complexity::{DEPTH_LIMIT, PART_LIMIT};
pub use glass_target::FloatFormat;
pub use record::{BitField, Enum, Enumerator, Member, Record, RecordBody, RecordKind};
pub use scalar::{FloatKind, IntegerKind};

use crate::hir::LocalId;

define_index_type! {
    /// A struct or union.
    pub struct RecordId = u32;
}
define_index_type! {
    /// An enumeration.
    pub struct EnumId = u32;
}
define_index_type! {
    /// The result and parameters of a function type.
    pub struct SignatureId = u32;
}
define_index_type! {
    /// One `typedef` declaration.
    pub struct TypedefId = u32;
}

/// The most lanes that a vector may have.
pub const MOST_LANES: u32 = 1024;

/// A qualified type. `==` compares spellings, typedef names included; C's own notion of "the same
/// type" is [`Types::compatible`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type {
    shape: u32,
    qualifiers: Qualifiers,
    typedef: Option<TypedefId>,
}

/// The shape of a type, apart from its qualifiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    /// The type of something already reported as wrong. It fits everywhere, so that one mistake
    /// gives one message. A program without errors has none.
    Error,
    /// `void`
    Void,
    /// `_Bool`, the characters and the integers.
    Integer(IntegerKind),
    /// A real floating type.
    Float(FloatKind),
    /// Two floating values: the real part, then the imaginary part.
    Complex(FloatKind),
    /// GNU C's vector: so many numbers of the given type. The count is a power of two.
    Vector(Type, u32),
    /// A pointer to the given type.
    Pointer(Type),
    /// An array of the given element.
    Array(Type, Length),
    /// A function.
    Function(SignatureId),
    /// A struct or union.
    Record(RecordId),
    /// An enumeration, which behaves as its underlying integer type.
    Enum(EnumId),
}

/// What is known about the length of an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Length {
    /// `[]`: the type is incomplete.
    Unknown,
    /// A constant. The element then has a constant size too.
    Fixed(u64),
    /// A variable-length array. The hidden local holds the size of the whole array *in bytes*.
    Variable(LocalId),
    /// A variable length that is never computed, as in a prototype.
    Unspecified,
}

/// The size of a type, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    /// Known now.
    Fixed(u64),
    /// Held in a hidden local of type `unsigned long`.
    Variable(LocalId),
}

/// A set of type qualifiers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Qualifiers(u8);

impl Qualifiers {
    /// No qualifier.
    pub const NONE: Self = Self(0);
    /// `const`
    pub const CONST: Self = Self(1);
    /// `volatile`
    pub const VOLATILE: Self = Self(2);
    /// `restrict`
    pub const RESTRICT: Self = Self(4);
    /// `_Atomic`
    pub const ATOMIC: Self = Self(8);

    /// Whether every qualifier of `other` is in this set.
    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// This set, less the qualifiers of `other`.
    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl BitOr for Qualifiers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// What a function takes and returns.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    /// Unqualified.
    pub result: Type,
    /// Unqualified, and with arrays and functions turned into pointers.
    pub parameters: Vec<Type>,
    /// Whether `...` follows the parameters.
    pub is_variadic: bool,
    /// False for `int f()`, which says nothing about its parameters.
    pub has_prototype: bool,
    /// From the attribute `nocf_check`: calls of it are exempt from branch tracking.
    pub is_untracked: bool,
}

/// A name for a type. Through attributes, it can also change how the type is accessed.
#[derive(Clone, Debug)]
pub struct Typedef {
    /// The name.
    pub name: Symbol,
    /// The type that it stands for.
    pub ty: Type,
    /// The name in its declaration.
    pub span: Span,
    /// An alignment that replaces the type's own, upward or downward.
    pub align: Option<u64>,
    /// Whether an access through it may touch an object of any type.
    pub may_alias: bool,
}

/// Every type of one translation unit.
#[derive(Clone, Debug)]
pub struct Types {
    /// The machine whose sizes and alignments they have.
    pub target: &'static Target,
    shapes: Vec<TypeKind>,
    complexities: Vec<complexity::Complexity>,
    shape_numbers: FxHashMap<TypeKind, u32>,
    signatures: IndexVec<SignatureId, Signature>,
    /// The structs and unions.
    pub records: IndexVec<RecordId, Record>,
    /// The enumerations.
    pub enums: IndexVec<EnumId, Enum>,
    /// The typedef names.
    pub typedefs: IndexVec<TypedefId, Typedef>,
    /// Whether `char` behaves as `unsigned char`. It is a type apart either way.
    pub char_is_unsigned: bool,
}

impl Type {
    /// See [`TypeKind::Error`].
    pub const ERROR: Type = Type::of_shape(0);
    /// `void`
    pub const VOID: Type = Type::of_shape(1);
    /// `_Bool`
    pub const BOOL: Type = Type::integer(IntegerKind::Bool);
    /// `char`
    pub const CHAR: Type = Type::integer(IntegerKind::Char);
    /// `int`
    pub const INT: Type = Type::integer(IntegerKind::Int);
    /// `unsigned int`
    pub const UNSIGNED: Type = Type::integer(IntegerKind::UnsignedInt);
    /// `long`, which is also `ptrdiff_t`.
    pub const LONG: Type = Type::integer(IntegerKind::Long);
    /// `unsigned long`, which is also `size_t`.
    pub const SIZE: Type = Type::integer(IntegerKind::UnsignedLong);
    /// `double`
    pub const DOUBLE: Type = Type::float(FloatKind::Double);

    /// An integer type. The table starts with these, so none needs a look-up.
    pub const fn integer(kind: IntegerKind) -> Type {
        Type::of_shape(2 + kind as u32)
    }

    /// A real floating type. These follow the integers in the table.
    pub const fn float(kind: FloatKind) -> Type {
        Type::of_shape(2 + IntegerKind::ALL.len() as u32 + kind as u32)
    }

    const fn of_shape(shape: u32) -> Type {
        Type { shape, qualifiers: Qualifiers::NONE, typedef: None }
    }

    /// The outermost qualifiers.
    pub fn qualifiers(self) -> Qualifiers {
        self.qualifiers
    }

    /// The typedef name that this type was written with.
    pub fn typedef(self) -> Option<TypedefId> {
        self.typedef
    }

    /// Whether both have the very same shape, whatever their outermost qualifiers and names.
    pub fn same_shape(self, other: Type) -> bool {
        self.shape == other.shape
    }

    /// Whether this is the type of something already reported as wrong.
    pub fn is_error(self) -> bool {
        self.same_shape(Type::ERROR)
    }

    /// Whether this is `void`, however qualified.
    pub fn is_void(self) -> bool {
        self.same_shape(Type::VOID)
    }

    /// Whether this is qualified `const`.
    pub fn is_const(self) -> bool {
        self.qualifiers.contains(Qualifiers::CONST)
    }

    /// Whether this is qualified `volatile`.
    pub fn is_volatile(self) -> bool {
        self.qualifiers.contains(Qualifiers::VOLATILE)
    }

    /// Whether this is qualified `_Atomic`.
    pub fn is_atomic(self) -> bool {
        self.qualifiers.contains(Qualifiers::ATOMIC)
    }

    /// The type without its outermost qualifiers.
    pub fn unqualified(self) -> Type {
        Type { qualifiers: Qualifiers::NONE, ..self }
    }
}

impl Types {
    /// A table that has only the basic types.
    pub fn new(target: &'static Target) -> Types {
        let mut types = Types {
            target,
            shapes: Vec::new(),
            complexities: Vec::new(),
            shape_numbers: FxHashMap::default(),
            signatures: IndexVec::new(),
            records: IndexVec::new(),
            enums: IndexVec::new(),
            typedefs: IndexVec::new(),
            char_is_unsigned: false,
        };
        let integers = IntegerKind::ALL.map(TypeKind::Integer);
        let floats = FloatKind::ALL.map(TypeKind::Float);
        for kind in [TypeKind::Error, TypeKind::Void].into_iter().chain(integers).chain(floats) {
            types.intern(kind);
        }
        types
    }
}

/// Making types.
impl Types {
    /// The unqualified type of the given shape.
    pub fn intern(&mut self, kind: TypeKind) -> Type {
        let next = self.shapes.len() as u32;
        let shape = *self.shape_numbers.entry(kind).or_insert(next);
        if shape == next {
            self.complexities.push(self.measure(kind));
            self.shapes.push(kind);
        }
        Type::of_shape(shape)
    }

    /// A pointer to `pointee`.
    pub fn pointer_to(&mut self, pointee: Type) -> Type {
        if pointee.is_error() { Type::ERROR } else { self.intern(TypeKind::Pointer(pointee)) }
    }

    /// An array of `element`.
    pub fn array_of(&mut self, element: Type, length: Length) -> Type {
        if element.is_error() { Type::ERROR } else { self.intern(TypeKind::Array(element, length)) }
    }

    /// `void *`
    pub fn void_pointer(&mut self) -> Type {
        self.pointer_to(Type::VOID)
    }

    /// A function type.
    pub fn function(&mut self, signature: Signature) -> Type {
        let id = self.signatures.push(signature);
        self.intern(TypeKind::Function(id))
    }

    /// Declares a typedef name, and gives the type as written with that name.
    pub fn define_typedef(&mut self, typedef: Typedef) -> Type {
        let ty = typedef.ty;
        Type { typedef: Some(self.typedefs.push(typedef)), ..ty }
    }

    /// Adds qualifiers to `ty`, or to its elements if it is an array.
    pub fn qualified(&mut self, ty: Type, added: Qualifiers) -> Type {
        match self.kind(ty) {
            _ if added == Qualifiers::NONE => ty,
            TypeKind::Array(element, length) => {
                let element = self.qualified(element, added);
                Type { typedef: ty.typedef, ..self.array_of(element, length) }
            }
            TypeKind::Function(_) => ty,
            _ => Type { qualifiers: ty.qualifiers | added, ..ty },
        }
    }
}

/// Asking about types.
impl Types {
    /// The shape of `ty`.
    pub fn kind(&self, ty: Type) -> TypeKind {
        self.shapes[ty.shape as usize]
    }

    /// Which integer type `ty` is, or else behaves as.
    pub fn as_integer(&self, ty: Type) -> Option<IntegerKind> {
        match self.kind(ty) {
            TypeKind::Integer(IntegerKind::Char) if self.char_is_unsigned => {
                Some(IntegerKind::UnsignedChar)
            }
            TypeKind::Integer(kind) => Some(kind),
            TypeKind::Enum(id) => Some(self.enums[id].underlying),
            _ => None,
        }
    }

    /// Which floating type `ty` is, or for a complex type consists of.
    pub fn as_floating(&self, ty: Type) -> Option<FloatKind> {
        match self.kind(ty) {
            TypeKind::Float(kind) | TypeKind::Complex(kind) => Some(kind),
            _ => None,
        }
    }

    /// What `ty` points to, if it is a pointer.
    pub fn pointee(&self, ty: Type) -> Option<Type> {
        if let TypeKind::Pointer(pointee) = self.kind(ty) { Some(pointee) } else { None }
    }

    /// The element of `ty`, if it is an array.
    pub fn element(&self, ty: Type) -> Option<Type> {
        if let TypeKind::Array(element, _) = self.kind(ty) { Some(element) } else { None }
    }

    /// The type of the lanes of `ty`, if it is a vector.
    pub fn lane(&self, ty: Type) -> Option<Type> {
        if let TypeKind::Vector(lane, _) = self.kind(ty) { Some(lane) } else { None }
    }

    /// How many lanes `ty` has. What is no vector counts as one.
    pub fn lane_count(&self, ty: Type) -> u32 {
        if let TypeKind::Vector(_, count) = self.kind(ty) { count } else { 1 }
    }

    /// What remains of `ty` below all its array dimensions.
    pub fn innermost_element(&self, ty: Type) -> Type {
        self.element(ty).map_or(ty, |element| self.innermost_element(element))
    }

    /// Whether an object of type `ty` is `volatile`, in whole or in part.
    pub fn has_volatile_part(&self, ty: Type) -> bool {
        let ty = self.innermost_element(ty);
        let body = self.record(ty).and_then(|record| record.body.as_ref());
        ty.is_volatile() || body.is_some_and(|body| body.has_volatile_member)
    }

    /// The signature of `ty`, if it is a function.
    pub fn signature(&self, ty: Type) -> Option<&Signature> {
        if let TypeKind::Function(id) = self.kind(ty) { Some(&self.signatures[id]) } else { None }
    }

    /// The definition of `ty`, if it is a struct or union.
    pub fn record(&self, ty: Type) -> Option<&Record> {
        if let TypeKind::Record(id) = self.kind(ty) { Some(&self.records[id]) } else { None }
    }

    /// Whether `ty` is a struct whose objects may be larger than it says.
    pub fn ends_in_flexible_array(&self, ty: Type) -> bool {
        let last = self.record(ty).and_then(|record| record.members().last());
        last.is_some_and(|member| match self.kind(member.ty) {
            TypeKind::Array(_, length) => matches!(length, Length::Unknown | Length::Fixed(0)),
            _ => self.ends_in_flexible_array(member.ty),
        })
    }

    /// Whether `ty` is an integer or an enumeration.
    pub fn is_integer(&self, ty: Type) -> bool {
        self.as_integer(ty).is_some()
    }

    /// Whether `ty` is a signed integer, or an enumeration that behaves as one.
    pub fn is_signed(&self, ty: Type) -> bool {
        self.as_integer(ty).is_some_and(IntegerKind::is_signed)
    }

    /// Whether `ty` is a complex type.
    pub fn is_complex(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Complex(_))
    }

    /// Whether `ty` is an integer, a floating or a complex type.
    pub fn is_arithmetic(&self, ty: Type) -> bool {
        self.is_integer(ty) || self.as_floating(ty).is_some()
    }

    /// Whether `ty` is a pointer.
    pub fn is_pointer(&self, ty: Type) -> bool {
        self.pointee(ty).is_some()
    }

    /// Whether `ty` is arithmetic or a pointer.
    pub fn is_scalar(&self, ty: Type) -> bool {
        self.is_arithmetic(ty) || self.is_pointer(ty)
    }

    /// Whether `ty` is an array, a struct or a union.
    pub fn is_aggregate(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Array(..) | TypeKind::Record(_))
    }

    /// Whether `ty` is a vector.
    pub fn is_vector(&self, ty: Type) -> bool {
        self.lane(ty).is_some()
    }

    /// Whether `ty` is an aggregate or a vector, whose parts an initializer lists.
    pub fn has_parts(&self, ty: Type) -> bool {
        self.is_aggregate(ty) || self.is_vector(ty)
    }

    /// Whether `ty` is a function.
    pub fn is_function(&self, ty: Type) -> bool {
        self.signature(ty).is_some()
    }

    /// Whether objects of type `ty` have a size, be it only at run time.
    pub fn is_complete(&self, ty: Type) -> bool {
        match self.kind(ty) {
            TypeKind::Void | TypeKind::Function(_) | TypeKind::Array(_, Length::Unknown) => false,
            TypeKind::Record(id) => self.records[id].body.is_some(),
            TypeKind::Enum(id) => self.enums[id].is_complete,
            _ => true,
        }
    }

    /// Whether `ty` is a variable-length array.
    pub fn is_variable_length(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Array(_, Length::Variable(_) | Length::Unspecified))
    }

    /// Whether `ty` is a variable-length array or is derived from one.
    pub fn is_variably_modified(&self, ty: Type) -> bool {
        match self.kind(ty) {
            _ if self.is_variable_length(ty) => true,
            TypeKind::Array(inner, _) | TypeKind::Pointer(inner) => {
                self.is_variably_modified(inner)
            }
            TypeKind::Function(id) => self.is_variably_modified(self.signatures[id].result),
            _ => false,
        }
    }

    /// Whether an access of this type may touch an object of any type, by the attribute `may_alias`.
    pub fn may_alias(&self, ty: Type) -> bool {
        ty.typedef.is_some_and(|id| self.typedefs[id].may_alias)
            || self.record(ty).is_some_and(|record| record.may_alias)
    }

    /// The size of `ty`. As in GNU C, `void` and functions measure 1, so that pointers to them
    /// step by bytes. An incomplete type measures 0.
    pub fn size(&self, ty: Type) -> Size {
        match self.kind(ty) {
            TypeKind::Array(_, Length::Variable(local)) => Size::Variable(local),
            _ => Size::Fixed(self.fixed_size(ty)),
        }
    }

    /// The same as [`Types::size`], for a type that is not a variable-length array.
    pub fn fixed_size(&self, ty: Type) -> u64 {
        match self.kind(ty) {
            TypeKind::Error | TypeKind::Void | TypeKind::Function(_) => 1,
            TypeKind::Integer(kind) => kind.size(),
            TypeKind::Enum(id) => self.enums[id].underlying.size(),
            TypeKind::Float(kind) => kind.format(self.target).size(),
            TypeKind::Complex(kind) => 2 * kind.format(self.target).size(),
            TypeKind::Vector(lane, count) => self.fixed_size(lane) * u64::from(count),
            TypeKind::Pointer(_) => 8,
            TypeKind::Array(element, Length::Fixed(length)) => length * self.fixed_size(element),
            TypeKind::Array(..) => 0,
            TypeKind::Record(id) => self.records[id].body.as_ref().map_or(0, |body| body.size),
        }
    }

    /// The alignment of `ty`, in bytes.
    pub fn align(&self, ty: Type) -> u64 {
        let declared = ty.typedef.and_then(|id| self.typedefs[id].align);
        let align = declared.unwrap_or_else(|| self.own_align(ty));
        // One instruction accesses an atomic object, which therefore must not straddle a boundary.
        match ty.is_atomic().then(|| self.fixed_size(ty)) {
            Some(size @ (2 | 4 | 8 | 16)) => align.max(size),
            _ => align,
        }
    }

    /// The alignment that `ty` has by its shape, whatever its typedef name and qualifiers say.
    pub fn own_align(&self, ty: Type) -> u64 {
        match self.kind(ty) {
            TypeKind::Array(element, _) => self.align(element),
            TypeKind::Record(id) => self.records[id].body.as_ref().map_or(1, |body| body.align),
            TypeKind::Complex(kind) => kind.format(self.target).size(),
            _ => self.fixed_size(ty),
        }
    }
}
