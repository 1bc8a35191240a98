//! A bundle chopped at every place where it would make sense to move it.
//!
//! A *stretch* is one step that accesses the value, or a run of steps in one block that do not.
//! Stretches are linked where control flows from one to the next. To split the bundle is to choose
//! the stretches that get a register: a link that enters them costs a reload, and a link that
//! leaves them costs a spill.
//!
//! ```text
//!     [x = ...]--[ . . . ]--[use x]--[ . . ]--+--[ . call . ]--+--[use x]
//!                                             '----------------'
//! ```

use std::ops::Range;

use smallvec::SmallVec;

use super::bundle::{Bundle, Segment};
use super::min_cut::Network;
use crate::lifetimes::Lifetimes;
use crate::timeline::{Cost, Exit, Interval, Point};
use crate::union_find::UnionFind;

pub(super) struct Stretch {
    pub segment: Segment,
    /// Which of the bundle's sites are in it.
    pub sites: Range<usize>,
    /// What a register saves here.
    pub gain: Cost,
}

/// A way for control to pass from one stretch to another.
pub(super) struct Link {
    pub from: usize,
    pub to: usize,
    /// How often a move placed here would run.
    pub frequency: Cost,
}

pub(super) struct Stretches {
    pub nodes: Vec<Stretch>,
    pub links: Vec<Link>,
    pub network: Network,
}

impl Stretches {
    pub fn new(bundle: &Bundle, lifetimes: &Lifetimes) -> Stretches {
        let nodes = chop(bundle, lifetimes);
        let links = link(&nodes, lifetimes);
        let network = Network::new(nodes.len(), links.iter().map(|link| (link.from, link.to)));
        Stretches { nodes, links, network }
    }

    /// Divides `bundle` into connected parts, each wholly inside or wholly outside, and says which.
    pub fn divide(&self, bundle: &Bundle, inside: &[bool]) -> SmallVec<[(Bundle, bool); 4]> {
        let mut connected = UnionFind::new(self.nodes.len());
        for link in self.links.iter().filter(|link| inside[link.from] == inside[link.to]) {
            connected.unite(link.from, link.to);
        }
        let mut parts: SmallVec<[(Bundle, bool); 4]> = SmallVec::new();
        let mut part_of = vec![None; self.nodes.len()];
        for (node, stretch) in self.nodes.iter().enumerate() {
            let part = *part_of[connected.leader(node)].get_or_insert_with(|| {
                parts.push((bundle.empty_part(), inside[node]));
                parts.len() - 1
            });
            stretch.add_to(&mut parts[part].0, bundle);
        }
        parts
    }

    /// Divides `bundle` into runs of `length` stretches, with no regard for the cost.
    pub fn slice(&self, bundle: &Bundle, length: usize) -> impl Iterator<Item = Bundle> {
        self.nodes.chunks(length).map(|run| {
            let mut part = bundle.empty_part();
            run.iter().for_each(|stretch| stretch.add_to(&mut part, bundle));
            part
        })
    }
}

impl Stretch {
    fn add_to(&self, part: &mut Bundle, whole: &Bundle) {
        part.append(self.segment);
        part.sites.extend_from_slice(&whole.sites[self.sites.clone()]);
    }
}

fn chop(bundle: &Bundle, lifetimes: &Lifetimes) -> Vec<Stretch> {
    let timeline = &lifetimes.timeline;
    let mut stretches = Vec::with_capacity(2 * (bundle.sites.len() + bundle.segments.len()));
    let mut next_site = 0;
    for &Segment { interval: Interval { mut start, end: limit }, vreg } in &bundle.segments {
        while start < limit {
            let mut end = limit.min(timeline.interval(timeline.block_at(start)).end);
            let ahead = &bundle.sites[next_site..];
            if let Some(step) = ahead.first().map(|site| site.point.step()) {
                end = end.min(if step == start.step() { step.end() } else { step.start() });
            }
            let within = &ahead[..ahead.iter().take_while(|site| site.point < end).count()];
            stretches.push(Stretch {
                segment: Segment { interval: Interval::new(start, end), vreg },
                sites: next_site..next_site + within.len(),
                gain: within.iter().map(|site| site.gain).sum(),
            });
            (start, next_site) = (end, next_site + within.len());
        }
    }
    stretches
}

fn link(stretches: &[Stretch], lifetimes: &Lifetimes) -> Vec<Link> {
    let Lifetimes { function, timeline, .. } = lifetimes;
    let starts_at = |node: usize, point: Point| {
        stretches.get(node).is_some_and(|stretch| stretch.segment.interval.start == point)
    };
    let mut links = Vec::with_capacity(2 * stretches.len());
    for (from, stretch) in stretches.iter().enumerate() {
        let Interval { start, end } = stretch.segment.interval;
        let block = timeline.block_at(start);
        if end < timeline.interval(block).end {
            if starts_at(from + 1, end) {
                links.push(Link { from, to: from + 1, frequency: timeline.frequency(block) });
            }
            continue;
        }
        for (index, edge) in function.edges(block).iter().enumerate() {
            let label = timeline.interval(edge.target).start;
            let to = match starts_at(from + 1, label) {
                true => from + 1,
                false => stretches.partition_point(|other| other.segment.interval.start < label),
            };
            if starts_at(to, label) {
                // Code on a critical edge needs a block of its own, and often a jump.
                let is_critical =
                    function.edges(block).len() > 1 && timeline.predecessors(edge.target).len() > 1;
                let frequency = timeline.edge_frequency(Exit { block, index });
                links.push(Link {
                    from,
                    to,
                    frequency: frequency + Cost::from(is_critical) * frequency / 2,
                });
            }
        }
    }
    links
}
