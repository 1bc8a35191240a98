//! Reading the log again when the last pass has run, since only the last word counts.
//!
//! | What was said | What came later | What becomes of it |
//! |---|---|---|
//! | A pass declined | It ran again | Forgotten |
//! | A pass declined | The code went, or left the loop | Forgotten |
//! | A pass made some code cheaper | The code went | No longer news |
//! | Some work left a loop | It left the loop around that too | No longer news |
//! | Some work is gone | A copy of it stayed | Left unsaid |
//!
//! Nothing here knows any pass. Each remark brings its own [`Premise`]s.

use std::cell::OnceCell;

use glass_source::{Span, Symbol};
use glass_ssa::{Func, Module, Outcome, Premise, Trace};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Logged, Report};
use crate::Pipeline;

/// Takes back whatever the finished module does not bear out.
pub(super) fn review(report: &mut Report, pipeline: &Pipeline, module: &Module) {
    let log = &mut report.log;
    if log.is_empty() {
        return;
    }
    let passed_over: FxHashSet<(Symbol, usize)> = report.passed_over.drain(..).collect();
    let ran_again = |it: &Logged| {
        let mut later = pipeline.steps()[it.step.index + 1..].iter();
        later.any(|step| {
            step.pass == it.step.pass && !passed_over.contains(&(it.global, step.index))
        })
    };
    log.retain(|it| it.entry.outcome == Outcome::Applied || !ran_again(it));

    let finished = Finished::new(module);
    log.retain_mut(|logged| check_premises(logged, &finished));
    keep_outermost(log);
}

/// Says whether the entry stays. One for a rewrite that was made always does, to be counted.
fn check_premises(Logged { global, entry, .. }: &mut Logged, finished: &Finished) -> bool {
    let Some(remark) = &mut entry.remark else { return true };
    let mut is_moot = false;
    let mut is_false = false;
    // IR that was read from text has no spans, and so leaves no traces.
    for &premise in remark.premises.iter().filter(|_| !entry.span.is_none()) {
        match premise {
            Premise::Present(trace) => is_moot |= !finished.has(*global, trace),
            Premise::Absent(trace) => is_false |= finished.has(*global, trace),
        }
    }
    remark.notable &= !is_moot;
    if is_false {
        entry.remark = None;
    }
    entry.outcome == Outcome::Applied || !(is_moot || is_false)
}

/// The loops of a nest are taken from the inside out, so the last to be named says it all.
fn keep_outermost(log: &mut [Logged]) {
    let mut last_loop: FxHashMap<(Symbol, &str, Span), Span> = FxHashMap::default();
    for Logged { global, entry, .. } in log.iter_mut().rev() {
        let Some(remark) = entry.remark.as_mut().filter(|it| it.notable) else { continue };
        if let (Outcome::Applied, Some(statement)) = (entry.outcome, remark.in_loop) {
            let last = last_loop.entry((*global, entry.topic, entry.span)).or_insert(statement);
            remark.notable = *last == statement;
        }
    }
}

/// The traces of the finished code, found when they are first asked for.
struct Finished<'m> {
    funcs: FxHashMap<Symbol, (&'m Func, OnceCell<FxHashSet<Trace>>)>,
    anywhere: OnceCell<FxHashSet<Trace>>,
    module: &'m Module,
}

impl<'m> Finished<'m> {
    fn new(module: &'m Module) -> Finished<'m> {
        let funcs = module.funcs.iter().map(|func| (func.name, (func, OnceCell::new())));
        Finished { funcs: funcs.collect(), anywhere: OnceCell::new(), module }
    }

    /// Whether a function has some code. One that has been deleted may live on in its callers.
    fn has(&self, function: Symbol, trace: Trace) -> bool {
        let all = || self.module.funcs.iter().flat_map(traces).collect();
        match self.funcs.get(&function) {
            Some((func, found)) => found.get_or_init(|| traces(func)).contains(&trace),
            None => self.anywhere.get_or_init(all).contains(&trace),
        }
    }
}

fn traces(func: &Func) -> FxHashSet<Trace> {
    let loops = func.loops();
    let mut traces = FxHashSet::default();
    let mut statements = FxHashMap::default();
    for id in loops.inner_first() {
        let statement = func.loop_statement(&loops, id).map_or(Span::NONE, |it| it.span);
        statements.insert(id, statement);
        traces.insert(Trace::of_loop(statement));
    }
    for block in func.blocks() {
        // No remark names a loop that is too big for the loop passes.
        let around = loops.around(block).take_while(|&id| !loops.is_too_big(id));
        let around: Vec<Span> = around.map(|id| statements[&id]).collect();
        for value in func.instructions(block) {
            let trace = Trace::of(func, value);
            traces.insert(trace);
            traces.extend(around.iter().map(|&statement| trace.within(statement)));
        }
    }
    traces
}
