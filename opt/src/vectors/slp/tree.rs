//! Growing a tree of packs. A *pack* is a list of scalars, which are to be the lanes of one vector.
//!
//! ```text
//!   [a.x  a.y]      [s  s]    [b.x  b.y]           a load, a splat and a load
//!        \              \      /
//!         \        [s*b.x  s*b.y]                  alike, so one `fmul`
//!          \           /
//!      [a.x + …  a.y + …]                          alike, so one `fadd`
//! ```
//!
//! Where the lanes are not alike, the tree ends, and they are put into a vector one by one.

use std::mem::discriminant;

use glass_ssa::{BinaryOp, Func, Op, UnaryOp, Value};
use rustc_hash::FxHashMap;

use super::FEWEST_BYTES;
use super::seeds::{FEWEST_TERMS, Root, is_lane, terms_and_links};
use crate::analysis::memory::Address;

/// The most packs in a tree.
const MOST_PACKS: usize = 48;

/// How many instructions deep a tree may be.
const DEEPEST: usize = 16;

pub struct Tree {
    pub root: Root,
    /// The stores, or the terms.
    pub members: Vec<Value>,
    /// Each comes after its operands, so the last is what is stored or added up.
    pub packs: Vec<Pack>,
    /// The last member in the order of the code.
    pub last: Value,
}

pub struct Pack {
    pub lanes: Vec<Value>,
    pub kind: Kind,
    /// Their positions in [`Tree::packs`].
    pub operands: Vec<usize>,
    /// If the vector does the work of its lanes, the last of them. It will stand there.
    pub place: Option<Value>,
}

/// How the vector is made.
#[derive(Clone, PartialEq, Eq)]
pub enum Kind {
    Constant,
    Splat,
    /// Lane by lane.
    Gather,
    /// The lanes are loads from adjacent addresses.
    Load,
    /// They are these lanes of the operand.
    Shuffle(Vec<u32>),
    /// They all have one operation.
    Alike,
    /// Some add and some subtract.
    Alternating,
}

impl Tree {
    /// The tree for some members of a seed, unless it plainly cannot pay.
    pub fn grow(
        func: &Func,
        positions: &FxHashMap<Value, u32>,
        root: Root,
        members: &[Value],
    ) -> Option<Tree> {
        // An earlier tree may have taken some of them.
        if members.iter().any(|&member| func.is_deleted(member)) {
            return None;
        }
        let lanes: Vec<Value> = match root {
            Root::Stores => members.iter().map(|&store| func.arg(store, 1)).collect(),
            Root::Sum(last) if members.len() >= FEWEST_TERMS && has_terms(func, last, members) => {
                members.to_vec()
            }
            Root::Sum(_) => return None,
        };
        if func.ty(lanes[0]).bytes() * (lanes.len() as u64) < FEWEST_BYTES {
            return None;
        }
        let mut grower = Grower { func, positions, packs: Vec::new() };
        let top = grower.pack(lanes, 0);
        if grower.packs[top].kind == Kind::Gather {
            return None;
        }
        let last = grower.last_of(members)?;
        Some(Tree { root, members: members.to_vec(), packs: grower.packs, last })
    }

    /// The packs that load.
    pub fn loads(&self) -> impl Iterator<Item = &Pack> {
        self.packs.iter().filter(|pack| pack.kind == Kind::Load)
    }
}

/// Whether a sum still has each of these terms, as often as it is listed.
fn has_terms(func: &Func, last: Value, members: &[Value]) -> bool {
    if func.is_deleted(last) || !matches!(func.op(last), Op::Binary(_)) {
        return false;
    }
    let (terms, _) = terms_and_links(func, last);
    let count = |list: &[Value], value| list.iter().filter(|&&it| it == value).count();
    members.iter().all(|&member| count(members, member) <= count(&terms, member))
}

struct Grower<'a> {
    func: &'a Func,
    positions: &'a FxHashMap<Value, u32>,
    packs: Vec<Pack>,
}

