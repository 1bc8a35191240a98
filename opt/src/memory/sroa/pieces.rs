//! Deciding where to cut an object.
//!
//! ```text
//! bytes     0 1 2 3 4 5 6 7 8 9 a b c d e f
//! accesses  [ f32 ] [ i32 ]
//!                   [i8]
//! a copy    [-----------------------------]
//! pieces    [ f32 ] [ i32 ] [     i64     ]
//! ```
//!
//! A load or a store is never cut, so those that overlap share a piece, which is an integer unless
//! they all agree on its type, or one is a vector that covers the rest.
//! A copy can be cut anywhere. Bytes that only pass through, copied in
//! and copied out, get integer pieces of their own; bytes that no one reads get none.

use std::ops::Range;

use glass_ssa::{Func, Op, Type, Value};

use super::touches::{Kind, Touch};
use super::{Refusal, size_of};
use crate::memory::bytes::{can_repeat, has_parts};

/// The most loads and stores that one copy may turn into.
const LONGEST_COPY: usize = 24;
/// The most bytes that may ride along in registers without being looked at.
const MOST_PASSENGERS: u64 = 48;

/// A stretch of an object that one scalar holds.
#[derive(Clone, Debug)]
pub struct Piece {
    /// The stretch.
    pub bytes: Range<u64>,
    /// The scalar's type.
    pub ty: Type,
}

/// The pieces of an object, in order.
pub fn partition(func: &Func, object: Value, touches: &[Touch]) -> Result<Vec<Piece>, Refusal> {
    let mut pieces = fields(touches)?;
    pieces.extend(passengers(func, object, touches, &pieces)?);
    pieces.sort_unstable_by_key(|piece| piece.bytes.start);
    for touch in touches.iter().filter(|touch| !touch.is_scalar()) {
        check_bulk(func, touch, &pieces[overlapping(&pieces, &touch.bytes)])?;
    }
    Ok(pieces)
}

/// A piece for each group of overlapping loads and stores, which are sorted by their first byte.
fn fields(touches: &[Touch]) -> Result<Vec<Piece>, Refusal> {
    let mut pieces: Vec<Piece> = Vec::new();
    for touch in touches {
        let Some(ty) = touch.scalar_type() else { continue };
        // An access that starts past the last piece starts a new one.
        let Some(last) = pieces.last_mut().filter(|last| touch.bytes.start < last.bytes.end) else {
            pieces.push(Piece { bytes: touch.bytes.clone(), ty });
            continue;
        };
        if last.bytes == touch.bytes && last.ty == ty {
            continue;
        }
        // Any other turns the piece into a vector or an integer that holds both.
        last.bytes.end = last.bytes.end.max(touch.bytes.end);
        let size = last.bytes.end - last.bytes.start;
        let vector = [last.ty, ty].into_iter().find(|it| it.is_vector() && it.bytes() == size);
        match vector.or(integer_for(&last.bytes)) {
            Some(holder) if has_parts(last.ty) && has_parts(ty) => last.ty = holder,
            _ => return Err(Refusal::Overlap(touch.link.user)),
        }
    }
    Ok(pieces)
}

/// Pieces for the bytes between the fields that are both written and read in bulk.
fn passengers(
    func: &Func,
    object: Value,
    touches: &[Touch],
    fields: &[Piece],
) -> Result<Vec<Piece>, Refusal> {
    let reads = touches.iter().filter(|it| matches!(it.kind, Kind::CopiedOut | Kind::Passed));
    let writes = touches
        .iter()
        .filter(|it| matches!(it.kind, Kind::CopiedIn | Kind::Filled | Kind::Returned));
    let written = match func.op(object) {
        Op::Param(_) => size_of(func, object).map(|size| 0..size),
        _ => hull(writes),
    };
    let Some(reader) = reads.clone().next() else { return Ok(Vec::new()) };
    let (Some(read), Some(written)) = (hull(reads), written) else { return Ok(Vec::new()) };
    let carried = intersection(&read, &written);

    // Find the gaps that the fields leave in that stretch.
    let mut gaps = Vec::new();
    let mut start = carried.start;
    for field in &fields[overlapping(fields, &carried)] {
        gaps.push(start..field.bytes.start);
        start = field.bytes.end;
    }
    gaps.push(start..carried.end);

    if gaps.iter().map(|gap| gap.end.saturating_sub(gap.start)).sum::<u64>() > MOST_PASSENGERS {
        return Err(Refusal::LongCopy(reader.link.user));
    }
    Ok(gaps.into_iter().flat_map(integers_covering).collect())
}

/// Checks that a copy or a fill can be made piece by piece.
fn check_bulk(func: &Func, touch: &Touch, pieces: &[Piece]) -> Result<(), Refusal> {
    let user = touch.link.user;
    if pieces.len() > LONGEST_COPY && touch.kind != Kind::Filled {
        return Err(Refusal::LongCopy(user));
    }
    let fits = |piece: &Piece| {
        (has_parts(piece.ty) || intersection(&piece.bytes, &touch.bytes) == piece.bytes)
            && (touch.kind != Kind::Filled || can_repeat(func, func.arg(user, 1), piece.ty))
    };
    if pieces.iter().all(fits) { Ok(()) } else { Err(Refusal::Overlap(user)) }
}

/// The positions of the pieces that share a byte with `bytes`.
pub fn overlapping(pieces: &[Piece], bytes: &Range<u64>) -> Range<usize> {
    let first = pieces.partition_point(|piece| piece.bytes.end <= bytes.start);
    first..first + pieces[first..].partition_point(|piece| piece.bytes.start < bytes.end)
}

/// Cuts a stretch into aligned integers of at most eight bytes.
pub fn integers_covering(bytes: Range<u64>) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut start = bytes.start;
    while start < bytes.end {
        let fits = |ty: &Type| start.is_multiple_of(ty.bytes()) && start + ty.bytes() <= bytes.end;
        let ty = [Type::I64, Type::I32, Type::I16].into_iter().find(fits).unwrap_or(Type::I8);
        pieces.push(Piece { bytes: start..start + ty.bytes(), ty });
        start += ty.bytes();
    }
    pieces
}

/// The bytes that are in both stretches.
pub fn intersection(a: &Range<u64>, b: &Range<u64>) -> Range<u64> {
    a.start.max(b.start)..a.end.min(b.end)
}

fn hull<'a>(touches: impl Iterator<Item = &'a Touch>) -> Option<Range<u64>> {
    let stretches = touches.map(|touch| touch.bytes.clone());
    stretches.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
}

fn integer_for(bytes: &Range<u64>) -> Option<Type> {
    Type::int(u32::try_from(bytes.end - bytes.start).ok()?.checked_mul(8)?)
}
