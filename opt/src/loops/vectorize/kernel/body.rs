//! Putting the kernel together: what an iteration stores, when it leaves, and what it hands on.

use glass_ssa::{BinaryOp, Comparison, Flags, Func, Op, Type, Value};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::super::Obstacle;
use super::super::form::Motion;
use super::super::paths::Paths;
use super::super::plan::{Plan, Recipe};
use super::translate::Translator;
use super::{Kernel, Kind, Node, Position, Range, Total, Widths};
use crate::analysis::evolution::{Evolution, Evolutions};
use crate::analysis::ranges::Ranges;

/// A loop's body, ready to be written with any number of lanes.
pub struct Body {
    pub kernel: Kernel,
    pub widths: Widths,
    /// The lanes that would leave the loop, or that need the old loop's help.
    pub exit: Option<Node>,
    /// What must happen in order. The other nodes are computed when they are needed.
    pub events: Vec<Event>,
    /// Each phi of the header, in order.
    pub carried: Vec<(Value, Carried)>,
    pub counters: FxHashMap<Value, Motion>,
    /// The instructions that the nodes stand for.
    pub covered: Vec<Value>,
}

pub enum Event {
    Load(Node),
    Store {
        access: Value,
        value: Node,
        mask: Option<Node>,
    },
    /// The inner loop at this position begins, with these phis.
    Enter(usize, Vec<InnerPhi>),
    Leave(usize),
}

/// A phi of an inner loop, which simply becomes a vector.
#[derive(Clone, Copy)]
pub struct InnerPhi {
    pub node: Node,
    pub first: Node,
    pub next: Node,
}

/// What one iteration may hand to the next.
pub enum Carried {
    /// What a formula gives for any iteration.
    Counter(Box<Evolution>),
    /// A number that it has computed, which each lane takes from its neighbour.
    Previous {
        node: Node,
        next: Node,
    },
    Total(Total),
    Position(Position),
}

impl Body {
    pub fn new(
        func: &Func,
        ranges: &Ranges,
        evolutions: &mut Evolutions,
        paths: &Paths,
        plan: &Plan,
    ) -> Result<Body, Obstacle> {
        let mut attempt = |phi_ranges| {
            let kernel = Kernel::new(func.terminator(paths.shape.header));
            let mut translator = Translator {
                func,
                ranges,
                evolutions: &mut *evolutions,
                paths,
                plan,
                kernel,
                nodes: IndexMap::new(),
                counters: FxHashMap::default(),
                phi_ranges,
                always_compared: Vec::new(),
            };
            let carried = translator.carried()?;
            let found = translator.ranges_of_previous(&carried)?;
            Ok((translator.finish(carried)?, found))
        };
        // What comes from the iteration before may be small, but that shows only afterwards.
        let (body, phi_ranges) = attempt(FxHashMap::default())?;
        if phi_ranges.is_empty() { Ok(body) } else { Ok(attempt(phi_ranges)?.0) }
    }

    /// The phis whose values go from stage to stage: all but the counters.
    pub fn state(&self) -> impl Iterator<Item = (Value, &Carried)> {
        self.carried
            .iter()
            .map(|(phi, how)| (*phi, how))
            .filter(|(_, how)| !matches!(how, Carried::Counter(_)))
    }

    pub fn has_float_extreme(&self) -> bool {
        self.totals().any(Total::is_float_extreme)
    }

    pub fn totals(&self) -> impl Iterator<Item = &Total> {
        self.carried
            .iter()
            .filter_map(|(_, it)| if let Carried::Total(total) = it { Some(total) } else { None })
    }

    pub fn positions(&self) -> impl Iterator<Item = &Position> {
        self.carried
            .iter()
            .filter_map(|(_, it)| if let Carried::Position(it) = it { Some(it) } else { None })
    }
}

impl Translator<'_, '_> {
    /// Sorts out the phis of the header.
    fn carried(&mut self) -> Result<Vec<(Value, Carried)>, Obstacle> {
        let func = self.func;
        let mut carried = Vec::new();
        let mut unsorted = Vec::new();
        for phi in func.phis(self.paths.shape.header) {
            if let Some(evolution) = self.evolutions.of(phi) {
                carried.push((phi, Carried::Counter(Box::new(evolution))));
                continue;
            }
            let node = self.node(phi)?;
            let next = self.next_value(phi)?;
            if !self.is_in_cycle(node, next)? {
                carried.push((phi, Carried::Previous { node, next }));
            } else if let Some(total) = self.kernel.total(node, next, func.ty(phi)) {
                carried.push((phi, Carried::Total(total)));
            } else {
                unsorted.push((phi, node, next));
            }
        }

        // A position may follow any of the totals.
        let mut positions = Vec::new();
        let totals: Vec<&Total> = carried
            .iter()
            .filter_map(|(_, it)| if let Carried::Total(total) = it { Some(total) } else { None })
            .collect();
        for (phi, node, next) in unsorted {
            match self.kernel.position(node, next, func.ty(phi), &totals) {
                Some(position) => positions.push((phi, Carried::Position(position))),
                None if self.is_float_sum(node, next) => return Err(Obstacle::Rounding(phi)),
                None => return Err(Obstacle::Recurrence(phi)),
            }
        }
        carried.extend(positions);
        carried
            .sort_by_key(|&(phi, _)| func.phis(self.paths.shape.header).position(|it| it == phi));
        Ok(carried)
    }

