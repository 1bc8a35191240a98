//! The pass manager: the one loop that runs passes.
//!
//! A pass only transforms. Everything that surrounds it happens here, the same way for all:
//! timing it, catching its crash, removing the blocks that it cut off, verifying the result,
//! collecting the edit log and showing the observer.
//!
//! Functions go through a phase in parallel, and the result never depends on how many threads
//! there are: a pass changes only its own function, and sees others only while they are at rest.

mod context;
mod hindsight;
mod idle;
mod report;

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use glass_source::{SharedHost, Symbol};
use glass_ssa::{Func, Global, GlobalKind, Globals, Module, Summary};
use rayon::prelude::*;

pub use context::{Context, ModuleContext, Options};
pub use report::{Crash, Logged, Observer, Report, Snapshot};

use self::idle::IdlePasses;
use crate::analysis::Analyses;
use crate::passes::Run;
use crate::scalar::simplify_cfg::remove_unreachable_blocks;
use crate::{CallGraph, Level, Pipeline, Step};

/// Runs a pipeline over a module. After a crash, the module is of no further use.
pub fn optimize(
    module: &mut Module,
    pipeline: &Pipeline,
    options: &Options,
    observer: &Observer<'_>,
) -> Result<Report, Crash> {
    let manager = Manager { options, observer };
    let times = vec![Duration::ZERO; pipeline.steps().len()];
    let mut report = Report { times, ..Report::default() };
    for phase in pipeline.phases() {
        let is_bottom_up = phase.iter().any(|step| matches!(step.pass.run, Run::BottomUp(_)));
        let outcome = if let Run::Module(pass) = phase[0].pass.run {
            manager.run_module_pass(module, phase[0], pass)
        } else if is_bottom_up {
            manager.run_bottom_up(module, phase)
        } else {
            let call_graph = &CallGraph::default();
            let view = View { globals: &module.globals, call_graph, bodies: &[] };
            manager.run_on_each(&mut module.funcs, phase, view)
        };
        report.absorb(outcome?);
    }
    // Whoever has the module next may rename or replace what the summaries speak of.
    for global in module.globals.values_mut() {
        set_summary(global, None);
    }
    hindsight::review(&mut report, pipeline, module);
    Ok(report)
}

/// Whether one thread should see to all these functions: because they share fuel, or because they
/// are so small that waking the other threads would cost more than it saves.
pub fn must_take_turns(funcs: &[Func], has_fuel: bool) -> bool {
    const WORTH_SHARING: usize = 2000;
    has_fuel || funcs.iter().map(Func::instruction_count).sum::<usize>() < WORTH_SHARING
}

fn set_summary(global: &mut Global, summary: Option<Summary>) {
    if let GlobalKind::Function(function) = &mut global.kind {
        function.summary = summary;
    }
}

struct Manager<'a> {
    options: &'a Options,
    observer: &'a Observer<'a>,
}

/// What a function can see of its module during a phase.
#[derive(Clone, Copy)]
struct View<'a> {
    globals: &'a Globals,
    call_graph: &'a CallGraph,
    bodies: &'a [Option<Func>],
}

