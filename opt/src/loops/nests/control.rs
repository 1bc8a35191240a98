//! The control of one loop of a nest: its counters, and the test that ends it.
//!
//! These depend on nothing else that changes, so they can be copied to any place in the nest.

use glass_ssa::{Block, Builder, Edge, Func, Op, Value};
use rustc_hash::FxHashMap;

use crate::analysis::nest::Nest;
use crate::analysis::shape::Shape;

/// The most instructions that may compute a counter's next value, or the test.
const LONGEST_SLICE: usize = 8;

/// For some values, what stands for each in a copy.
pub type Renaming = FxHashMap<Value, Value>;

pub struct Control {
    pub header: Block,
    pub counters: Vec<Counter>,
    /// What the latch tests.
    pub condition: Value,
    /// The edge from the latch to the header.
    pub back_edge: Edge,
    /// The instructions that compute the next values and the test, each after its operands.
    slice: Vec<Value>,
}

/// A phi that starts afresh whenever its loop does, and steps by itself.
#[derive(Clone, Copy)]
pub struct Counter {
    pub phi: Value,
    pub first: Value,
    pub next: Value,
}

impl Control {
    /// The control of a loop that tests at its end, and tests only its counters.
    pub fn of(func: &Func, nest: &Nest, shape: &Shape) -> Option<Control> {
        let back_edge = shape.back_edge().filter(|edge| edge.from == shape.exits[0].from)?;
        let branch = func.terminator(back_edge.from);
        let (Op::Branch(_), &[condition]) = (func.op(branch), func.args(branch)) else {
            return None;
        };

        let mut counters = Vec::new();
        let mut slice = Vec::new();
        for phi in func.phis(shape.header) {
            let first = shape.first_value(func, phi);
            let next = func.phi_arg(phi, back_edge);
            let mut steps = Vec::new();
            if nest.is_fixed(func, first) && gather(func, nest, next, &[phi], 0, &mut steps) {
                counters.push(Counter { phi, first, next });
                slice.extend(steps);
            }
        }
        let phis: Vec<Value> = counters.iter().map(|counter| counter.phi).collect();
        if !gather(func, nest, condition, &phis, 0, &mut slice) {
            return None;
        }
        Some(Control { header: shape.header, counters, condition, back_edge, slice })
    }

    pub fn latch(&self) -> Block {
        self.back_edge.from
    }

    pub fn has_counter(&self, phi: Value) -> bool {
        self.counters.iter().any(|counter| counter.phi == phi)
    }

    /// Writes the next values and the test again, for counters that have these `values`.
    pub fn copy(&self, builder: &mut Builder, values: &[Value]) -> Renaming {
        let phis = self.counters.iter().map(|counter| counter.phi);
        let mut renaming: Renaming = phis.zip(values.iter().copied()).collect();
        for &value in &self.slice {
            copy_instruction(builder, value, &mut renaming);
        }
        renaming
    }

    /// Makes the loop go on for as long as `goes_on` holds, whatever it tested before.
    pub fn go_on_while(&self, func: &mut Func, goes_on: Value) {
        if self.back_edge.index != 0 {
            func.swap_branch_targets(self.latch());
        }
        func.set_arg(func.terminator(self.latch()), 0, goes_on);
    }
}

/// Adds to `slice` what computes a value, and says whether it comes from the `phis` alone.
fn gather(
    func: &Func,
    nest: &Nest,
    value: Value,
    phis: &[Value],
    depth: usize,
    slice: &mut Vec<Value>,
) -> bool {
    if nest.is_fixed(func, value) || phis.contains(&value) || slice.contains(&value) {
        return true;
    }
    if depth == LONGEST_SLICE || !func.can_speculate(value) {
        return false;
    }
    for &arg in func.args(value) {
        if !gather(func, nest, arg, phis, depth + 1, slice) {
            return false;
        }
    }
    slice.push(value);
    true
}

/// What stands for a value in a copy.
pub fn renamed(renaming: &Renaming, value: Value) -> Value {
    renaming.get(&value).copied().unwrap_or(value)
}

/// Writes an instruction again, with its operands renamed.
pub fn copy_instruction(builder: &mut Builder, value: Value, renaming: &mut Renaming) {
    let func = &mut *builder.func;
    let args: Vec<Value> = func.args(value).iter().map(|&arg| renamed(renaming, arg)).collect();
    let copy =
        func.insert(builder.position, func.op(value), func.ty(value), &args, func.span(value));
    func.set_flags(copy, func.flags(value));
    func.set_value_name(copy, func.value_name(value));
    renaming.insert(value, copy);
}
