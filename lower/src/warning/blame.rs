//! Telling the doubts that deserve a warning from those that do not.
//!
//! Most paths on which a variable is read before it is assigned can never be taken, because their
//! conditions contradict each other:
//!
//! ```text
//! if (c) x = 1;                       if (c) x = 1;
//! if (c) use(x);      sound           use(x);             wrong whenever c is false
//! ```
//!
//! We do not reason about conditions. We look for *one* branch that comes before every assignment,
//! and after one of whose outcomes the read is inevitable. Then either the program is wrong or that
//! outcome is impossible, and its author will want to know of both.

use glass_ssa::{Block, Func, Op, Value};
use index_vec::IndexVec;

use super::unassigned::is_used;

/// Such a branch for the variable in `slot`, and the load that it leads to.
pub fn branch_to_blame(func: &Func, slot: Value) -> Option<(Value, Value)> {
    let is_store = |access: Value| matches!(func.op(access), Op::Store(_));
    let first_access = first_accesses(func, slot);
    let is_untouched = |block: &Block| first_access[*block].is_none();

    let assigning = func.users(slot).filter(|&it| is_store(it)).map(|store| func.home(store));
    let maybe_assigned = reached(func, assigning, |block| func.successors(block).iter().copied());

    // From these blocks some path stores, or leaves the function, before it loads.
    let safe = func.blocks().filter(|&block| match first_access[block] {
        Some(access) => is_store(access),
        None => func.successors(block).is_empty(),
    });
    let has_way_out = reached(func, safe, |block| func.predecessors(block).filter(is_untouched));

    func.blocks().filter(|&block| !maybe_assigned[block]).find_map(|block| {
        let doomed = outcomes(func, block).iter().find(|&&outcome| !has_way_out[outcome])?;
        func.successors(block).iter().find(|&&outcome| has_way_out[outcome])?;
        let ahead = reached(func, [*doomed], |block| {
            func.successors(block).iter().copied().filter(move |_| is_untouched(&block))
        });
        let load = func.blocks().filter(|&it| ahead[it]).find_map(|it| first_access[it])?;
        Some((func.terminator(block), load))
    })
}

/// Where each block first stores to `slot`, or uses what is there.
fn first_accesses(func: &Func, slot: Value) -> IndexVec<Block, Option<Value>> {
    let is_access = |&value: &Value| {
        func.args(value).first() == Some(&slot)
            && (matches!(func.op(value), Op::Store(_)) || is_used(func, value))
    };
    let mut first = func.block_table(None);
    for block in func.users(slot).map(|user| func.home(user)) {
        first[block] = first[block].or_else(|| func.instructions(block).find(is_access));
    }
    first
}

/// The ways out of a block that are surely meant to be taken. The default of a `switch` is not one,
/// for the cases often cover all that can happen.
fn outcomes(func: &Func, block: Block) -> &[Block] {
    match func.op(func.terminator(block)) {
        Op::Branch(_) => func.successors(block),
        Op::Switch(_) => &func.successors(block)[1..],
        _ => &[],
    }
}

/// The blocks of `starts`, and all that `next` leads to from them.
fn reached<I: Iterator<Item = Block>>(
    func: &Func,
    starts: impl IntoIterator<Item = Block>,
    next: impl Fn(Block) -> I,
) -> IndexVec<Block, bool> {
    let (mut is_reached, mut pending) = (func.block_table(false), Vec::from_iter(starts));
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut is_reached[block], true) {
            pending.extend(next(block));
        }
    }
    is_reached
}
