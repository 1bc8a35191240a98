//! The graph of assignments, and the search for addresses that outlive their variables.
//!
//! A node is a location, and an edge is an assignment, weighted by its dereferences:
//!
//! ```text
//! p = &q    -1          p = q    0          p = *q    1
//! ```
//!
//! Weights add up along a path. If a path from `q` to `p` sums to less than zero, then `p` may hold
//! the address of `q`. Fields are not told apart, and the order of statements is ignored.
//!
//! There is a search from each location, so a long chain of assignments in one function costs the
//! square of its length.

use std::collections::{BTreeMap, VecDeque};

use glass_go_types::hir::{FuncId, LocalId, Program, Site};
use glass_source::Span;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// What a location stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// Globals, and all other memory that lasts.
    Heap,
    Local(LocalId),
    Site(Site),
    /// A value on its way to several places.
    Fork(usize),
}

pub struct Location {
    pub func: FuncId,
    /// How many loops are around its declaration.
    pub depth: u32,
    pub span: Span,
    /// The assignments to it.
    pub edges: Vec<Edge>,
    pub escapes: bool,
    /// If it escapes, the way that its address takes.
    pub route: Vec<Edge>,
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub to: Place,
    pub from: Place,
    pub derefs: i32,
    pub why: &'static str,
}

/// Where a parameter's value may end up.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sink {
    Heap,
    Result(usize),
}

/// One function, with the literals inside it.
pub struct Graph {
    pub func: FuncId,
    pub locations: IndexMap<Place, Location, FxBuildHasher>,
    /// The function's summary: the fewest dereferences from each parameter to each sink.
    pub leaks: BTreeMap<(usize, Sink), i32>,
}

/// The best path found from a location to the root: its weight, and its first edge.
type Paths = FxHashMap<Place, (i32, Option<Edge>)>;

impl Graph {
    /// Searches from every location. One that escapes is heap from then on, so it is searched again.
    pub fn solve(&mut self, program: &Program) {
        let mut roots: Vec<Place> = self.locations.keys().rev().copied().collect();
        while let Some(root) = roots.pop() {
            let (reached, paths) = self.paths_to(root);
            for place in reached {
                let derefs = paths[&place].0;
                if derefs < 0
                    && !self.locations[&place].escapes
                    && self.outlives(root, place, program)
                {
                    let location = &mut self.locations[&place];
                    (location.escapes, location.route) = (true, route(place, &paths));
                    roots.push(place);
                }
                self.record_leak(place, root, derefs.max(0), program);
            }
        }
    }

    /// Bellman and Ford's shortest paths, backward from `root`. What flows into `q` is not made an
    /// address by `p = &q`, so a negative sum goes back to zero before the search goes on.
    fn paths_to(&self, root: Place) -> (Vec<Place>, Paths) {
        let (mut reached, mut paths) = (vec![root], Paths::from_iter([(root, (0, None))]));
        let mut work = VecDeque::from([root]);
        while let Some(place) = work.pop_front() {
            let so_far = paths[&place].0.max(0);
            for &edge in self.locations[&place].edges.iter().filter(|edge| edge.from != root) {
                let derefs = so_far + edge.derefs;
                if paths.get(&edge.from).is_none_or(|&(best, _)| derefs < best) {
                    if paths.insert(edge.from, (derefs, Some(edge))).is_none() {
                        reached.push(edge.from);
                    }
                    work.push_back(edge.from);
                }
            }
        }
        (reached, paths)
    }

    /// Whether `holder` may still be in use when the frame's room for `held` is gone or reused.
    fn outlives(&self, holder: Place, held: Place, program: &Program) -> bool {
        let (outer, inner) = (&self.locations[&holder], &self.locations[&held]);
        let mut around =
            std::iter::successors(program.funcs[inner.func].parent, |&it| program.funcs[it].parent);
        self.sink(holder, program).is_some()
            || (outer.func == inner.func && outer.depth < inner.depth)
            || around.any(|func| func == outer.func)
    }

    fn sink(&self, place: Place, program: &Program) -> Option<Sink> {
        match self.locations[&place].escapes {
            true => Some(Sink::Heap),
            false => position(&program.funcs[self.func].results, place).map(Sink::Result),
        }
    }

    fn record_leak(&mut self, place: Place, root: Place, derefs: i32, program: &Program) {
        if let Some(key) =
            position(&program.funcs[self.func].params, place).zip(self.sink(root, program))
        {
            self.leaks.entry(key).and_modify(|least| *least = derefs.min(*least)).or_insert(derefs);
        }
    }

    /// Where the parameter at `position` may end up.
    pub fn leaks_of(&self, position: usize) -> impl Iterator<Item = (Sink, i32)> {
        self.leaks
            .range((position, Sink::Heap)..(position + 1, Sink::Heap))
            .map(|(key, &derefs)| (key.1, derefs))
    }
}

fn position(locals: &[LocalId], place: Place) -> Option<usize> {
    locals.iter().position(|&local| Place::Local(local) == place)
}

/// The edges from a location to the root. The clamp at zero can close a cycle, so the walk is bounded.
fn route(place: Place, paths: &Paths) -> Vec<Edge> {
    std::iter::successors(paths[&place].1, |edge| paths[&edge.to].1).take(paths.len()).collect()
}
