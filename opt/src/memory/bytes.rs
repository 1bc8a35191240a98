//! Doing in registers what memory does for free: reading part of a value, or reading it as
//! another type. The lowest byte of a value is the one at the lowest address.

use glass_ssa::{BinaryOp, Builder, Conversion, Func, Type, Value};

/// Whether a value of this type can be taken apart, and put together again.
pub fn has_parts(ty: Type) -> bool {
    ty != Type::F80 && ty.bytes() <= Type::MOST_LANES.into()
}

/// Whether [`extract`] and [`insert`] can relate the two types.
pub fn can_reinterpret(whole: Type, part: Type) -> bool {
    whole == part || has_parts(whole) && has_parts(part)
}

/// What a load of `ty` would give, `offset` bytes into a stored `whole`.
pub fn extract(builder: &mut Builder, whole: Value, offset: u64, ty: Type) -> Value {
    if builder.func.ty(whole) == ty {
        return whole;
    }
    if builder.func.ty(whole).is_vector() {
        return extract_lanes(builder, whole, offset, ty);
    }
    let mut bits = to_integer(builder, whole);
    if offset > 0 {
        bits = builder.binary_const(BinaryOp::LShr, bits, 8 * offset);
    }
    let bits = builder.convert(Conversion::Truncate, integer_form(ty), bits);
    builder.convert(Conversion::Bitcast, ty, bits)
}

/// What a stored `whole` would become, were a smaller `part` stored `offset` bytes into it. The
/// result has the size of `whole`, but perhaps another type.
pub fn insert(builder: &mut Builder, whole: Value, offset: u64, part: Value) -> Value {
    if builder.func.ty(whole).is_vector() {
        return insert_lanes(builder, whole, offset, part);
    }
    let whole = to_integer(builder, whole);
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
    func.as_bits(byte).is_some() || has_parts(ty)
}

/// The value of type `ty` that has `byte` in every byte.
pub fn repeat(builder: &mut Builder, byte: Value, ty: Type) -> Value {
    const ONE_IN_EACH_BYTE: u128 = u128::MAX / 0xff;
    if let Some(byte) = builder.func.as_bits(byte) {
        return builder.func.uniform(ty, byte * ONE_IN_EACH_BYTE);
    }
    if ty.is_vector() {
        let bytes = builder.splat(byte, ty.bytes() as u32);
        return builder.convert(Conversion::Bitcast, ty, bytes);
    }
    let wide = builder.convert(Conversion::ZeroExtend, integer_form(ty), byte);
    let ones = builder.func.constant(integer_form(ty), ONE_IN_EACH_BYTE);
    let bits = builder.binary(BinaryOp::Mul, wide, ones);
    builder.convert(Conversion::Bitcast, ty, bits)
}

fn extract_lanes(builder: &mut Builder, whole: Value, offset: u64, ty: Type) -> Value {
    let lane = lane_for(ty, offset);
    let whole = to_lanes(builder, whole, lane);
    let first = (offset / lane.bytes()) as u32;
    let part = match (ty.bytes() / lane.bytes()) as u32 {
        1 => builder.lane(whole, first),
        count if count == builder.func.ty(whole).lanes() => whole,
        count => builder.pick(whole, first..first + count),
    };
    builder.convert(Conversion::Bitcast, ty, part)
}

fn insert_lanes(builder: &mut Builder, whole: Value, offset: u64, part: Value) -> Value {
    let ty = builder.func.ty(part);
    let lane = lane_for(ty, offset);
    let whole = to_lanes(builder, whole, lane);
    let first = (offset / lane.bytes()) as u32;
    let count = (ty.bytes() / lane.bytes()) as u32;
    if count == 1 {
        let scalar = builder.convert(Conversion::Bitcast, lane, part);
        return builder.set_lane(whole, first, scalar);
    }

    // Repeat the part until it is as long as the whole, and choose between the two.
    let total = builder.func.ty(whole).lanes();
    let part = to_lanes(builder, part, lane);
    let repeated = builder.pick(part, (0..total).map(|index| index % count));
    let is_new = |index| (first..first + count).contains(&index);
    let pick = |index| if is_new(index) { total + index - first } else { index };
    builder.shuffle(whole, repeated, (0..total).map(pick))
}

/// A type of lane that marks off a part at this offset.
fn lane_for(part: Type, offset: u64) -> Type {
    let lane = if matches!(part, Type::Ptr | Type::I128) { Type::I64 } else { part.lane() };
    if offset.is_multiple_of(lane.bytes()) { lane } else { Type::I8 }
}

fn to_lanes(builder: &mut Builder, value: Value, lane: Type) -> Value {
    let count = builder.func.ty(value).bytes() / lane.bytes();
    builder.convert(Conversion::Bitcast, lane.with_lanes(count as u32), value)
}

fn to_integer(builder: &mut Builder, value: Value) -> Value {
    builder.convert(Conversion::Bitcast, integer_form(builder.func.ty(value)), value)
}

fn integer_form(ty: Type) -> Type {
    Type::int(ty.bits()).expect("the type has an integer form")
}
