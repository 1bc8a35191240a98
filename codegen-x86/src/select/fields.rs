//! Aggregates that cross a call as the values of their fields.
//!
//! The convention deals in eightbytes, so the fields that share one are packed into its register on
//! one side of the call, and taken out again on the other:
//!
//! ```text
//! struct { long n; int a, b; }        %rdi = n          %rsi = a | b << 32
//! struct { float x, y, z; }           %xmm0 = x, y      %xmm1 = z
//! ```
//!
//! A field that has an eightbyte to itself costs nothing, which is the common case.

use glass_ssa::{Extension, Portion, Type, Value};

use super::vector::{FROM_REGISTERS, FROM_TWO};
use super::{Parts, Selector, register_size, size_of};
use crate::abi::{Piece, Place};
use crate::lir::{Class, Opcode, Reg, Size};

impl Selector<'_> {
    /// The registers of an aggregate that leaves in `place`, given a value for each of its portions.
    pub fn pack_fields(&mut self, run: &[Portion], place: &Place, values: &[Value]) -> Parts {
        let mut parts = Parts::new();
        for piece in pieces_of(place) {
            let fields: Vec<(u64, Value)> = (run.iter().zip(values))
                .filter_map(|(&portion, &value)| Some((offset_in(piece, portion)?, value)))
                .collect();
            parts.push(self.pack(piece, &fields));
        }
        parts
    }

    /// The value of each portion of an aggregate that has arrived in `place`, as `parts`.
    pub fn unpack_fields(&mut self, run: &[Portion], place: &Place, parts: &[Reg]) -> Vec<Parts> {
        let mut fields = Vec::new();
        for &portion in run {
            let mut holders = pieces_of(place).zip(parts);
            let holder = holders.find_map(|(it, &part)| Some((it, part, offset_in(it, portion)?)));
            let field = match holder {
                Some((piece, part, offset)) => self.unpack(piece, part, offset, portion.ty),
                // The convention takes these bytes for padding, so any value will do.
                None => self.constant(register_size(portion.ty), 0),
            };
            fields.push(Parts::from_slice(&[field]));
        }
        fields
    }

    /// Each of the `fields` is a value and its offset in the piece.
    fn pack(&mut self, piece: Piece, fields: &[(u64, Value)]) -> Reg {
        let func = self.func;
        let is_single = |value| piece.class == Class::Float && func.ty(value) == Type::F32;
        match *fields {
            [(0, only)] if size_of(func.ty(only)).class() == piece.class => return self.reg(only),
            [(0, low), (4, high)] if is_single(low) && is_single(high) => {
                let low = self.reg(low);
                let high = self.reg(high);
                let inputs = [low, high].map(|half| (half.into(), Size::Floats));
                return self.named("punpckldq", FROM_TWO, Size::Floats, &inputs);
            }
            _ => {}
        }
        let mut word = None;
        for &(offset, value) in fields {
            let mut bits = match func.ty(value) {
                Type::F32 => self.select_bitcast(value, Type::I32)[0],
                Type::F64 => self.select_bitcast(value, Type::I64)[0],
                _ => self.extended(value, Extension::Zero, Size::Quad),
            };
            if func.ty(value) == Type::F32 {
                bits = self.extend(bits.into(), Size::Long, Extension::Zero, Size::Quad);
            }
            if offset > 0 {
                bits = self.binary(Opcode::Shl, Size::Quad, bits, 8 * offset as i64);
            }
            word = Some(word.map_or(bits, |word| self.binary(Opcode::Or, Size::Quad, bits, word)));
        }
        let word = word.unwrap_or_else(|| self.constant(Size::Quad, 0));
        match piece.class {
            Class::Int => word,
            Class::Float => self.compute(Size::Double, Opcode::MovBits, Size::Quad, &[word.into()]),
        }
    }

    /// The bits above a narrow field are left as they are, since nothing looks at them.
    fn unpack(&mut self, piece: Piece, part: Reg, offset: u64, ty: Type) -> Reg {
        let size = size_of(ty);
        let mut word = match (piece.class, offset) {
            (class, 0) if class == size.class() => return part,
            (Class::Float, 4) if ty == Type::F32 => {
                let inputs = [(part.into(), Size::Floats), (0b01_01_01_01.into(), Size::Byte)];
                return self.named("pshufd", FROM_REGISTERS, Size::Floats, &inputs);
            }
            (Class::Float, _) => {
                let width = Size::of_register(Class::Int, piece.bytes.min(8));
                self.compute(width, Opcode::MovBits, width, &[part.into()])
            }
            (Class::Int, _) => part,
        };
        if offset > 0 {
            let width = Size::of_register(Class::Int, piece.bytes.min(8));
            word = self.binary(Opcode::Shr, width, word, 8 * offset as i64);
        }
        match size.class() {
            Class::Int => word,
            Class::Float => {
                let width = Size::of_register(Class::Int, ty.bytes());
                self.compute(size, Opcode::MovBits, width, &[word.into()])
            }
        }
    }
}

fn pieces_of(place: &Place) -> impl Iterator<Item = Piece> {
    let pieces = if let Place::Registers(pieces) = place { &pieces[..] } else { &[] };
    pieces.iter().map(|&(piece, _)| piece)
}

/// How far into a piece a portion lies, if it lies there.
fn offset_in(piece: Piece, portion: Portion) -> Option<u64> {
    portion.offset.checked_sub(piece.offset as u64).filter(|&offset| offset < 8)
}
