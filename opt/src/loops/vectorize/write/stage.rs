//! Writing one vector loop, with the tests in front of it.
//!
//! ```text
//! before:  if fewer than `lanes` are left, or a lead is too short, goto next
//!          the splats of what is fixed
//! body:    index = phi [done] [index + lanes]
//!          total = phi [zeros] [total + terms]
//!          …the round…
//!          if index + lanes <= count - lanes, goto body
//! finish:  the lanes of `total` are added to the sum so far
//! next:
//! ```

use glass_source::{Span, Symbol};
use glass_ssa::{
    BinaryOp, Block, Comparison, Edge, Func, Intern, Likelihood, Op, Position, Type, Value,
};
use rustc_hash::FxHashMap;

use super::super::Study;
use super::super::kernel::Carried;
use super::fixed::Fixed;
use super::join::Join;
use super::round::Round;
use super::search::any;
use crate::loops::strip::{VECTOR_BODY, VECTOR_TAIL};

/// A vector loop to write.
pub struct Stage<'a> {
    pub study: &'a Study,
    pub lanes: u32,
    pub register_bytes: u32,
    pub is_first: bool,
    /// How many iterations all the stages together may do.
    pub count: Value,
    /// The shortest of the leads that are tested, less one.
    pub lead: Option<Value>,
    /// How many rounds it usually has, if a profile says.
    pub rounds: Option<f64>,
    pub span: Span,
}

/// A stage in a function of its own, for the cost model to look at.
pub struct Trial {
    pub func: Func,
    /// The first block of a round.
    pub header: Block,
}

pub fn trial(original: &Func, study: &Study, lanes: u32, register_bytes: u32) -> Trial {
    let mut func = Func::new(Symbol::intern("trial"), Intern::default(), Span::NONE);
    let entry = func.entry();
    let fixed = &mut Fixed::for_trial(entry);
    let types = [Type::I64].into_iter().chain(study.body.state().map(|(phi, _)| original.ty(phi)));
    let state: Vec<Value> = types.map(|ty| fixed.stand_in(&mut func, ty)).collect();
    let count = fixed.stand_in(&mut func, Type::I64);

    let stage = Stage {
        study,
        lanes,
        register_bytes,
        is_first: true,
        count,
        lead: None,
        rounds: None,
        span: Span::NONE,
    };
    let (end, _) = stage.write(&mut func, fixed, entry, &state);
    func.terminate(end, Op::Unreachable, &[], &[], Span::NONE);
    let header = func.blocks().find(|&it| func.label(it) == Some(VECTOR_BODY.into()));
    Trial { header: header.expect("the stage has a loop"), func }
}

