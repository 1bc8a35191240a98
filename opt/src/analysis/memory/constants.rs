//! Reading a variable that never changes, at compile time.

use glass_source::Symbol;
use glass_ssa::{Builder, Content, Globals, Lanes, Piece, Type, Value};

/// What is known to be in memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Constant {
    /// A number.
    Bits(u128),
    /// A vector.
    Lanes(Lanes),
    /// A global's address plus an offset.
    Address(Symbol, i64),
}

impl Constant {
    /// The constant as a value of type `ty`.
    pub fn materialize(self, builder: &mut Builder, ty: Type) -> Value {
        match self {
            Constant::Bits(bits) => builder.func.constant(ty, bits),
            Constant::Lanes(lanes) => builder.func.constant_of_lanes(ty, &lanes),
            Constant::Address(name, offset) => {
                let base = builder.func.global(name);
                builder.offset(base, offset)
            }
        }
    }
}

/// What a load of `ty` gives at `offset` in the named global, if that is settled for good.
pub fn read_constant(globals: &Globals, name: Symbol, offset: i64, ty: Type) -> Option<Constant> {
    let global = globals.get(&name).filter(|global| global.is_definitive())?;
    let variable = global.variable().filter(|variable| variable.constant)?;
    let start = u64::try_from(offset).ok()?;
    let end = start + ty.bytes();
    if end > variable.layout.size {
        return None;
    }

    // Gather the bytes from the pieces that overlap them. What no piece covers is zero.
    let pieces = variable.contents.as_deref()?;
    let first = pieces.partition_point(|piece| piece.offset + piece.content.size() <= start);
    let mut bytes = vec![0; ty.bytes() as usize];
    for Piece { offset, content } in pieces[first..].iter().take_while(|piece| piece.offset < end) {
        match *content {
            Content::Bytes(ref given) => {
                for at in start.max(*offset)..end.min(offset + content.size()) {
                    bytes[(at - start) as usize] = given[(at - offset) as usize];
                }
            }
            Content::Address(target, addend) => {
                let is_whole = *offset == start && ty == Type::Ptr;
                return is_whole.then_some(Constant::Address(target, addend));
            }
        }
    }
    let lanes = ty.lanes_in(&bytes);
    Some(if ty.is_vector() { Constant::Lanes(lanes) } else { Constant::Bits(lanes[0]) })
}