    /// Whether a phi's next value is computed from the phi, in any number of iterations.
    fn is_in_cycle(&mut self, phi: Node, next: Node) -> Result<bool, Obstacle> {
        let mut roots = vec![next];
        let mut followed = Vec::new();
        loop {
            let is_needed = self.kernel.needed_by(roots.iter().copied());
            if is_needed[phi] {
                return Ok(true);
            }
            let mut phis = self.carried_among(&is_needed.raw).into_iter();
            let Some(other) = phis.find(|it| !followed.contains(it)) else { return Ok(false) };
            followed.push(other);
            if self.paths.shape.carries(self.func, other) {
                roots.push(self.next_value(other)?);
            } else {
                let InnerPhi { first, next, .. } = self.inner_phi(other)?;
                roots.extend([first, next]);
            }
        }
    }

    /// The phis that are among some nodes.
    fn carried_among(&self, is_member: &[bool]) -> Vec<Value> {
        let members = self.kernel.nodes.iter().zip(is_member).filter(|(_, is_member)| **is_member);
        members
            .filter_map(|(it, _)| if let Kind::Carried(phi) = it.kind { Some(phi) } else { None })
            .collect()
    }

    fn inner_phi(&mut self, phi: Value) -> Result<InnerPhi, Obstacle> {
        let func = self.func;
        let mut shapes = self.paths.form.inner.iter().map(|it| &it.shape);
        let shape = shapes.find(|it| it.carries(func, phi)).expect("the phi is an inner loop's");
        Ok(InnerPhi {
            node: self.node(phi)?,
            first: self.node(shape.first_value(func, phi))?,
            next: self.node(shape.next_value(func, phi).expect("an inner loop has one latch"))?,
        })
    }

    /// Whether a phi would be a total, if only its terms might be regrouped.
    fn is_float_sum(&mut self, phi: Node, next: Node) -> bool {
        let Some(ty) = self.kernel[phi].float else { return false };
        for facts in &mut self.kernel.nodes {
            if let Kind::Typed { flags, .. } = &mut facts.kind {
                *flags = *flags | Flags::REGROUP;
            }
        }
        self.kernel.total(phi, next, ty).is_some()
    }

    fn ranges_of_previous(
        &mut self,
        carried: &[(Value, Carried)],
    ) -> Result<FxHashMap<Value, Range>, Obstacle> {
        let mut ranges = FxHashMap::default();
        for &(phi, ref how) in carried {
            if let &Carried::Previous { node, next } = how {
                let first = self.node(self.paths.shape.first_value(self.func, phi))?;
                let range = self.kernel[next].range.joined(self.kernel[first].range);
                if range.width() < self.kernel[node].natural {
                    ranges.insert(phi, range);
                }
            }
        }
        Ok(ranges)
    }

    fn finish(mut self, carried: Vec<(Value, Carried)>) -> Result<Body, Obstacle> {
        let mut stores = self.stores()?;
        let exit = self.exit(&carried)?;

        // The roots of the kernel, each with the bits that are wanted of it.
        let mut roots: Vec<(Node, u32)> =
            exit.map(|it| (it, self.kernel[it].natural)).into_iter().collect();
        for (access, &(value, mask)) in &stores {
            let bits = self.plan.streams[access].lane.bits();
            roots.extend([Some(value), mask].into_iter().flatten().map(|it| (it, bits)));
        }
        let mut watchers = Vec::new();
        for (phi, how) in &carried {
            match how {
                Carried::Counter(_) => {}
                &Carried::Previous { node, next } => {
                    roots.extend([node, next].map(|it| (it, self.kernel[node].natural)));
                }
                Carried::Total(total) => roots.push((total.term, self.func.ty(*phi).bits().max(8))),
                Carried::Position(it) if it.follows.is_some() => watchers.push((it.condition, 64)),
                Carried::Position(it) => roots.push((it.condition, 64)),
            }
        }
        if roots.is_empty() {
            return Err(Obstacle::NothingToDo);
        }
        let inner_phis = self.follow_phis(&mut roots, &carried)?;
        roots.extend(watchers);

        let widths = Widths::new(&self.kernel, &roots);
        let events = self.events(&widths, &mut stores, &inner_phis)?;
        let covered = self
            .nodes
            .keys()
            .copied()
            .filter(|&it| self.paths.shape.defines(self.func, it))
            .collect();
        Ok(Body {
            kernel: self.kernel,
            widths,
            exit,
            events,
            carried,
            counters: self.counters,
            covered,
        })
    }

