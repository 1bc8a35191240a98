//! Writing one *round* of a vector loop: the kernel once, with a lane for each of several iterations.

use glass_source::Span;
use glass_ssa::{
    BinaryOp, Block, Builder, Comparison, Conversion, Edge, Func, Op, Position, Type, UnaryOp,
    Value,
};
use rustc_hash::FxHashMap;

use super::super::Study;
use super::super::form::Motion;
use super::super::kernel::{Carried, Event, InnerPhi, Kernel, Kind, Node};
use super::fixed::Fixed;
use super::totals::Accumulator;
use crate::analysis::ranges::Reading;
use crate::loops::strip::VECTOR_BODY;

/// The state of writing a round.
pub struct Round<'a> {
    pub func: &'a mut Func,
    pub study: &'a Study,
    pub kernel: &'a Kernel,
    pub fixed: &'a mut Fixed,
    pub lanes: u32,
    pub register_bytes: u32,
    /// Runs once, before the loop.
    pub before: Block,
    /// The loop's first block, and the one that is being written.
    pub header: Block,
    pub block: Block,
    pub span: Span,
    /// The number of the round's first iteration, and that of the iteration of each inner loop.
    pub index: Value,
    pub inner_indices: FxHashMap<usize, Value>,
    /// What each phi of the old loop that is no counter holds before this loop.
    pub entering: FxHashMap<Value, Value>,
    /// The vector of each node so far, by the count and the width of its lanes.
    pub vectors: FxHashMap<(Node, u32, u32), Value>,
    /// The groups of elements that have been loaded since the last store.
    pub groups: Vec<(Motion, Value)>,
    /// The vectors that one round hands to the next.
    pub accumulators: Vec<Accumulator>,
}

