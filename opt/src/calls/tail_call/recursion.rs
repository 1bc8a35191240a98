//! `tail-recursion`: turns a function that ends by calling itself into a loop.
//!
//! ```text
//! fact(n):                          fact(n0):
//!   if n < 2: return 1              top: n = phi [n0], [n - 1];  product = phi [1], [product * n]
//!   return n * fact(n - 1)    =>         if n < 2: return product * 1
//!                                        jump top
//! ```
//!
//! The call becomes a jump to the top, where a phi for each parameter takes the new argument. One
//! operation may stand between the call and the return, if it is associative and commutative: its
//! other operands are gathered in an *accumulator* on the way down, instead of on the way back.

use glass_source::Symbol;
use glass_ssa::{BinaryOp, Block, Edge, Func, Global, Linkage, Op, Position, Value};

use super::frame::Frame;
use super::{remarks, returned_after};
use crate::Context;
use crate::memory::restrict::{mark_edge, scopes_in};

/// A call to the function itself that can become a jump.
struct Recursion {
    call: Value,
    /// The operation that is applied to its result.
    combine: Option<(Value, BinaryOp)>,
}

/// Rewrites each such call.
pub fn run(func: &mut Func, context: &Context) {
    let found: Vec<Recursion> = func.blocks().filter_map(|block| find(func, block)).collect();
    if found.is_empty() || !can_loop(func, context) {
        return;
    }

    // There is one accumulator, so the first operator to be found rules out any other.
    let operator = found.iter().find_map(|it| it.combine).map(|(_, operator)| operator);
    let frame = Frame::new(func, context);
    let mut chosen = Vec::new();
    for recursion in found {
        if recursion.combine.is_some_and(|(_, own)| Some(own) != operator) {
            continue;
        }
        match frame.needed_by(func, recursion.call) {
            Some(need) => remarks::decline_jump(func, recursion.call, need),
            None => chosen.push(recursion),
        }
    }

    // The first call that becomes a jump makes the top of the loop.
    let profile = context.analyses.profile(func);
    let share_of =
        |it: &Recursion| profile.as_ref().map_or(0.0, |profile| profile.block(func.home(it.call)));
    let shares: Vec<f64> = chosen.iter().map(share_of).collect();
    let mut top = None;
    let mut share_gone = 0.0;
    for (recursion, share) in chosen.into_iter().zip(shares) {
        let span = func.span(recursion.call);
        if func.begin_rewrite("recursions made loops", span, remarks::made_loop) {
            share_gone += share;
            let top = top.get_or_insert_with(|| Top::new(func, operator));
            top.jump_from(func, &recursion);
        }
    }
    if let Some(top) = top {
        top.apply_accumulator(func);
    }
    // A profile counted those jumps among the function's calls.
    if let Some(calls) = &mut func.calls {
        calls.count = (calls.count as f64 * (1.0 - share_gone)).round() as u64;
    }
}

/// The name must mean this very body, and each turn of the loop must leave the stack as it was.
fn can_loop(func: &Func, context: &Context) -> bool {
    let is_this_body = |it: &Global| it.is_definitive() && it.linkage != Linkage::InlineOnly;
    context.globals.get(&func.name).is_some_and(is_this_body)
        && func.signature.variadic.is_none()
        && func.signature.params.iter().all(|param| param.is_value())
        && !func
            .all_instructions()
            .any(|it| matches!(func.op(it), Op::Alloca(_) | Op::ReturnAddress))
}

/// Looks for the call at the end of a block. Arithmetic that does not need its result may follow.
fn find(func: &Func, block: Block) -> Option<Recursion> {
    let call = func.instructions_backward(block).skip(1).find(|&it| !func.can_speculate(it))?;
    if func.callee(call) != Some(func.name) || func.op(call) != Op::Call(func.signature) {
        return None;
    }
    let combine = match *returned_after(func, call)? {
        [] => None,
        [result] if func.uses(call).len() != 1 || func.uses(result).len() != 1 => return None,
        [result] if result == call => None,
        [result] => match func.op(result) {
            Op::Binary(operator)
                if operator.is_associative()
                    && func.ty(result).is_int()
                    && func.args(result).contains(&call) =>
            {
                Some((result, operator))
            }
            _ => return None,
        },
        _ => return None,
    };
    Some(Recursion { call, combine })
}

/// The head of the new loop.
struct Top {
    block: Block,
    /// The phi of each parameter that is used, with its position.
    parameters: Vec<(usize, Value)>,
    accumulator: Option<(Value, BinaryOp)>,
}

impl Top {
    /// Moves everything but the parameters and the slots out of the entry block.
    fn new(func: &mut Func, operator: Option<BinaryOp>) -> Top {
        let entry = func.entry();
        let stays = |func: &Func, value| matches!(func.op(value), Op::Param(_) | Op::Slot(_));
        let fixed: Vec<Value> = func.instructions(entry).filter(|&it| stays(func, it)).collect();
        let block = func.split_block(func.first(entry).expect("a block has a terminator"));
        func.set_label(block, Some(Symbol::intern("recur")));
        let mut parameters = Vec::new();
        for value in fixed {
            func.move_to(value, Position::End(entry));
            if let Op::Param(position) = func.op(value) {
                let phi = func.add_phi(block, func.ty(value), func.span(value));
                func.set_value_name(phi, func.value_name(value));
                func.replace_uses(value, phi);
                func.set_arg(phi, 0, value);
                parameters.push((position as usize, phi));
            }
        }
        // Each turn was a call of its own, as far as `restrict` is concerned.
        mark_edge(func, &scopes_in(func), Position::Start(block), func.span);
        let accumulator = operator.map(|operator| {
            let ty = func.signature.result_type();
            let phi = func.add_phi(block, ty, func.span.before());
            let start = func.int(ty, identity(operator));
            func.set_arg(phi, 0, start);
            (phi, operator)
        });
        Top { block, parameters, accumulator }
    }

    fn jump_from(&self, func: &mut Func, &Recursion { call, combine }: &Recursion) {
        let from = func.home(call);
        func.terminate(from, Op::Jump, &[], &[self.block], func.span(call));
        let edge = Edge::new(from, 0);
        for &(position, phi) in &self.parameters {
            func.set_phi_arg(phi, edge, func.arg(call, position + 1));
        }
        if let Some((accumulator, _)) = self.accumulator {
            func.set_phi_arg(accumulator, edge, combine.map_or(accumulator, |(result, _)| result));
            if let Some((result, operator)) = combine {
                // Taken in this order the operations may overflow, so the promises are dropped.
                let other = func.arg(result, usize::from(func.arg(result, 0) == call));
                func.rewrite(result, Op::Binary(operator), &[accumulator, other]);
            }
        }
        func.delete(call);
    }

    /// Each return that is left ends the whole recursion, and so owes what has been gathered.
    fn apply_accumulator(&self, func: &mut Func) {
        let Some((accumulator, operator)) = self.accumulator else { return };
        let exits = func.blocks().map(|block| func.terminator(block));
        for exit in exits.filter(|&it| func.op(it) == Op::Return).collect::<Vec<_>>() {
            let last = func.arg(exit, 0);
            let mut builder = func.build(Position::Before(exit), func.span(exit).before());
            let result = builder.binary(operator, accumulator, last);
            func.set_arg(exit, 0, result);
        }
    }
}

/// The operand that makes no difference.
fn identity(operator: BinaryOp) -> i128 {
    match operator {
        BinaryOp::Mul => 1,
        BinaryOp::And => -1,
        _ => 0,
    }
}
