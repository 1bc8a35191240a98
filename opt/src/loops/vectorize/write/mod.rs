//! Writing the vector loops in front of the old one.
//!
//! There is a *stage* for each number of lanes, from the most to the fewest. Each takes as many whole
//! rounds as are left, so the old loop has few iterations to do, or none:
//!
//! ```text
//!          if the loop is short, or its arrays overlap, goto resume
//!          while 32 or more are left:  a round of 32 lanes
//!          while 8 or more are left:   a round of 8 lanes
//!          if none is left, leave
//! resume:  the old loop
//! ```
//!
//! Between stages, all is scalar again: how many iterations are done, and each total so far.

mod checks;
mod fixed;
mod join;
mod memory;
mod round;
mod search;
mod sums;
mod totals;

use glass_source::{Span, Symbol};
use glass_ssa::{
    BinaryOp, Block, Builder, Comparison, Edge, Func, Intern, Likelihood, Op, Position, SsaRepair,
    Type, Use, Value,
};
use rustc_hash::FxHashMap;

use super::Study;
use super::cost::Stages;
use super::kernel::Carried;
use crate::analysis::evolution::{Formula, TripCount};
use crate::analysis::ranges::Reading;
use crate::analysis::shape::Shape;
use crate::loops::strip::{Strip, VECTOR_BODY, VECTOR_TAIL, iterations_seen, tests_at_the_end};
use fixed::Fixed;
use join::Join;
use round::Round;

/// Puts the vector loops in front of a loop.
pub fn vectorize(func: &mut Func, shape: &Shape, study: &Study, stages: &Stages) {
    let span = shape.span.before();
    let first_values = func.phi_args(shape.entry);
    let finished =
        study.form.count.as_ref().filter(|it| can_do_last_iteration(func, shape, study, it));
    let seen = study.form.count.as_ref().and_then(|count| iterations_seen(func, count));

    // Make room in front of the old loop, behind a test that it is long enough.
    let preheader = shape.preheader();
    let mut before = func.build(Position::End(preheader), span);
    let early_loads = study.form.pinned.load_early(&mut before);
    let (count, is_long) = match &study.form.count {
        Some(count) => {
            let count = count.repeats.plus_constant(finished.is_some().into());
            (count.resized(Type::I64), is_at_least(&mut before, &count, stages.fewest_iterations))
        }
        None => (Formula::constant(Type::I64, i64::MAX.into()), before.int(Type::I1, 1)),
    };
    let count = count.emit(&mut before);
    let strip = Strip::open_if(func, shape, count, is_long);
    if let Some((seen, count)) = seen.zip(study.form.count.as_ref()) {
        Strip::weigh_remainder(
            func,
            preheader,
            count,
            seen,
            stages.lanes[stages.lanes.len() - 1].into(),
        );
    }

    // The state is the number of iterations done, and the value of each phi that is no counter.
    let mut state = vec![func.int(Type::I64, 0)];
    for ((_, how), &first) in study.body.carried.iter().zip(&first_values) {
        if !matches!(how, Carried::Counter(_)) {
            state.push(first);
        }
    }
    let types: Vec<Type> = state.iter().map(|&it| func.ty(it)).collect();
    let end = Join::new(func, "vector.end", &types, span);

    let mut block = strip.start;
    let mut tests = func.build(Position::End(block), span);
    let mut conditions = study.form.pinned.conditions(&mut tests, shape, &first_values);
    conditions.extend(checks::conditions(&mut tests, study, count));
    for condition in conditions {
        block = go_on_if(func, block, condition, Likelihood::Likely, (&end, &state), span);
    }
    let lead =
        checks::shortest_lead(&mut func.build(Position::End(block), span), &study.checks.leads);
    let mut fixed = Fixed::at(block, span);
    for (position, &lanes) in stages.lanes.iter().enumerate() {
        let next = Join::new(func, "vector.next", &types, span);
        let mut test = func.build(Position::End(block), span);
        let left = test.binary(BinaryOp::Sub, count, state[0]);
        let needed = test.int(Type::I64, lanes);
        let has_round = test.compare(Comparison::SGe, left, needed);
        block = go_on_if(func, block, has_round, Likelihood::Unknown, (&next, &state), span);
        if let Some(lead) = lead {
            let mut test = func.build(Position::End(block), span);
            let spanned = test.int(Type::I64, u64::from(lanes) * study.checks.pace - 1);
            let is_far = test.compare(Comparison::UGe, lead, spanned);
            block = go_on_if(func, block, is_far, Likelihood::Likely, (&next, &state), span);
        }

        let label = if position == 0 { VECTOR_BODY } else { VECTOR_TAIL };
        let header = func.add_block(Some(label.into()));
        let mut round = Round::new(
            func,
            study,
            &mut fixed,
            (lanes, stages.register_bytes),
            [block, header],
            &state,
            span,
        );
        if study.form.is_search() {
            round.write_search(state[0], count, &next);
        } else {
            let rounds = seen.filter(|_| position == 0).map(|seen| seen / f64::from(lanes));
            round.write_loop(&state, count, &next, seen.map(|_| rounds.unwrap_or(2.0)));
        }
        (block, state) = (next.block, next.values);
    }
    end.jump_from(func, block, &state);

    // Tell the old loop where to go on, or leave it out.
    let mut builder = func.build(Position::End(end.block), span);
    let done = Formula::of_value(end.values[0], Type::I64, Reading::Signed);
    let mut others = end.values[1..].iter().copied();
    let mut resumed = Vec::new();
    for (_, how) in &study.body.carried {
        resumed.push(match how {
            Carried::Counter(evolution) => evolution.after(&done).emit(&mut builder),
            _ => others.next().expect("the state has a value for each"),
        });
    }
    strip.resume_with(func, &resumed);
    study.form.pinned.use_copies(func, &early_loads);
    let mut builder = func.build(Position::End(end.block), span);
    let Some(TripCount { exit, .. }) = finished else {
        builder.jump(strip.finish);
        return;
    };
    let is_done = builder.compare(Comparison::Eq, end.values[0], count);
    leave_when(func, shape, *exit, is_done, [end.block, strip.finish], &resumed);
}