impl Round<'_> {
    /// The lanes that would leave the loop.
    pub fn exit(&mut self) -> Option<Value> {
        let exit = self.study.body.exit?;
        Some(self.whole(exit))
    }

    /// The stores and the inner loops in order, and then what is handed to the next round.
    pub fn write_rest(&mut self) {
        let mut waiting = Vec::new();
        let mut open = Vec::new();
        for event in &self.study.body.events {
            // A load waits until it is needed, or until it can wait no longer.
            if let &Event::Load(node) = event {
                waiting.push(node);
                continue;
            }
            if let &Event::Store { access, value, mask } = event {
                self.store(access, value, mask, &mut waiting);
                continue;
            }
            self.load_all(&mut waiting);
            match event {
                Event::Enter(position, phis) => open.push((self.enter(*position, phis), phis)),
                &Event::Leave(position) => {
                    let (entry, phis) = open.pop().expect("a loop ends after it begins");
                    self.leave(position, entry, phis);
                }
                _ => {}
            }
        }
        self.accumulate();
    }

    /// A node in lanes of its own width.
    pub fn whole(&mut self, node: Node) -> Value {
        self.vector(node, self.study.body.widths.of(node))
    }

    /// The low `bits` of a node, in each lane.
    pub fn vector(&mut self, node: Node, bits: u32) -> Value {
        let facts = &self.kernel[node];
        let key = (node, self.lanes, bits);
        if let Some(&vector) = self.vectors.get(&key) {
            return vector;
        }
        let lane = facts.float.or(Type::int(bits)).expect("a lane has a type");
        let own = self.study.body.widths.of(node);
        let vector = match facts.kind {
            Kind::Constant(number) => {
                self.func.uniform(lane.with_lanes(self.lanes), number as u128)
            }
            Kind::Outside(value) => {
                let scalar = self.fixed.value(self.func, value, lane);
                self.splat_before(scalar)
            }
            Kind::Load(load) if facts.is_fixed => self.fixed_load(load, lane),
            Kind::Counter(phi) if bits <= own => self.counter(phi, lane),
            // What never changes is worked out in a short vector, and then repeated.
            _ if facts.is_fixed && self.lanes > 2 => {
                let lanes = std::mem::replace(&mut self.lanes, 2);
                let short = self.vector(node, bits);
                self.lanes = lanes;
                let scalar = self.before().lane(short, 0);
                self.splat_before(scalar)
            }
            _ => {
                let block = if facts.is_fixed { self.before } else { self.block };
                let outer = (std::mem::replace(&mut self.block, block), self.span);
                self.span = self.fixed.span_of(self.func, facts.origin);
                let vector =
                    if bits == own { self.compute(node, lane) } else { self.resize(node, lane) };
                self.fixed.note_copy(self.func, facts.origin, vector);
                (self.block, self.span) = outer;
                vector
            }
        };
        self.vectors.insert(key, vector);
        vector
    }

    /// A node's own lanes, made wider or narrower.
    fn resize(&mut self, node: Node, lane: Type) -> Value {
        let facts = &self.kernel[node];
        let own = self.study.body.widths.of(node);
        let vector = self.whole(node);
        // A shift in narrow lanes brings in wrong bits at the top.
        let is_exact = !matches!(facts.kind, Kind::ShiftRight(_)) || own == facts.natural;
        // Machines narrow with saturation, which changes nothing if the number fits.
        let may_saturate = is_exact && own <= 32;
        let conversion = match lane.bits() {
            bits if bits > own && facts.range.low >= 0 => Conversion::ZeroExtend,
            bits if bits > own => Conversion::SignExtend,
            bits if may_saturate && facts.range.fits(bits, Reading::Signed) => {
                Conversion::SaturateSigned
            }
            8 if may_saturate && facts.range.fits(8, Reading::Unsigned) => {
                Conversion::SaturateUnsigned
            }
            _ => Conversion::Truncate,
        };
        let ty = lane.with_lanes(self.lanes);
        self.inside().convert(conversion, ty, vector)
    }

    fn compute(&mut self, node: Node, lane: Type) -> Value {
        use BinaryOp::*;
        let kernel = self.kernel;
        let facts = &kernel[node];
        let bits = lane.bits();
        let is_signed = facts.args.iter().all(|&it| kernel[it].range.fits(bits, Reading::Signed));
        let (min, max) = if is_signed { (SMin, SMax) } else { (UMin, UMax) };
        match facts.kind {
            Kind::Load(load) => return self.load(load, facts.args.first().copied()),
            Kind::Carried(phi) => return self.carried(phi, lane),
            Kind::Ring(Mul) if lane == Type::I32 && self.is_short_product(node) => {
                return self.short_product(node);
            }
            _ => {}
        }

        let of_operands =
            if let Kind::Typed { from, .. } = facts.kind { from.bits() } else { bits };
        let args: Vec<Value> = facts.args.iter().map(|&it| self.vector(it, of_operands)).collect();
        let ty = lane.with_lanes(self.lanes);
        let mut builder = self.inside();
        match (facts.kind, &args[..]) {
            (Kind::Wrap(..), &[x]) => x,
            (Kind::Ring(Xor), &[x, _]) if kernel.as_not(node).is_some() => {
                builder.unary(UnaryOp::Not, x)
            }
            (Kind::Ring(op), &[a, b]) => builder.binary(op, a, b),
            (Kind::ShiftLeft(count), _) if count >= bits => builder.int(ty, 0),
            (Kind::ShiftLeft(1), &[x]) => builder.binary(Add, x, x),
            (Kind::ShiftLeft(count), &[x]) => builder.binary_const(Shl, x, count),
            (Kind::ShiftRight(count), &[x]) => {
                let has_sign = facts.range.low < 0 && bits == facts.natural;
                builder.binary_const(if has_sign { AShr } else { LShr }, x, count.min(bits - 1))
            }
            (Kind::Choice, &[mask, if_true, if_false]) => builder.blend(mask, if_true, if_false),
            (Kind::Compare(comparison), &[a, b]) => {
                builder.compare(if is_signed { comparison } else { unsigned(comparison) }, a, b)
            }
            (Kind::Min, &[a, b]) => builder.binary(min, a, b),
            (Kind::Max, &[a, b]) => builder.binary(max, a, b),
            (Kind::Abs, &[x]) => builder.unary(UnaryOp::Abs, x),
            (Kind::Distance, &[a, b]) => {
                let larger = builder.binary(max, a, b);
                let smaller = builder.binary(min, a, b);
                builder.binary(Sub, larger, smaller)
            }
            (Kind::Typed { op, flags, .. }, _) => {
                let result = builder.emit(op, ty, &args);
                builder.func.set_flags(result, flags);
                result
            }
            (kind, _) => unreachable!("{kind:?} is not computed from operands"),
        }
    }

    /// Whether a node multiplies two numbers that each fit in an `i16`.
    pub fn is_short_product(&self, node: Node) -> bool {
        let Some(factors) = self.kernel.operands::<2>(node, Kind::Ring(BinaryOp::Mul)) else {
            return false;
        };
        factors.iter().all(|&it| self.kernel[it].range.fits(16, Reading::Signed))
    }

    /// A `dot` is cheaper than a wide product, and is one if the upper halves of one factor are zero.
    fn short_product(&mut self, node: Node) -> Value {
        let &[mut first, mut second] = &self.kernel[node].args[..] else {
            unreachable!("a product has two factors")
        };
        if self.kernel[first].range.low >= 0 || self.kernel[first].is_fixed {
            std::mem::swap(&mut first, &mut second);
        }
        let left = self.vector(first, 32);
        let mut right = self.vector(second, 32);
        if self.kernel[second].range.low < 0 {
            right = self.inside().binary_const(BinaryOp::And, right, 0xffff);
        }
        let halves = Type::I16.with_lanes(2 * self.lanes);
        let factors =
            [left, right].map(|it| self.inside().convert(Conversion::Bitcast, halves, it));
        self.inside().derive(Op::Dot, &factors)
    }

    /// The counter's value in the round's first iteration, and in each lane a few steps more.
    fn counter(&mut self, phi: Value, lane: Type) -> Value {
        let motion = &self.study.body.counters[&phi];
        let first = self.position(motion);
        let first = self.inside().resize(Conversion::SignExtend, lane, first);
        let lanes = self.lanes;
        let firsts = self.inside().splat(first, lanes);

        let step = self.fixed.formula(self.func, &motion.step);
        let step = self.before().resize(Conversion::SignExtend, lane, step);
        let steps = self.splat_before(step);
        let iterations = self.iterations(lane);
        let leads = self.before().binary(BinaryOp::Mul, steps, iterations);
        self.inside().binary(BinaryOp::Add, firsts, leads)
    }

    /// Where something is in the round's first iteration.
    pub fn position(&mut self, motion: &Motion) -> Value {
        let mut position = self.fixed.formula(self.func, &motion.start.variable_part());
        let inner = motion.inner_steps.iter().map(|(at, step)| (self.inner_indices[at], step));
        let steps: Vec<_> = [(self.index, &motion.step)].into_iter().chain(inner).collect();
        for (index, step) in steps.into_iter().filter(|(_, step)| !step.is_zero()) {
            let step = self.fixed.formula(self.func, step);
            let index = self.inside().resize(Conversion::SignExtend, motion.start.ty, index);
            let moved = match self.func.as_bits(step).filter(|it| it.is_power_of_two()) {
                Some(1) => index,
                Some(step) => self.inside().binary_const(BinaryOp::Shl, index, step.ilog2()),
                None => self.inside().binary(BinaryOp::Mul, index, step),
            };
            position = self.advance(position, moved);
        }
        let constant = self.func.int(motion.start.ty, motion.start.constant);
        if motion.start.constant == 0 { position } else { self.advance(position, constant) }
    }

    fn advance(&mut self, position: Value, amount: Value) -> Value {
        match self.func.ty(position) {
            Type::Ptr => self.inside().ptr_add(position, amount),
            _ => self.inside().binary(BinaryOp::Add, position, amount),
        }
    }

    /// A phi of the old loop's header. A total stands for each lane's own. What is handed on comes from
    /// the lane before, and in the first lane from the round before.
    fn carried(&mut self, phi: Value, lane: Type) -> Value {
        let found = self.study.body.carried.iter().find(|(it, _)| *it == phi);
        let &Carried::Previous { next, .. } =
            &found.expect("an inner phi is known from its loop's start").1
        else {
            return self.start_from_entering(phi, lane);
        };
        let earlier = self.start_from_entering(phi, lane);
        let current = self.vector(next, lane.bits());
        self.hand_on(earlier, current);
        let lanes = self.lanes;
        match self.study.descends() {
            true => self.inside().shuffle(current, earlier, 1..=lanes),
            false => self.inside().shuffle(earlier, current, lanes - 1..2 * lanes - 1),
        }
    }

    /// Begins an inner loop, and gives the edge that enters it.
    fn enter(&mut self, position: usize, phis: &[InnerPhi]) -> Edge {
        let firsts: Vec<Value> =
            phis.iter().map(|it| self.vector(it.first, self.kernel[it.node].natural)).collect();
        let header = self.func.add_block(Some(VECTOR_BODY.into()));
        self.inside().jump(header);
        let entry = Edge::new(std::mem::replace(&mut self.block, header), 0);

        let zero = self.func.int(Type::I64, 0);
        let index = self.phi_with(entry, zero);
        self.inner_indices.insert(position, index);
        for (phi, first) in phis.iter().zip(firsts) {
            let vector = self.phi_with(entry, first);
            self.vectors.insert((phi.node, self.lanes, self.kernel[phi.node].natural), vector);
        }
        self.groups.clear();
        entry
    }

    fn leave(&mut self, position: usize, entry: Edge, phis: &[InnerPhi]) {
        let inner = &self.study.form.inner[position];
        let mut nexts = Vec::new();
        for phi in phis {
            let bits = self.kernel[phi.node].natural;
            nexts.push((self.vector(phi.node, bits), self.vector(phi.next, bits)));
        }
        let index = self.inner_indices[&position];
        let count =
            self.fixed.formula(self.func, &inner.repeats.resized(Type::I64).plus_constant(1));
        let header = self.func.target(entry);
        let after = self.func.add_block(None);
        let mut latch =
            self.func.build(Position::End(self.block), self.fixed.span(inner.shape.span));
        let next_index = latch.binary_const(BinaryOp::Add, index, 1);
        let goes_on = latch.compare(Comparison::Ne, next_index, count);
        latch.branch(goes_on, header, after);
        for (phi, next) in nexts.into_iter().chain([(index, next_index)]) {
            self.func.set_phi_arg(phi, Edge::new(self.block, 0), next);
        }
        self.block = after;
    }

    fn phi_with(&mut self, entry: Edge, first: Value) -> Value {
        let phi =
            self.func.add_phi(self.func.target(entry), self.func.ty(first), self.span.before());
        self.func.set_phi_arg(phi, entry, first);
        phi
    }

    /// Which of the round's iterations a lane does. If the loop moves down through memory, the
    /// lanes are in the order of memory, and need not be turned round.
    pub fn iteration_of(&self, lane: u32) -> u32 {
        if self.study.descends() { self.lanes - 1 - lane } else { lane }
    }

    /// The constant that has this number in each lane.
    pub fn iterations(&mut self, lane: Type) -> Value {
        let numbers: Vec<u128> = (0..self.lanes).map(|it| self.iteration_of(it).into()).collect();
        self.func.constant_of_lanes(lane.with_lanes(self.lanes), &numbers)
    }

    pub fn splat_before(&mut self, scalar: Value) -> Value {
        let lanes = self.lanes;
        self.before().splat(scalar, lanes)
    }

    pub fn before(&mut self) -> Builder<'_> {
        self.func.build(Position::End(self.before), self.span.before())
    }

    pub fn inside(&mut self) -> Builder<'_> {
        self.func.build(Position::End(self.block), self.span)
    }
}

fn unsigned(comparison: Comparison) -> Comparison {
    use Comparison::*;
    match comparison {
        SLt => ULt,
        SLe => ULe,
        SGt => UGt,
        SGe => UGe,
        equality => equality,
    }
}
