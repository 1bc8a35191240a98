//! Writing what one round hands to the next, and turning that back into scalars after the loop.

use glass_ssa::{BinaryOp, Comparison, Conversion, Op, Type, Value};

use super::super::kernel::{Carried, Kind, Node, Position, Total, identity};
use super::fixed::as_lane;
use super::round::Round;
use crate::analysis::ranges::Reading;

/// A vector phi.
pub struct Accumulator {
    /// The old loop's phi that it stands for, alone or with others.
    pub of: Value,
    pub phi: Value,
    pub first: Value,
    pub next: Value,
    /// Whether its lanes are to be taken from the total.
    pub is_subtracted: bool,
    /// What it holds once the loop has ended.
    pub last: Value,
}

/// Inside the loop.
impl Round<'_> {
    pub fn accumulate(&mut self) {
        for (phi, how) in &self.study.body.carried {
            match how {
                Carried::Counter(_) => {}
                &Carried::Previous { node, .. } => _ = self.whole(node),
                Carried::Total(total) if total.op == BinaryOp::Add => self.add_terms(*phi, total),
                Carried::Total(total) => self.gather(*phi, total),
                Carried::Position(position) => self.note_position(*phi, position),
            }
        }
    }

    fn gather(&mut self, phi: Value, total: &Total) {
        use BinaryOp::*;
        let kernel = self.kernel;
        let body = &self.study.body;
        let full = kernel[total.node]
            .float
            .or(Type::int(kernel[total.node].natural))
            .expect("it is a lane");
        let is_followed = body.positions().any(|it| it.follows == Some(total.node));
        let is_extreme = matches!(total.op, SMin | SMax | UMin | UMax);

        // Narrow terms can be gathered in narrow lanes, if each lane is sure to get one.
        let narrow = kernel.width_for(&[total.term]);
        let may_be_narrow =
            (is_extreme || matches!(total.op, Or | Xor)) && !is_followed && body.exit.is_none();
        let lane =
            Type::int(narrow).filter(|_| may_be_narrow && narrow < full.bits()).unwrap_or(full);
        let op = self.operator_in(total, lane);

        let so_far = if is_followed || matches!(op, FMin | FMax) {
            let started = self.accumulators.iter().find(|it| it.of == phi).map(|it| it.phi);
            let so_far = started.unwrap_or_else(|| self.start_from_entering(phi, lane));
            self.vectors.insert((total.node, self.lanes, lane.bits()), so_far);
            so_far
        } else {
            let nothing = self.func.uniform(lane.with_lanes(self.lanes), identity(op, lane));
            self.start(phi, nothing)
        };
        let term = self.vector(total.term, lane.bits());
        let (left, right) = if total.yields_to_term { (so_far, term) } else { (term, so_far) };
        let next = self.inside().binary(op, left, right);
        self.hand_on(so_far, next);
    }

    /// In lanes that hold its terms whole, an extreme goes by how those are to be read.
    fn operator_in(&self, total: &Total, lane: Type) -> BinaryOp {
        use BinaryOp::*;
        let is_signed = self.kernel[total.term].range.fits(lane.bits(), Reading::Signed);
        match total.op {
            op if lane.bits() == self.kernel[total.node].natural => op,
            SMin | UMin => {
                if is_signed {
                    SMin
                } else {
                    UMin
                }
            }
            SMax | UMax => {
                if is_signed {
                    SMax
                } else {
                    UMax
                }
            }
            op => op,
        }
    }

    /// Each lane keeps the index of the last round in which its condition held, or -1.
    fn note_position(&mut self, phi: Value, position: &Position) {
        let lane =
            Type::int(self.study.body.widths.of(position.condition).max(32)).expect("it is a lane");
        let lanes = self.lanes;
        let never = self.func.int(lane.with_lanes(lanes), -1);
        let so_far = self.start(phi, never);
        let holds = self.vector(position.condition, lane.bits());
        let index = self.index;
        let index = self.inside().resize(Conversion::ZeroExtend, lane, index);
        let now = self.inside().splat(index, lanes);
        let next = self.inside().blend(holds, now, so_far);
        self.hand_on(so_far, next);
    }

    /// A new accumulator for a phi.
    pub fn start(&mut self, of: Value, first: Value) -> Value {
        let phi = self.func.add_phi(self.header, self.func.ty(first), self.span.before());
        self.accumulators.push(Accumulator {
            of,
            phi,
            first,
            next: phi,
            is_subtracted: false,
            last: phi,
        });
        phi
    }

    /// One that starts with the phi's value in every lane.
    pub fn start_from_entering(&mut self, of: Value, lane: Type) -> Value {
        let entering = self.entering[&of];
        let scalar = as_lane(&mut self.before(), entering, lane, Conversion::SignExtend);
        let first = self.splat_before(scalar);
        self.start(of, first)
    }

    pub fn hand_on(&mut self, phi: Value, next: Value) -> &mut Accumulator {
        let accumulator =
            self.accumulators.iter_mut().find(|it| it.phi == phi).expect("it was started");
        accumulator.next = next;
        accumulator
    }
}