/// Whether a count is at least a small number, and is not one of 2^63 or more.
pub fn is_at_least(builder: &mut Builder, count: &Formula, least: u32) -> Value {
    let least = builder.int(count.ty, i128::from(least).min(count.ty.mask() as i128));
    let comparison = if count.ty == Type::I64 { Comparison::SGe } else { Comparison::UGe };
    let count = count.emit(builder);
    builder.compare(comparison, count, least)
}

/// Ends a block with a test. If that fails, control goes to a join with these values.
fn go_on_if(
    func: &mut Func,
    block: Block,
    condition: Value,
    likelihood: Likelihood,
    (join, values): (&Join, &[Value]),
    span: Span,
) -> Block {
    let next = func.add_block(None);
    func.terminate(block, Op::Branch(likelihood), &[condition], &[next, join.block], span);
    join.arrive(func, Edge::new(block, 1), values);
    next
}

/// Whether the code after the loop needs nothing from it but what its phis would hold next.
fn can_do_last_iteration(func: &Func, shape: &Shape, study: &Study, count: &TripCount) -> bool {
    let is_handed_on =
        |value| func.phis(shape.header).any(|phi| shape.next_value(func, phi) == Some(value));
    let mut results =
        shape.instructions(func).filter(|&it| shape.uses_outside(func, it).next().is_some());
    tests_at_the_end(shape, count) && !study.plan.reads_gaps && results.all(is_handed_on)
}

/// Ends `block` with a branch to where the loop's `exit` goes, or else to `otherwise`.
fn leave_when(
    func: &mut Func,
    shape: &Shape,
    exit: Edge,
    is_done: Value,
    [block, otherwise]: [Block; 2],
    next_values: &[Value],
) {
    let operands = func.phi_args(exit);
    let target = func.target(exit);
    func.build(Position::End(block), shape.span.before()).branch(is_done, target, otherwise);
    func.redirect(Edge::new(block, 0), target, &operands);

    // Each result now has two definitions.
    let phis: Vec<Value> = func.phis(shape.header).collect();
    for (phi, &ours) in phis.into_iter().zip(next_values) {
        let Some(result) = shape.next_value(func, phi).filter(|&it| shape.defines(func, it)) else {
            continue;
        };
        let mut repair = SsaRepair::new(result);
        repair.define(func.home(result), result);
        repair.define(block, ours);
        for link in shape.uses_outside(func, result).collect::<Vec<Use>>() {
            repair.repair_use(func, link);
        }
    }
}

/// A loop of so many lanes in a function of its own, for the cost model to look at.
pub struct Trial {
    pub func: Func,
    /// The first block of a round.
    pub header: Block,
}

