//! Trip counts: how often a loop repeats.
//!
//! A loop stays while `x < limit`, where `x` starts at `s` with step `t`. The test passes for `s`,
//! `s + t` and so on up to `limit - 1`, which is `(limit - 1 - s) / t + 1` times. Two things can
//! spoil that. The very first test may fail, and `x` may jump over the largest number of its type
//! and come round again: `for (unsigned char c = 0; c < 255; c += 2)` never ends.

use std::mem::swap;

use glass_ssa::{BinaryOp, Comparison, Conversion, Edge, Flags, Func, Loop, Op, Type, Value};

use super::{Evolutions, Formula};
use crate::analysis::ranges::{Number, Point, Ranges, Reading, Side, Term};
use crate::analysis::shape::Shape;

/// When one exit of a loop is taken, unless another is taken first.
#[derive(Clone, Debug)]
pub struct TripCount {
    /// The exit.
    pub exit: Edge,
    /// How many times its test lets the loop go on, as an unsigned number.
    pub repeats: Formula,
}

/// The loop goes on while `counter` and `limit` compare like this.
struct Test {
    counter: Value,
    comparison: Comparison,
    limit: Value,
    /// The counter at the first test.
    start: Formula,
    /// What each iteration adds to it, which is not zero.
    step: i64,
    /// The limit, which does not change.
    end: Formula,
}

/// Whether one of `func.loops()` is sure to repeat only so often. Its inner loops are not judged.
pub fn is_finite(func: &Func, ranges: &Ranges, id: Loop) -> bool {
    let Some(shape) = Shape::of(func, id) else { return false };
    let mut evolutions = Evolutions::new(func, ranges, &shape);
    shape.exits.iter().any(|&exit| evolutions.count_at(exit).is_some())
}

