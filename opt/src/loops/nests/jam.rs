//! `jam`: unrolls an outer loop, and jams the copies of its inner loop into one.
//!
//! ```text
//! for (k = 0; k < n; k++)                  for (k = 0; k + 2 <= n; k += 2)
//!     for (j = 0; j < m; j++)      =>          for (j = 0; j < m; j++) {
//!         c[j] += a[k] * b[k][j];                  c[j] += a[k] * b[k][j];
//!                                                  c[j] += a[k+1] * b[k+1][j];
//!                                              }
//! ```
//!
//! `load-elim` and `dse` then leave one load and one store of `c[j]` for all the copies. Within each
//! few rows the two loops have changed places, so this is legal whenever interchange is. A copy of the
//! old nest does the rows that are left over, or all of them if the checks fail.

use glass_ssa::{BinaryOp, Comparison, Edge, Func, Likelihood, Loop, Op, Position, Type, Value};

use super::control::{Control, copy_instruction, renamed};
use super::perfect::Perfect;
use super::{checks, for_each_chain, remarks, swappable};
use crate::Context;
use crate::analysis::evolution::Polynomial;
use crate::analysis::nest::dependence::Dependences;
use crate::analysis::nest::{Nest, Reference};

/// The size of the largest inner loop that is copied.
const LARGEST_LOOP: usize = 32;

/// How many loads the copies may have between them. Each needs a register, for an address or a value.
const MOST_LOADS: usize = 8;

/// Jams the nests that gain by it.
pub fn run(func: &mut Func, context: &Context) {
    for_each_chain(func, context, |func, context, chain| {
        improve(func, context, &chain[chain.len() - 2..])
    });
}

fn improve(func: &mut Func, context: &Context, chain: &[Loop]) -> bool {
    if func.loops()[chain[1]].blocks.len() > 1 {
        return false;
    }
    let Some(nest) = Nest::of(func, context.analyses, chain) else { return false };
    let Some(factor) = best_factor(func, &nest) else { return false };
    let Some((dependences, perfect)) = swappable(func, context, &nest) else { return false };
    let explain = |func: &Func| remarks::jammed(func, &nest, &dependences, factor);
    if !func.begin_rewrite("nests jammed", nest.outermost().span, explain) {
        return false;
    }
    jam(func, &nest, &dependences, &perfect, factor);
    true
}

/// How many copies to make. It pays if every row stores to the same places.
fn best_factor(func: &Func, nest: &Nest) -> Option<i64> {
    let is_same_in_each_row = |reference: &&Reference| {
        let strides = reference.walk.as_ref().map(|walk| &walk.strides[..]);
        matches!(strides, Some([outer, inner]) if outer.is_zero() && !inner.is_zero())
    };
    let (shared, own): (Vec<_>, Vec<_>) = nest.references.iter().partition(is_same_in_each_row);
    let pays = shared.iter().any(|it| it.is_write) && !own.iter().any(|it| it.is_write);
    if !pays || nest.innermost().size(func) > LARGEST_LOOP {
        return None;
    }
    let rows = nest.levels[0].count().as_constant().unwrap_or(i64::MAX);
    [4, 2].into_iter().find(|&factor| factor <= rows && factor as usize * own.len() <= MOST_LOADS)
}

fn jam(func: &mut Func, nest: &Nest, dependences: &Dependences, perfect: &Perfect, factor: i64) {
    let outer = &perfect.controls[0];
    let span = nest.outermost().span;
    let mut porch = perfect.lift_guards(func, nest);
    let count = nest.levels[0].count();
    let builder = &mut porch.builder(func, nest);
    let has_enough = checks::is_at_most(builder, &Polynomial::constant(factor), &count);
    let rows = count.formula().emit(builder);
    let old_nest = checks::add_fallback(func, nest, dependences, &mut porch, &[has_enough]);
    let old_header = old_nest.expect("there is a test").block(outer.header);
    let finish = func.split_edge(nest.outermost().exits[0]);
    checks::write_scopes(func, nest, dependences, &porch, nest.outermost().exits[0]);
    perfect.sink_work(func);
    let reached = unroll(func, outer, &perfect.controls[1], factor);

    // The outer loop now counts the rows that are left.
    let left = func.add_phi(outer.header, Type::I64, span.before());
    let mut latch = func.build(Position::End(outer.latch()), span.before());
    let fewer = latch.binary_const(BinaryOp::Add, left, -factor);
    let too_few = latch.int(Type::I64, factor - 1);
    let goes_on = latch.compare(Comparison::SGt, fewer, too_few);
    func.set_phi_arg(left, porch.entry(), rows);
    func.set_phi_arg(left, outer.back_edge, fewer);
    for (counter, &value) in outer.counters.iter().zip(&reached) {
        func.set_phi_arg(counter.phi, outer.back_edge, value);
    }
    outer.go_on_while(func, goes_on);

    // The old nest does those, if there are any.
    let mut after = func.build(Position::End(finish), span.before());
    let none = after.int(Type::I64, 0);
    let is_done = after.compare(Comparison::Eq, fewer, none);
    let branch = Op::Branch(Likelihood::Unknown);
    func.terminate(finish, branch, &[is_done], &[porch.end, old_header], span.before());
    func.redirect(Edge::new(finish, 1), old_header, &reached);
    perfect.sweep(func);
}

/// Repeats the inner loop's body for the next few rows, and gives the outer counters after those.
fn unroll(func: &mut Func, outer: &Control, inner: &Control, factor: i64) -> Vec<Value> {
    let is_work = |&value: &Value| func.op(value) != Op::Phi && !func.op(value).is_terminator();
    let body: Vec<Value> = func.instructions(inner.header).filter(is_work).collect();
    let mut counters: Vec<Value> = outer.counters.iter().map(|counter| counter.phi).collect();
    for row in 1..=factor {
        let steps = outer.copy(&mut func.build(Position::End(outer.header), func.span), &counters);
        counters = outer.counters.iter().map(|counter| renamed(&steps, counter.next)).collect();
        if row == factor {
            break;
        }

        // Arithmetic that is the same in each row need not be repeated.
        let phis = outer.counters.iter().map(|counter| counter.phi);
        let mut renaming = phis.zip(counters.iter().copied()).collect();
        for &value in &body {
            let changes = func.args(value).iter().any(|&arg| renamed(&renaming, arg) != arg);
            if changes || !func.op(value).is_pure() {
                copy_instruction(
                    &mut func.build(Position::End(inner.header), func.span),
                    value,
                    &mut renaming,
                );
            }
        }
    }
    if func.users(inner.condition).count() == 1
        && func.block_of(inner.condition) == Some(inner.header)
    {
        func.move_to(inner.condition, Position::End(inner.header));
    }
    counters
}