pub fn trial(original: &Func, study: &Study, lanes: u32, register_bytes: u32) -> Trial {
    let mut func = Func::new(Symbol::intern("trial"), Intern::default(), Span::NONE);
    let entry = func.entry();
    let mut fixed = Fixed::for_trial(entry);
    let phis = study.body.carried.iter().filter(|(_, how)| !matches!(how, Carried::Counter(_)));
    let types: Vec<Type> =
        [Type::I64].into_iter().chain(phis.map(|&(phi, _)| original.ty(phi))).collect();
    let state: Vec<Value> = types.iter().map(|&ty| fixed.stand_in(&mut func, ty)).collect();
    let count = fixed.stand_in(&mut func, Type::I64);
    let header = func.add_block(None);
    let next = Join::new(&mut func, "end", &types, Span::NONE);
    func.terminate(next.block, Op::Unreachable, &[], &[], Span::NONE);

    let mut round = Round::new(
        &mut func,
        study,
        &mut fixed,
        (lanes, register_bytes),
        [entry, header],
        &state,
        Span::NONE,
    );
    if study.form.is_search() {
        round.write_search(state[0], count, &next);
    } else {
        round.write_loop(&state, count, &next, None);
    }
    Trial { func, header }
}

impl<'a> Round<'a> {
    fn new(
        func: &'a mut Func,
        study: &'a Study,
        fixed: &'a mut Fixed,
        (lanes, register_bytes): (u32, u32),
        [before, header]: [Block; 2],
        state: &[Value],
        span: Span,
    ) -> Round<'a> {
        let phis = study.body.carried.iter().filter(|(_, how)| !matches!(how, Carried::Counter(_)));
        Round {
            func,
            study,
            kernel: &study.body.kernel,
            fixed,
            lanes,
            register_bytes,
            before,
            header,
            block: header,
            span,
            index: state[0],
            inner_indices: FxHashMap::default(),
            entering: phis.map(|&(phi, _)| phi).zip(state[1..].iter().copied()).collect(),
            vectors: FxHashMap::default(),
            groups: Vec::new(),
            accumulators: Vec::new(),
        }
    }

    /// Writes one stage, which goes from `state` as far towards `count` as it can, and then to `next`.
    /// A profile may say how many `rounds` that usually is.
    fn write_loop(&mut self, state: &[Value], count: Value, next: &Join, rounds: Option<f64>) {
        let span = self.span;
        let header = self.header;
        let lanes = self.func.int(Type::I64, self.lanes);
        let last = self.before().binary(BinaryOp::Sub, count, lanes);
        self.before().jump(header);
        let index = self.func.add_phi(header, Type::I64, span);
        self.index = index;

        // The round itself.
        let stop = self.exit().map(|leaving| {
            let must_stop = search::any(&mut self.inside(), leaving);
            self.fork(must_stop, Likelihood::Unlikely)
        });
        self.write_rest();

        // The test at its end.
        self.span = span;
        let finish = self.func.add_block(Some("vector.finish".into()));
        let mut latch = self.inside();
        let next_index = latch.binary(BinaryOp::Add, index, lanes);
        let goes_on = latch.compare(Comparison::SLe, next_index, last);
        latch.branch(goes_on, header, finish);
        let latch = self.block;
        self.func.set_share_of_first_edge(latch, rounds.map(|it| 1.0 - 1.0 / it.max(1.0)));
        if let Some(stop) = stop {
            self.func.build(Position::End(stop), span).jump(finish);
        }

        // Only now is there a back edge for the phis. A round that stops early leaves them as they were.
        let before = self.before;
        let close = |func: &mut Func, phi: Value, first: Value, next: Value| {
            func.set_phi_arg(phi, Edge::new(before, 0), first);
            func.set_phi_arg(phi, Edge::new(latch, 0), next);
            let Some(stop) = stop else { return next };
            let last = func.add_phi(finish, func.ty(phi), span);
            func.set_phi_arg(last, Edge::new(latch, 1), next);
            func.set_phi_arg(last, Edge::new(stop, 0), phi);
            last
        };
        let done = close(self.func, index, state[0], next_index);
        for it in &mut self.accumulators {
            it.last = close(self.func, it.phi, it.first, it.next);
        }

        // Make scalars of them again.
        self.block = finish;
        let mut results = vec![done];
        for (phi, how) in &self.study.body.carried {
            if matches!(how, Carried::Counter(_)) {
                continue;
            }
            let result = self.conclude(*phi, how);
            results.push(result);
            if matches!(how, Carried::Total(it) if matches!(it.op, BinaryOp::FMin | BinaryOp::FMax))
            {
                let is_in_doubt = self.is_zero_in_doubt(*phi, result);
                let again = self.fork(is_in_doubt, Likelihood::Unlikely);
                next.jump_from(self.func, again, state);
            }
        }
        next.jump_from(self.func, self.block, &results);
    }
}
