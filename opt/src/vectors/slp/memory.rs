//! Whether the accesses of a tree may be brought together, and would then be quick.
//!
//! A vector's load or store stands where the last of its lanes stood. So each of the others is put off,
//! and must pass nothing that it depends on.
//!
//! A processor hands a stored value straight to a later load, but only if one store has all the bytes.
//! A load that spans several must wait until they reach the cache, which takes a dozen cycles or more.

use glass_ssa::{Func, Op, Value};

use super::seeds::Root;
use super::tree::{Pack, Tree};
use super::{Obstacle, Site};
use crate::analysis::memory::Address;

/// The most instructions that are looked through, for a conflict or for a recent store.
const WINDOW: usize = 400;

/// In a loop, a store this many bytes from a load may be one that the next iterations load.
const NEARBY: i64 = 64;

/// Finds what stands in the way of a tree.
pub fn check(func: &Func, site: &Site, tree: &Tree) -> Result<(), Obstacle> {
    let aliases = site.aliases(func);
    let stores = if let Root::Stores = tree.root { &tree.members[..] } else { &[] };
    let location = |access| aliases.accessed_by(func, access).expect("an access has a location");
    for &store in stores {
        let written = location(store);
        put_off(func, store, tree.last, |later| {
            aliases.may_observe(func, &written, later)
                || aliases.may_overwrite(func, &written, later)
        })?;
    }
    for pack in tree.loads() {
        // The tree's own stores will all come after its loads.
        for &load in &pack.lanes {
            let read = location(load);
            let place = pack.place.expect("a load has a place");
            put_off(func, load, place, |later| {
                !stores.contains(&later) && aliases.may_overwrite(func, &read, later)
            })?;
        }
        if let Some(store) = stalling_store(func, site, pack, stores) {
            return Err(Obstacle::Stall(pack.lanes[0], store));
        }
    }
    Ok(())
}

/// Checks the instructions that an access would pass on its way to `place`.
fn put_off(
    func: &Func,
    access: Value,
    place: Value,
    conflicts: impl Fn(Value) -> bool,
) -> Result<(), Obstacle> {
    let way = std::iter::successors(Some(access), |&value| func.next(value));
    for (steps, later) in way.take_while(|&value| value != place).enumerate().skip(1) {
        // What is volatile, or may not return, is a mark that the outside can see.
        let op = func.op(later);
        let is_barrier = op.has_side_effects()
            && !op.is_lifetime()
            && !op.access().is_some_and(|it| it.is_plain());
        if steps == WINDOW || is_barrier || conflicts(later) {
            return Err(Obstacle::Order(access, later));
        }
    }
    Ok(())
}

/// A recent write that may have only some of the bytes of a wide load.
fn stalling_store(func: &Func, site: &Site, pack: &Pack, own_stores: &[Value]) -> Option<Value> {
    let first = pack.lanes[0];
    let address = Address::of(func, func.arg(first, 0));
    let size = func.ty(first).bytes() as i64 * pack.lanes.len() as i64;
    let loops = func.loops();
    let around = loops.innermost(site.block);

    // Recent is what comes earlier in the block, in those just before it, or anywhere in its loop.
    let earlier = std::iter::successors(pack.place, |&value| func.previous(value));
    let others = around.map_or(&[][..], |id| &loops[id].blocks).iter().copied();
    let elsewhere =
        func.predecessors(site.block).chain(others).flat_map(|it| func.instructions_backward(it));
    let stalls = |&write: &Value| match func.op(write) {
        // A callee that is handed a local fills it a member at a time.
        Op::Call(_) => {
            matches!(func.op(address.base), Op::Slot(_)) && func.args(write).contains(&address.base)
        }
        Op::Store(_) if !own_stores.contains(&write) => {
            let stored = Address::of(func, func.arg(write, 0));
            let length = func.ty(func.arg(write, 1)).bytes() as i64;
            match stored.distance_from(address) {
                Some(start) => {
                    -length < start && start < size && (start > 0 || start + length < size)
                }
                // An index that we cannot compare may be the same.
                None => stored.base == address.base && length < size,
            }
        }
        _ => false,
    };
    if let Some(write) = earlier.take(WINDOW).chain(elsewhere.take(WINDOW)).find(stalls) {
        return Some(write);
    }

    // The tree's own store will be wide too. But a later iteration may load across two of those.
    let &store = own_stores.first().filter(|_| around.is_some())?;
    let gap = Address::of(func, func.arg(store, 0)).distance_from(address)?;
    (gap.unsigned_abs() < NEARBY as u64 && gap % size != 0).then_some(store)
}
