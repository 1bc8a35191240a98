//! Writing the vector loop.
//!
//! ```text
//! start:   splats of the invariants
//! body:    offset = phi [0] [offset + 16]         the one scalar counter, in bytes
//!          total  = phi [{0,0,0,0}] [next]
//!          next   = add total, load (a + offset)
//!          branch offset + 16 != 16 * rounds, body, finish
//! finish:  sum = its first value + reduce add next
//! ```

use glass_source::Span;
use glass_ssa::{
    BinaryOp, Block, Builder, Comparison, Conversion, Edge, Func, Op, Position, Type, UnaryOp,
    Value,
};
use rustc_hash::FxHashMap;

use super::plan::{Carried, Plan, Recipe, VECTOR_BYTES, vector_type};
use crate::analysis::evolution::Formula;
use crate::analysis::shape::Shape;
use crate::loops::strip::{Strip, VECTOR_BODY};

/// Puts a vector loop in front of a loop. It runs if none of the `distances` is too short.
pub fn vectorize(func: &mut Func, shape: &Shape, plan: &Plan, distances: &[Formula]) {
    let span = shape.span;
    let first_values = func.phi_args(shape.entry);

    // Make room in front of the old loop, behind the checks for overlap.
    let mut before = func.build(Position::End(shape.preheader()), span.before());
    let mut checks = Vec::new();
    for distance in distances {
        checks.push(is_far_enough(&mut before, distance));
    }
    let strip = Strip::open(func, shape, &plan.count, plan.lanes(), &checks);

    // Write the new loop, one recipe after another.
    let results = write_loop(func, shape, plan, &strip);

    // Tell the old loop where to go on: a counter further along, and a sum with its lanes added.
    let mut finish = func.build(Position::End(strip.finish), span.before());
    let done = Strip::rounds(&plan.count, plan.lanes()).scaled(plan.lanes() as i64);
    let mut resumed = Vec::new();
    for ((phi, carried), &first) in plan.carried.iter().zip(&first_values) {
        resumed.push(match *carried {
            Carried::Counter(ref evolution) => evolution.after(&done).emit(&mut finish),
            Carried::Reduction(op) => {
                let total = finish.emit(Op::Reduce(op), finish.func.ty(first), &[results[phi]]);
                finish.binary(op, first, total)
            }
        });
    }
    strip.resume_with(func, &resumed);
}

/// Gives the last vector of each reduction.
fn write_loop(
    func: &mut Func,
    shape: &Shape,
    plan: &Plan,
    strip: &Strip,
) -> FxHashMap<Value, Value> {
    let span = shape.span.before();
    let body = func.add_block(Some(VECTOR_BODY.into()));
    let mut start = func.build(Position::End(strip.start), span);
    let end = start.binary_const(BinaryOp::Mul, strip.rounds, VECTOR_BYTES * plan.direction);
    start.jump(body);

    let offset = func.add_phi(body, Type::I64, span);
    let vectors = FxHashMap::default();
    let mut writer =
        Writer { func, plan, start: strip.start, body, offset, span, vectors, phis: Vec::new() };
    for (value, recipe) in &plan.recipes {
        let vector = writer.write(*value, recipe);
        writer.func.note_copy(*value, vector);
        writer.vectors.insert(*value, vector);
    }
    writer.close(shape, strip, end)
}

/// One unsigned comparison rules out 1 to 15, for 0 and negative distances wrap round to the top.
fn is_far_enough(builder: &mut Builder, distance: &Formula) -> Value {
    let lessened = distance.plus_constant(-1).emit(builder);
    let limit = builder.int(Type::I64, VECTOR_BYTES - 1);
    builder.compare(Comparison::UGe, lessened, limit)
}

struct Writer<'a> {
    func: &'a mut Func,
    plan: &'a Plan,
    start: Block,
    body: Block,
    /// How many bytes the accesses have moved on.
    offset: Value,
    span: Span,
    /// The vector form of each scalar so far.
    vectors: FxHashMap<Value, Value>,
    /// The vector phis, each with its first value and what gives its next.
    phis: Vec<(Value, Value, Next)>,
}

