//! The cost model: what an iteration costs, with vectors and without.
//!
//! It writes the vector loop for each number of lanes into an empty function, and counts what the
//! machine would need for that. So it cannot disagree with what is written in the end. The unit is one
//! simple instruction, of which a processor does several at once. Two more things are counted:
//!
//! - A total must wait for its value from the round before, however little else there is to do.
//! - Vectors that do not fit in the registers go to the stack and back.

use glass_ssa::{BinaryOp, Block, Conversion, Func, Op, Type, UnaryOp, Value};
use rustc_hash::FxHashMap;

use super::Study;
use super::kernel::Carried;
use super::write::{Trial, trial};
use crate::analysis::shape::Shape;
use crate::vectors::VectorUnit;

/// What counting and testing cost in each iteration or round.
const LOOP_OVERHEAD: f64 = 2.0;

/// How long a number takes to go through one operation, if it is a float and if not.
const FLOAT_LATENCY: f64 = 12.0;
const INTEGER_LATENCY: f64 = 6.0;

/// What a branch in the body costs. It is taken to be well predicted, so that vectors never lose.
const BRANCH: f64 = 1.5;

/// How many iterations an inner loop is taken to have.
const INNER_ITERATIONS: f64 = 16.0;

/// What a loop of so many lanes costs.
#[derive(Clone, Copy)]
pub struct Estimate {
    pub lanes: u32,
    pub per_iteration: f64,
    /// Before and after it.
    pub once: f64,
    /// Whether it runs out of registers.
    pub spills: bool,
}

/// One iteration of the old loop. Its addresses are taken to be free.
pub fn scalar_cost(func: &Func, shape: &Shape, study: &Study) -> f64 {
    // Where lanes are moved one by one, saving the loop's own test is what `unroll` does more simply.
    let only_unrolls = study.plan.moves_single_lanes() && study.form.inner.is_empty();
    let overhead = if only_unrolls { LOOP_OVERHEAD / 4.0 } else { LOOP_OVERHEAD };

    let loops = shape.loops();
    let mut costs: FxHashMap<_, f64> = FxHashMap::default();
    for value in shape.instructions(func) {
        let block = func.home(value);
        let is_latch = loops
            .innermost(block)
            .is_some_and(|id| loops[id].back_edges.iter().any(|it| it.from == block));
        let cost = match func.op(value) {
            Op::Store(_) => 1.0,
            Op::Branch(_) if is_latch => overhead,
            Op::Branch(_) if shape.exits.iter().any(|it| it.from == block) => 1.0,
            Op::Branch(_) | Op::Switch(_) => BRANCH,
            _ if !study.body.covered.contains(&value) => 0.0,
            Op::Phi
            | Op::Convert(Conversion::Truncate | Conversion::ZeroExtend | Conversion::SignExtend) => {
                0.0
            }
            op => scalar_work(op, func.ty(value)),
        };
        let share = if is_conditional(shape, study, block) { 0.5 } else { 1.0 };
        *costs.entry(loops.innermost(block)).or_default() += cost * share;
    }
    let mut total = 0.0;
    for own in [shape].into_iter().chain(study.form.inner.iter().map(|it| &it.shape)) {
        let carries_float =
            func.phis(own.header).any(|phi| func.ty(phi).is_float() && !is_handed_on(study, phi));
        let latency = if carries_float { FLOAT_LATENCY } else { 0.0 };
        let depth = loops.depth(own.header) - loops.depth(shape.header);
        total += costs[&Some(own.id())].max(latency) * INNER_ITERATIONS.powi(depth as i32);
    }
    total
}

fn is_conditional(shape: &Shape, study: &Study, block: Block) -> bool {
    let mut inner = study.form.inner.iter().rev().map(|it| &it.shape);
    !inner.find(|it| it.owns(block)).unwrap_or(shape).is_on_every_iteration(block)
}

fn is_handed_on(study: &Study, phi: Value) -> bool {
    study.body.carried.iter().any(|(it, how)| *it == phi && matches!(how, Carried::Previous { .. }))
}

fn scalar_work(op: Op, ty: Type) -> f64 {
    match op {
        Op::Binary(BinaryOp::FDiv) | Op::Unary(UnaryOp::FSqrt) => 12.0,
        Op::Binary(op) if op.is_division() => 4.0,
        Op::Select if ty.is_float() => 2.0,
        _ => 1.0,
    }
}

pub fn estimate(original: &Func, study: &Study, lanes: u32, unit: VectorUnit) -> Estimate {
    let Trial { func, header } = &trial(original, study, lanes, unit.bytes);
    let loops = func.loops();
    let base = loops.depth(*header);
    let mut once = 0.0;
    let mut has_spills = false;
    let mut costs: FxHashMap<_, f64> = FxHashMap::default();
    for block in func.blocks() {
        let cost: u32 = func
            .instructions(block)
            .filter(|&it| has_vector(func, it))
            .map(|it| unit.cost(func, it))
            .sum();
        let accesses = func
            .instructions(block)
            .filter(|&it| !has_vector(func, it) && func.op(it).access().is_some());
        let cost = f64::from(cost) + accesses.count() as f64;
        if loops.depth(block) < base {
            once += cost;
        } else {
            let spills = spills(func, block, unit);
            has_spills |= spills > 0.0;
            *costs.entry(loops.innermost(block)).or_default() += cost + spills;
        }
    }

    let mut per_round = 0.0;
    for id in loops.inner_first().filter(|&id| loops[id].depth >= base) {
        let vectors =
            func.phis(loops[id].header).map(|phi| func.ty(phi)).filter(|ty| ty.is_vector());
        let latency =
            vectors.map(|ty| if ty.lane().is_float() { FLOAT_LATENCY } else { INTEGER_LATENCY });
        let work =
            costs[&Some(id)] + LOOP_OVERHEAD + if study.form.is_search() { 4.0 } else { 0.0 };
        per_round +=
            latency.fold(work, f64::max) * INNER_ITERATIONS.powi((loops[id].depth - base) as i32);
    }
    Estimate { lanes, per_iteration: per_round / f64::from(lanes), once, spills: has_spills }
}

fn has_vector(func: &Func, value: Value) -> bool {
    func.args(value).iter().chain([&value]).any(|&it| func.ty(it).is_vector())
}

/// A store and a load for each register that a block needs beyond those that there are. A few are left
/// for constants.
fn spills(func: &Func, block: Block, unit: VectorUnit) -> f64 {
    let is_own = |value: Value| func.ty(value).is_vector() && func.block_of(value) == Some(block);
    let size = |value: &Value| match func.op(*value) {
        Op::Splat => 1,
        // A load is usually folded into its only user.
        Op::Load(_)
            if func.uses(*value).len() == 1 && func.next(*value) == func.users(*value).next() =>
        {
            0
        }
        _ => (func.ty(*value).bytes() as u32).div_ceil(unit.bytes),
    };
    let outlives =
        |value: Value| func.users(value).any(|it| func.op(it) == Op::Phi || func.home(it) != block);
    let mut live: Vec<Value> =
        func.instructions(block).filter(|&it| is_own(it) && outlives(it)).collect();
    let mut most = 0;
    for value in func.instructions_backward(block).take_while(|&it| func.op(it) != Op::Phi) {
        live.retain(|&it| it != value);
        for &arg in func.args(value) {
            if is_own(arg) && !live.contains(&arg) {
                live.push(arg);
            }
        }
        most = most.max(live.iter().map(size).sum());
    }
    2.0 * f64::from(most.saturating_sub(unit.registers - 3))
}
