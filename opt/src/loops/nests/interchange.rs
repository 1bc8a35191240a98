//! `interchange`: nests loops in the order in which their arrays lie in memory.
//!
//! ```text
//! for (j = 0; j < n; j++)                  for (i = 0; i < m; i++)
//!     for (i = 0; i < m; i++)      =>          for (j = 0; j < n; j++)
//!         a[i][j] += 1;                            a[i][j] += 1;
//! ```
//!
//! The first touches a new line of the cache in every iteration. The second uses all of each line,
//! and can be vectorized. Each loop is given the cost that the nest would have with it innermost, and
//! the cheapest go inward as far as the dependences allow (McKinley, Carr and Tseng).
//!
//! In a perfect nest the loops differ only in their counters and tests, so those are all that move.

use glass_ssa::{Func, Loop, Position, Value};

use super::control::{Control, renamed};
use super::perfect::Perfect;
use super::{LINE, checks, for_each_chain, remarks};
use crate::Context;
use crate::analysis::evolution::Polynomial;
use crate::analysis::nest::Nest;
use crate::analysis::nest::dependence::Dependences;

/// A loop with fewer iterations than this is not put innermost.
const SHORTEST_INNER_LOOP: i64 = 8;

/// The same, where the innermost loop now keeps a total in a register. For shorter rows it is quicker
/// to leave it there, and let the vectorizer give each lane a total.
const SHORTEST_ROW_OF_TOTALS: i64 = 64;

/// What it costs that each iteration waits for the last one's store, as so many bytes of stride.
const WAIT: u64 = 32;

/// Interchanges the nests that gain by it.
pub fn run(func: &mut Func, context: &Context) {
    for_each_chain(func, context, |func, context, chain| {
        // If the whole chain will not do, its inner part may.
        (0..chain.len() - 1).any(|top| improve(func, context, &chain[top..]))
    });
}

fn improve(func: &mut Func, context: &Context, chain: &[Loop]) -> bool {
    let Some(nest) = Nest::of(func, context.analyses, chain) else { return false };
    let costs: Vec<u64> = (0..chain.len()).map(|level| cost_as_innermost(&nest, level)).collect();
    let innermost = chain.len() - 1;
    let pays = |level: usize| costs[level] < costs[innermost] - costs[innermost] / 4;
    let Some(wanted) = (0..innermost).filter(|&level| pays(level)).min_by_key(|&it| costs[it])
    else {
        return false;
    };

    // Find the best order that is legal.
    let dependences = Dependences::of(&nest, &context.analyses.aliases(func));
    let order = best_order(&costs, &dependences);
    let span = nest.innermost().span;
    if !pays(order[innermost]) {
        let refused = moved_inward(&Vec::from_iter(0..chain.len()), wanted, innermost);
        if let Some(culprit) = dependences.against(&refused).filter(|_| wanted == 0) {
            func.decline("nests left in order", span, |func| {
                remarks::forbidden(func, &nest, wanted, culprit)
            });
        }
        return false;
    }
    let Some(perfect) = Perfect::of(func, &nest, &dependences) else {
        if wanted == 0 {
            func.decline("nests left in order", span, |func| {
                remarks::imperfect(func, &nest, wanted)
            });
        }
        return false;
    };
    let count = nest.levels[order[innermost]].count();
    let shortest =
        if perfect.cells.is_empty() { SHORTEST_INNER_LOOP } else { SHORTEST_ROW_OF_TOTALS };
    if count.as_constant().is_some_and(|count| count < shortest) {
        return false;
    }
    let explain =
        |func: &Func| remarks::interchanged(func, &nest, &dependences, order[innermost], shortest);
    if !checks::are_few(&dependences) || !func.begin_rewrite("nests interchanged", span, explain) {
        return false;
    }

    let mut porch = perfect.lift_guards(func, &nest);
    let mut wishes = Vec::new();
    if count.as_constant().is_none() {
        let shortest = Polynomial::constant(shortest);
        wishes.push(checks::is_at_most(&mut porch.builder(func, &nest), &shortest, &count));
    }
    checks::add_fallback(func, &nest, &dependences, &mut porch, &wishes);
    checks::write_scopes(func, &nest, &dependences, &porch, nest.outermost().exits[0]);
    perfect.sink_work(func);
    permute(func, &perfect.controls, &order);
    perfect.sweep(func);
    true
}

/// About how many bytes of the cache one iteration would use up. A line that is written must also be
/// written back.
fn cost_as_innermost(nest: &Nest, level: usize) -> u64 {
    let is_short =
        nest.levels[level].count().as_constant().is_some_and(|it| it < SHORTEST_INNER_LOOP);
    if is_short && level + 1 < nest.levels.len() {
        return u64::MAX;
    }
    let mut cost = 0;
    for reference in &nest.references {
        let Some(walk) = &reference.walk else { continue };
        let bytes =
            walk.strides[level].as_constant().map_or(LINE, |it| it.unsigned_abs().min(LINE));
        cost += match bytes {
            _ if !reference.is_write => bytes,
            0 => WAIT,
            _ => 2 * bytes,
        };
    }
    cost
}

/// Fills each place from the inside out, with the cheapest loop that may be moved there.
fn best_order(costs: &[u64], dependences: &Dependences) -> Vec<usize> {
    let mut order: Vec<usize> = (0..costs.len()).collect();
    for place in (1..costs.len()).rev() {
        let choices = (0..=place).rev().map(|from| moved_inward(&order, from, place));
        let legal = choices.filter(|choice| dependences.against(choice).is_none());
        if let Some(best) = legal.min_by_key(|choice| costs[choice[place]]) {
            order = best;
        }
    }
    order
}

fn moved_inward(order: &[usize], from: usize, to: usize) -> Vec<usize> {
    let mut order = order.to_vec();
    order[from..=to].rotate_left(1);
    order
}

/// Gives each loop the counters and the test of the one that is to take its place.
fn permute(func: &mut Func, controls: &[Control], order: &[usize]) {
    let branches: Vec<Value> = controls.iter().map(|it| func.terminator(it.latch())).collect();
    let spans: Vec<_> = branches.iter().map(|&branch| func.span(branch)).collect();
    let weights: Vec<_> = controls.iter().map(|it| func.weights(it.latch()).to_vec()).collect();
    let mut replacements = Vec::new();
    for (place, &level) in order.iter().enumerate().filter(|&(place, &level)| place != level) {
        let host = &controls[place];
        let guest = &controls[level];
        let phis = guest
            .counters
            .iter()
            .map(|it| func.add_phi(host.header, func.ty(it.phi), func.span(it.phi)));
        let phis: Vec<Value> = phis.collect();
        let copy = guest.copy(&mut func.build(Position::End(host.latch()), spans[level]), &phis);
        for (counter, &phi) in guest.counters.iter().zip(&phis) {
            for edge in func.incoming(host.header).to_vec() {
                let is_back = edge == host.back_edge;
                func.set_phi_arg(
                    phi,
                    edge,
                    if is_back { renamed(&copy, counter.next) } else { counter.first },
                );
            }
            replacements.push((counter.phi, phi));
        }

        if host.back_edge.index != guest.back_edge.index {
            func.swap_branch_targets(host.latch());
        }
        func.set_arg(branches[place], 0, renamed(&copy, guest.condition));
        func.set_span(branches[place], spans[level]);
        func.set_weights(host.latch(), &weights[level]);
    }
    for (old, new) in replacements {
        func.replace(old, new);
    }
}
