//! The System V calling convention: where each argument and result travels.
//!
//! A value of up to 16 bytes is cut into *eightbytes*. One that holds only floating-point numbers
//! goes in a vector register, and any other in a general one:
//!
//! ```text
//! struct { float x, y; int n; }     | x  y | n    |     %xmm0, %rdi
//! struct { float x; int n; }        | x  n |            %rdi
//! struct { long a, b, c; }          too large           a copy on the stack
//! ```
//!
//! With AVX, a vector of 32 bytes has a register too, and so has an aggregate that is just that.
//!
//! A value is never divided between registers and the stack. Calls, function entries, returns and
//! `va_arg` all ask [`classify`], so they cannot disagree. Section 3.2.3 of the ABI has the rules.

use glass_ssa::{Field, Intern, Layout, Param, Part, Portion, Shape, Signature, Type};
use glass_target::{Extension, Features};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use crate::lir::{Class, R8, R9, R10, RAX, RCX, RDI, RDX, RSI, Register, Size, xmm};

/// The general registers that carry arguments, in order.
pub(crate) const ARGUMENT_REGISTERS: [Register; 6] = [RDI, RSI, RDX, RCX, R8, R9];
/// How many vector registers carry arguments.
pub(crate) const VECTOR_ARGUMENTS: usize = 8;
/// The size of a vector register under AVX.
const WIDE: u64 = 32;
/// C needs only the first two. The others serve languages whose functions have more results.
const RESULT_REGISTERS: [Register; 8] = [RAX, RDX, RCX, RSI, RDI, R8, R9, R10];

/// The part of a value that one register carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Piece {
    pub offset: i32,
    pub bytes: u64,
    pub class: Class,
}

impl Piece {
    /// The size of a register that holds it.
    pub fn size(self) -> Size {
        Size::of_register(self.class, self.bytes)
    }
}

/// How a value would like to travel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Passing {
    Registers(SmallVec<[Piece; 2]>),
    /// As a result, in this many x87 registers. As an argument, in memory.
    X87(usize),
    Memory,
}

/// The class of one eightbyte.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Eightbyte {
    Padding,
    Integer,
    Sse,
    SseUpper,
    X87,
    X87Upper,
    Memory,
}

/// Classifies an aggregate.
pub(crate) fn classify(shape: &Shape, features: Features) -> Passing {
    match shape.fields.first() {
        _ if features.has(Extension::Avx) && is_wide_vector(shape) => in_vector_register(WIDE),
        Some(field) if shape.complex && field.part == Part::Scalar(Type::F80) => Passing::X87(2),
        _ => classify_fields(&shape.fields, shape.layout.size),
    }
}

/// A scalar is classified as a structure with one member would be.
pub(crate) fn classify_scalar(ty: Type, features: Features) -> Passing {
    if ty.is_vector() && (ty.bytes() <= 16 || ty.bytes() == WIDE && features.has(Extension::Avx)) {
        return in_vector_register(ty.bytes());
    }
    classify_fields(&[Field { offset: 0, part: Part::Scalar(ty) }], ty.layout().size)
}

fn in_vector_register(bytes: u64) -> Passing {
    Passing::Registers(smallvec![Piece { offset: 0, bytes, class: Class::Float }])
}

/// Whether an aggregate is one vector of 32 bytes. In a union, nothing may lie over that but what
/// would itself take one vector register.
fn is_wide_vector(shape: &Shape) -> bool {
    if shape.layout.size != WIDE {
        return false;
    }
    let mut has_vector = false;
    let mut waiting = vec![shape];
    let mut seen = FxHashSet::default();
    while let Some(shape) = waiting.pop() {
        let is_small = shape.layout.size <= 16;
        if is_small && takes_one_vector_register(classify_fields(&shape.fields, shape.layout.size))
        {
            continue;
        }
        for field in &shape.fields {
            match field.part {
                _ if field.offset != 0 => return false,
                Part::Scalar(ty) if ty.is_vector() && ty.bytes() == WIDE => has_vector = true,
                Part::Scalar(Type::F32 | Type::F64 | Type::Vector(_)) => {}
                Part::Nested(inner, count) if count == 1 || inner.layout.size * count <= 8 => {
                    if seen.insert(inner) {
                        waiting.push(inner.as_ref());
                    }
                }
                _ => return false,
            }
        }
    }
    has_vector
}

fn takes_one_vector_register(passing: Passing) -> bool {
    let Passing::Registers(pieces) = passing else { return false };
    matches!(pieces[..], [Piece { offset: 0, class: Class::Float, .. }])
}

