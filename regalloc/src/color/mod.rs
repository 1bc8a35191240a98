//! The graph-colouring allocator, after Chaitin and Briggs.
//!
//! Each value is a node of the [interference graph](interference), and each register is a
//! [colour](coloring). A value that gets no colour is spilled everywhere: it lives in memory, and
//! each instruction that needs it in a register gets a tiny node of its own. Then the graph is
//! built again, until every node has a colour.
//!
//! It is simple because a value has one place for its whole life. That is also its weakness: one
//! rare call, or one crowded block, costs a value its register in every loop that uses it.

mod coloring;
mod interference;

use index_vec::{IndexVec, index_vec};
use smallvec::smallvec;

use self::coloring::Node;
pub use self::interference::InterferenceGraph;
use crate::function::VReg;
use crate::lifetimes::{Intervals, Lifetimes};
use crate::machine::{Machine, Reg, RegSet};
use crate::needs::Need;
use crate::rewrite::{Piece, Place, Plan};
use crate::sites::{Access, Site};
use crate::timeline::Interval;

/// Something that needs a register.
struct Candidate {
    vreg: VReg,
    life: Intervals,
    /// The one access that it serves, if its value has been spilled.
    site: Option<Site>,
}

struct Color<'a> {
    lifetimes: &'a Lifetimes<'a>,
    machine: &'a Machine,
    sites: IndexVec<VReg, Vec<Site>>,
    /// For each value, those that it is moved to or from.
    partners: IndexVec<VReg, Vec<VReg>>,
    /// For each register, when fixed operands and clobbers take it.
    reserved: Vec<Vec<Interval>>,
}

/// Decides where each value is.
// ANCHOR: plan
pub(crate) fn plan(lifetimes: &Lifetimes, machine: &Machine) -> Plan {
    let color = Color::new(lifetimes, machine);
    let mut is_spilled = index_vec![false; lifetimes.function.vreg_count()];
    loop {
        let candidates = color.candidates(&is_spilled);
        let graph = color.graph(&candidates);
        let registers = color.color(&candidates, &graph);
        if registers.iter().all(Option::is_some) {
            return color.finish(&candidates, &registers, &is_spilled);
        }
        for node in (0..graph.len()).filter(|&node| registers[node].is_none()) {
            is_spilled[candidates[victim(node, &candidates, &graph)].vreg] = true;
        }
    }
}
// ANCHOR_END: plan

/// What to spill because `node` got no colour: itself or, if it is tiny already, a neighbour.
fn victim(node: usize, candidates: &[Candidate], graph: &[Node]) -> usize {
    if candidates[node].site.is_none() {
        return node;
    }
    let whole =
        graph[node].neighbours.iter().copied().filter(|&other| candidates[other].site.is_none());
    let cheapest = whole.min_by(|&a, &b| graph[a].spill_cost.total_cmp(&graph[b].spill_cost));
    cheapest.expect("an instruction needs more registers than there are")
}

impl<'a> Color<'a> {
    fn new(lifetimes: &'a Lifetimes<'a>, machine: &'a Machine) -> Color<'a> {
        let function = lifetimes.function;
        let mut sites = index_vec![Vec::new(); function.vreg_count()];
        let mut partners = index_vec![Vec::new(); function.vreg_count()];
        lifetimes.for_each_site(|site| {
            sites[site.vreg].push(site);
            if let Access::Edge(other) = site.access {
                partners[site.vreg].push(other);
            }
        });
        for inst in function.blocks().flat_map(|block| function.insts(block)) {
            for (vreg, need) in lifetimes.needs(inst) {
                if let Need::MoveToResult(position) = need {
                    let result = function.operands(inst)[usize::from(position)].vreg;
                    partners[vreg].push(result);
                    partners[result].push(vreg);
                }
            }
        }
        // Single points are disjoint even where reservations overlap.
        let mut reserved = vec![Vec::new(); Reg::LIMIT];
        for &(interval, registers) in &lifetimes.reservations {
            for reg in (registers & machine.all()).iter() {
                reserved[reg.index()].extend(interval.points().map(Interval::at));
            }
        }
        reserved.iter_mut().for_each(|intervals| intervals.sort_unstable());
        Color { lifetimes, machine, sites, partners, reserved }
    }

    fn candidates(&self, is_spilled: &IndexVec<VReg, bool>) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        for (vreg, life) in self.lifetimes.intervals.iter_enumerated() {
            if is_spilled[vreg] {
                candidates.extend(self.sites[vreg].iter().filter_map(|&site| {
                    Some(Candidate {
                        vreg,
                        life: smallvec![site.register_interval()?],
                        site: Some(site),
                    })
                }));
            } else if !life.is_empty() {
                candidates.push(Candidate { vreg, life: life.clone(), site: None });
            }
        }
        candidates
    }