    /// What each store writes, and in which lanes if not in all.
    fn stores(&mut self) -> Result<IndexMap<Value, (Node, Option<Node>)>, Obstacle> {
        let mut stores = IndexMap::new();
        for &(access, ref recipe) in &self.plan.recipes {
            let stream = &self.plan.streams[&access];
            if !stream.is_store || matches!(recipe, Recipe::Fixed) {
                continue;
            }
            self.kernel.origin = access;
            let parts = [&stream.absorbed[..], &[access]].concat();
            let blocks: Vec<_> = parts.iter().map(|&it| self.func.home(it)).collect();
            let mask = if stream.is_masked { Some(self.mask(&blocks)?) } else { None };
            stores.insert(access, (self.last_stored(&parts)?, mask));
        }
        Ok(stores)
    }

    fn exit(&mut self, carried: &[(Value, Carried)]) -> Result<Option<Node>, Obstacle> {
        let form = self.paths.form;
        let mut edges = form.early_exits.clone();
        edges.extend(form.rare_blocks.iter().flat_map(|&it| self.func.incoming(it)));
        let mut exit = self.mask_of_edges(&edges)?;

        // If a NaN would take the place of a maximum, the order of the terms would matter.
        for (phi, how) in carried {
            if let &Carried::Total(Total { term, yields_to_term: true, .. }) = how {
                let from = self.func.ty(*phi);
                let op = Op::Compare(Comparison::FUnordered);
                let to = Type::int(from.bits())
                    .expect("a float that fits a lane is as wide as an integer");
                let kind = Kind::Typed { op, from, to, flags: Flags::NONE };
                let is_nan = self.kernel.integer(kind, &[term, term], Range::MASK);
                exit = self.kernel.ring(BinaryOp::Or, exit, is_nan);
            }
        }
        Ok(Some(exit).filter(|&it| self.kernel.as_constant(it) != Some(0)))
    }

    /// Adds to the roots what the inner loops' phis need, and gives those phis. Of the header's, only
    /// one that comes from the lane before may be needed at all.
    fn follow_phis(
        &mut self,
        roots: &mut Vec<(Node, u32)>,
        carried: &[(Value, Carried)],
    ) -> Result<IndexMap<Value, InnerPhi>, Obstacle> {
        let mut inner_phis = IndexMap::new();
        loop {
            let known = inner_phis.len();
            let is_needed = self.kernel.needed_by(roots.iter().map(|&(node, _)| node));
            for phi in self.carried_among(&is_needed.raw) {
                match carried.iter().find(|(it, _)| *it == phi) {
                    Some((_, Carried::Previous { .. })) => {}
                    Some(_) => return Err(Obstacle::Recurrence(phi)),
                    None if inner_phis.contains_key(&phi) => {}
                    None => {
                        let inner = self.inner_phi(phi)?;
                        let bits = self.kernel[inner.node].natural;
                        roots.extend([(inner.first, bits), (inner.next, bits)]);
                        inner_phis.insert(phi, inner);
                    }
                }
            }
            if inner_phis.len() == known {
                return Ok(inner_phis);
            }
        }
    }

    fn events(
        &mut self,
        widths: &Widths,
        stores: &mut IndexMap<Value, (Node, Option<Node>)>,
        inner_phis: &IndexMap<Value, InnerPhi>,
    ) -> Result<Vec<Event>, Obstacle> {
        let func = self.func;
        let paths = self.paths;
        let mut events = Vec::new();
        for &block in &paths.blocks {
            let loops = || paths.form.inner.iter().map(|it| &it.shape).enumerate();
            if let Some((position, shape)) = loops().find(|(_, it)| it.header == block) {
                if !paths.always_pass(&[block]) {
                    return Err(Obstacle::Uneven(func.terminator(shape.exits[0].from)));
                }
                let phis = func.phis(block).filter_map(|phi| inner_phis.get(&phi).copied());
                events.push(Event::Enter(position, phis.collect()));
            }
            for access in func.instructions(block) {
                if let Some((value, mask)) = stores.swap_remove(&access) {
                    events.push(Event::Store { access, value, mask });
                } else if let (Op::Load(_), Some(&node)) =
                    (func.op(access), self.nodes.get(&access))
                    && widths.of(node) > 0
                {
                    events.push(Event::Load(node));
                }
            }
            events.extend(
                loops().find(|(_, it)| it.exits[0].from == block).map(|(at, _)| Event::Leave(at)),
            );
        }
        Ok(events)
    }
}
