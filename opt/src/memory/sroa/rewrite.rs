//! Pointing each use of an object at its pieces.

use std::ops::Range;

use glass_ssa::{Access, Boundary, Builder, Func, Layout, Op, Param, Position, Value};

use super::pieces::{Piece, integers_covering, intersection, overlapping};
use super::touches::{Kind, Touch};
use crate::memory::bytes;

/// Gives each piece a slot, rewrites every use, and deletes what is left of the object.
pub fn replace_by_pieces(func: &mut Func, object: Value, touches: &[Touch], pieces: &[Piece]) {
    let slots = pieces.iter().map(|piece| new_slot(func, object, piece)).collect();
    let split = Split { pieces, slots };
    for touch in touches {
        split.rewrite(func, touch);
    }
    func.forget_lifetime(object);
    delete_offsets(func, object);
    match func.op(object) {
        Op::Param(index) => {
            let param = func.signature.params[index as usize];
            let (bytes, access) = extent_of(param);
            split.copy_in(&mut build_after(func, object), &bytes, object, access);
        }
        _ => func.delete(object),
    }
}

/// A piece keeps the name of its object, which is the only one that the program has for it. It gives up
/// the text, so that a remark can tell it from the whole.
fn new_slot(func: &mut Func, object: Value, piece: &Piece) -> Value {
    let slot = func.build_before(object).slot(piece.ty.layout());
    func.set_value_name(slot, func.value_name(object));
    func.set_span(slot, func.span(object).before());
    slot
}

/// An object's pieces, and the slot of each.
struct Split<'a> {
    pieces: &'a [Piece],
    slots: Vec<Value>,
}

impl Split<'_> {
    fn rewrite(&self, func: &mut Func, touch: &Touch) {
        let user = touch.link.user;
        let bytes = &touch.bytes;
        let Some(access) = func.op(user).access() else { return self.stage_for_call(func, touch) };
        let destination = func.arg(user, 0);
        let operand = func.args(user).get(1).copied();
        let builder = &mut func.build_before(user);
        match (touch.kind, operand) {
            (Kind::Load(ty), _) => {
                let value = self.read(builder, &Piece { bytes: bytes.clone(), ty });
                return func.replace(user, value);
            }
            (Kind::Store(ty), Some(value)) => {
                self.write(builder, &Piece { bytes: bytes.clone(), ty }, value);
            }
            (Kind::Filled, Some(byte)) => {
                for part in self.parts(bytes) {
                    let value = bytes::repeat(builder, byte, part.ty);
                    self.write(builder, &part, value);
                }
            }
            (Kind::CopiedIn, Some(source)) => self.copy_in(builder, bytes, source, access),
            _ => self.copy_out(builder, bytes, destination, access),
        }
        func.delete(user);
    }

    /// A call needs its aggregates in memory, so it gets a temporary just for the occasion.
    fn stage_for_call(&self, func: &mut Func, touch: &Touch) {
        let call = touch.link.user;
        let operand = touch.link.index as usize;
        let Op::Call(signature) = func.op(call) else { unreachable!("{call} is no access") };
        let param = signature.params[operand - 1];
        let (_, access) = extent_of(param);
        let size = touch.bytes.end - touch.bytes.start;
        let temporary = func.build_before(call).slot(Layout { size, align: access.align });
        func.set_arg(call, operand, temporary);
        func.build_before(call).lifetime(Boundary::Begin, temporary);
        build_after(func, call).lifetime(Boundary::End, temporary);
        match touch.kind {
            Kind::Passed => {
                self.copy_out(&mut func.build_before(call), &touch.bytes, temporary, access)
            }
            _ => self.copy_in(&mut build_after(func, call), &touch.bytes, temporary, access),
        }
    }

    fn copy_in(&self, builder: &mut Builder, bytes: &Range<u64>, source: Value, access: Access) {
        for part in self.parts(bytes) {
            let (address, access) =
                at_offset(builder, source, access, part.bytes.start - bytes.start);
            let value = builder.load(part.ty, address, access);
            // The text of a copy is that of its destination, and so not of this load.
            builder.func.set_span(value, builder.span.before());
            self.write(builder, &part, value);
        }
    }

    fn copy_out(&self, builder: &mut Builder, bytes: &Range<u64>, target: Value, access: Access) {
        for part in self.parts(bytes) {
            let (address, access) =
                at_offset(builder, target, access, part.bytes.start - bytes.start);
            let value = self.read(builder, &part);
            builder.store(address, value, access);
        }
    }

    /// Cuts a stretch into scalars that each lie within one piece.
    fn parts(&self, bytes: &Range<u64>) -> Vec<Piece> {
        let mut parts = Vec::new();
        for piece in &self.pieces[overlapping(self.pieces, bytes)] {
            match intersection(&piece.bytes, bytes) {
                shared if shared == piece.bytes => parts.push(piece.clone()),
                shared => parts.extend(integers_covering(shared)),
            }
        }
        parts
    }

    fn read(&self, builder: &mut Builder, part: &Piece) -> Value {
        let (piece, slot) = self.holder(part);
        let whole = builder.load(piece.ty, slot, Access::of(piece.ty));
        bytes::extract(builder, whole, part.bytes.start - piece.bytes.start, part.ty)
    }

    fn write(&self, builder: &mut Builder, part: &Piece, mut value: Value) {
        let (piece, slot) = self.holder(part);
        if part.bytes != piece.bytes {
            let old = self.read(builder, piece);
            value = bytes::insert(builder, old, part.bytes.start - piece.bytes.start, value);
        }
        let value = bytes::extract(builder, value, 0, piece.ty);
        builder.store(slot, value, Access::of(piece.ty));
    }

    fn holder(&self, part: &Piece) -> (&Piece, Value) {
        let position = overlapping(self.pieces, &part.bytes).start;
        (&self.pieces[position], self.slots[position])
    }
}

fn at_offset(builder: &mut Builder, base: Value, access: Access, offset: u64) -> (Value, Access) {
    (builder.offset(base, offset), Access { align: access.align.at_offset(offset), ..access })
}

/// The bytes of an aggregate argument, and how they may be accessed.
fn extent_of(param: Param) -> (Range<u64>, Access) {
    let (Param::Copy(shape) | Param::Result(shape)) = param else {
        unreachable!("the parameter is an aggregate")
    };
    (0..shape.layout.size, Access::aligned(shape.layout.align))
}

fn build_after(func: &mut Func, value: Value) -> Builder<'_> {
    let mut following = std::iter::successors(func.next(value), |&it| func.next(it));
    let next = following.find(|&it| !matches!(func.op(it), Op::Extract(_) | Op::Param(_)));
    func.build(Position::Before(next.expect("a terminator follows")), func.span(value))
}

/// Deletes the addresses that were computed from the object, which now lead to no access.
fn delete_offsets(func: &mut Func, object: Value) {
    let mut offsets: Vec<Value> = func.users(object).collect();
    let mut done = 0;
    while let Some(&offset) = offsets.get(done) {
        offsets.extend(func.users(offset));
        done += 1;
    }
    for offset in offsets.into_iter().rev() {
        func.delete(offset);
    }
}
