//! `fold`: replaces an instruction by something simpler, looking only at it and its operands.
//!
//! ```text
//! a = add x, 2
//! b = add a, 3          =>      b = add x, 5
//! c = mul b, 8                  c = shl b, 3
//! ```
//!
//! Most of what it knows is algebra, written as tables of one-line [`rules`]. The rest is code:
//! arithmetic on [`constants`], loads from [`memory`] that never changes, calls to the
//! [`library`], numbers that are put together from [`bytes`], and the lanes of [`vectors`].
//!
//! The rules also settle on one way to write each thing, so that the other passes need to know
//! only that one: a constant is on the right, `x - 1` is `x + -1`, and `x <= 9` is `x < 10`.
//!
//! One rewrite often allows another, so whatever it touched goes back on a worklist.

mod bytes;
mod checks;
mod constants;
mod library;
mod memory;
mod remarks;
mod rules;
mod vectors;

use fixedbitset::FixedBitSet;
use glass_ssa::{Func, Op, Remark, UnaryOp, Value};
use smallvec::SmallVec;

use super::dce::delete_if_unused;
use crate::Context;

/// Simplifies instructions until none can be.
pub fn run(func: &mut Func, context: &Context) {
    let mut worklist = Worklist::default();
    for block in func.reverse_postorder().iter().rev() {
        for value in func.instructions_backward(block) {
            worklist.push(value);
        }
    }
    while let Some(value) = worklist.pop() {
        if func.is_deleted(value) {
            continue;
        }
        let first_new = func.value_limit();
        let Some(simpler) = simplify(func, context, value) else { continue };

        // Its users may now be simpler too.
        for user in func.users(value) {
            worklist.push(user);
        }
        let result = if let Simpler::Value(result) = simpler { result } else { value };
        match simpler {
            Simpler::Changed => worklist.push(value),
            Simpler::Value(replacement) => retire(func, value, Some(replacement)),
            Simpler::Nothing => retire(func, value, None),
        }
        // So may the instructions that the rewrite has made.
        for created in (first_new..func.value_limit()).rev().map(Value::new) {
            if func.block_of(created).is_some() {
                worklist.push(created);
            }
            // A step on the way to the result is not what the source's text computes.
            if created != result && func.op(created).is_pure() {
                func.set_span(created, func.span(created).before());
            }
        }
    }
}

/// What becomes of an instruction. Whoever returns one has announced the rewrite.
enum Simpler {
    /// Its users get this value instead.
    Value(Value),
    /// It was changed where it stands.
    Changed,
    /// It has no result, and its work is done some other way or need not be.
    Nothing,
}

fn simplify(func: &mut Func, context: &Context, value: Value) -> Option<Simpler> {
    match func.op(value) {
        Op::Phi => simplify_phi(func, value),
        Op::Branch(_) => simplify_branch(func, value),
        Op::Load(_) => memory::load_constant(func, context.globals, value),
        Op::MemCopy(_) | Op::MemSet(_) => memory::shorten(func, value),
        Op::Call(_) => library::simplify_call(func, context.globals, value),
        Op::Strict(_) if has_vectors(func, value) => constants::evaluate_lanes(func, value),
        op if op.is_pure() && has_vectors(func, value) => constants::evaluate_lanes(func, value)
            .or_else(|| constants::move_right(func, value))
            .or_else(|| rules::apply(func, context.options.target, value))
            .or_else(|| vectors::simplify(func, value)),
        Op::Strict(_) => constants::evaluate(func, value),
        op if op.is_pure() => constants::evaluate(func, value)
            .or_else(|| constants::move_right(func, value))
            .or_else(|| rules::apply(func, context.options.target, value))
            .or_else(|| constants::deduce(func, context.globals, value))
            .or_else(|| bytes::combine(func, value)),
        _ => None,
    }
}

/// Whether arithmetic takes or gives a vector.
fn has_vectors(func: &Func, value: Value) -> bool {
    func.ty(value).is_vector()
        || func.args(value).first().is_some_and(|&it| func.ty(it).is_vector())
}

/// Removes an instruction, and those that only it needed.
fn retire(func: &mut Func, value: Value, replacement: Option<Value>) {
    let operands = SmallVec::<[Value; 4]>::from_slice(func.args(value));
    match replacement {
        Some(replacement) => func.replace(value, replacement),
        None => func.delete(value),
    }
    for operand in operands {
        delete_if_unused(func, operand);
    }
}

/// A phi that chooses between one value and itself is that value. `undef` may be anything, so it
/// may be that value too, provided that the value is there on every path.
fn simplify_phi(func: &mut Func, phi: Value) -> Option<Simpler> {
    let is_undef = |&arg: &Value| matches!(func.op(arg), Op::Undef);
    let mut choices = func.args(phi).iter().copied().filter(|arg| *arg != phi && !is_undef(arg));
    let only = choices.next().or(func.args(phi).iter().copied().find(is_undef))?;
    if choices.any(|other| other != only) {
        return None;
    }
    if func.args(phi).iter().any(is_undef)
        && let Some(home) = func.block_of(only)
        && !func.dominators().strictly_dominates(home, func.home(phi))
    {
        return None;
    }
    if !announce(func, phi, "phis removed", "it has only one value to choose") {
        return None;
    }
    Some(Simpler::Value(only))
}

fn simplify_branch(func: &mut Func, branch: Value) -> Option<Simpler> {
    let condition = func.arg(branch, 0);
    if !matches!(func.op(condition), Op::Unary(UnaryOp::Not)) {
        return None;
    }
    if !announce(func, branch, "branches turned round", "exchanging the targets saves a `not`") {
        return None;
    }
    func.set_arg(branch, 0, func.arg(condition, 0));
    func.swap_branch_targets(func.home(branch));
    delete_if_unused(func, condition);
    Some(Simpler::Changed)
}

/// Announces a routine rewrite, and says whether there is fuel for it.
#[must_use]
fn announce(func: &mut Func, value: Value, topic: &'static str, reason: &str) -> bool {
    func.begin_rewrite(topic, func.span(value), |_| Remark::routine(reason))
}

/// A stack that holds no value twice.
#[derive(Default)]
struct Worklist {
    stack: Vec<Value>,
    members: FixedBitSet,
}

impl Worklist {
    fn push(&mut self, value: Value) {
        if value.index() >= self.members.len() {
            self.members.grow(2 * value.index() + 64);
        }
        if !self.members.put(value.index()) {
            self.stack.push(value);
        }
    }

    fn pop(&mut self) -> Option<Value> {
        let value = self.stack.pop()?;
        self.members.remove(value.index());
        Some(value)
    }
}