enum Next {
    /// The phi plus this.
    Plus(Value),
    /// The vector form of the next value of this scalar phi.
    Like(Value),
}

impl Writer<'_> {
    fn write(&mut self, value: Value, recipe: &Recipe) -> Value {
        self.span = self.func.span(value);
        match *recipe {
            Recipe::Unchanged => self.operand(value, 0),
            Recipe::Lanewise => self.lanewise(value),
            Recipe::Access(ref first) => self.access(value, first),
            Recipe::Counter { ref start, step } => self.counter(start, step),
            Recipe::Reduction(op) => {
                let identity = match op {
                    BinaryOp::And => -1,
                    _ => i64::from(op == BinaryOp::Mul),
                };
                let first = self.constant(|_| identity);
                self.phi(first, Next::Like(value))
            }
            Recipe::WideSum(sum) => {
                let terms = self.vector(sum.term);
                let terms = sum.widen(&mut self.inside(), terms);
                let zero = self.func.constant(self.func.ty(terms), 0);
                let total = self.phi(zero, Next::Like(sum.phi));
                self.inside().binary(BinaryOp::Add, total, terms)
            }
            Recipe::Mask { comparison, negated } => {
                let [left, right] = [0, 1].map(|index| self.operand(value, index));
                let mask = self.inside().compare(comparison, left, right);
                if negated { self.inside().unary(UnaryOp::Not, mask) } else { mask }
            }
        }
    }

    fn lanewise(&mut self, value: Value) -> Value {
        let operands: Vec<Value> =
            (0..self.func.args(value).len()).map(|it| self.operand(value, it)).collect();
        match (self.func.op(value), &operands[..]) {
            // Only a truth value is extended here. That gives 0 or 1, and a mask is 0 or -1.
            (Op::Convert(Conversion::ZeroExtend), &[mask]) => {
                self.inside().unary(UnaryOp::Neg, mask)
            }
            (Op::Select, &[mask, if_true, if_false]) => {
                blend(&mut self.inside(), mask, if_true, if_false)
            }
            (op, _) => {
                let ty = self.vector_type(value);
                self.inside().emit(op, ty, &operands)
            }
        }
    }

    /// When the loop moves down, the first iteration has the highest lane.
    fn access(&mut self, access: Value, first: &Formula) -> Value {
        let below =
            if self.plan.direction < 0 { VECTOR_BYTES - self.plan.lane.bytes() as i64 } else { 0 };
        let base = first.variable_part().emit(&mut self.before());
        let offset = self.offset;
        let moved = self.inside().ptr_add(base, offset);
        let address = self.inside().offset(moved, first.constant.wrapping_sub(below));
        match self.func.op(access) {
            Op::Store(properties) => {
                let vector = self.operand(access, 1);
                self.inside().store(address, vector, properties)
            }
            load => {
                let ty = self.vector_type(access);
                self.inside().emit(load, ty, &[address])
            }
        }
    }

    fn counter(&mut self, start: &Formula, step: i64) -> Value {
        let lanes = self.plan.lanes() as i64;
        let is_reversed = self.plan.direction < 0;
        // How far each lane is ahead of the first iteration.
        let lead = self
            .constant(|lane| step.wrapping_mul(if is_reversed { lanes - 1 - lane } else { lane }));
        let start = start.emit(&mut self.before());
        let start = self.splat(start);
        let first = self.before().binary(BinaryOp::Add, start, lead);
        let stride = self.constant(|_| step.wrapping_mul(lanes));
        self.phi(first, Next::Plus(stride))
    }

    /// Ends the body with its test. Gives the last vector of each reduction.
    fn close(mut self, shape: &Shape, strip: &Strip, end: Value) -> FxHashMap<Value, Value> {
        self.span = shape.span.before();
        let zero = self.func.int(Type::I64, 0);
        let stride = self.func.int(Type::I64, VECTOR_BYTES * self.plan.direction);
        self.phis.push((self.offset, zero, Next::Plus(stride)));

        // Compute the next value of each phi. That of the offset comes last.
        let mut results = FxHashMap::default();
        let mut steps = Vec::new();
        for (phi, first, next) in std::mem::take(&mut self.phis) {
            let next = match next {
                Next::Plus(step) => self.inside().binary(BinaryOp::Add, phi, step),
                Next::Like(scalar) => {
                    let next = shape.next_value(self.func, scalar).expect("the loop has one latch");
                    *results.entry(scalar).or_insert(self.vectors[&next])
                }
            };
            steps.push((phi, first, next));
        }

        // Only now is there a back edge for the phis to take those values by.
        let body = self.body;
        let (_, _, next_offset) = steps[steps.len() - 1];
        let goes_on = self.inside().compare(Comparison::Ne, next_offset, end);
        strip.close(&mut self.inside(), goes_on, body);
        for (phi, first, next) in steps {
            self.func.set_phi_arg(phi, Edge::new(strip.start, 0), first);
            self.func.set_phi_arg(phi, Edge::new(body, 0), next);
        }
        results
    }

    fn phi(&mut self, first: Value, next: Next) -> Value {
        let phi = self.func.add_phi(self.body, self.func.ty(first), self.span);
        self.phis.push((phi, first, next));
        phi
    }

    fn operand(&mut self, user: Value, index: usize) -> Value {
        self.vector(self.func.arg(user, index))
    }

    /// The vector form of a value. One that has none yet comes from outside the loop.
    fn vector(&mut self, scalar: Value) -> Value {
        if let Some(&vector) = self.vectors.get(&scalar) {
            return vector;
        }
        let vector = self.splat(scalar);
        self.vectors.insert(scalar, vector);
        vector
    }

    fn splat(&mut self, scalar: Value) -> Value {
        let ty = self.vector_type(scalar);
        if let Some(number) = self.func.as_int(scalar) {
            return self.constant(|_| number as i64);
        }
        let lane = self.before().resize(Conversion::SignExtend, ty.lane(), scalar);
        self.before().emit(Op::Splat, ty, &[lane])
    }

    /// A vector of integers, given by the number of each lane.
    fn constant(&mut self, number: impl Fn(i64) -> i64) -> Value {
        let ty = self.plan.lane;
        let placed = |lane: u32| (number(lane.into()) as u128 & ty.mask()) << (lane * ty.bits());
        let bits = (0..self.plan.lanes() as u32).map(placed).sum();
        self.func.constant(ty.vector(128 / ty.bits()).expect("a lane has a vector type"), bits)
    }

    fn vector_type(&self, scalar: Value) -> Type {
        vector_type(self.func.ty(scalar), self.plan.lane).expect("the plan has checked every type")
    }

    fn before(&mut self) -> Builder<'_> {
        self.func.build(Position::End(self.start), self.span.before())
    }

    fn inside(&mut self) -> Builder<'_> {
        self.func.build(Position::End(self.body), self.span)
    }
}

/// A selection without a branch: `if_false ^ (mask & (if_true ^ if_false))`.
fn blend(builder: &mut Builder, mask: Value, if_true: Value, if_false: Value) -> Value {
    let ty = builder.func.ty(if_true);
    let bits = builder.func.ty(mask);
    let [if_true, if_false] =
        [if_true, if_false].map(|it| builder.convert(Conversion::Bitcast, bits, it));
    let difference = builder.binary(BinaryOp::Xor, if_true, if_false);
    let chosen = builder.binary(BinaryOp::And, mask, difference);
    let blended = builder.binary(BinaryOp::Xor, if_false, chosen);
    builder.convert(Conversion::Bitcast, ty, blended)
}
