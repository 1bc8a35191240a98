//! Whether a tree pays: the scalars that it makes dead, less the vectors that it needs.
//!
//! What a vector instruction costs depends on its operands, as with a shift by a constant. So the tree
//! is written into a trial function, and the vector unit is asked about each instruction there.

use std::cmp::Reverse;

use glass_ssa::{BinaryOp, Builder, Conversion, Func, Op, Position, Signature, UnaryOp, Value};
use rustc_hash::FxHashSet;

use super::emit::{Writer, write};
use super::seeds::Root;
use super::tree::{Kind, Pack, Tree};
use super::{LEAST_GAIN, Site};
use crate::scalar::dce::delete_if_unused;

/// About how many scalar instructions a tree saves, unless its vectors plainly cost too much.
pub fn saving(func: &Func, site: &Site, tree: &Tree) -> Option<i64> {
    let at_root = match tree.root {
        Root::Stores => tree.members.len(),
        Root::Sum(_) => tree.members.len() - 1,
    };
    let saved = at_root as u32
        + dying(func, site, tree).into_iter().map(|it| scalar_cost(func, it)).sum::<u32>();
    let saving = i64::from(saved) - i64::from(risk(tree));
    let least: usize = tree.packs.iter().map(|pack| least_cost(func, site, pack)).sum();
    (saving - 1 - least as i64 >= LEAST_GAIN).then_some(saving)
}

/// A quick guess at the cost of a pack, which errs on the low side.
fn least_cost(func: &Func, site: &Site, pack: &Pack) -> usize {
    let model = pack.lanes[0];
    let bytes = func.ty(model).bytes() as usize * pack.lanes.len();
    match pack.kind {
        Kind::Gather => pack.lanes.iter().filter(|it| site.positions.contains_key(it)).count(),
        Kind::Alike if matches!(func.op(model), Op::Compare(_)) => 0,
        Kind::Load | Kind::Alike | Kind::Alternating => bytes.div_ceil(site.unit.bytes as usize),
        Kind::Constant | Kind::Splat | Kind::Shuffle(_) => 0,
    }
}

/// The scalars that only the tree needs.
fn dying(func: &Func, site: &Site, tree: &Tree) -> Vec<Value> {
    let lanes_of = |wanted: fn(&Kind) -> bool| {
        tree.packs
            .iter()
            .filter(move |pack| wanted(&pack.kind))
            .flat_map(|pack| pack.lanes.iter().copied())
    };
    let needed: FxHashSet<Value> =
        lanes_of(|kind| matches!(kind, Kind::Splat | Kind::Gather)).collect();
    let mut lanes: Vec<Value> =
        lanes_of(|kind| matches!(kind, Kind::Load | Kind::Alike | Kind::Alternating)).collect();
    lanes.sort_unstable_by_key(|lane| Reverse(site.positions[lane]));
    lanes.dedup();

    // Users come first. A term has one use in the sum, which goes.
    let is_term = |lane: &Value| matches!(tree.root, Root::Sum(_)) && tree.members.contains(lane);
    let mut dead: FxHashSet<Value> = FxHashSet::default();
    if let Root::Stores = tree.root {
        dead.extend(&tree.members);
    }
    lanes.retain(|&lane| {
        let others = func.users(lane).filter(|user| !dead.contains(user)).take(2).count();
        let dies = !needed.contains(&lane) && others <= usize::from(is_term(&lane));
        if dies {
            dead.insert(lane);
        }
        dies
    });
    lanes
}

fn scalar_cost(func: &Func, value: Value) -> u32 {
    use Conversion::*;
    match func.op(value) {
        Op::Convert(Truncate) => 0,
        Op::Convert(ZeroExtend | SignExtend)
            if matches!(func.op(func.arg(value, 0)), Op::Load(_)) =>
        {
            0
        }
        Op::Binary(BinaryOp::FDiv) | Op::Unary(UnaryOp::FSqrt) => 4,
        _ => 1,
    }
}

/// Another function may have stored the lanes just now, one by one, and then a wide load stalls.
/// With only two lanes there is little to set against that.
fn risk(tree: &Tree) -> u32 {
    tree.loads().filter(|pack| pack.lanes.len() == 2).count() as u32
}

/// About how many instructions the vectors take.
pub fn vector_cost(func: &Func, site: &Site, tree: &Tree) -> u32 {
    let loops = func.loops();
    let around = loops.innermost(site.block);
    let is_fixed = |value| {
        around.is_some_and(|id| func.block_of(value).is_none_or(|it| !loops.contains(id, it)))
    };
    let scratch = Func::new(func.name, Signature::of(&[], &[]), func.span);
    let mut trial = Trial { source: func, scratch, scalars: Vec::new() };
    write(&mut trial, tree);

    // A choice that has become a minimum needs no comparison.
    let Trial { mut scratch, scalars, .. } = trial;
    let written: Vec<Value> = scratch.all_instructions().collect();
    for &value in &written[..written.len() - 1] {
        delete_if_unused(&mut scratch, value);
    }

    // In a loop, what does not change will be lifted out.
    let mut lifted: FxHashSet<Value> =
        scalars.into_iter().filter(|it| is_fixed(it.0)).map(|it| it.1).collect();
    let mut cost = 0;
    for value in scratch.all_instructions().filter(|&it| !matches!(scratch.op(it), Op::Param(_))) {
        let stays_put = |arg: &Value| lifted.contains(arg) || scratch.op(*arg).is_immediate();
        if scratch.can_speculate(value) && scratch.args(value).iter().all(stays_put) {
            lifted.insert(value);
        } else {
            cost += site.unit.cost(&scratch, value);
        }
    }
    // A constant must be loaded, though one load serves any number of lanes that are all alike.
    for pack in tree.packs.iter().filter(|pack| pack.kind == Kind::Constant) {
        let bytes = func.ty(pack.lanes[0]).bytes() as u32 * pack.lanes.len() as u32;
        let is_uniform = pack.lanes.iter().all(|&lane| lane == pack.lanes[0]);
        cost += if is_uniform { 1 } else { bytes.div_ceil(site.unit.bytes) };
    }
    cost
}

/// Writes into a function of its own, which has a parameter for each scalar.
struct Trial<'a> {
    source: &'a Func,
    scratch: Func,
    /// Each scalar, and its parameter.
    scalars: Vec<(Value, Value)>,
}

impl Writer for Trial<'_> {
    fn before(&mut self, _: Value) -> Builder<'_> {
        self.scratch.build(Position::End(self.scratch.entry()), self.source.span)
    }

    fn source(&self) -> &Func {
        self.source
    }

    fn scalar(&mut self, value: Value) -> Value {
        let op = Op::Param(self.scalars.len() as u32);
        let ty = self.source.ty(value);
        let param = self.before(value).emit(op, ty, &[]);
        self.scalars.push((value, param));
        param
    }
}
