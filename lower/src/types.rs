//! C's types as the IR sees them.
//!
//! A real number, a pointer or a vector fits in one value. Anything else is bytes in memory, and crosses a
//! call as an address, as does a vector of a size that no register has. The call then describes the scalars inside, from which the back end works
//! out whether the bytes travel in registers.

use glass_ssa::{Extension, Field, Intern, Layout, Param, Part, Shape, Signature, Type};
use glass_target::Features;
use glass_typeck::types::{
    BitField, FloatFormat, FloatKind, Member, RecordKind, Type as CType, TypeKind, Types,
};
use rustc_hash::FxHashMap;

/// The type of the one value that can hold a `ty`, if there is such a type.
pub fn scalar_type(types: &Types, ty: CType) -> Option<Type> {
    match types.kind(ty) {
        TypeKind::Integer(_) | TypeKind::Enum(_) => Some(integer_type(types.fixed_size(ty))),
        TypeKind::Float(kind) => Some(float_type(types, kind)),
        TypeKind::Pointer(_) => Some(Type::Ptr),
        TypeKind::Vector(lane, count) => scalar_type(types, lane)?.vector(count),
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
pub fn float_type(types: &Types, kind: FloatKind) -> Type {
    match kind.format(types.target) {
        FloatFormat::Half => Type::I16,
        FloatFormat::Single => Type::F32,
        FloatFormat::Double => Type::F64,
        FloatFormat::Extended => Type::F80,
        FloatFormat::Quad => Type::F64x2,
    }
}

/// The alignment of a variable that is declared with `align`. An ABI may promise more to a large array.
pub fn variable_alignment(types: &Types, ty: CType, align: u64) -> u64 {
    let promised = types.target.layouts.large_array_alignment;
    let is_large = types.is_variable_length(ty) || types.fixed_size(ty) >= promised;
    if types.element(ty).is_some() && is_large { align.max(promised) } else { align }
}

/// Whether a call names a `ty` by its address, between functions that have these features.
pub fn is_passed_by_address(types: &Types, ty: CType, features: Features) -> bool {
    match types.kind(ty) {
        TypeKind::Vector(lane, 1) if !types.is_integer(lane) => true,
        TypeKind::Vector(..) => !features.passes_vector(types.fixed_size(ty)),
        _ => types.is_aggregate(ty) || types.is_complex(ty),
    }
}

/// The type of the one value in which a `ty` crosses a call, if it does.
pub fn passed_type(types: &Types, ty: CType, features: Features) -> Option<Type> {
    scalar_type(types, ty).filter(|_| !is_passed_by_address(types, ty, features))
}

/// The signature for these types. `variadic` counts the parameters before the `...`.
pub fn signature(
    types: &Types,
    result: CType,
    parameters: impl Iterator<Item = CType>,
    variadic: Option<usize>,
    features: Features,
) -> Intern<Signature> {
    let hidden =
        is_passed_by_address(types, result, features).then(|| Param::Result(shape(types, result)));
    Intern::new(Signature {
        params: hidden.into_iter().chain(parameters.map(|ty| param(types, ty, features))).collect(),
        results: passed_type(types, result, features).into_iter().collect(),
        variadic: variadic.map(|named| named + usize::from(hidden.is_some())),
        ..Signature::default()
    })
}

/// `signature`, exempt from branch tracking if the type `function` is.
pub fn with_tracking(
    types: &Types,
    function: CType,
    signature: Intern<Signature>,
) -> Intern<Signature> {
    match types.signature(function) {
        Some(declared) if declared.is_untracked => {
            Intern::new(Signature { untracked: true, ..(*signature).clone() })
        }
        _ => signature,
    }
}

fn param(types: &Types, ty: CType, features: Features) -> Param {
    match passed_type(types, ty, features) {
        Some(narrow @ (Type::I8 | Type::I16)) => {
            let extension = if types.is_signed(ty) { Extension::Sign } else { Extension::Zero };
            Param::Scalar(narrow, Some(extension))
        }
        Some(scalar) => Param::Scalar(scalar, None),
        None => Param::Copy(shape(types, ty)),
    }
}

/// What a calling convention needs to know of what is passed by its address.
pub fn shape(types: &Types, ty: CType) -> Intern<Shape> {
    Shapes { types, known: FxHashMap::default() }.of(ty)
}

struct Shapes<'a> {
    types: &'a Types,
    /// Unions of unions can reach one part by exponentially many paths, and one is enough.
    known: FxHashMap<CType, Intern<Shape>>,
}

impl Shapes<'_> {
    fn of(&mut self, ty: CType) -> Intern<Shape> {
        if let Some(&shape) = self.known.get(&ty) {
            return shape;
        }
        let types = self.types;
        // A typedef's `aligned` moves variables and members, but never an argument.
        let layout = Layout::new(types.fixed_size(ty), types.own_align(ty));
        let mut fields = Vec::new();
        match types.kind(ty) {
            _ if layout.size > Shape::MAX_DESCRIBED => {}
            // With no field, it goes in memory even where the caller has a register for it.
            TypeKind::Vector(..) if layout.size > 16 => {}
            TypeKind::Record(id) => {
                let record = &types.records[id];
                for member in record.members() {
                    fields.extend(match member.bits {
                        Some(bits) => bit_field(member, bits, record.kind),
                        None => self.elements(member.ty, member.offset),
                    });
                }
            }
            _ => fields = self.elements(ty, 0),
        }
        let shape = Intern::new(Shape { layout, fields, complex: types.is_complex(ty) });
        self.known.insert(ty, shape);
        shape
    }

    /// The fields for a scalar, a record, or an array of either.
    fn elements(&mut self, whole: CType, offset: u64) -> Vec<Field> {
        let (types, mut element) = (self.types, whole);
        let bytes = types.fixed_size(whole);
        loop {
            element = match types.kind(element) {
                TypeKind::Array(inner, _) => inner,
                TypeKind::Complex(kind) => CType::float(kind),
                _ => break,
            };
        }
        let stride = types.fixed_size(element).max(1);
        match scalar_type(types, element) {
            _ if bytes == 0 => Vec::new(),
            Some(ty) => {
                (0..bytes / stride).map(|index| scalar(offset + index * stride, ty)).collect()
            }
            None => vec![Field { offset, part: Part::Nested(self.of(element), bytes / stride) }],
        }
    }
}

/// A bit-field is an `i8` for each byte that it touches. But like gcc we take it for a whole
/// integer, which can be misaligned, if it is in a union or exactly fills one.
fn bit_field(member: &Member, bits: BitField, kind: RecordKind) -> Vec<Field> {
    let (start, width) = (8 * member.offset + u64::from(bits.shift), u64::from(bits.width));
    let whole = width.next_power_of_two().max(8);
    if kind == RecordKind::Union
        || (width == whole && start % whole == 0 && 8 * member.align >= whole)
    {
        return vec![scalar(start / 8, integer_type(whole / 8))];
    }
    (start / 8..(start + width).div_ceil(8)).map(|byte| scalar(byte, Type::I8)).collect()
}

fn scalar(offset: u64, ty: Type) -> Field {
    Field { offset, part: Part::Scalar(ty) }
}
