//! Numbers that are put together byte by byte.
//!
//! ```text
//! p[0] | p[1] << 8 | p[2] << 16 | p[3] << 24      =>      one load
//! p[0] << 8 | p[1]                                =>      one load and a bswap
//! x << 24 | (x & 0xff00) << 8 | … | x >> 24       =>      a bswap
//! ```
//!
//! There are too many ways to write these for patterns to match. Instead we trace where each byte
//! of the result comes from, and look at the order in which they end up.

use glass_ssa::{Access, Align, BinaryOp, Conversion, Func, Op, Remark, Type, UnaryOp, Value};

use super::Simpler;
use super::memory::base_and_offset;
use crate::scalar::wording;

/// How many instructions to look through, and how far apart the loads may be.
const DEPTH: u32 = 10;
const WINDOW: usize = 64;

/// For each byte from the lowest, the value and the byte of it that it copies. `None` is zero.
type Origins = [Option<(Value, u8)>; 8];

/// Replaces an `or` that gathers consecutive bytes, in either order.
pub fn combine(func: &mut Func, value: Value) -> Option<Simpler> {
    let ty = func.ty(value);
    if !matches!(func.op(value), Op::Binary(BinaryOp::Or)) || !is_traceable(ty) {
        return None;
    }
    let origins = trace(func, value, DEPTH)?;
    let count = origins.iter().rposition(Option::is_some)? + 1;
    let word =
        [Type::I16, Type::I32, Type::I64].into_iter().find(|ty| ty.bytes() == count as u64)?;
    let bytes: Vec<(Value, u8)> = origins[..count].iter().copied().collect::<Option<_>>()?;

    let (whole, is_reversed) = if bytes.iter().all(|&(source, _)| source == bytes[0].0) {
        let (0, true) = run_of(bytes.iter().map(|&(_, index)| index.into()))? else { return None };
        announce(func, value, "reverses the order of bytes, which one instruction can do")?;
        (func.build_before(value).convert(Conversion::Truncate, word, bytes[0].0), true)
    } else {
        load_whole(func, value, word, &bytes)?
    };
    let mut builder = func.build_before(value);
    let ordered = if is_reversed { builder.unary(UnaryOp::SwapBytes, whole) } else { whole };
    Some(Simpler::Value(builder.convert(Conversion::ZeroExtend, ty, ordered)))
}

fn is_traceable(ty: Type) -> bool {
    (Type::I8..=Type::I64).contains(&ty)
}

/// Gives `None` if two bytes are mixed.
fn trace(func: &Func, value: Value, depth: u32) -> Option<Origins> {
    let width = func.ty(value).bytes() as usize;
    let operand = |index| trace(func, func.arg(value, index), depth - 1);
    let constant = func.args(value).get(1).and_then(|&right| func.as_bits(right));
    let whole_bytes = constant.filter(|bits| bits % 8 == 0).map(|bits| (bits / 8) as usize % width);
    let mask =
        constant.map(u128::to_le_bytes).filter(|mask| mask.iter().all(|b| matches!(b, 0 | 255)));
    let each = |origin: &dyn Fn(usize) -> Option<(Value, u8)>| {
        std::array::from_fn(|index| if index < width { origin(index) } else { None })
    };
    let itself = || each(&|index| Some((value, index as u8)));

    Some(match (func.op(value), whole_bytes, mask) {
        _ if depth == 0 => itself(),
        (Op::Binary(BinaryOp::Or), ..) => {
            let (left, right) = (operand(0)?, operand(1)?);
            (0..width).all(|index| left[index].is_none() || right[index].is_none()).then_some(())?;
            each(&|index| left[index].or(right[index]))
        }
        (Op::Binary(BinaryOp::Shl), Some(count), _) => {
            operand(0).map(|from| each(&|index| from[index.checked_sub(count)?]))?
        }
        (Op::Binary(BinaryOp::LShr), Some(count), _) => {
            operand(0).map(|from| each(&|index| *from.get(index + count)?))?
        }
        (Op::Binary(BinaryOp::And), _, Some(mask)) => {
            operand(0).map(|from| each(&|index| from[index].filter(|_| mask[index] != 0)))?
        }
        (Op::Unary(UnaryOp::SwapBytes), ..) => {
            operand(0).map(|from| each(&|index| from[width - 1 - index]))?
        }
        (Op::Convert(Conversion::ZeroExtend | Conversion::Truncate), ..)
            if is_traceable(func.ty(func.arg(value, 0))) =>
        {
            operand(0).map(|from| each(&|index| from[index]))?
        }
        _ => itself(),
    })
}

/// If the positions are consecutive: the lowest, and whether they run downward.
fn run_of(positions: impl Iterator<Item = i128>) -> Option<(i128, bool)> {
    let positions: Vec<i128> = positions.collect();
    let steps_by = |step| positions.windows(2).all(|pair| pair[1] - pair[0] == step);
    (steps_by(1) || steps_by(-1)).then_some((*positions.iter().min()?, steps_by(-1)))
}

/// One load in place of several neighbours, and whether its bytes must be reversed.
fn load_whole(
    func: &mut Func,
    value: Value,
    word: Type,
    bytes: &[(Value, u8)],
) -> Option<(Value, bool)> {
    let is_plain_load = |load| matches!(func.op(load), Op::Load(access) if access.is_plain());
    bytes.iter().all(|&(load, _)| is_plain_load(load)).then_some(())?;
    let place = |load| base_and_offset(func, func.arg(load, 0));
    let base = place(bytes[0].0).0;
    bytes.iter().all(|&(load, _)| place(load).0 == base).then_some(())?;
    let positions =
        bytes.iter().map(|&(load, index)| i128::from(place(load).1) + i128::from(index));
    let (lowest, is_reversed) = run_of(positions)?;
    let last = last_of_undisturbed(func, value, bytes.iter().map(|&(load, _)| load).collect())?;

    announce(func, value, "reads neighbouring bytes, which one load can do")?;
    let mut builder = func.build(glass_ssa::Position::Before(last), func.span(value));
    let address = builder.offset(base, lowest);
    Some((builder.load(word, address, Access::aligned(Align::BYTE)), is_reversed))
}

/// The last of the loads, if all stand shortly before `value` with no write between them.
fn last_of_undisturbed(func: &Func, value: Value, mut loads: Vec<Value>) -> Option<Value> {
    let mut last = None;
    for earlier in std::iter::successors(Some(value), |&it| func.previous(it)).take(WINDOW) {
        if loads.contains(&earlier) {
            last = last.or(Some(earlier));
            loads.retain(|&load| load != earlier);
        }
        if loads.is_empty() {
            return last;
        }
        if last.is_some() && func.op(earlier).may_write_memory() {
            break;
        }
    }
    None
}

fn announce(func: &mut Func, value: Value, what_it_does: &str) -> Option<()> {
    let explain =
        |func: &Func| Remark::new(format!("{} {what_it_does}", wording::expression(func, value)));
    func.begin_rewrite("bytes combined", func.span(value), explain).then_some(())
}
