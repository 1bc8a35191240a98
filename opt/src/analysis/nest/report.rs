//! The dependences of a function's nests, for someone who wants to draw them.

use std::borrow::Cow;

use glass_ssa::{Block, Func, Globals, Value};

use super::dependence::Dependences;
use super::direction::{Direction, spell};
use super::{Nest, chains};
use crate::analysis::Analyses;

/// What is known of one nest.
pub struct NestReport {
    /// The headers of its loops, the outermost first.
    pub headers: Vec<Block>,
    /// Its loads and stores.
    pub accesses: Vec<Value>,
    /// Which of them must come before which.
    pub dependences: Vec<DependenceReport>,
    /// Pairs of accesses that are taken to be to different arrays, though nothing proves it.
    pub rivals: Vec<[Value; 2]>,
    /// Whether each loop is taken to stay within a row of its array, though nothing proves it.
    pub assumes_rows: bool,
}

/// One dependence.
pub struct DependenceReport {
    /// The access that comes first.
    pub source: Value,
    /// The one that comes second.
    pub sink: Value,
    /// The direction vector, such as `(<, =)`.
    pub directions: String,
    /// Whether the two are in different iterations.
    pub is_carried: bool,
}

/// The deepest nest that can be analysed around each innermost loop.
pub fn nest_reports(func: &Func, globals: &Globals) -> Vec<NestReport> {
    let func = &with_preheaders(func);
    let analyses = Analyses::new(globals);
    let mut reports = Vec::new();
    for chain in chains(func) {
        let deepest = (0..chain.len()).find_map(|top| Nest::of(func, &analyses, &chain[top..]));
        if let Some(nest) = deepest {
            reports.push(report(&nest, &Dependences::of(&nest, &analyses.aliases(func))));
        }
    }
    reports.reverse();
    reports
}

/// The function as a pass would see it. What a loop's guard proves is known from its preheader on.
fn with_preheaders(func: &Func) -> Cow<'_, Func> {
    let loops = func.loops();
    let mut result = Cow::Borrowed(func);
    for id in loops.inner_first().filter(|&id| loops.preheader(func, id).is_none()) {
        result.to_mut().gather_edges(&loops.entries(func, id), None);
    }
    result
}

fn report(nest: &Nest, found: &Dependences) -> NestReport {
    let mut dependences = Vec::new();
    for dependence in &found.list {
        let source = &nest.references[dependence.source];
        let sink = &nest.references[dependence.sink];
        // Only the loops that are around both can carry it.
        let (shared, deeper) = dependence.directions.split_at(source.depth.min(sink.depth));
        let carries = |directions: &[Direction]| directions.contains(&Direction::Forward);
        if carries(shared) || !carries(deeper) {
            dependences.push(DependenceReport {
                source: source.access,
                sink: sink.access,
                directions: spell(shared),
                is_carried: carries(shared),
            });
        }
    }
    // A group goes by its store, if it has one.
    let spokesman = |group: usize| {
        let members = nest.references.iter().zip(&found.groups).filter(|(_, it)| **it == group);
        let store = members.map(|(reference, _)| reference).find(|it| it.is_write);
        store.unwrap_or(&nest.references[group]).access
    };
    NestReport {
        headers: nest.levels.iter().map(|level| level.shape.header).collect(),
        accesses: nest.references.iter().map(|reference| reference.access).collect(),
        dependences,
        rivals: found.rivals.iter().map(|pair| pair.map(spokesman)).collect(),
        assumes_rows: !found.assumptions.is_empty(),
    }
}
