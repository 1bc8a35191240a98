//! Memory operations that need no alias analysis: loads from constants, and short copies.

use glass_ssa::{Content, Conversion, Func, Globals, Op, Piece, Type, Value, Variable};

use super::{Simpler, announce, remarks};
use crate::analysis::memory::read_constant;

/// An address as a pointer and a constant number of bytes past it.
pub fn base_and_offset(func: &Func, address: Value) -> (Value, i64) {
    match (func.op(address), func.args(address)) {
        (Op::PtrAdd, &[base, bytes]) => {
            func.as_int(bytes).map_or((address, 0), |n| (base, n as i64))
        }
        _ => (address, 0),
    }
}

/// A place in a variable that never changes.
pub struct ConstantData<'g> {
    variable: &'g Variable,
    offset: u64,
}

impl<'g> ConstantData<'g> {
    /// What is at an address, if that is known for good.
    pub fn at(func: &Func, globals: &'g Globals, address: Value) -> Option<ConstantData<'g>> {
        let (base, offset) = base_and_offset(func, address);
        let global = globals.get(&func.as_global(base)?).filter(|global| global.is_definitive())?;
        let variable = global.variable().filter(|variable| variable.constant)?;
        Some(ConstantData { variable, offset: offset.try_into().ok()? })
    }

    /// The byte `distance` further on, unless it is outside, or part of an address.
    fn byte(&self, distance: u64) -> Option<u8> {
        let offset = self.offset + distance;
        if offset >= self.variable.layout.size {
            return None;
        }
        match self.piece(offset) {
            None => Some(0),
            Some(Piece { offset: start, content: Content::Bytes(bytes) }) => {
                Some(bytes[(offset - start) as usize])
            }
            Some(_) => None,
        }
    }

    /// The bytes from here up to the first zero.
    pub fn string(&self) -> Option<Vec<u8>> {
        (0..).map(|distance| self.byte(distance)).take_while(|&byte| byte != Some(0)).collect()
    }

    fn piece(&self, offset: u64) -> Option<&'g Piece> {
        let pieces = self.variable.contents.as_deref()?;
        let piece = pieces[..pieces.partition_point(|piece| piece.offset <= offset)].last()?;
        (offset - piece.offset < piece.content.size()).then_some(piece)
    }
}

/// Replaces a load from a constant by what it would read.
pub fn load_constant(func: &mut Func, globals: &Globals, load: Value) -> Option<Simpler> {
    if !func.op(load).access()?.is_plain() {
        return None;
    }
    let ty = func.ty(load);
    let (base, offset) = base_and_offset(func, func.arg(load, 0));
    let constant = read_constant(globals, func.as_global(base)?, offset, ty)?;
    let explain = |func: &Func| remarks::constant_read(func, load, &constant);
    if !func.begin_rewrite("constants read", func.span(load), explain) {
        return None;
    }
    Some(Simpler::Value(constant.materialize(&mut func.build_before(load), ty)))
}

/// The integer type that one load of `length` bytes would have.
pub fn word_of(func: &Func, length: Value) -> Option<Type> {
    let length = func.as_bits(length)?;
    [Type::I8, Type::I16, Type::I32, Type::I64]
        .into_iter()
        .find(|ty| u128::from(ty.bytes()) == length)
}

/// Turns the copying or filling of one word into a store, and of nothing into nothing.
pub fn shorten(func: &mut Func, value: Value) -> Option<Simpler> {
    let access = func.op(value).access().filter(|access| access.is_plain())?;
    let &[destination, source, length] = func.args(value) else { return None };
    if func.as_bits(length) == Some(0) || destination == source {
        if !announce(func, value, "empty copies deleted", "it changes no byte") {
            return None;
        }
        return Some(Simpler::Nothing);
    }
    let ty = word_of(func, length)?;
    // `sroa` can cut a copy wherever a variable's fields meet, but never a load or a store. It
    // is the alignment that gives a structure of smaller fields away.
    let is_variable = |address| matches!(func.op(base_and_offset(func, address).0), Op::Slot(_));
    let may_hold_fields = (2..ty.bytes()).contains(&access.align.bytes());
    if may_hold_fields && (is_variable(destination) || is_variable(source)) {
        return None;
    }
    if !announce(func, value, "short copies made stores", "the bytes fit in one register") {
        return None;
    }
    let is_copy = matches!(func.op(value), Op::MemCopy(_));
    let mut builder = func.build_before(value);
    let word = if is_copy {
        // The text of a copy is that of its destination, and so not of this load.
        let word = builder.load(ty, source, access);
        builder.func.set_span(word, builder.span.before());
        word
    } else {
        let byte = builder.convert(Conversion::ZeroExtend, ty, source);
        builder.binary_const(glass_ssa::BinaryOp::Mul, byte, 0x0101_0101_0101_0101_i64)
    };
    builder.store(destination, word, access);
    Some(Simpler::Nothing)
}
