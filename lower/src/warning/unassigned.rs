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
use glass_ssa::{Func, Value};

use super::accesses::Accesses;

/// A load that some path reaches without passing a store.
pub struct Doubt {
    /// The variable's position among those that were searched.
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

/// For each of `variables` that has one, the first read that may come before any assignment.
pub fn doubtful_reads(func: &Func, variables: &[Accesses]) -> Vec<Doubt> {
    let mut events = func.value_table(Vec::new());
    for (variable, accesses) in variables.iter().enumerate() {
        accesses.all().for_each(|(value, assigns)| events[value].push((variable, assigns)));
    }
    let mut at_end = func.block_table(None::<Assigned>);
    let (mut found, mut reported) = (Vec::new(), FixedBitSet::with_capacity(variables.len()));
    for block in func.reverse_postorder().iter() {
        let paths = func.predecessors(block).filter_map(|it| at_end[it].as_ref());
        let mut assigned = meet(paths, variables.len());
        for value in func.instructions(block) {
            for &(variable, assigns) in &events[value] {
                if assigns {
                    assigned.on_some_path.insert(variable);
                    assigned.on_every_path.insert(variable);
                } else if !assigned.on_every_path[variable] && !reported.put(variable) {
                    let is_certain = !assigned.on_some_path[variable]
                        && precedes_all(func, value, &variables[variable].assignments);
                    found.push(Doubt { variable, load: value, is_certain });
                }
            }
        }
        at_end[block] = Some(assigned);
    }
    found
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
fn precedes_all(func: &Func, load: Value, assignments: &[Value]) -> bool {
    let dominators = func.dominators();
    assignments.iter().all(|&it| dominators.dominates(func.home(load), func.home(it)))
}
