//! `slp`: does like operations on neighbouring members or elements as one.
//!
//! ```text
//! p->x = a.x + s * b.x;
//! p->y = a.y + s * b.y;        =>        p->xy = a.xy + <s, s> * b.xy;
//! ```
//!
//! Larsen and Amarasinghe called this *superword-level parallelism*. It needs no loop. The pass looks
//! in each block for [`seeds`]: stores to adjacent addresses, or the terms of a long sum. From each
//! it grows a [`tree`] of *packs* up through the operands, for as long as the lanes are alike. If
//! [`memory`] allows the accesses to be brought together, and the [`cost`] is less, it [`emit`]s them.
//!
//! A scalar that something else needs simply stays, and so counts as no saving.

mod cost;
mod emit;
mod memory;
mod remarks;
mod seeds;
mod tree;

use glass_ssa::{Block, Func, Position, Value};
use rustc_hash::FxHashMap;

use super::VectorUnit;
use crate::Context;
use crate::analysis::memory::Aliases;
use seeds::{Root, Seed};
use tree::Tree;

/// The most lanes in a tree.
const MOST_LANES: usize = 16;

/// The fewest bytes that a seed must fill.
const FEWEST_BYTES: u64 = 8;

/// The fewest instructions that a tree must save. The costs are too rough to trust for less.
const LEAST_GAIN: i64 = 2;

/// Vectorizes the straight-line code of each block.
pub fn run(func: &mut Func, context: &Context) {
    let mut seeded = Vec::new();
    for block in func.reverse_postorder().iter() {
        let seeds = seeds::find(func, block);
        if !seeds.is_empty() {
            seeded.push((block, seeds));
        }
    }
    if seeded.is_empty() {
        return;
    }
    let Some(unit) = VectorUnit::of(func, context) else { return };
    let aliases = std::cell::OnceCell::new();
    for (block, seeds) in seeded {
        let positions = func.instructions(block).zip(0..).collect();
        let site = Site { block, positions, unit, context, aliases: &aliases };
        for seed in seeds {
            site.cover(func, seed);
        }
    }
}

/// The block that is being worked on.
struct Site<'a, 'g> {
    block: Block,
    /// Where each instruction stood before any change.
    positions: FxHashMap<Value, u32>,
    unit: VectorUnit,
    context: &'a Context<'g>,
    aliases: &'a std::cell::OnceCell<Aliases<'g>>,
}

/// Why a tree that would pay is not used.
enum Obstacle {
    /// The first access cannot be put off until after the second instruction.
    Order(Value, Value),
    /// The load would have to wait for the store to reach the cache.
    Stall(Value, Value),
}

impl<'g> Site<'_, 'g> {
    /// Takes from the front of a seed the longest piece that works, again and again.
    fn cover(&self, func: &mut Func, seed: Seed) {
        let Seed { mut root, members } = seed;
        let mut rest = &members[..];
        let mut first_obstacle = None;
        let mut has_changed = false;
        let mut skipped: usize = 0;
        while rest.len() >= 2 {
            let widest = rest.len().min(MOST_LANES).ilog2();
            // Each failure in a row skips twice as far, so that a hopeless seed is soon done with.
            let mut taken = skipped.clamp(1, rest.len());
            skipped += taken;
            for count in (1..=widest).rev().map(|log| 1 << log) {
                match self.try_piece(func, &mut root, &rest[..count]) {
                    Ok(true) => {
                        taken = count;
                        skipped = 0;
                        has_changed = true;
                        break;
                    }
                    Ok(false) => {}
                    Err(obstacle) => _ = first_obstacle.get_or_insert(obstacle),
                }
            }
            rest = &rest[taken..];
        }
        if let Some(obstacle) = first_obstacle.filter(|_| !has_changed) {
            let explain = |func: &Func| remarks::refused(func, root, &members, &obstacle);
            func.decline("groups left scalar", func.span(members[0]), explain);
        }
    }

    /// Vectorizes some members of a seed, if that pays, and says whether it has.
    fn try_piece(
        &self,
        func: &mut Func,
        root: &mut Root,
        members: &[Value],
    ) -> Result<bool, Obstacle> {
        let Some(tree) = Tree::grow(func, &self.positions, *root, members) else {
            return Ok(false);
        };
        let Some(saving) = cost::saving(func, self, &tree) else { return Ok(false) };

        // To price the vectors takes longest. An obstacle is news only if they would have paid.
        let verdict = memory::check(func, self, &tree);
        if verdict.is_err() && !func.wants_remarks() {
            return Ok(false);
        }
        let gain = saving - i64::from(cost::vector_cost(func, self, &tree));
        if gain < LEAST_GAIN {
            return Ok(false);
        }
        verdict?;
        let explain = |func: &Func| remarks::packed(func, &tree, gain);
        if !func.begin_rewrite("groups vectorized", func.span(members[0]), explain) {
            return Ok(false);
        }
        let first_new = func.value_limit();
        *root = emit::replace(func, &tree);
        self.lift_invariants(func, first_new);
        Ok(true)
    }

    /// Takes the new splats and gathers out of the loop, if nothing in it changes them.
    fn lift_invariants(&self, func: &mut Func, first_new: usize) {
        let loops = func.loops();
        let Some(id) = loops.innermost(self.block) else { return };
        let [entry] = loops.entries(func, id)[..] else { return };
        for value in (first_new..func.value_limit()).map(Value::new) {
            let is_outside =
                |&it: &Value| func.block_of(it).is_none_or(|home| !loops.contains(id, home));
            if !is_outside(&value)
                && func.can_speculate(value)
                && func.args(value).iter().all(is_outside)
            {
                func.move_to(value, Position::End(entry.from));
            }
        }
    }

    /// Most functions never get as far as to ask.
    fn aliases(&self, func: &Func) -> &Aliases<'g> {
        self.aliases.get_or_init(|| self.context.analyses.aliases(func))
    }
}