impl Stage<'_> {
    /// Goes on from the end of `block` with a `state`. Gives the block and the state that follow.
    pub fn write(
        &self,
        func: &mut Func,
        fixed: &mut Fixed,
        block: Block,
        state: &[Value],
    ) -> (Block, Vec<Value>) {
        let Stage { study, lanes, span, .. } = *self;
        let types: Vec<Type> = state.iter().map(|&it| func.ty(it)).collect();
        let next = Join::new(func, "vector.next", &types, span);

        // Where the loop's length is a constant, and nothing can interfere, so is that of each stage.
        let is_sure =
            self.lead.is_none() && study.body.exit.is_none() && !study.body.has_float_extreme();
        let known = func.as_int(self.count).zip(func.as_int(state[0])).filter(|_| is_sure);
        let known_rounds = known.map(|(count, done)| (count - done) / i128::from(lanes));
        if known_rounds == Some(0) {
            next.jump_from(func, block, state);
            return (next.block, state.to_vec());
        }
        let before =
            if known.is_some() { block } else { self.write_tests(func, block, state, &next) };

        let header =
            func.add_block(Some(if self.is_first { VECTOR_BODY } else { VECTOR_TAIL }.into()));
        let mut round = Round {
            func,
            study,
            kernel: &study.body.kernel,
            fixed,
            lanes,
            register_bytes: self.register_bytes,
            before,
            header,
            block: header,
            span,
            index: state[0],
            inner_indices: FxHashMap::default(),
            entering: study
                .body
                .state()
                .map(|(phi, _)| phi)
                .zip(state[1..].iter().copied())
                .collect(),
            vectors: FxHashMap::default(),
            groups: Vec::new(),
            accumulators: Vec::new(),
        };
        if study.form.is_search() {
            round.write_search(state[0], self.count, &next);
        } else {
            let done = self.write_loop(&mut round, state[0], known_rounds == Some(1));
            self.write_finish(&mut round, done, state, &next);
        }
        let mut state = next.values;
        if let Some(((_, done), rounds)) = known.zip(known_rounds) {
            state[0] = func.int(Type::I64, done + rounds * i128::from(lanes));
        }
        (next.block, state)
    }

    /// Gives the block where both have passed.
    fn write_tests(&self, func: &mut Func, block: Block, state: &[Value], next: &Join) -> Block {
        let mut test = func.build(Position::End(block), self.span);
        let left = match test.func.as_int(state[0]) {
            Some(0) => self.count,
            _ => test.binary(BinaryOp::Sub, self.count, state[0]),
        };
        let needed = test.int(Type::I64, self.lanes);
        let has_round = test.compare(Comparison::SGe, left, needed);
        let likelihood = if self.is_first { Likelihood::Likely } else { Likelihood::Unknown };
        let block = next.unless(func, block, has_round, likelihood, state);
        let Some(lead) = self.lead else { return block };

        let mut test = func.build(Position::End(block), self.span);
        let spanned = test.int(Type::I64, u64::from(self.lanes) * self.study.checks.pace - 1);
        let is_far = test.compare(Comparison::UGe, lead, spanned);
        next.unless(func, block, is_far, Likelihood::Likely, state)
    }

    /// Gives the number of iterations that are done when it ends.
    fn write_loop(&self, round: &mut Round, first: Value, runs_once: bool) -> Value {
        let Round { before, header, span, .. } = *round;
        let lanes = round.func.int(Type::I64, self.lanes);
        let last = round.before().binary(BinaryOp::Sub, self.count, lanes);
        round.before().jump(header);
        let index = round.func.add_phi(header, Type::I64, span);
        round.index = index;

        // The round itself.
        let stop = round.exit().map(|leaving| {
            let must_stop = any(&mut round.inside(), leaving);
            round.fork(must_stop, Likelihood::Unlikely)
        });
        round.write_rest();

        // The test at its end.
        let latch = round.block;
        let finish = round.func.add_block(Some("vector.finish".into()));
        let mut builder = round.func.build(Position::End(latch), span);
        let next_index = builder.binary(BinaryOp::Add, index, lanes);
        if runs_once {
            builder.jump(finish);
        } else {
            let goes_on = builder.compare(Comparison::SLe, next_index, last);
            builder.branch(goes_on, header, finish);
            round
                .func
                .set_share_of_first_edge(latch, self.rounds.map(|it| 1.0 - 1.0 / it.max(1.0)));
        }
        if let Some(stop) = stop {
            round.func.build(Position::End(stop), span).jump(finish);
        }
        round.block = finish;
        round.span = span;

        // Only now is there a back edge for the phis. A round that stops early leaves them as they were.
        let close = |func: &mut Func, phi: Value, first: Value, next: Value| {
            func.set_phi_arg(phi, Edge::new(before, 0), first);
            if !runs_once {
                func.set_phi_arg(phi, Edge::new(latch, 0), next);
            }
            let Some(stop) = stop else { return next };
            let last = func.add_phi(finish, func.ty(phi), span);
            func.set_phi_arg(last, Edge::new(latch, 1), next);
            func.set_phi_arg(last, Edge::new(stop, 0), phi);
            last
        };
        for it in &mut round.accumulators {
            it.last = close(round.func, it.phi, it.first, it.next);
        }
        close(round.func, index, first, next_index)
    }

    /// Makes scalars of the accumulators.
    fn write_finish(&self, round: &mut Round, done: Value, state: &[Value], next: &Join) {
        let mut results = vec![done];
        for (phi, how) in self.study.body.state() {
            let result = round.conclude(phi, how);
            results.push(result);
            if matches!(how, Carried::Total(total) if total.is_float_extreme()) {
                let is_in_doubt = round.is_zero_in_doubt(phi, result);
                let again = round.fork(is_in_doubt, Likelihood::Unlikely);
                next.jump_from(round.func, again, state);
            }
        }
        next.jump_from(round.func, round.block, &results);
    }
}
