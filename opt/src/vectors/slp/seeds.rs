//! Where trees start: at stores to adjacent addresses, and at the terms of a long sum.

use glass_ssa::{BinaryOp, Block, Flags, Func, Op, Type, Value};
use smallvec::SmallVec;

use super::FEWEST_BYTES;
use crate::analysis::memory::Address;

/// The fewest terms that are worth adding up in a vector.
pub const FEWEST_TERMS: usize = 4;

/// The most that are looked at.
const MOST_TERMS: usize = 256;

/// Some instructions that could be the lanes of a vector, in order.
pub struct Seed {
    pub root: Root,
    pub members: Vec<Value>,
}

/// What becomes of the lanes.
#[derive(Clone, Copy)]
pub enum Root {
    /// The members are stores.
    Stores,
    /// The members are terms of the sum that ends with this instruction. Any associative operator
    /// makes a sum.
    Sum(Value),
}

/// The seeds of a block.
pub fn find(func: &Func, block: Block) -> Vec<Seed> {
    let mut stores = SmallVec::<[Value; 8]>::new();
    let mut seeds = Vec::new();
    for value in func.instructions(block) {
        match func.op(value) {
            Op::Store(access) if access.is_plain() && is_lane(func.ty(func.arg(value, 1))) => {
                stores.push(value)
            }
            Op::Binary(_) => seeds.extend(sum_ending_at(func, value)),
            _ => {}
        }
    }
    if stores.len() > 1 {
        seeds.splice(0..0, adjacent_stores(func, &stores));
    }
    seeds
}

/// Whether there are vectors of this type.
pub fn is_lane(ty: Type) -> bool {
    ty.vector(2).is_some()
}

fn adjacent_stores(func: &Func, stores: &[Value]) -> Vec<Seed> {
    let place = |store: Value| {
        let Address { base, index, offset } = Address::of(func, func.arg(store, 0));
        ((base, index.map(|it| (it.value, it.scale)), func.ty(func.arg(store, 1))), offset, store)
    };
    let mut places: SmallVec<[_; 8]> = stores.iter().map(|&store| place(store)).collect();
    places.sort_unstable();

    let mut seeds = Vec::new();
    for run in places.chunk_by(|a, b| a.0 == b.0 && b.1.wrapping_sub(a.1) == a.0.2.bytes() as i64) {
        let ((_, _, ty), ..) = run[0];
        if run.len() > 1 && run.len() as u64 * ty.bytes() >= FEWEST_BYTES {
            seeds.push(Seed { root: Root::Stores, members: run.iter().map(|it| it.2).collect() });
        }
    }
    seeds
}

/// The terms of the commonest kind, if an instruction ends a long sum.
fn sum_ending_at(func: &Func, last: Value) -> Option<Seed> {
    let is_long =
        is_link(func, last) && func.args(last).iter().any(|&arg| continues(func, arg, last));
    if !is_long || matches!(func.uses(last), [link] if continues(func, last, link.user)) {
        return None;
    }
    let (terms, _) = terms_and_links(func, last);
    let is_here = |term: Value| func.block_of(term) == func.block_of(last);
    let alike = |model: Value| {
        let kind = move |value: Value| std::mem::discriminant(&func.op(value));
        terms.iter().copied().filter(move |&term| is_here(term) && kind(term) == kind(model))
    };
    // The commonest kind is likely to be in the middle, since what is odd comes first or last.
    if terms.len() < FEWEST_TERMS {
        return None;
    }
    let members: Vec<Value> = alike(terms[terms.len() / 2]).collect();
    (members.len() >= FEWEST_TERMS).then_some(Seed { root: Root::Sum(last), members })
}

/// The terms of a sum from left to right, and the instructions that add them.
pub fn terms_and_links(func: &Func, last: Value) -> (Vec<Value>, Vec<Value>) {
    let mut terms = Vec::new();
    let mut links = vec![last];
    let mut pending = vec![(func.arg(last, 1), last), (func.arg(last, 0), last)];
    while let Some((value, user)) = pending.pop() {
        if links.len() < MOST_TERMS && continues(func, value, user) {
            links.push(value);
            pending.extend([(func.arg(value, 1), value), (func.arg(value, 0), value)]);
        } else {
            terms.push(value);
        }
    }
    (terms, links)
}

/// Whether an instruction may be regrouped with others like it.
fn is_link(func: &Func, value: Value) -> bool {
    let may_regroup = match func.op(value) {
        Op::Binary(BinaryOp::FAdd) => func.flags(value).contains(Flags::REGROUP),
        Op::Binary(op) => op.is_associative(),
        _ => false,
    };
    may_regroup && is_lane(func.ty(value))
}

/// Whether a value is a part of the same sum as its user, and of nothing else.
fn continues(func: &Func, value: Value, user: Value) -> bool {
    func.op(value) == func.op(user)
        && func.uses(value).len() == 1
        && func.block_of(value) == func.block_of(user)
        && is_link(func, value)
        && is_link(func, user)
}
