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
use rustc_hash::FxHashMap;

use super::accesses::Accesses;

/// Such a branch for one variable, and the load that it leads to.
pub fn branch_to_blame(func: &Func, accesses: &Accesses) -> Option<(Value, Value)> {
    let first_access = first_accesses(func, accesses);
    let is_untouched = |block: &Block| first_access[*block].is_none();

    let assigning = accesses.assignments.iter().map(|&assignment| func.home(assignment));
    let maybe_assigned = reached(func, assigning, |block| func.successors(block).iter().copied());

    // From these blocks some path stores, or leaves the function, before it loads.
    let safe = func.blocks().filter(|&block| match first_access[block] {
        Some((_, assigns)) => assigns,
        None => func.successors(block).is_empty(),
    });
    let has_way_out = reached(func, safe, |block| func.predecessors(block).filter(is_untouched));

    func.blocks().filter(|&block| !maybe_assigned[block]).find_map(|block| {
        let doomed = outcomes(func, block).iter().find(|&&outcome| !has_way_out[outcome])?;
        func.successors(block).iter().find(|&&outcome| has_way_out[outcome])?;
        let ahead = reached(func, [*doomed], |block| {
            func.successors(block).iter().copied().filter(move |_| is_untouched(&block))
        });
        let (load, _) = func.blocks().filter(|&it| ahead[it]).find_map(|it| first_access[it])?;
        Some((func.terminator(block), load))
    })
}

/// Each block's first access, and whether that is an assignment.
fn first_accesses(func: &Func, accesses: &Accesses) -> IndexVec<Block, Option<(Value, bool)>> {
    let kinds: FxHashMap<Value, bool> = accesses.all().collect();
    let mut first = func.block_table(None);
    for block in accesses.all().map(|(access, _)| func.home(access)) {
        let search = || func.instructions(block).find_map(|it| Some((it, *kinds.get(&it)?)));
        first[block] = first[block].or_else(search);
    }
    first
}

/// The ways out of a block that could be taken. The cases of `switch (n % 3)` often cover all that
/// can happen, so there we do not count the default.
fn outcomes(func: &Func, block: Block) -> &[Block] {
    let last = func.terminator(block);
    match func.op(last) {
        Op::Switch(_) if matches!(func.op(func.arg(last, 0)), Op::Binary(_)) => {
            &func.successors(block)[1..]
        }
        Op::Branch(_) | Op::Switch(_) => func.successors(block),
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
