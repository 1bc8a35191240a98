//! Running the iterations of a nest in another order.
//!
//! | Pass | The new order |
//! |---|---|
//! | [`interchange`] | has innermost the loop that steps through memory most closely |
//! | [`jam`] | does several iterations of the outer loop in each of the inner one |
//! | [`tile`] | does a narrow strip of the inner loop for all of the outer one, and then the next |
//!
//! Each asks the [dependences](crate::analysis::nest) whether it may, makes the nest [`perfect`], and
//! puts [`checks`] in front of it for what could not be proved. No dependence is ever reversed, so
//! each sum of floats is added up in the order that the program gave.

mod carried;
mod checks;
mod control;
pub mod interchange;
pub mod jam;
mod perfect;
mod remarks;
pub mod tile;

use glass_ssa::{Block, Func, Loop};

use self::perfect::Perfect;
use super::canonical::innermost_loops;
use crate::Context;
use crate::analysis::nest::dependence::Dependences;
use crate::analysis::nest::{Nest, chains};

/// The bytes in a line of the cache.
const LINE: u64 = 64;

/// The most nests of one function that a pass changes. Each change has it analysed afresh.
const MOST_CHANGES: usize = 32;

/// Offers each chain of two or more loops to `improve`, which says whether it has changed anything.
fn for_each_chain(
    func: &mut Func,
    context: &Context,
    improve: impl Fn(&mut Func, &Context, &[Loop]) -> bool,
) {
    if context.options.for_size {
        return;
    }
    // A loop goes by its header here, since its number does not outlast a change.
    let loops = func.loops();
    let profile = context.analyses.profile(func);
    let mut nests: Vec<Vec<Block>> = Vec::new();
    for chain in chains(func).into_iter().filter(|chain| chain.len() > 1) {
        let headers: Vec<Block> = chain.iter().map(|&id| loops[id].header).collect();
        let is_hot = profile.as_ref().is_none_or(|it| it.is_hot(headers[headers.len() - 1]));
        if is_hot && !headers.iter().any(|&header| checks::is_fallback(func, header)) {
            nests.push(headers);
        }
    }
    if nests.is_empty() {
        return;
    }
    innermost_loops(func);

    let mut changes = 0;
    for headers in nests {
        let loops = func.loops();
        let chain =
            headers.iter().map(|&it| loops.headed_by(it).expect("other nests stay as they are"));
        changes += usize::from(improve(func, context, &chain.collect::<Vec<_>>()));
        if changes == MOST_CHANGES {
            break;
        }
    }
}

/// Jamming and tiling each cut one of two loops into strips, and move the other loop across. So they
/// need a nest whose loops may change places, and which carries only counters in its phis.
fn swappable(func: &Func, context: &Context, nest: &Nest) -> Option<(Dependences, Perfect)> {
    let dependences = Dependences::of(nest, &context.analyses.aliases(func));
    if dependences.against(&[1, 0]).is_some() || !checks::are_few(&dependences) {
        return None;
    }
    let perfect = Perfect::of(func, nest, &dependences)?;
    if !perfect.sums.is_empty() || !perfect.cells.is_empty() {
        return None;
    }
    Some((dependences, perfect))
}