impl Manager<'_> {
    /// Takes one function through a phase.
    fn run_phase(&self, func: &mut Func, phase: &[Step], view: View) -> Outcome {
        let View { globals, call_graph, bodies } = view;
        let analyses = &Analyses::new(globals);
        let options = self.options;
        let summary = &Cell::new(None);
        let context = Context { globals, options, call_graph, analyses, bodies, summary };

        let mut report = Report::default();
        self.prepare(func, phase[0]);
        let function = globals.get(&func.name).and_then(Global::function);
        let is_unoptimized = function.is_some_and(|function| function.unoptimized);
        let mut idle = IdlePasses::default();
        for &step in phase {
            if is_unoptimized && !step.pass.runs_at(Level::O0) {
                continue;
            }
            let (Run::Function(pass) | Run::BottomUp(pass)) = step.pass.run else {
                unreachable!("a module pass has a phase to itself")
            };
            func.begin_pass(step.pass.name);
            let time = guard(&self.options.host, step, Some(func.name), || {
                if !step.is_for(func) {
                    report.passed_over.extend(func.recording().map(|_| (func.name, step.index)));
                    return;
                }
                if idle.contains(step.pass.name, func) {
                    return;
                }
                let before = func.version();
                pass(func, &context);
                if func.version() == before {
                    idle.insert(step.pass.name, func);
                } else {
                    remove_unreachable_blocks(func);
                }
            })?;
            report.add_time(step.index, time);
            self.conclude(func, globals, step, time, &mut report)?;
        }
        if options.may_renumber {
            func.compact();
        }
        report.summaries.extend(summary.get().map(|summary| (func.name, summary)));
        Ok(report)
    }

    /// Takes many functions through a phase.
    fn run_on_each(&self, funcs: &mut [Func], phase: &[Step], view: View) -> Outcome {
        let run = |func: &mut Func| self.run_phase(func, phase, view);
        let outcomes: Vec<Outcome> = if must_take_turns(funcs, self.options.fuel().is_some()) {
            funcs.iter_mut().map(run).collect()
        } else {
            funcs.par_iter_mut().map(run).collect()
        };
        let mut report = Report::default();
        for outcome in outcomes {
            report.absorb(outcome?);
        }
        Ok(report)
    }

    /// Lifts each wave of the call graph out of the module, so that it can read the rest. What a
    /// wave has found out about itself is published before the next begins.
    fn run_bottom_up(&self, module: &mut Module, phase: &[Step]) -> Outcome {
        let call_graph = &CallGraph::new(module);
        let mut bodies: Vec<Option<Func>> = module.funcs.drain(..).map(Some).collect();
        let mut report = Report::default();
        for wave in call_graph.waves() {
            let mut funcs = Vec::new();
            for &position in &wave {
                funcs.push(bodies[position].take().expect("a function is in one wave only"));
            }
            let view = View { globals: &module.globals, call_graph, bodies: &bodies };
            report.absorb(self.run_on_each(&mut funcs, phase, view)?);
            for (name, summary) in report.summaries.drain(..) {
                set_summary(&mut module.globals[&name], Some(summary));
            }
            for (position, func) in wave.into_iter().zip(funcs) {
                bodies[position] = Some(func);
            }
        }
        module.funcs.extend(bodies.into_iter().flatten());
        Ok(report)
    }

    fn run_module_pass(
        &self,
        module: &mut Module,
        step: Step,
        pass: fn(&mut Module, &mut ModuleContext),
    ) -> Outcome {
        for func in &mut module.funcs {
            self.prepare(func, step);
        }
        let mut context =
            ModuleContext { options: self.options, pass: step.pass.name, logs: Vec::new() };
        let time = guard(&self.options.host, step, None, || {
            pass(module, &mut context);
            module.funcs.iter_mut().for_each(remove_unreachable_blocks);
        })?;

        let mut report = Report::default();
        report.add_time(step.index, time);
        for (global, mut log) in context.logs {
            for entry in log.take() {
                report.add_entry(step, global, entry);
            }
        }
        for func in &mut module.funcs {
            self.conclude(func, &module.globals, step, Duration::ZERO, &mut report)?;
        }
        Ok(report)
    }

    /// Readies a function for the first step of a phase.
    fn prepare(&self, func: &mut Func, step: Step) {
        if let (None, Some(recording)) = (func.recording(), &self.options.recording) {
            func.start_recording(recording.clone());
        }
        func.begin_pass(step.pass.name);
        remove_unreachable_blocks(func);
    }

    /// Verifies what a pass did to a function, shows it to the observer, and files the log.
    fn conclude(
        &self,
        func: &mut Func,
        globals: &Globals,
        step: Step,
        time: Duration,
        report: &mut Report,
    ) -> Result<(), Crash> {
        let global = func.name;
        if self.options.verify {
            let crash = |message| Crash { step, function: Some(global), message };
            glass_ssa::verify_func(func, globals).map_err(|error| crash(error.to_string()))?;
        }
        let entries = func.take_log();
        (self.observer)(Snapshot { step, func, globals, entries: &entries, time });
        for entry in entries {
            report.add_entry(step, global, entry);
        }
        Ok(())
    }
}

type Outcome = Result<Report, Crash>;

/// Times a pass, and turns its panic into an error that says where it was.
fn guard(
    host: &SharedHost,
    step: Step,
    function: Option<Symbol>,
    pass: impl FnOnce(),
) -> Result<Duration, Crash> {
    let start = host.uptime();
    let Err(panic) = catch_unwind(AssertUnwindSafe(pass)) else { return Ok(host.uptime() - start) };
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    let literal = panic.downcast_ref::<&str>().copied();
    let message = formatted.or(literal).unwrap_or("it panicked").to_string();
    Err(Crash { step, function, message })
}