fn classify_fields(fields: &[Field], size: u64) -> Passing {
    use Eightbyte::*;
    let classes =
        if size > 16 { [Memory; 2] } else { merge_fields(fields, 0, &mut Known::default()) };
    let piece = |(offset, eightbyte): (i32, Eightbyte)| {
        let class = if eightbyte == Integer { Class::Int } else { Class::Float };
        (eightbyte != Padding && (offset as u64) < size).then(|| Piece {
            offset,
            bytes: (size - offset as u64).min(8),
            class,
        })
    };
    match classes {
        [X87, X87Upper] => Passing::X87(1),
        [Memory, _] => Passing::Memory,
        [Sse, SseUpper] => {
            Passing::Registers(smallvec![Piece { offset: 0, bytes: 16, class: Class::Float }])
        }
        _ => Passing::Registers([0, 8].into_iter().zip(classes).filter_map(piece).collect()),
    }
}

/// The classes that some fields give to the two eightbytes, if their offsets count from `start`.
fn merge_fields(fields: &[Field], start: u64, known: &mut Known) -> [Eightbyte; 2] {
    use Eightbyte::*;
    let mut classes = [Padding; 2];
    for field in fields {
        let own = field_classes(field.part, start + field.offset, known);
        classes = [0, 1].map(|index| merge(classes[index], own[index]));
    }
    match classes {
        [X87, X87Upper] => classes,
        [Memory | X87, _] | [_, Memory | X87Upper] => [Memory; 2],
        _ => classes,
    }
}

/// The class of an eightbyte that two members share.
fn merge(a: Eightbyte, b: Eightbyte) -> Eightbyte {
    use Eightbyte::*;
    match (a, b) {
        _ if a == b => a,
        (Padding, other) | (other, Padding) => other,
        (Memory, _) | (_, Memory) => Memory,
        (Integer, _) | (_, Integer) => Integer,
        (X87 | X87Upper, _) | (_, X87 | X87Upper) => Memory,
        _ => Sse,
    }
}

/// The classes of the inner aggregates seen so far. Unions can reach one by very many paths.
type Known = FxHashMap<(Intern<Shape>, u64), [Eightbyte; 2]>;

fn field_classes(part: Part, offset: u64, known: &mut Known) -> [Eightbyte; 2] {
    use Eightbyte::*;
    let alone = |class| if offset < 8 { [class, Padding] } else { [Padding, class] };
    match part {
        Part::Scalar(ty) if !offset.is_multiple_of(ty.layout().size) => [Memory; 2],
        Part::Scalar(Type::I128) => [Integer; 2],
        Part::Scalar(Type::F80) => [X87, X87Upper],
        // The ABI is silent on a vector of one float, which gcc passes in memory.
        Part::Scalar(ty) if ty.is_vector() && ty.lanes() == 1 && ty.lane().is_float() => {
            [Memory; 2]
        }
        Part::Scalar(ty) if ty.is_vector() && ty.bytes() == 16 => [Sse, SseUpper],
        Part::Scalar(ty) if ty.is_vector() && ty.bytes() == 8 => alone(Sse),
        Part::Scalar(ty) => alone(if ty.is_float() { Sse } else { Integer }),
        Part::Nested(shape, count) => {
            let seen = known.get(&(shape, offset)).copied();
            let first = seen.unwrap_or_else(|| merge_fields(&shape.fields, offset, known));
            known.insert((shape, offset), first);
            // As gcc has it, the first element of an array speaks for the others.
            let spills_over =
                offset + shape.layout.size <= 8 && offset + shape.layout.size * count > 8;
            if spills_over { [first[0]; 2] } else { first }
        }
    }
}

/// Where a value does travel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Registers(SmallVec<[(Piece, Register); 2]>),
    /// On the x87 stack, which only results are. The first number is on top.
    X87(usize),
    /// This far above the stack pointer at the call, which only arguments are.
    Stack(i32),
}

/// The places of everything that crosses one call.
#[derive(Clone, Debug)]
pub(crate) struct Convention {
    /// One for each parameter. The address of a result that comes back in registers takes none.
    /// Of an aggregate's fields, the first is given all of its registers, and the others none.
    pub params: Vec<Place>,
    /// One for each scalar result, or one for the aggregate.
    pub results: SmallVec<[Place; 1]>,
    /// Whether the callee writes the result through a hidden pointer, and returns that pointer.
    pub returns_in_memory: bool,
    /// The arguments on the stack.
    pub stack: Layout,
    /// The registers that the arguments use.
    pub used: Supply,
}

