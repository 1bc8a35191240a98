//! Deciding which values stand for a structure.
//!
//! ```text
//! bytes     0 1 2 3 4 5 6 7 8 9 a b c d e f 0 1 2 3 4 5 6 7
//! members   [ f32 ] [ f32 ] [     f64     ] [ i32 ] i8i8
//!                           [ i32 ]
//! portions  [ f32 ] [ f32 ] [     i64     ] [ i32 ] [ i32 ]
//! ```
//!
//! A member is a portion by itself where it can be, because that is the value that the code on either
//! side will work with. Members that overlap, as a union's do, share an integer. So do small
//! neighbours, which would cost more to pass one by one than they are worth.

use std::collections::BTreeSet;

use glass_ssa::{Intern, Part, Portion, Shape, Type};
use rustc_hash::FxHashSet;

/// A structure with more portions than this is cheaper to copy whole.
const MOST_PORTIONS: usize = 8;
/// No portion is wider, or lies across a multiple of this.
const WORD: u64 = 8;

/// A scalar somewhere inside a structure: its offset, and its type.
type Member = (u64, Type);

/// The portions of a structure, unless it is better left whole.
pub fn cut(whole: Intern<Shape>) -> Option<Vec<Portion>> {
    let size = whole.layout.size;
    if size > Shape::MAX_DESCRIBED {
        return None;
    }
    let members = members(whole);
    let is_ordinary = |&(offset, ty): &Member| {
        ty.bytes() <= WORD && offset.is_multiple_of(ty.bytes()) && offset + ty.bytes() <= size
    };
    // A short vector may travel in a general register, where no vector can be computed with.
    if !members.iter().all(is_ordinary) || members.iter().any(|(_, ty)| ty.is_vector()) {
        return None;
    }
    let mut portions = Vec::new();
    for start in (0..size).step_by(WORD as usize) {
        let first = portions.len();
        cut_stretch(whole, &members, start, WORD, &mut portions);
        keep_to_one_kind(&mut portions[first..]);
    }
    (portions.first()?.is_first() && portions.len() <= MOST_PORTIONS).then_some(portions)
}

/// Every scalar in a structure, however deeply it is nested.
fn members(whole: Intern<Shape>) -> BTreeSet<Member> {
    let mut members = BTreeSet::new();
    let mut pending = vec![(whole, 0)];
    // Unions of unions can reach one part by very many paths.
    let mut seen = FxHashSet::default();
    while let Some((shape, start)) = pending.pop() {
        if !seen.insert((shape, start)) {
            continue;
        }
        for field in &shape.fields {
            let offset = start + field.offset;
            match field.part {
                Part::Scalar(ty) => _ = members.insert((offset, ty)),
                Part::Nested(inner, count) => {
                    pending.extend((0..count).map(|at| (inner, offset + at * inner.layout.size)));
                }
            }
        }
    }
    members
}

/// Adds the portions for `width` bytes from `start`. No member lies across either end.
fn cut_stretch(
    whole: Intern<Shape>,
    members: &BTreeSet<Member>,
    start: u64,
    width: u64,
    portions: &mut Vec<Portion>,
) {
    let is_inside = |(offset, _): &&Member| (start..start + width).contains(offset);
    let inside: Vec<Member> = members.iter().filter(is_inside).copied().collect();
    let Some(widest) = inside.iter().map(|(_, ty)| ty.bytes()).max() else { return };
    if let [(offset, ty)] = inside[..] {
        return portions.push(Portion { whole, offset, ty });
    }
    let has_halves = width == WORD && widest == WORD / 2;
    if has_halves || start + width > whole.layout.size {
        cut_stretch(whole, members, start, width / 2, portions);
        cut_stretch(whole, members, start + width / 2, width / 2, portions);
    } else {
        let ty = Type::int(8 * width as u32).expect("a stretch is a word, or a half of a stretch");
        portions.push(Portion { whole, offset: start, ty });
    }
}

/// A float that shares its word with an integer is passed as its bits. The word may well travel in an
/// integer register, and a function that only hands it on must not come to need any other kind.
fn keep_to_one_kind(word: &mut [Portion]) {
    if word.iter().all(|portion| portion.ty.is_float()) {
        return;
    }
    for portion in word.iter_mut().filter(|portion| portion.ty == Type::F32) {
        portion.ty = Type::I32;
    }
}
