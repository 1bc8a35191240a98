//! The interference graph, coloured by the registers that the allocator chose.

use glass_regalloc::{InterferenceGraph, Location, VReg};
use indexmap::{IndexMap, IndexSet};

use crate::diagram::{Diagram, Layout, LinkKind, Look, Node};
use crate::excerpt::Focus;
use crate::film::History;
use crate::ranges::{Allocated, location_name};

/// The most values that are shown. Their edges grow with the square of this.
const NODE_LIMIT: usize = 28;

pub fn interference(history: &History, focus: Focus) -> Option<Diagram> {
    let allocated = Allocated::of(history)?;
    let graph = InterferenceGraph::new(&allocated.assignment.input);
    let mut homes: IndexMap<VReg, IndexSet<Location>> = IndexMap::new();
    for range in allocated.assignment.allocation.live_ranges() {
        homes.entry(range.vreg).or_default().insert(range.location);
    }

    let mut diagram = Diagram { layout: Layout::Ring, ..Diagram::default() };
    let mut shown: Vec<VReg> = graph.nodes().filter(|vreg| homes.contains_key(vreg)).collect();
    if shown.len() > NODE_LIMIT {
        let count = shown.len();
        diagram.caption.push(format!(
            "Only {NODE_LIMIT} of {count} values are shown. --focus=LINE picks others."
        ));
        shown = around_centre(&shown, &graph, &allocated, focus);
    }

    let mut colors = IndexSet::new();
    for &vreg in &shown {
        let places: Vec<&str> = homes[&vreg].iter().map(|&it| location_name(it)).collect();
        let look = match homes[&vreg].iter().find_map(|location| location.register()) {
            Some(register) => Look::Colored(colors.insert_full(register).0),
            None => Look::Faint,
        };
        let node = Node::new(format!("r{}", vreg.index()), allocated.name(vreg));
        diagram.add(node.with_row(places.join(", ")).looking(look));
    }
    for (a, b) in graph.edges().filter(|(a, b)| shown.contains(a) && shown.contains(b)) {
        diagram.link(format!("r{}", a.index()), format!("r{}", b.index()), LinkKind::Conflict, "");
    }
    Some(diagram)
}

/// A value of the line in focus, or else the most crowded one, and its nearest neighbours.
fn around_centre(
    all: &[VReg],
    graph: &InterferenceGraph,
    allocated: &Allocated,
    focus: Focus,
) -> Vec<VReg> {
    let distance = |vreg| {
        let position = focus.sources.position(allocated.span(vreg)?)?;
        Some(position.line.abs_diff(focus.line?))
    };
    let rank = |&&vreg: &&VReg| {
        (distance(vreg).unwrap_or(u32::MAX), usize::MAX - graph.neighbours(vreg).len())
    };
    let Some(&centre) = all.iter().min_by_key(rank) else { return Vec::new() };
    let mut others: Vec<VReg> = all.iter().copied().filter(|&vreg| vreg != centre).collect();
    others.sort_by_key(|vreg| {
        (!graph.neighbours(centre).contains(vreg), vreg.index().abs_diff(centre.index()))
    });
    [centre].into_iter().chain(others).take(NODE_LIMIT).collect()
}
