//! Where a variable needs phis.
//!
//! A store rules over the blocks that its block dominates. Just past them, on its *dominance
//! frontier*, paths that saw the store meet paths that may not have, and a phi must choose. That
//! phi is itself a new definition, with a frontier of its own, so the search is repeated until
//! nothing is added. A phi where the variable is dead would never be read, and is left out.

use glass_ssa::{Block, Frontiers, Func};
use rustc_hash::FxHashSet;

/// The iterated dominance frontier of the blocks that store, pruned to where the variable is live.
pub fn phi_blocks(frontiers: &Frontiers, stores: &[Block], live: &FxHashSet<Block>) -> Vec<Block> {
    let mut placed = Vec::new();
    let mut seen = FxHashSet::default();
    let mut definitions = stores.to_vec();
    while let Some(block) = definitions.pop() {
        for &join in frontiers.of(block) {
            if live.contains(&join) && seen.insert(join) {
                placed.push(join);
                definitions.push(join);
            }
        }
    }
    placed
}

/// The blocks at whose start the variable is live: those that `read` it before any store, and
/// those from which such a block can be reached without passing a store.
pub fn live_blocks(func: &Func, reads: &[Block], stores: &[Block]) -> FxHashSet<Block> {
    let stores: FxHashSet<Block> = stores.iter().copied().collect();
    let mut live = FxHashSet::default();
    let mut pending = reads.to_vec();
    while let Some(block) = pending.pop() {
        if live.insert(block) {
            pending.extend(func.predecessors(block).filter(|from| !stores.contains(from)));
        }
    }
    live
}