/// After the loop.
impl Round<'_> {
    /// What a phi that is no counter has come to.
    pub fn conclude(&mut self, phi: Value, how: &Carried) -> Value {
        let entering = self.entering[&phi];
        let ty = self.func.ty(entering);
        let last = self.last_of(phi);
        match how {
            Carried::Counter(_) => unreachable!("a counter has a formula"),
            &Carried::Previous { node, .. } => {
                let lane = self.iteration_of(self.lanes - 1);
                let scalar = self.inside().lane(last, lane);
                self.as_scalar(scalar, node, ty)
            }
            Carried::Total(total) if total.op == BinaryOp::Add => self.conclude_sum(phi),
            Carried::Total(total) => {
                let op = self.operator_in(total, self.func.ty(last).lane());
                let gathered = self.inside().derive(Op::Reduce(op), &[last]);
                let gathered = self.as_scalar(gathered, total.term, ty);
                self.combine(total.op, entering, gathered)
            }
            Carried::Position(position) => self.conclude_position(position, last, entering),
        }
    }

    /// Whether the old loop must start again, to learn the sign of an extreme that is zero.
    pub fn is_zero_in_doubt(&mut self, phi: Value, result: Value) -> Value {
        let last = self.last_of(phi);
        let bits = self.func.ty(last).truth();
        let mut builder = self.inside();
        let zero = builder.func.constant(builder.func.ty(result), 0);
        let is_zero = builder.compare(Comparison::FEq, result, zero);
        let numbers = builder.convert(Conversion::Bitcast, bits, last);
        let negative_zero = builder.int(bits, bits.lane().signed_min());
        let matches = builder.compare(Comparison::Eq, numbers, negative_zero);
        let has_one = super::search::any(&mut builder, matches);
        builder.binary(BinaryOp::And, is_zero, has_one)
    }

    fn last_of(&self, phi: Value) -> Value {
        self.accumulators.iter().find(|it| it.of == phi).expect("the phi has an accumulator").last
    }

    /// What has come out of a lane of a node's numbers, as a value of this type.
    fn as_scalar(&mut self, scalar: Value, node: Node, ty: Type) -> Value {
        let is_natural = self.kernel[node].range.low >= 0;
        let extension = if is_natural { Conversion::ZeroExtend } else { Conversion::SignExtend };
        as_lane(&mut self.inside(), scalar, ty, extension)
    }

    fn combine(&mut self, op: BinaryOp, entering: Value, gathered: Value) -> Value {
        let comparison = match op {
            BinaryOp::FMin | BinaryOp::FMax => return gathered,
            BinaryOp::SMin => Comparison::SLt,
            BinaryOp::SMax => Comparison::SGt,
            BinaryOp::UMin => Comparison::ULt,
            BinaryOp::UMax => Comparison::UGt,
            _ => return self.inside().binary(op, entering, gathered),
        };
        let is_better = self.inside().compare(comparison, gathered, entering);
        self.inside().select(is_better, gathered, entering)
    }

    /// Finds the winning iteration among the lanes that have the best value, and its counter.
    fn conclude_position(&mut self, position: &Position, rounds: Value, entering: Value) -> Value {
        let ty = self.func.ty(rounds);
        let iterations = self.iterations(ty.lane());
        let never = self.func.int(ty, -1);
        let mut counts = self.inside().compare(Comparison::SGt, rounds, never);
        if let Some(node) = position.follows {
            let is_best = self.lanes_with_best(node);
            let is_best = self.inside().resize(Conversion::SignExtend, ty, is_best);
            counts = self.inside().binary(BinaryOp::And, counts, is_best);
        }

        // As an unsigned number -1 comes last, and as a signed one first.
        let mut builder = self.inside();
        let iterations = builder.binary(BinaryOp::Add, rounds, iterations);
        let candidates = builder.blend(counts, iterations, never);
        let op = if position.first_wins { BinaryOp::UMin } else { BinaryOp::SMax };
        let winner = builder.derive(Op::Reduce(op), &[candidates]);
        let none = builder.int(ty.lane(), -1);
        let is_found = builder.compare(Comparison::Ne, winner, none);
        let winner = builder.resize(Conversion::ZeroExtend, Type::I64, winner);

        let ty = self.func.ty(entering);
        let noted = match self.kernel[position.noted].kind {
            Kind::Counter(phi) => {
                let index = std::mem::replace(&mut self.index, winner);
                let counter = self.position(&self.study.body.counters[&phi]);
                self.index = index;
                self.inside().resize(Conversion::SignExtend, ty, counter)
            }
            Kind::Outside(value) => self.fixed.value(self.func, value, ty),
            _ => self.func.int(ty, self.kernel[position.noted].range.low),
        };
        let noted = self.inside().binary_const(BinaryOp::Add, noted, position.offset);
        self.inside().select(is_found, noted, entering)
    }

    fn lanes_with_best(&mut self, node: Node) -> Value {
        let Kind::Carried(phi) = self.kernel[node].kind else { unreachable!("a total is a phi") };
        let total = self.study.body.totals().find(|it| it.node == node).expect("it is a total");
        let last = self.last_of(phi);
        let lanes = self.lanes;
        let mut builder = self.inside();
        let best = builder.derive(Op::Reduce(total.op), &[last]);
        let best = builder.splat(best, lanes);
        builder.compare(
            if total.op.is_float() { Comparison::FEq } else { Comparison::Eq },
            last,
            best,
        )
    }
}
