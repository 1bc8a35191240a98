//! What only moves lanes about, and can be done with fewer moves or none.
//!
//! ```text
//! both = shuffle (0, 1, 2, 3) a, b
//! high = shuffle (2, 3) both, undef       =>      x = lane 1 b
//! x    = lane 1 high
//! ```

use glass_ssa::{Conversion, Func, Op, UnaryOp, Value};

use super::{Simpler, announce};

/// How many instructions a lane is followed back through.
const LONGEST_TRAIL: usize = 64;

/// Where a lane comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Scalar(Value),
    Lane(Value, u32),
}

/// A simpler way to have an instruction's result.
enum Way {
    Just(Value),
    Bitcast(Value),
    Lane(Value, u32),
    Splat(Value),
    Shuffle([Value; 2], Vec<u32>),
    Blend([Value; 3]),
}

/// Simplifies an instruction that takes or gives a vector.
pub fn simplify(func: &mut Func, value: Value) -> Option<Simpler> {
    let way = match (func.op(value), func.args(value)) {
        (Op::Convert(Conversion::Bitcast), &[inner]) if func.op(inner) == func.op(value) => {
            Way::Bitcast(func.arg(inner, 0))
        }
        (Op::Lane(index), &[vector]) => match source_of(func, vector, index) {
            Source::Scalar(scalar) => Way::Just(scalar),
            Source::Lane(earlier, index) if earlier != vector => Way::Lane(earlier, index),
            Source::Lane(..) => return None,
        },
        (Op::Shuffle(_) | Op::SetLane(_), _) => rearrangement(func, value)?,
        (Op::Blend, &[mask, if_true, if_false]) => blend(func, mask, if_true, if_false)?,
        (Op::Select, &[condition, if_true, if_false]) => match func.as_bits(condition) {
            Some(0) => Way::Just(if_false),
            Some(_) => Way::Just(if_true),
            None if if_true == if_false => Way::Just(if_true),
            None => return None,
        },
        _ => return None,
    };
    if !announce(func, value, "lanes followed", "its lanes can be had more directly") {
        return None;
    }
    let ty = func.ty(value);
    let mut builder = func.build_before(value);
    Some(Simpler::Value(match way {
        Way::Just(value) => value,
        Way::Bitcast(operand) => builder.convert(Conversion::Bitcast, ty, operand),
        Way::Lane(vector, index) => builder.lane(vector, index),
        Way::Splat(scalar) => builder.splat(scalar, ty.lanes()),
        Way::Shuffle([first, second], picks) => builder.shuffle(first, second, picks),
        Way::Blend([mask, if_true, if_false]) => builder.blend(mask, if_true, if_false),
    }))
}

/// Follows a lane back through the instructions that only move it.
fn source_of(func: &Func, mut vector: Value, mut index: u32) -> Source {
    for _ in 0..LONGEST_TRAIL {
        match func.op(vector) {
            Op::Splat => return Source::Scalar(func.arg(vector, 0)),
            Op::SetLane(set) if set == index => return Source::Scalar(func.arg(vector, 1)),
            Op::SetLane(_) => vector = func.arg(vector, 0),
            Op::Shuffle(picks) => {
                let count = func.ty(func.arg(vector, 0)).lanes();
                let pick = picks[index as usize];
                vector = func.arg(vector, (pick / count) as usize);
                index = pick % count;
            }
            _ => break,
        }
    }
    Source::Lane(vector, index)
}

/// Two shuffles can always be made one, but that one may cost more than both. So we take only what
/// is cheap on any machine: one scalar in every lane, or an aligned part of one vector.
fn rearrangement(func: &Func, value: Value) -> Option<Way> {
    let count = func.ty(value).lanes();
    let source = |index| match source_of(func, value, index) {
        Source::Scalar(scalar) => match func.op(scalar) {
            Op::Lane(index) if count > 1 => source_of(func, func.arg(scalar, 0), index),
            _ => Source::Scalar(scalar),
        },
        lane => lane,
    };
    match source(0) {
        first @ Source::Scalar(scalar) => {
            (1..count).all(|index| source(index) == first).then_some(Way::Splat(scalar))
        }
        Source::Lane(vector, start) => {
            let is_in_step = |index| source(index) == Source::Lane(vector, start + index);
            if !start.is_multiple_of(count) || !(1..count).all(is_in_step) {
                return None;
            }
            if func.ty(vector) == func.ty(value) {
                return Some(Way::Just(vector));
            }
            let is_so_already = func.args(value).contains(&vector);
            (!is_so_already).then(|| Way::Shuffle([vector; 2], (start..start + count).collect()))
        }
    }
}

fn blend(func: &Func, mask: Value, if_true: Value, if_false: Value) -> Option<Way> {
    if if_true == if_false {
        return Some(Way::Just(if_true));
    }
    if func.op(mask) == Op::Unary(UnaryOp::Not) {
        return Some(Way::Blend([func.arg(mask, 0), if_false, if_true]));
    }
    let ty = func.ty(mask);
    let pick = |(index, &lane): (u32, &u128)| {
        if ty.lane().signed(lane) < 0 { index } else { ty.lanes() + index }
    };
    Some(Way::Shuffle([if_true, if_false], (0..).zip(func.as_lanes(mask)?).map(pick).collect()))
}
