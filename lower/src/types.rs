//! C's types as the IR sees them.
//!
//! A real number or a pointer fits in one value. Anything else is bytes in memory, and crosses a
//! call as an address. The call then describes the scalars inside, from which the back end works
//! out whether the bytes travel in registers.

use glass_ssa::{Extension, Field, Intern, Layout, Param, Shape, Signature, Type};
use glass_typeck::types::{FloatFormat, FloatKind, Member, Type as CType, TypeKind, Types};
use rustc_hash::FxHashSet;

/// The type of the one value that can hold a `ty`, if there is such a type.
pub fn scalar_type(types: &Types, ty: CType) -> Option<Type> {
    match types.kind(ty) {
        TypeKind::Integer(_) | TypeKind::Enum(_) => Some(integer_type(types.fixed_size(ty))),
        TypeKind::Float(kind) => Some(float_type(kind)),
        TypeKind::Pointer(_) => Some(Type::Ptr),
        _ => None,
    }
}

/// The integer type of this many bytes.
pub fn integer_type(bytes: u64) -> Type {
    match bytes {
        1 => Type::I8,
        2 => Type::I16,
        4 => Type::I32,
        8 => Type::I64,
        16 => Type::I128,
        _ => panic!("no integer type has {bytes} bytes"),
    }
}

/// Nothing is computed in half or quadruple precision, so those need only the right size.
pub fn float_type(kind: FloatKind) -> Type {
    match kind.format() {
        FloatFormat::Half => Type::I16,
        FloatFormat::Single => Type::F32,
        FloatFormat::Double => Type::F64,
        FloatFormat::Extended => Type::F80,
        FloatFormat::Quad => Type::F64x2,
    }
}

/// The size and alignment of a type that is not a variable-length array.
pub fn layout(types: &Types, ty: CType) -> Layout {
    Layout::new(types.fixed_size(ty), types.align(ty))
}

/// The alignment of a variable that is declared with `align`. The System V ABI promises 16 to an
/// array of at least that size, so that other compilers' code may use vector instructions on it.
pub fn variable_alignment(types: &Types, ty: CType, align: u64) -> u64 {
    let is_large = types.is_variable_length(ty) || types.fixed_size(ty) >= 16;
    if types.element(ty).is_some() && is_large { align.max(16) } else { align }
}

/// Whether a call names a `ty` by its address.
pub fn is_passed_by_address(types: &Types, ty: CType) -> bool {
    types.is_aggregate(ty) || types.is_complex(ty)
}

/// The signature for these types. `variadic` counts the parameters before the `...`.
pub fn signature(
    types: &Types,
    result: CType,
    parameters: impl Iterator<Item = CType>,
    variadic: Option<usize>,
) -> Intern<Signature> {
    let hidden = is_passed_by_address(types, result).then(|| Param::Result(shape(types, result)));
    Intern::new(Signature {
        params: hidden.into_iter().chain(parameters.map(|ty| param(types, ty))).collect(),
        results: scalar_type(types, result).into_iter().collect(),
        variadic: variadic.map(|named| named + usize::from(hidden.is_some())),
    })
}

fn param(types: &Types, ty: CType) -> Param {
    match scalar_type(types, ty) {
        Some(narrow @ (Type::I8 | Type::I16)) => {
            let extension = if types.is_signed(ty) { Extension::Sign } else { Extension::Zero };
            Param::Scalar(narrow, Some(extension))
        }
        Some(scalar) => Param::Scalar(scalar, None),
        None => Param::Copy(shape(types, ty)),
    }
}

/// What a calling convention needs to know of a struct, a union or a complex number.
pub fn shape(types: &Types, ty: CType) -> Intern<Shape> {
    let layout = layout(types, ty);
    let mut scalars = Scalars { types, fields: Vec::new(), listed: FxHashSet::default() };
    if layout.size <= Shape::MAX_DESCRIBED {
        scalars.list(ty, 0);
    }
    Intern::new(Shape { layout, fields: scalars.fields, complex: types.is_complex(ty) })
}

/// The scalars inside an object.
struct Scalars<'a> {
    types: &'a Types,
    fields: Vec<Field>,
    /// Unions of unions can reach one part by exponentially many paths, and one is enough.
    listed: FxHashSet<(CType, u64)>,
}

impl Scalars<'_> {
    fn list(&mut self, ty: CType, offset: u64) {
        let types = self.types;
        match types.kind(ty) {
            _ if !self.listed.insert((ty, offset)) => {}
            TypeKind::Array(element, _) => self.repeat(element, ty, offset),
            TypeKind::Complex(kind) => self.repeat(CType::float(kind), ty, offset),
            TypeKind::Record(id) => {
                for member in types.records[id].members() {
                    self.member(member, offset + member.offset);
                }
            }
            _ => self.fields.extend(scalar_type(types, ty).map(|ty| Field { offset, ty })),
        }
    }

    fn repeat(&mut self, part: CType, whole: CType, offset: u64) {
        let stride = self.types.fixed_size(part).max(1) as usize;
        for start in (0..self.types.fixed_size(whole)).step_by(stride) {
            self.list(part, offset + start);
        }
    }

    fn member(&mut self, member: &Member, offset: u64) {
        let Some(bits) = member.bits else { return self.list(member.ty, offset) };
        let (start, end) = (u64::from(bits.shift), u64::from(bits.shift) + u64::from(bits.width));
        let bytes = start / 8..end.div_ceil(8);
        self.fields.extend(bytes.map(|byte| Field { offset: offset + byte, ty: Type::I8 }));
    }
}
