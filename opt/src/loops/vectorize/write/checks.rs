//! Writing the tests that stand between a loop and its vector form.

use glass_ssa::{BinaryOp, Builder, Comparison, Conversion, Type, Value};

use super::super::Study;
use super::super::form::Motion;
use super::super::overlap::Spread;
use super::super::pinned::compute_early;
use super::search::smaller;
use crate::analysis::evolution::Formula;
use crate::analysis::shape::Shape;

/// All that must hold, whatever the number of lanes. `count` iterations are at stake.
pub fn conditions(builder: &mut Builder, shape: &Shape, study: &Study, count: Value) -> Vec<Value> {
    let mut conditions = Vec::new();

    // The inner loops must run.
    for bypass in &study.form.bypasses {
        let tested = builder.func.arg(builder.func.terminator(bypass.from), 0);
        let tested = compute_early(builder, shape, tested);
        let expected = builder.int(Type::I1, bypass.index);
        conditions.push(builder.compare(Comparison::Eq, tested, expected));
    }

    // A position is kept in a lane of 32 bits.
    if study.body.positions().next().is_some() {
        let most = builder.int(Type::I64, i32::MAX);
        conditions.push(builder.compare(Comparison::ULe, count, most));
    }

    // Two ranges are apart if the end of one is not within both their lengths of the other's start.
    let extents: Vec<_> =
        study.checks.extents.iter().map(|it| extent(builder, study, it, count)).collect();
    for &(first, second) in &study.checks.apart {
        let ((start, reach), (other_start, other_reach)) = (extents[first], extents[second]);
        let other_end = builder.binary(BinaryOp::Add, other_start, other_reach);
        let gap = builder.binary(BinaryOp::Sub, other_end, start);
        let both = builder.binary(BinaryOp::Add, reach, other_reach);
        conditions.push(builder.compare(Comparison::UGt, gap, both));
    }
    conditions
}

/// The shortest of the leads, less one. So 0 and the negative ones wrap round to the top.
pub fn shortest_lead(builder: &mut Builder, study: &Study) -> Option<Value> {
    let mut shortest = None;
    for Spread { of, low, high } in &study.checks.leads {
        let mut lead = of.plus_constant(i128::from(*high) - 1).emit(builder);
        if low != high {
            // If some of the spread are positive and some are not, one may be as short as can be.
            let spread = builder.int(Type::I64, high - low);
            let taken = smaller(builder, lead, spread);
            lead = builder.binary(BinaryOp::Sub, lead, taken);
        }
        shortest = Some(shortest.map_or(lead, |other| smaller(builder, lead, other)));
    }
    shortest
}

/// The lowest address of some accesses, and how far above that their highest byte is.
fn extent(
    builder: &mut Builder,
    study: &Study,
    spread: &Spread<Motion>,
    count: Value,
) -> (Value, Value) {
    let motion = &spread.of;
    let first = motion.start.plus_constant(spread.low.into()).emit(builder);
    let mut start = builder.convert(Conversion::Bitcast, Type::I64, first);
    let mut reach = builder.int(Type::I64, spread.high - spread.low);

    // The old loop's last iteration would miss the stores that were left for it.
    let repeats =
        match study.form.count.as_ref().filter(|_| study.plan.sunk_stores().next().is_some()) {
            Some(all) => all.repeats.resized(Type::I64).emit(builder),
            None => builder.binary_const(BinaryOp::Add, count, -1),
        };
    let mut moves = vec![(&motion.step, repeats)];
    for (position, step) in &motion.inner_steps {
        moves.push((step, study.form.inner[*position].repeats.resized(Type::I64).emit(builder)));
    }
    for (step, repeats) in moves.into_iter().filter(|(step, _)| !step.is_zero()) {
        let step = step.emit(builder);
        let moved = builder.binary(BinaryOp::Mul, repeats, step);
        let zero = builder.int(Type::I64, 0);
        let moves_down = builder.compare(Comparison::SLt, step, zero);
        let opposite = builder.binary(BinaryOp::Sub, zero, moved);
        let down = builder.select(moves_down, moved, zero);
        let distance = builder.select(moves_down, opposite, moved);
        start = builder.binary(BinaryOp::Add, start, down);
        reach = builder.binary(BinaryOp::Add, reach, distance);
    }
    (start, reach)
}

/// Whether a count is below a small number, or is one of 2^63 or more.
pub fn is_below(builder: &mut Builder, count: &Formula, least: u32) -> Value {
    let least = builder.int(count.ty, i128::from(least).min(count.ty.mask() as i128));
    let comparison = if count.ty == Type::I64 { Comparison::SLt } else { Comparison::ULt };
    let count = count.emit(builder);
    builder.compare(comparison, count, least)
}