impl Evolutions<'_> {
    /// The trip count of a loop with a single exit.
    pub fn trip_count(&mut self) -> Option<TripCount> {
        let [exit] = self.shape.exits[..] else { return None };
        self.count_at(exit)
    }

    /// How often a loop with a single exit repeats, in 64 bits. For `i < n` with a narrow `i`, it is
    /// spelled in terms of the widened `n`, as an address would be, so that the two can be compared.
    pub fn wide_repeats(&mut self) -> Option<Formula> {
        let count = self.trip_count()?;
        let narrow = count.repeats.resized(Type::I64);
        if count.repeats.ty == Type::I64 || narrow.as_constant().is_some() {
            return Some(narrow);
        }
        Some(self.widened_distance(&count).unwrap_or(narrow))
    }

    /// With a step of one and a first test that does not fail by more than that, the count is just the
    /// distance to the limit, at any width.
    fn widened_distance(&mut self, count: &TripCount) -> Option<Formula> {
        let test = self.test_at(count.exit)?;
        let (_, margin) = test.side_and_margin()?;
        if test.step.abs() != 1 || count.repeats != test.distance().plus_constant(1 - margin) {
            return None;
        }
        let reading = Reading::of(test.comparison);
        let start = self.widened(Number { value: test.counter, reading })?.start;
        let end = self.widened(Number { value: test.limit, reading })?.start;
        Some(Test { start, end, ..test }.distance().plus_constant(1 - margin))
    }

    /// The trip count at one exit, which must be tested on every iteration.
    pub fn count_at(&mut self, exit: Edge) -> Option<TripCount> {
        if !self.shape.is_on_every_iteration(exit.from) {
            return None;
        }
        let Some(test) = self.test_at(exit) else { return self.count_until_met(exit) };
        let repeats = match test.comparison {
            Comparison::Ne => self.count_until_equal(&test)?,
            _ => self.count_until_past(&test)?,
        };
        Some(TripCount { exit, repeats })
    }

    /// The comparison that keeps the loop from taking an exit, and its operands.
    fn condition_to_stay(&self, exit: Edge) -> Option<(Comparison, [Value; 2])> {
        let func = self.func;
        let branch = func.terminator(exit.from);
        let Op::Branch(_) = func.op(branch) else { return None };
        let condition = func.arg(branch, 0);
        let Op::Compare(written) = func.op(condition) else { return None };
        let comparison = if exit.index == 0 { written.negated()? } else { written };
        Some((comparison, [func.arg(condition, 0), func.arg(condition, 1)]))
    }

    /// The test that an exit makes, if it compares a counter with a fixed limit.
    fn test_at(&mut self, exit: Edge) -> Option<Test> {
        let (mut comparison, [mut counter, mut limit]) = self.condition_to_stay(exit)?;

        // Put the limit on the right.
        let mut of_counter = self.affine(counter)?;
        let mut of_limit = self.affine(limit)?;
        if !of_limit.is_fixed() {
            swap(&mut counter, &mut limit);
            swap(&mut of_counter, &mut of_limit);
            comparison = comparison.swapped();
        }

        let step = of_counter.step.as_constant()?;
        if step == 0 || !of_limit.is_fixed() {
            return None;
        }
        Some(Test {
            counter,
            comparison,
            limit,
            start: of_counter.start,
            step,
            end: of_limit.start,
        })
    }

    /// Two counters that move toward each other, as in `for (; i < j; i++, j--)`.
    fn count_until_met(&mut self, exit: Edge) -> Option<TripCount> {
        let (comparison, [left, right]) = self.condition_to_stay(exit)?;
        let (comparison, low, high) = match comparison {
            Comparison::SLt | Comparison::ULt | Comparison::SLe | Comparison::ULe => {
                (comparison, left, right)
            }
            _ => (comparison.swapped(), right, left),
        };
        let margin = match comparison {
            Comparison::SLt | Comparison::ULt => 1,
            Comparison::SLe | Comparison::ULe => 0,
            _ => return None,
        };
        let [rising, falling] = [self.affine(low)?, self.affine(high)?];
        let up = u32::try_from(rising.step.as_constant()?).ok()?;
        let down = u32::try_from(falling.step.as_constant()?.checked_neg()?).ok()?;
        let never_wrap =
            [low, high].iter().all(|&it| self.never_wraps(it, Reading::of(comparison)));
        if up == 0 || down == 0 || !never_wrap || rising.start.ty < Type::I32 {
            return None;
        }
        let span = falling.start.minus(&rising.start).plus_constant(-margin);
        let count = span.divided_by(u64::from(up) + u64::from(down)).plus_constant(1);
        Some(TripCount { exit, repeats: count.provided(&rising.start, comparison, &falling.start) })
    }

    /// The counter must hit the limit exactly.
    fn count_until_equal(&self, test: &Test) -> Option<Formula> {
        let distance = test.distance();
        let stride = test.step.unsigned_abs();
        let hits = match distance.as_count() {
            Some(distance) => distance.is_multiple_of(stride),
            None => is_multiple(&distance, stride) || self.is_bound_to_hit(test),
        };
        if !hits {
            return None;
        }
        Some(distance.divided_by(stride))
    }

    /// A counter that missed its limit would wrap, if nothing else ended the loop first.
    fn is_bound_to_hit(&self, test: &Test) -> bool {
        let may_end_otherwise =
            self.shape.exits.len() > 1 || self.shape.calls(self.func).next().is_some();
        !may_end_otherwise && self.never_wraps(test.counter, Reading::Signed)
    }

    /// The counter must move toward the limit, and pass it without wrapping.
    fn count_until_past(&self, test: &Test) -> Option<Formula> {
        let (side, margin) = test.side_and_margin()?;
        let reading = Reading::of(test.comparison);
        let stride = test.step.unsigned_abs();
        let is_within = |term, limit| {
            self.algebra.prover().stays_within(term, side, limit, Point::On(self.shape.entry))
        };

        // A step from the last value that passes the test must not wrap.
        let last = Term::of(self.func, test.limit, reading).plus(-margin * side.sign());
        let extreme = reading.extreme(test.start.ty, side);
        let has_room = is_within(last.plus(test.step.into()), extreme.into());
        if !has_room && !self.never_wraps(test.counter, reading) {
            return None;
        }

        // If the counter starts at most one step past that value, one formula does for all cases.
        let span = test.distance().plus_constant(-margin);
        if let Some(before) = self.value_before_start(test, has_room)
            && is_within(before, last)
        {
            return Some(span.plus_constant(stride.into()).divided_by(stride));
        }

        // Otherwise the count holds only provided that the first test passes.
        let count = span.divided_by(stride).plus_constant(1);
        let covers_whole_type =
            margin == 0 && count.is_zero() && test.start.as_constant().is_some();
        if covers_whole_type {
            return None;
        }
        Some(count.provided(&test.start, test.comparison, &test.end))
    }

    /// One step before the counter's start. The guard of a rotated loop has tested that very value,
    /// and if it passed, the count needs no case for a first test that fails.
    fn value_before_start(&self, test: &Test, has_room: bool) -> Option<Term> {
        let func = self.func;
        let shape = self.shape;
        let reading = Reading::of(test.comparison);

        // From a constant, step back, unless that wraps.
        if let Some(start) = test.start.as_count() {
            let before = reading.read(test.start.ty, start.into()) - i128::from(test.step);
            let fits = reading.read(test.start.ty, before as u128) == before;
            return fits.then_some(before.into());
        }

        // If the loop tests a phi, step back from its first value.
        let counter = Term::of(func, test.counter, reading).number?;
        let first_value = |phi| Term::of(func, shape.first_value(func, phi), counter.reading);
        if shape.carries(func, counter.value) {
            if !has_room {
                return None;
            }
            return Some(first_value(counter.value).plus(-i128::from(test.step)));
        }

        // If it tests a phi's next value, the phi's first value is the one.
        let mut phis = func.phis(shape.header);
        let phi = phis.find(|&phi| shape.next_value(func, phi) == Some(counter.value))?;
        Some(first_value(phi))
    }

    /// Whether the language promises that the counter does not wrap: it is a pointer, or nothing
    /// but checked additions lead to it from a phi, and from that phi to its next value.
    fn never_wraps(&self, counter: Value, reading: Reading) -> bool {
        if self.func.ty(counter) == Type::Ptr {
            return true;
        }
        let phi = self.before_checked_steps(counter);
        if reading != Reading::Signed || !self.shape.carries(self.func, phi) {
            return false;
        }
        let next = self.shape.next_value(self.func, phi);
        next.is_some_and(|next| self.before_checked_steps(next) == phi)
    }

    /// What a value is made from by extensions, and by additions of invariants that cannot wrap.
    fn before_checked_steps(&self, mut value: Value) -> Value {
        let func = self.func;
        loop {
            let is_checked = match func.op(value) {
                Op::Convert(Conversion::SignExtend) => true,
                Op::Binary(BinaryOp::Add | BinaryOp::Sub) => {
                    func.flags(value).contains(Flags::NO_SIGNED_WRAP)
                        && !self.shape.defines(func, func.arg(value, 1))
                }
                _ => false,
            };
            if !is_checked {
                return value;
            }
            value = func.arg(value, 0);
        }
    }
}

/// Whether a formula is a multiple of `stride`, whatever its atoms are. Only a power of two still
/// divides it once it has wrapped.
fn is_multiple(formula: &Formula, stride: u64) -> bool {
    let divides = |number: i64| number.unsigned_abs().is_multiple_of(stride);
    stride.is_power_of_two()
        && divides(formula.constant)
        && formula.terms.iter().all(|&(_, factor)| divides(factor))
}

impl Test {
    /// From the start to the limit, in the direction of the step.
    fn distance(&self) -> Formula {
        if self.step > 0 { self.end.minus(&self.start) } else { self.start.minus(&self.end) }
    }

    /// The side on which the limit stops the counter, and how far short of the limit.
    fn side_and_margin(&self) -> Option<(Side, i128)> {
        use Comparison::*;
        let (side, margin) = match self.comparison {
            SLt | ULt => (Side::Upper, 1),
            SLe | ULe => (Side::Upper, 0),
            SGt | UGt => (Side::Lower, 1),
            SGe | UGe => (Side::Lower, 0),
            _ => return None,
        };
        let moves_toward_limit = side == Side::toward(self.step.into());
        moves_toward_limit.then_some((side, margin))
    }
}
