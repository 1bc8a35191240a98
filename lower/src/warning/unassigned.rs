//! Finding the reads of variables that may have no value yet.
//!
//! One pass in reverse postorder carries two sets along the forward edges: the variables that *some*
//! path has assigned, and those that *every* path has. Where paths meet, the first is a union and the
//! second an intersection.
//!
//! ```text
//! int x, y;                  some     every
//! if (c) x = 1;              x        —
//! return x + y;              y is uninitialized, and x may be
//! ```

use fixedbitset::FixedBitSet;
use glass_ssa::{Func, Op, Value};
use rustc_hash::FxHashMap;

/// A load that some path reaches without passing a store.
pub struct Doubt {
    /// The variable's position among the slots that were searched.
    pub variable: usize,
    pub load: Value,
    /// Whether every path does, the first time that it comes here.
    pub is_certain: bool,
}

/// Which variables have been assigned on the way to some point.
#[derive(Clone)]
struct Assigned {
    on_some_path: FixedBitSet,
    on_every_path: FixedBitSet,
}

/// For each of `slots` that has one, the first load that may come before any store.
pub fn doubtful_reads(func: &Func, slots: &[Value]) -> Vec<Doubt> {
    let numbers: FxHashMap<Value, usize> = slots.iter().copied().zip(0..).collect();
    let mut at_end = func.block_table(None::<Assigned>);
    let (mut found, mut reported) = (Vec::new(), FixedBitSet::with_capacity(slots.len()));
    for block in func.reverse_postorder().iter() {
        let mut assigned =
            meet(func.predecessors(block).filter_map(|it| at_end[it].as_ref()), slots.len());
        for value in func.instructions(block) {
            let Some(&number) = func.args(value).first().and_then(|it| numbers.get(it)) else {
                continue;
            };
            if matches!(func.op(value), Op::Store(_)) {
                assigned.on_some_path.insert(number);
                assigned.on_every_path.insert(number);
            } else if !assigned.on_every_path[number]
                && is_used(func, value)
                && !reported.put(number)
            {
                let is_certain = !assigned.on_some_path[number] && precedes_all_stores(func, value);
                found.push(Doubt { variable: number, load: value, is_certain });
            }
        }
        at_end[block] = Some(assigned);
    }
    found
}

/// `(void) x` does not use the value. Nor does `int x = x;`, which is how a programmer tells gcc
/// that `x` needs no warning.
pub fn is_used(func: &Func, load: Value) -> bool {
    let puts_it_back =
        |user| matches!(func.op(user), Op::Store(_)) && func.arg(user, 0) == func.arg(load, 0);
    !func.users(load).all(puts_it_back)
}

fn meet<'s>(mut paths: impl Iterator<Item = &'s Assigned>, variables: usize) -> Assigned {
    let none = || FixedBitSet::with_capacity(variables);
    let first = paths
        .next()
        .cloned()
        .unwrap_or_else(|| Assigned { on_some_path: none(), on_every_path: none() });
    paths.fold(first, |mut all, path| {
        all.on_some_path.union_with(&path.on_some_path);
        all.on_every_path.intersect_with(&path.on_every_path);
        all
    })
}

/// A store later in a loop could still come first, as in `if (i > 0) use(last); last = i;`. It
/// cannot if every path to it passes the load, as in `sum += i`.
fn precedes_all_stores(func: &Func, load: Value) -> bool {
    let dominators = func.dominators();
    let mut stores =
        func.users(func.arg(load, 0)).filter(|&user| matches!(func.op(user), Op::Store(_)));
    stores.all(|store| dominators.dominates(func.home(load), func.home(store)))
}
