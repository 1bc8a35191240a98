//! Bit-fields: members that are narrower than anything the machine can load.
//!
//! ```text
//! struct { unsigned a : 3; int b : 4; }        bit   7 | 6 5 4 3 | 2 1 0
//!                                                      |    b    |   a
//! ```
//!
//! To read `b`, load the byte, shift right by 3, and extend from 4 bits. To write it, load the
//! byte, clear those bits, merge the new ones in and store the byte back.
//!
//! In a packed struct a field's unit can have a size, such as 3 bytes, that no load has. So a unit
//! is accessed in *chunks*, each of which holds some of the field's bits. Nearly always there is one.

use glass_ssa::{BinaryOp, Builder, Conversion, Type, Value};
use glass_typeck::types::BitField;

use crate::function::Lowering;
use crate::place::Location;
use crate::types::integer_type;

/// Bytes that one load can read, and the bits of a field that lie in them.
struct Chunk {
    /// In bytes from the start of the unit.
    offset: u64,
    ty: Type,
    /// How many bits of the chunk lie below those of the field.
    shift: u32,
    /// How many bits of the field it holds.
    width: u32,
    /// How many bits of the field lie in earlier chunks.
    position: u32,
}

impl Lowering<'_, '_> {
    pub fn read_bit_field(&mut self, field: Location, bits: BitField) -> Value {
        let ty = self.ir_type(field.ty);
        let mut gathered = None;
        for chunk in chunks(bits) {
            let Location { address, access, .. } = self.part(field, chunk.offset, field.ty);
            let b = &mut self.at(field.span);
            let loaded = b.load(chunk.ty, address, access);
            let lowest = shift(b, BinaryOp::LShr, loaded, chunk.shift);
            let resized = b.resize(Conversion::ZeroExtend, ty, lowest);
            let part = shift(b, BinaryOp::Shl, resized, chunk.position);
            gathered = Some(gathered.map_or(part, |low| b.binary(BinaryOp::Or, low, part)));
        }
        self.extend_from_width(field, bits, gathered.expect("a bit-field has at least one bit"))
    }

    /// Gives what the field then holds, which is less than `value` if that did not fit.
    pub fn write_bit_field(&mut self, field: Location, bits: BitField, value: Value) -> Value {
        for chunk in chunks(bits) {
            let Location { address, access, .. } = self.part(field, chunk.offset, field.ty);
            let mask = low_bits(chunk.width) << chunk.shift;
            let b = &mut self.at(field.span);
            let lowest = shift(b, BinaryOp::LShr, value, chunk.position);
            let resized = b.resize(Conversion::ZeroExtend, chunk.ty, lowest);
            let placed = shift(b, BinaryOp::Shl, resized, chunk.shift);
            let new = b.binary_const(BinaryOp::And, placed, mask);

            let old = b.load(chunk.ty, address, access);
            let kept = b.binary_const(BinaryOp::And, old, !mask);
            let merged = b.binary(BinaryOp::Or, kept, new);
            b.store(address, merged, access);
            self.bit_field_merges.insert(old);
        }
        self.extend_from_width(field, bits, value)
    }

    /// Replaces the bits above the field's width by zeros or, if it is signed, by its sign.
    fn extend_from_width(&mut self, field: Location, bits: BitField, value: Value) -> Value {
        let spare = self.func.ty(value).bits() - u32::from(bits.width);
        let is_signed = self.types.is_signed(field.ty);
        let b = &mut self.at(field.span);
        if is_signed {
            let topmost = shift(b, BinaryOp::Shl, value, spare);
            shift(b, BinaryOp::AShr, topmost, spare)
        } else {
            b.binary_const(BinaryOp::And, value, low_bits(bits.width.into()))
        }
    }
}

/// Cuts a field's unit into the largest possible chunks, and keeps those that the field touches.
fn chunks(bits: BitField) -> Vec<Chunk> {
    let (first, unit_bytes) = (u32::from(bits.shift), u32::from(bits.unit_bytes));
    let mut chunks = Vec::new();
    let mut offset = 0;
    while offset < unit_bytes {
        let bytes = 1 << (unit_bytes - offset).min(8).ilog2();
        let start = first.max(8 * offset);
        let end = (first + u32::from(bits.width)).min(8 * (offset + bytes));
        if start < end {
            chunks.push(Chunk {
                offset: offset.into(),
                ty: integer_type(bytes.into()),
                shift: start - 8 * offset,
                width: end - start,
                position: start - first,
            });
        }
        offset += bytes;
    }
    chunks
}

fn shift(b: &mut Builder, op: BinaryOp, value: Value, count: u32) -> Value {
    if count == 0 { value } else { b.binary_const(op, value, count) }
}

fn low_bits(count: u32) -> i128 {
    (u128::MAX >> (128 - count)) as i128
}