/// Hands out registers in order.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Supply {
    pub general: usize,
    pub vector: usize,
}

impl Supply {
    /// A register for every piece, or else none at all.
    fn take(&mut self, pieces: &[Piece], general: &[Register]) -> Option<Place> {
        // Work on a copy, since an argument gets all of its registers or none.
        let mut next = *self;
        let mut placed = SmallVec::new();
        for &piece in pieces {
            if piece.class == Class::Int && next.general < general.len() {
                placed.push((piece, general[next.general]));
                next.general += 1;
            } else if piece.class != Class::Int && next.vector < VECTOR_ARGUMENTS {
                placed.push((piece, xmm(next.vector)));
                next.vector += 1;
            } else {
                return None;
            }
        }
        *self = next;
        Some(Place::Registers(placed))
    }
}

impl Convention {
    /// Places everything, or says what is too much.
    pub fn new(signature: &Signature, features: Features) -> Result<Convention, &'static str> {
        let aggregate = aggregate_result(signature).map(|shape| classify(shape, features));
        let mut convention = Convention {
            params: Vec::with_capacity(signature.params.len()),
            results: SmallVec::new(),
            returns_in_memory: aggregate == Some(Passing::Memory),
            stack: Layout::new(0, 16),
            used: Supply::default(),
        };
        for (position, param) in signature.params.iter().enumerate() {
            let is_named = signature.variadic.is_none_or(|named| position < named);
            match param {
                Param::Field(_) => convention.add_fields(&signature.fields_from(position))?,
                _ if is_named => convention.add_param(param, features)?,
                _ => convention.add_param(param, Features::BASELINE)?,
            }
        }
        let results: SmallVec<[Passing; 1]> = match signature.result_fields.first() {
            Some(portion) => match classify(&portion.whole, features) {
                in_registers @ Passing::Registers(_) => smallvec![in_registers],
                _ => return Err("this aggregate cannot be returned as its fields"),
            },
            None => signature.results.iter().map(|&ty| classify_scalar(ty, features)).collect(),
        };
        let mut supply = Supply::default();
        for passing in aggregate.into_iter().chain(results) {
            let place = match passing {
                Passing::Registers(pieces) => supply.take(&pieces, &RESULT_REGISTERS),
                Passing::X87(count) => (signature.results.len() <= 1).then_some(Place::X87(count)),
                Passing::Memory => {
                    supply.take(&[Piece { offset: 0, bytes: 8, class: Class::Int }], &[RAX])
                }
            };
            convention.results.push(place.ok_or("these results do not fit in registers")?);
        }
        Ok(convention)
    }

    /// The fields of an aggregate go wherever a copy of it would.
    fn add_fields(&mut self, run: &[Portion]) -> Result<(), &'static str> {
        let [first, rest @ ..] = run else { return Ok(()) };
        self.add_param(&Param::Copy(first.whole), Features::BASELINE)?;
        let start = self.params.last().cloned();
        self.params.extend(rest.iter().map(|portion| match start {
            Some(Place::Stack(offset)) => Place::Stack(offset + portion.offset as i32),
            _ => Place::Registers(SmallVec::new()),
        }));
        Ok(())
    }

    fn add_param(&mut self, param: &Param, features: Features) -> Result<(), &'static str> {
        let (passing, layout) = match param {
            Param::Copy(shape) => (classify(shape, features), shape.layout),
            Param::Result(shape) if !self.returns_in_memory => {
                (Passing::Registers(SmallVec::new()), shape.layout)
            }
            _ => (classify_scalar(param.ty(), features), param.ty().layout()),
        };
        if let Passing::Registers(pieces) = passing
            && let Some(place) = self.used.take(&pieces, &ARGUMENT_REGISTERS)
        {
            self.params.push(place);
            return Ok(());
        }
        let offset = self.stack.size.next_multiple_of(layout.align.bytes());
        self.stack.size = offset + layout.size.next_multiple_of(8);
        self.stack.align = self.stack.align.max(layout.align);
        if self.stack.size > crate::frame::LIMIT {
            return Err("these arguments take more than 1 GiB of stack");
        }
        self.params.push(Place::Stack(offset as i32));
        Ok(())
    }
}

/// The shape of the result, if it is an aggregate.
pub(crate) fn aggregate_result(signature: &Signature) -> Option<&Shape> {
    match signature.params.first() {
        Some(Param::Result(shape)) => Some(shape),
        _ => None,
    }
}