    fn graph(&self, candidates: &[Candidate]) -> Vec<Node> {
        let class = |candidate: &Candidate| self.lifetimes.function.class(candidate.vreg);
        let lives: Vec<_> =
            candidates.iter().map(|candidate| (class(candidate), &candidate.life[..])).collect();
        let nodes = interference::overlaps(&lives).into_iter().zip(candidates);
        let nodes = nodes.map(|(neighbours, candidate)| {
            let is_unreserved = |reg: &Reg| {
                !candidate.life.iter().any(|part| part.overlaps_any(&self.reserved[reg.index()]))
            };
            let allowed = self
                .machine
                .registers(class(candidate))
                .iter()
                .copied()
                .filter(is_unreserved)
                .collect();
            Node { neighbours, allowed, spill_cost: self.spill_cost(candidate) }
        });
        nodes.collect()
    }

    /// The loads and stores that spilling would add, each counted as often as it would run.
    fn spill_cost(&self, candidate: &Candidate) -> f32 {
        match candidate.site {
            None => self.sites[candidate.vreg].iter().map(|site| site.gain as f32).sum(),
            // Spilling cannot help. An early definition has the least choice, so it chooses first.
            Some(_) if candidate.life[0].points().count() > 1 => f32::INFINITY,
            Some(_) => f32::MAX,
        }
    }

    /// Colours the graph. Of the free registers, each value prefers one that saves a move.
    fn color(&self, candidates: &[Candidate], graph: &[Node]) -> Vec<Option<Reg>> {
        let mut node_of = index_vec![None; self.sites.len()];
        for (node, candidate) in candidates.iter().enumerate().filter(|(_, it)| it.site.is_none()) {
            node_of[candidate.vreg] = Some(node);
        }
        coloring::select(graph, &coloring::simplify(graph), |node, free: RegSet, colors| {
            let vreg = candidates[node].vreg;
            let of_partners =
                self.partners[vreg].iter().filter_map(|&other| colors[node_of[other]?]);
            let fixed = self.sites[vreg].iter().filter_map(|site| match site.access {
                Access::Fixed(reg) => Some(reg),
                _ => None,
            });
            let any = self.machine.registers(self.lifetimes.function.class(vreg)).iter().copied();
            of_partners.chain(fixed).chain(any).find(|&reg| free.contains(reg))
        })
    }

    fn finish(
        &self,
        candidates: &[Candidate],
        registers: &[Option<Reg>],
        is_spilled: &IndexVec<VReg, bool>,
    ) -> Plan {
        let mut pieces = Vec::new();
        for (candidate, &reg) in candidates.iter().zip(registers.iter().flatten()) {
            let is_loan = candidate.site.is_some_and(|site| site.access == Access::Read);
            let place = if is_loan { Place::Loan(reg) } else { Place::Register(reg) };
            pieces.extend(candidate.life.iter().map(|&interval| Piece {
                vreg: candidate.vreg,
                interval,
                place,
            }));
        }
        for (vreg, life) in
            self.lifetimes.intervals.iter_enumerated().filter(|&(vreg, _)| is_spilled[vreg])
        {
            pieces.extend(
                life.iter().filter_map(|&part| Piece::in_memory(self.lifetimes, vreg, part)),
            );
        }
        Plan { pieces, webs: self.lifetimes.function.vregs().collect() }
    }
}
