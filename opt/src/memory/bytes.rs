//! Doing in registers what memory does for free: reading part of a value, or reading it as
//! another type. The lowest byte of a value is the one at the lowest address.

use glass_ssa::{BinaryOp, Builder, Conversion, Func, Type, Value};

/// Whether a value of this type can be turned into an integer and back.
pub fn has_integer_form(ty: Type) -> bool {
    ty != Type::F80 && !ty.is_vector()
}

/// Whether [`extract`] and [`insert`] can relate the two types.
pub fn can_reinterpret(whole: Type, part: Type) -> bool {
    whole == part || has_integer_form(whole) && has_integer_form(part)
}

/// What a load of `ty` would give, `offset` bytes into a stored `whole`.
pub fn extract(builder: &mut Builder, whole: Value, offset: u64, ty: Type) -> Value {
    if builder.func.ty(whole) == ty {
        return whole;
    }
    let mut bits = to_integer(builder, whole);
    if offset > 0 {
        bits = builder.binary_const(BinaryOp::LShr, bits, 8 * offset);
    }
    let bits = builder.convert(Conversion::Truncate, integer_form(ty), bits);
    builder.convert(Conversion::Bitcast, ty, bits)
}

/// What a stored integer `whole` would become, were `part` stored `offset` bytes into it.
pub fn insert(builder: &mut Builder, whole: Value, offset: u64, part: Value) -> Value {
    let ty = builder.func.ty(whole);
    let others = builder.func.constant(ty, !(builder.func.ty(part).mask() << (8 * offset)));
    let kept = builder.binary(BinaryOp::And, whole, others);
    let bits = to_integer(builder, part);
    let mut bits = builder.convert(Conversion::ZeroExtend, ty, bits);
    if offset > 0 {
        bits = builder.binary_const(BinaryOp::Shl, bits, 8 * offset);
    }
    builder.binary(BinaryOp::Or, kept, bits)
}

/// Whether [`repeat`] can make a value of this type from this byte.
pub fn can_repeat(func: &Func, byte: Value, ty: Type) -> bool {
    func.as_bits(byte).is_some() || has_integer_form(ty)
}

/// The value of type `ty` that has `byte` in every byte.
pub fn repeat(builder: &mut Builder, byte: Value, ty: Type) -> Value {
    const ONE_IN_EACH_BYTE: u128 = u128::MAX / 0xff;
    if let Some(byte) = builder.func.as_bits(byte) {
        return builder.func.uniform(ty, byte * ONE_IN_EACH_BYTE);
    }
    let wide = builder.convert(Conversion::ZeroExtend, integer_form(ty), byte);
    let ones = builder.func.constant(integer_form(ty), ONE_IN_EACH_BYTE);
    let bits = builder.binary(BinaryOp::Mul, wide, ones);
    builder.convert(Conversion::Bitcast, ty, bits)
}

fn to_integer(builder: &mut Builder, value: Value) -> Value {
    builder.convert(Conversion::Bitcast, integer_form(builder.func.ty(value)), value)
}

fn integer_form(ty: Type) -> Type {
    Type::int(ty.bits()).expect("the type has an integer form")
}
