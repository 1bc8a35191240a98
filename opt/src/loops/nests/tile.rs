//! `tile`: cuts a nest into strips, where no order of its loops suits every array.
//!
//! ```text
//! for (i = 0; i < m; i++)                  for (t = 0; t < n; t += 16)
//!     for (j = 0; j < n; j++)      =>          for (i = 0; i < m; i++)
//!         b[i][j] = a[j][i];                       for (j = t; j < min(t + 16, n); j++)
//!                                                      b[i][j] = a[j][i];
//! ```
//!
//! Each `i` touches `n` lines of `a`, and the next wants the very same lines. If there are many, the
//! cache has lost them by then. Within a strip there are only sixteen. The loop over the strips has
//! changed places with the outer loop, so this is legal whenever interchange is.

use glass_ssa::{BinaryOp, Comparison, Edge, Func, Likelihood, Loop, Op, Position, Type};

use super::perfect::{Perfect, Porch};
use super::{LINE, checks, for_each_chain, remarks, swappable};
use crate::Context;
use crate::analysis::evolution::Polynomial;
use crate::analysis::nest::{Nest, Reference};

/// The iterations in a strip. Rows whose length is a power of two all fall in one set of the cache,
/// which holds about this many lines.
const WIDTH: i64 = 16;

/// The fewest iterations that the outer and the inner loop must have. Less stays in the cache anyway.
const FEWEST: [i64; 2] = [16, 128];

/// The size of the largest inner loop. A larger one has work to do while it waits for memory.
const LARGEST_LOOP: usize = 20;

/// Tiles the nests that gain by it.
pub fn run(func: &mut Func, context: &Context) {
    for_each_chain(func, context, |func, context, chain| {
        improve(func, context, &chain[chain.len() - 2..])
    });
}

fn improve(func: &mut Func, context: &Context, chain: &[Loop]) -> bool {
    let Some(nest) = Nest::of(func, context.analyses, chain) else { return false };
    let Some(crossing) = nest.references.iter().find(|it| goes_down_columns(it)) else {
        return false;
    };
    let is_small = |(level, fewest): (usize, i64)| {
        nest.levels[level].count().as_constant().is_some_and(|it| it < fewest)
    };
    if FEWEST.into_iter().enumerate().any(is_small) || nest.innermost().size(func) > LARGEST_LOOP {
        return false;
    }
    let Some((dependences, perfect)) = swappable(func, context, &nest) else { return false };
    let explain = |func: &Func| remarks::tiled(func, &nest, &dependences, crossing.access, WIDTH);
    if !func.begin_rewrite("nests tiled", nest.innermost().span, explain) {
        return false;
    }

    let mut porch = perfect.lift_guards(func, &nest);
    let mut wishes = Vec::new();
    for (level, fewest) in nest.levels.iter().zip(FEWEST) {
        if level.count().as_constant().is_none() {
            let builder = &mut porch.builder(func, &nest);
            wishes.push(checks::is_at_most(builder, &Polynomial::constant(fewest), &level.count()));
        }
    }
    checks::add_fallback(func, &nest, &dependences, &mut porch, &wishes);
    let exit = Edge::new(func.split_edge(nest.outermost().exits[0]), 0);
    checks::write_scopes(func, &nest, &dependences, &porch, exit);
    tile(func, &nest, &perfect, &porch);
    true
}

/// Whether an access is in a new line with each inner iteration, but in the same ones for the next row.
fn goes_down_columns(reference: &Reference) -> bool {
    let Some(walk) = &reference.walk else { return false };
    let is_close =
        |stride: &Polynomial| stride.as_constant().is_some_and(|it| it.unsigned_abs() < LINE / 2);
    is_close(&walk.strides[0]) && !walk.strides[0].is_zero() && !is_close(&walk.strides[1])
}

fn tile(func: &mut Func, nest: &Nest, perfect: &Perfect, porch: &Porch) {
    let inner = &perfect.controls[1];
    let span = nest.innermost().span.before();
    let columns = nest.levels[1].count().formula().emit(&mut porch.builder(func, nest));

    // Put a loop around the nest, which counts the columns that are left.
    let header = func.split_edge(porch.entry());
    let latch = func.split_edge(nest.outermost().exits[0]);
    let end = func.successors(latch)[0];
    let left = func.add_phi(header, Type::I64, span);
    let mut builder = func.build(Position::End(header), span);
    let most = builder.int(Type::I64, WIDTH);
    let is_not_last = builder.compare(Comparison::SGt, left, most);
    let width = builder.select(is_not_last, most, left);
    let fewer = builder.binary_const(BinaryOp::Add, left, -WIDTH);
    func.terminate(latch, Op::Branch(Likelihood::Unknown), &[is_not_last], &[header, end], span);
    let again = Edge::new(latch, 0);
    func.set_phi_arg(left, porch.entry(), columns);
    func.set_phi_arg(left, again, fewer);

    // In each strip, the inner loop starts from where it got to in the one before.
    let entry = func.incoming(inner.header).iter().copied().find(|&edge| edge != inner.back_edge);
    let entry = entry.expect("a loop is entered");
    for counter in &inner.counters {
        let start = func.add_phi(header, func.ty(counter.phi), span);
        func.set_phi_arg(start, porch.entry(), counter.first);
        func.set_phi_arg(start, again, counter.next);
        func.set_phi_arg(counter.phi, entry, start);
    }

    // And it ends with the strip.
    let steps = func.add_phi(inner.header, Type::I64, span);
    let mut builder = func.build(Position::End(inner.latch()), span);
    let fewer = builder.binary_const(BinaryOp::Add, steps, -1);
    let none = builder.int(Type::I64, 0);
    let goes_on = builder.compare(Comparison::Ne, fewer, none);
    func.set_phi_arg(steps, entry, width);
    func.set_phi_arg(steps, inner.back_edge, fewer);
    inner.go_on_while(func, goes_on);
    perfect.sweep(func);
}
