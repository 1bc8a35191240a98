//! Sparse conditional constant propagation, after Wegman and Zadeck. Suppose that no edge is taken
//! and no value varies, and give way only to evidence.

use std::collections::HashSet;

use glass_ssa::{Block, Edge, Func, Op, Remark, Value};
use index_vec::IndexVec;

use crate::Context;

/// What is known of a value. It only ever moves down this list.
#[derive(Clone, Copy, PartialEq)]
enum Fact {
    Unseen,
    Constant(u128),
    Varying,
}

struct Solver {
    facts: IndexVec<Value, Fact>,
    reached: IndexVec<Block, bool>,
    taken: HashSet<Edge>,
    /// The instructions to look at again.
    pending: Vec<Value>,
}

/// Replaces the values that are constant, and removes the edges that are never taken.
pub fn run(func: &mut Func, _context: &Context) {
    let solver = solve(func);
    for value in func.all_instructions().collect::<Vec<_>>() {
        let Fact::Constant(bits) = solver.facts[value] else { continue };
        let explain = |func: &Func| Remark::new(format!("{} is constant", func.describe(value)));
        if func.begin_rewrite("constants found", func.span(value), explain) {
            let constant = func.constant(func.ty(value), bits);
            func.replace(value, constant);
        }
    }
    for block in func.blocks().collect::<Vec<_>>() {
        let taken: Vec<Edge> =
            func.outgoing(block).filter(|it| solver.taken.contains(it)).collect();
        if taken.len() != 1 || func.successors(block).len() == 1 {
            continue;
        }
        let span = func.span(func.terminator(block));
        if func.begin_rewrite("branches decided", span, |_| Remark::new("this goes only one way")) {
            func.keep_only_edge(taken[0]);
        }
    }
}

fn solve(func: &Func) -> Solver {
    let mut solver = Solver {
        facts: func.value_table(Fact::Unseen),
        reached: func.block_table(false),
        taken: HashSet::new(),
        pending: Vec::new(),
    };
    solver.enter(func, func.entry());
    while let Some(value) = solver.pending.pop() {
        if !solver.reached[func.home(value)] {
            continue;
        }
        if func.op(value).is_terminator() {
            solver.take_edges(func, value);
            continue;
        }
        let fact = meet(solver.facts[value], solver.evaluate(func, value));
        if fact != solver.facts[value] {
            solver.facts[value] = fact;
            solver.pending.extend(func.users(value));
        }
    }
    solver
}

/// What is known of a value that may be either.
fn meet(a: Fact, b: Fact) -> Fact {
    match (a, b) {
        (Fact::Unseen, other) | (other, Fact::Unseen) => other,
        _ if a == b => a,
        _ => Fact::Varying,
    }
}

impl Solver {
    /// Control has found a way into the block. If it is not the first, only the phis care.
    fn enter(&mut self, func: &Func, block: Block) {
        if self.reached[block] {
            self.pending.extend(func.phis(block));
        } else {
            self.reached[block] = true;
            self.pending.extend(func.instructions_backward(block));
        }
    }

    fn fact(&self, func: &Func, value: Value) -> Fact {
        match func.op(value) {
            Op::Const(bits) => Fact::Constant(bits.get()),
            Op::Vector(_) | Op::Undef | Op::Global(_) => Fact::Varying,
            _ => self.facts[value],
        }
    }

    fn evaluate(&self, func: &Func, value: Value) -> Fact {
        if func.op(value) == Op::Phi {
            let mut fact = Fact::Unseen;
            for edge in func.incoming(func.home(value)) {
                if self.taken.contains(edge) {
                    fact = meet(fact, self.fact(func, func.phi_arg(value, *edge)));
                }
            }
            return fact;
        }
        if !func.op(value).is_pure() {
            return Fact::Varying;
        }
        let mut operands = Vec::new();
        for &arg in func.args(value) {
            match self.fact(func, arg) {
                Fact::Constant(bits) => operands.push(bits),
                other => return other,
            }
        }
        func.fold(value, &operands).map_or(Fact::Varying, Fact::Constant)
    }

    fn take_edges(&mut self, func: &Func, terminator: Value) {
        let selector = func.args(terminator).first().map(|&arg| self.fact(func, arg));
        let only = match selector {
            Some(Fact::Unseen) => return,
            Some(Fact::Constant(bits)) => chosen_successor(func, terminator, bits),
            _ => None,
        };
        for edge in func.outgoing(func.home(terminator)) {
            let is_possible = only.is_none_or(|index| edge.index as usize == index);
            if is_possible && self.taken.insert(edge) {
                self.enter(func, func.target(edge));
            }
        }
    }
}

/// Which way a terminator goes when its operand has these bits.
fn chosen_successor(func: &Func, terminator: Value, bits: u128) -> Option<usize> {
    match func.op(terminator) {
        Op::Branch(_) => Some(if bits != 0 { 0 } else { 1 }),
        Op::Switch(cases) => {
            let number = func.ty(func.arg(terminator, 0)).signed(bits);
            let case = cases.iter().position(|case| case.low <= number && number <= case.high);
            Some(case.map_or(0, |position| position + 1))
        }
        _ => None,
    }
}
