//! `step-in-place`: lets the next value of a variable have the register of the last.
//!
//! ```text
//! next = ptradd p, 1                c = load p
//! c = load p               =>       next = ptradd p, 1
//! d = load next                     d = load next
//! e = load (ptradd p, 2)            e = load (ptradd next, 1)
//! ```
//!
//! SSA form hides that `p` and `next` are one variable, so other passes freely use the old value
//! after the new one exists. Then both need a register, and the phi that `next` feeds needs a copy.
//! We move such a *step* down past the uses of the old value, and base on it the addresses that
//! come later still. `fold` would undo that, so this pass runs after it. The cost is linear.

use glass_ssa::{BinaryOp, Func, Op, Position, Remark, Value};
use rustc_hash::FxHashMap;

use crate::Context;

/// How far down its block a step may move.
const WINDOW: usize = 32;

/// Delays each step, and then makes what it dominates use it.
pub fn run(func: &mut Func, _: &Context) {
    let is_stepped_phi = |func: &Func, step| func.op(func.arg(step, 0)) == Op::Phi;
    let steps: Vec<Value> = func.all_instructions().filter(|&it| is_step(func, it)).collect();
    for &step in steps.iter().rev() {
        delay(func, step);
    }
    if !steps.iter().any(|&step| func.op(step) == Op::PtrAdd && is_stepped_phi(func, step)) {
        return;
    }
    let dominators = func.dominators();
    let mut latest_step: FxHashMap<Value, Value> = FxHashMap::default();
    for &block in dominators.preorder() {
        for value in func.instructions(block).collect::<Vec<_>>() {
            let Some(old) = base_address(func, value) else { continue };
            match latest_step.get(&old) {
                Some(&step) if dominators.dominates(func.home(step), block) => {
                    rebase(func, value, step);
                }
                _ if is_step(func, value) && is_stepped_phi(func, value) => {
                    latest_step.insert(old, value);
                }
                _ => {}
            }
        }
    }
}

/// Whether an instruction adds a constant to a variable, for a phi.
fn is_step(func: &Func, value: Value) -> bool {
    matches!(func.op(value), Op::PtrAdd | Op::Binary(BinaryOp::Add))
        && func.as_int(func.arg(value, 1)).is_some()
        && func.block_of(func.arg(value, 0)).is_some()
        && func.users(value).any(|user| func.op(user) == Op::Phi)
}

/// Moves a step to just before its first user, or else to the test that ends the block. It goes
/// all the way because an address computed from the old value may be folded into a later access.
fn delay(func: &mut Func, step: Value) {
    let old = func.arg(step, 0);
    let (mut place, mut passes_a_use) = (step, false);
    for later in std::iter::successors(func.next(step), |&it| func.next(it)).take(WINDOW) {
        place = later;
        let is_final_test = matches!(func.op(later), Op::Compare(_))
            && func.next(later).is_some_and(|next| func.op(next).is_terminator());
        let is_barrier = func.args(later).contains(&step) || func.op(later).is_terminator();
        if is_barrier || (is_final_test && !func.args(later).contains(&old)) {
            break;
        }
        passes_a_use |= func.args(later).contains(&old);
    }
    while matches!(func.op(place), Op::Extract(_)) {
        place = func.previous(place).expect("an extract follows its tuple");
    }
    let explain = |_: &Func| Remark::routine("the old value is still needed here");
    if passes_a_use && func.begin_rewrite("steps delayed", func.span(step), explain) {
        func.move_to(step, Position::Before(place));
    }
}

/// The pointer that an instruction accesses or adds to.
fn base_address(func: &Func, value: Value) -> Option<Value> {
    matches!(func.op(value), Op::Load(_) | Op::Store(_) | Op::PtrAdd).then(|| func.arg(value, 0))
}

/// Makes an instruction reach the same address from the result of `step`.
fn rebase(func: &mut Func, user: Value, step: Value) {
    let explain =
        |_: &Func| Remark::routine("the pointer has moved on, so this counts back from it");
    if !func.begin_rewrite("addresses rebased", func.span(user), explain) {
        return;
    }
    let back = -func.as_int(func.arg(step, 1)).expect("a step is constant");
    let (is_sum, bytes) = (func.op(user) == Op::PtrAdd, func.args(user).get(1).copied());
    match bytes.filter(|_| is_sum).and_then(|bytes| func.as_int(bytes)) {
        Some(offset) => {
            let offset = func.int(func.ty(func.arg(user, 1)), offset + back);
            func.rewrite(user, Op::PtrAdd, &[step, offset]);
        }
        None => {
            let old = func.build_before(user).offset(step, back);
            func.set_arg(user, 0, old);
        }
    }
}
