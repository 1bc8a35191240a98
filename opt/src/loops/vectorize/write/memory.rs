//! Writing a round's loads and stores, each by its [recipe](Recipe).

use glass_ssa::{Access, AliasClass, BinaryOp, Conversion, Flags, Op, Type, Value};

use super::super::form::Motion;
use super::super::kernel::{Event, Node};
use super::super::plan::{Recipe, Stream};
use super::fixed::as_lane;
use super::round::Round;

impl Round<'_> {
    pub fn load(&mut self, load: Value, mask: Option<Node>) -> Value {
        let plan = &self.study.plan;
        let stream = &plan.streams[&load];
        let lanes = self.lanes;
        match *plan.recipe_of(load) {
            Recipe::Access(_) | Recipe::Consecutive => {
                let ty = stream.lane.with_lanes(lanes);
                let address = self.lowest_address(&stream.motion);
                let loaded = match mask {
                    Some(mask) => {
                        let mask = self.mask_for(stream, mask);
                        self.inside().emit(Op::LoadMasked, ty, &[address, mask])
                    }
                    None => self.inside().load(ty, address, stream.properties),
                };
                if self.study.form.is_search() {
                    self.func.set_flags(loaded, Flags::READS_AHEAD);
                }
                self.turned(stream, loaded)
            }
            Recipe::Interleaved { member, members } => {
                let group = self.load_group(stream, member, members);
                let picks: Vec<u32> =
                    (0..lanes).map(|lane| self.slot(stream, lane) * members + member).collect();
                self.inside().pick(group, picks)
            }
            Recipe::Fixed => {
                let address = self.position(&stream.motion);
                let scalar = self.inside().load(stream.lane, address, stream.properties);
                self.inside().splat(scalar, lanes)
            }
            Recipe::OneByOne => {
                let addresses = self.addresses(stream);
                let mut scalars = Vec::new();
                for lane in 0..lanes {
                    let address = addresses[self.iteration_of(lane) as usize];
                    scalars.push(self.inside().load(stream.lane, address, stream.properties));
                }
                self.inside().vector_of(&scalars)
            }
        }
    }

    /// A load that no store disturbs is made once, before the loop.
    pub fn fixed_load(&mut self, load: Value, lane: Type) -> Value {
        let stream = &self.study.plan.streams[&load];
        let address = self.fixed.formula(self.func, &stream.motion.start);
        let scalar = self.before().load(stream.lane, address, stream.properties);
        let scalar = as_lane(&mut self.before(), scalar, lane, Conversion::SignExtend);
        self.splat_before(scalar)
    }

    /// Makes the loads that have been waiting.
    pub fn load_all(&mut self, waiting: &mut Vec<Node>) {
        for node in waiting.drain(..) {
            if !self.kernel[node].is_fixed {
                self.whole(node);
            }
        }
    }

    pub fn store(
        &mut self,
        store: Value,
        value: Node,
        mask: Option<Node>,
        waiting: &mut Vec<Node>,
    ) {
        let plan = &self.study.plan;
        let stream = &plan.streams[&store];
        let group = plan.group_of(store);
        let mut vector = self.vector(value, stream.lane.bits());
        if group.iter().any(|it| plan.streams[it].since > stream.since) {
            return;
        }
        let mask = mask.map(|it| self.mask_for(stream, it));
        self.load_all(waiting);
        self.groups.clear();
        self.span = self.fixed.span_of(self.func, store);
        match plan.recipe_of(store) {
            Recipe::Interleaved { .. } => self.store_group(&group),
            Recipe::OneByOne => {
                for (iteration, address) in (0..).zip(self.addresses(stream)) {
                    let lane = self.iteration_of(iteration);
                    let scalar = self.inside().lane(vector, lane);
                    self.inside().store(address, scalar, stream.properties);
                }
            }
            _ => {
                vector = self.turned(stream, vector);
                let address = self.lowest_address(&stream.motion);
                let stored = match mask {
                    Some(mask) => {
                        self.inside().emit(Op::StoreMasked, Type::Void, &[address, vector, mask])
                    }
                    None => self.inside().store(address, vector, stream.properties),
                };
                self.fixed.note_copy(self.func, store, stored);
            }
        }
    }

    /// All the elements of the round's groups, as one vector. The members share it.
    fn load_group(&mut self, stream: &Stream, member: u32, members: u32) -> Value {
        let size = stream.lane.bytes();
        let start = stream.motion.start.plus_constant(-i128::from(member) * i128::from(size));
        let motion = Motion { start, ..stream.motion.clone() };
        let mut known = self.groups.iter().filter(|(it, _)| *it == motion).map(|&(_, group)| group);
        if let Some(group) = known.find(|&it| self.func.ty(it).lane() == stream.lane) {
            return group;
        }
        let lowest = self.lowest_address(&motion);
        let ty = stream.lane.with_lanes(self.lanes);
        let mut parts = Vec::new();
        for part in 0..u64::from(members) {
            let address = self.inside().offset(lowest, part * ty.bytes());
            parts.push(self.inside().load(ty, address, of_group(stream)));
        }
        let group = self.joined(parts);
        self.groups.push((motion, group));
        group
    }

    fn store_group(&mut self, stores: &[Value]) {
        let study = self.study;
        let stream = &study.plan.streams[&stores[0]];
        let lanes = self.lanes;
        let members = stores.len() as u32;
        let mut vectors = Vec::new();
        for store in stores {
            for event in &study.body.events {
                if let Event::Store { access, value, .. } = event
                    && access == store
                {
                    vectors.push(self.vector(*value, stream.lane.bits()));
                }
            }
        }
        let all = self.joined(vectors);
        let lowest = self.lowest_address(&stream.motion);
        for part in 0..members {
            let elements = part * lanes..(part + 1) * lanes;
            let picks: Vec<u32> =
                elements.map(|it| it % members * lanes + self.slot(stream, it / members)).collect();
            let vector = self.inside().pick(all, picks);
            let address =
                self.inside().offset(lowest, u64::from(part * lanes) * stream.lane.bytes());
            self.inside().store(address, vector, of_group(stream));
        }
    }

    /// Several vectors end to end, padded to a power of two.
    fn joined(&mut self, mut parts: Vec<Value>) -> Value {
        while parts.len() > 1 {
            let nothing = self.func.undef(self.func.ty(parts[0]));
            let pairs =
                parts.chunks(2).map(|pair| (pair[0], pair.get(1).copied().unwrap_or(nothing)));
            parts = pairs.map(|(low, high)| self.inside().concatenate(low, high)).collect();
        }
        parts[0]
    }

    /// Where in memory a lane's element or group comes, counted from the lowest. The same gives the
    /// lane for a place in memory.
    fn slot(&self, stream: &Stream, lane: u32) -> u32 {
        let moves_down = stream.motion.step.as_constant().is_some_and(|step| step < 0);
        if moves_down == self.study.descends() { lane } else { self.lanes - 1 - lane }
    }

    /// A vector in the order of the lanes, put in that of memory, or the other way round.
    fn turned(&mut self, stream: &Stream, vector: Value) -> Value {
        let lanes = self.lanes;
        if self.slot(stream, 0) == 0 {
            vector
        } else {
            self.inside().pick(vector, (0..lanes).rev())
        }
    }

    fn mask_for(&mut self, stream: &Stream, mask: Node) -> Value {
        let mask = self.vector(mask, stream.lane.bits());
        self.turned(stream, mask)
    }

    /// The lowest of a round's addresses, for a constant step.
    fn lowest_address(&mut self, motion: &Motion) -> Value {
        let step = motion.step.as_constant().expect("the step is a constant");
        let start =
            motion.start.plus_constant(i128::from(step.min(0)) * i128::from(self.lanes - 1));
        self.position(&Motion { start, ..motion.clone() })
    }

    /// The address in each of the round's iterations.
    fn addresses(&mut self, stream: &Stream) -> Vec<Value> {
        let first = self.position(&stream.motion);
        let step = self.fixed.formula(self.func, &stream.motion.step);
        let mut addresses = vec![first];
        for iteration in 1..self.lanes {
            let bytes = self.before().binary_const(BinaryOp::Mul, step, iteration);
            addresses.push(self.inside().ptr_add(first, bytes));
        }
        addresses
    }
}

/// The members of a group may be of different classes, and its gaps of any.
fn of_group(stream: &Stream) -> Access {
    let align = stream.properties.align.at_offset(stream.lane.bytes());
    Access { align, class: AliasClass::ANY, scope: None, ..stream.properties }
}