impl Grower<'_> {
    /// Adds a pack after its operands, unless it is there already, and gives its position.
    fn pack(&mut self, lanes: Vec<Value>, depth: usize) -> usize {
        if let Some(position) = self.packs.iter().position(|pack| pack.lanes == lanes) {
            return position;
        }
        let has_room = depth < DEEPEST && self.packs.len() < MOST_PACKS;
        let (kind, operands) = self.classify(&lanes, has_room);
        let operands = operands.into_iter().map(|lanes| self.pack(lanes, depth + 1)).collect();
        let does_work = matches!(kind, Kind::Load | Kind::Alike | Kind::Alternating);
        let place = self.last_of(&lanes).filter(|_| does_work);
        self.packs.push(Pack { lanes, kind, operands, place });
        self.packs.len() - 1
    }

    /// The last of some instructions, if all are in the block.
    fn last_of(&self, values: &[Value]) -> Option<Value> {
        let mut last = None;
        for &value in values {
            last = last.max(Some((*self.positions.get(&value)?, value)));
        }
        last.map(|(_, value)| value)
    }

    /// How to make a vector of these lanes, and from which packs.
    fn classify(&self, lanes: &[Value], has_room: bool) -> (Kind, Vec<Vec<Value>>) {
        let func = self.func;
        // A choice asks for its comparisons only if they are alike, and cannot do without them.
        if matches!(func.op(lanes[0]), Op::Compare(_)) {
            return (Kind::Alike, self.operands(lanes));
        }
        if lanes.iter().all(|&lane| func.as_bits(lane).is_some()) {
            return (Kind::Constant, Vec::new());
        }
        if lanes.iter().all(|&lane| lane == lanes[0]) {
            return (Kind::Splat, Vec::new());
        }
        if self.last_of(lanes).is_none() {
            return (Kind::Gather, Vec::new());
        }
        if let Some(loads) = adjacent_loads(func, lanes) {
            if loads == lanes {
                return (Kind::Load, Vec::new());
            }
            let pick = |lane| {
                loads.iter().position(|load| load == lane).expect("it is one of them") as u32
            };
            return (Kind::Shuffle(lanes.iter().map(pick).collect()), vec![loads]);
        }
        if has_room && self.are_alike(lanes) {
            (Kind::Alike, self.operands(lanes))
        } else if has_room && alternate(func, lanes) {
            (Kind::Alternating, self.operands(lanes))
        } else {
            (Kind::Gather, Vec::new())
        }
    }

    /// Whether the lanes have one operation, which vectors have too.
    fn are_alike(&self, lanes: &[Value]) -> bool {
        use UnaryOp::*;
        let func = self.func;
        let op = func.op(lanes[0]);
        let Some(&first) = func.args(lanes[0]).first() else { return false };
        let is_like =
            |&lane: &Value| func.op(lane) == op && func.ty(func.arg(lane, 0)) == func.ty(first);
        if !lanes.iter().all(is_like) {
            return false;
        }
        match op {
            Op::Unary(op) => matches!(op, Neg | Not | FNeg | FAbs | FSqrt),
            Op::Binary(op) => !op.is_division(),
            Op::Convert(_) | Op::Compare(_) => is_lane(func.ty(first)),
            Op::Select => {
                let conditions: Vec<Value> = lanes.iter().map(|&lane| func.arg(lane, 0)).collect();
                matches!(func.op(first), Op::Compare(_))
                    && self.last_of(&conditions).is_some()
                    && self.are_alike(&conditions)
            }
            _ => false,
        }
    }

    /// A pack for each operand. Where two may change places, they go as best matches the lane before.
    fn operands(&self, lanes: &[Value]) -> Vec<Vec<Value>> {
        let func = self.func;
        let mut packs = vec![Vec::new(); func.args(lanes[0]).len()];
        for (index, &lane) in lanes.iter().enumerate() {
            let mut args = func.args(lane).to_vec();
            if index > 0 && matches!(func.op(lane), Op::Binary(op) if op.is_commutative()) {
                let [left, right] = [0, 1].map(|side| packs[side][index - 1]);
                let score = |a, b| likeness(func, left, a, 2) + likeness(func, right, b, 2);
                if score(args[1], args[0]) > score(args[0], args[1]) {
                    args.swap(0, 1);
                }
            }
            for (pack, arg) in packs.iter_mut().zip(args) {
                pack.push(arg);
            }
        }
        packs
    }
}

/// The loads among the lanes in the order of their addresses, if that is all and they fill a vector.
fn adjacent_loads(func: &Func, lanes: &[Value]) -> Option<Vec<Value>> {
    let mut loads = Vec::new();
    for &lane in lanes {
        loads.push((gap_between(func, lanes[0], lane)?, lane));
    }
    loads.sort_unstable();
    loads.dedup();
    let size = func.ty(lanes[0]).bytes() as i64;
    let is_adjacent = loads.windows(2).all(|pair| pair[1].0.wrapping_sub(pair[0].0) == size);
    (is_adjacent && loads.len().is_power_of_two())
        .then(|| loads.into_iter().map(|it| it.1).collect())
}

/// How many bytes past one plain load another is.
fn gap_between(func: &Func, first: Value, second: Value) -> Option<i64> {
    let address = |value| match func.op(value) {
        Op::Load(access) if access.is_plain() => Some(Address::of(func, func.arg(value, 0))),
        _ => None,
    };
    address(second)?.distance_from(address(first)?)
}

/// Whether each lane is a sum or a difference.
fn alternate(func: &Func, lanes: &[Value]) -> bool {
    use BinaryOp::*;
    let has = |ops: &[BinaryOp; 2]| {
        lanes.iter().all(|&lane| ops.map(Op::Binary).contains(&func.op(lane)))
    };
    [[Add, Sub], [FAdd, FSub]].iter().any(has)
}

/// How well `next` would follow `value` in a pack, looking this far into their operands.
fn likeness(func: &Func, value: Value, next: Value, depth: u32) -> u32 {
    if gap_between(func, value, next) == Some(func.ty(value).bytes() as i64) {
        return 4;
    }
    if value == next {
        return 3;
    }
    let op = func.op(value);
    if op != func.op(next) || !op.is_pure() || depth == 0 {
        return u32::from(discriminant(&op) == discriminant(&func.op(next)));
    }
    let operands = func.args(value).iter().zip(func.args(next));
    1 + operands.map(|(&a, &b)| likeness(func, a, b, depth - 1)).sum::<u32>()
}
