//! Ordering the pieces of long vectors so that they need few registers.
//!
//! Splitting each instruction where it stands does one step for all the pieces before the next step for
//! any, so all are alive at once. It is better to finish one piece, and then begin the next:
//!
//! ```text
//!   a0 a1 a2 a3  b0 b1 b2 b3  c0 c1 c2 c3        a0 b0 c0  a1 b1 c1  a2 b2 c2  a3 b3 c3
//! ```
//!
//! That is the order of a depth-first walk from the results. Nothing moves across a store or a call.

use glass_ssa::{Block, Func, Op, Position, Value};
use rustc_hash::FxHashSet;

use super::remarks;

pub(super) fn depth_first(func: &mut Func, block: Block) {
    let instructions: Vec<Value> = func.instructions(block).collect();
    func.begin_chore("pieces ordered", glass_source::Span::NONE, |_| remarks::reordered());
    let mut start = 0;
    for (position, &value) in instructions.iter().enumerate() {
        let op = func.op(value);
        if (op.is_pure() || matches!(op, Op::Load(_) | Op::LoadMasked)) && !op.has_side_effects() {
            continue;
        }
        let order = walk(func, &instructions[start..position], value);
        if order != instructions[start..position] {
            order.into_iter().for_each(|moved| func.move_to(moved, Position::Before(value)));
        }
        start = position + 1;
    }
}

/// A stretch of instructions in its new order, which starts with the vector that the `next` one needs.
fn walk(func: &Func, stretch: &[Value], next: Value) -> Vec<Value> {
    let all: FxHashSet<Value> = stretch.iter().copied().collect();
    let is_result =
        |value| func.uses(value).is_empty() || func.users(value).any(|it| !all.contains(&it));
    let mut waiting = all.clone();
    let mut order = Vec::with_capacity(stretch.len());
    let mut path: Vec<Value> = stretch.iter().rev().copied().filter(|&it| is_result(it)).collect();
    path.extend(func.args(next).iter().filter(|&&it| func.ty(it).is_vector()));
    while let Some(&value) = path.last() {
        if !waiting.contains(&value) {
            path.pop();
        } else if let Some(&operand) = func.args(value).iter().find(|it| waiting.contains(it)) {
            path.push(operand);
        } else {
            waiting.remove(&value);
            order.push(value);
            // An operand that has just one more user, which is ready, need not be kept for later.
            for &operand in
                func.args(value).iter().filter(|&&it| all.contains(&it) && func.ty(it).is_vector())
            {
                let mut users = func.users(operand).filter(|user| waiting.contains(user));
                if let (Some(last), None) = (users.next(), users.next())
                    && func.args(last).iter().all(|it| !waiting.contains(it))
                {
                    path.push(last);
                }
            }
        }
    }
    order
}
