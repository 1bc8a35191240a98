//! Running the back end: every function by itself and in parallel, and then the file as a whole.

use std::time::Duration;

use glass_codegen_x86::{Assembly, Sources, Step, compile_function, emit_module};
use glass_opt::{Pipeline, must_take_turns};
use glass_source::{Diagnostic, SharedHost, SourceMap, Symbol};
use glass_ssa::{Func, Linkage, Module};
use rayon::prelude::*;

use crate::{Account, Compilation, Decision, Event, Moment, Observer, State, Stopped, guard};

impl Compilation<'_> {
    /// Gives the module's assembly text.
    pub fn generate(&mut self, module: &Module) -> Result<String, Stopped> {
        self.report_unwanted_calls(module)?;
        let legalized = self.legalized(module)?;
        let module = legalized.as_ref().unwrap_or(module);
        let mut options = self.options.for_back_end(self.name);
        options.protection = options.protection.union(module.protection);
        let (observer, sources) = (self.observer, &*self.sources);
        let compile = |(number, func): (usize, &Func)| {
            let mut watch = Watch::new(func.name, observer, sources, &self.options.host);
            let result =
                guard(|| compile_function(func, number, &module.globals, &options, &mut watch));
            watch.finish(result)
        };

        let is_emitted = |func: &&Func| module.globals[&func.name].linkage != Linkage::InlineOnly;
        let funcs: Vec<_> = module.funcs.iter().filter(is_emitted).enumerate().collect();
        let results: Vec<_> = if must_take_turns(&module.funcs, self.options.fuel.is_some()) {
            funcs.into_iter().map(compile).collect()
        } else {
            funcs.into_par_iter().map(compile).collect()
        };

        let mut functions = Vec::new();
        for result in results {
            let (assembly, account) = result.map_err(|failure| match failure {
                Failure::Refused(error) => self.refuse(*error),
                Failure::Crashed(what) => self.crash(what),
            })?;
            functions.push(assembly);
            self.account.absorb(account);
        }
        let directory = self.options.host.working_folder();
        let (text, _) = self.stage("emit", |this| {
            let sources = Sources { map: &this.sources, directory: &directory.to_string_lossy() };
            emit_module(module, functions, Some(sources), &options)
        })?;
        text.map_err(|error| self.refuse(*error))
    }

    /// A copy of the module with vectors that the back end can take, if the chosen passes may have
    /// left it others.
    fn legalized(&mut self, module: &Module) -> Result<Option<Module>, Stopped> {
        let passes = &self.options.passes;
        let is_chosen =
            passes.exactly.is_some() || passes.switches.iter().any(|it| it.0.name == "legalize");
        let pipeline = passes.pipeline(self.options.level);
        let is_last = pipeline.steps().last().is_some_and(|step| step.pass.name == "legalize");
        if !is_chosen || is_last || !module.funcs.iter().any(Func::has_vectors) {
            return Ok(None);
        }
        let mut copy = module.clone();
        let pipeline = Pipeline::from_names(["legalize"]).expect("the pass exists");
        let report =
            glass_opt::optimize(&mut copy, &pipeline, &self.options.for_optimizer(None), &|_| {});
        report.map_err(|crash| self.crash(crash.to_string()))?;
        Ok(Some(copy))
    }
}

enum Failure {
    Refused(Box<Diagnostic>),
    Crashed(String),
}

/// Follows one function through the back end, for the account and for the observer.
struct Watch<'a> {
    function: Symbol,
    observer: &'a dyn Observer,
    sources: &'a SourceMap,
    steps: Vec<&'static str>,
    host: &'a SharedHost,
    /// When the current step began, by the host's clock.
    started: Duration,
    account: Account,
}

impl<'a> Watch<'a> {
    fn new(
        function: Symbol,
        observer: &'a dyn Observer,
        sources: &'a SourceMap,
        host: &'a SharedHost,
    ) -> Watch<'a> {
        let started = host.uptime();
        Watch {
            function,
            observer,
            sources,
            steps: Vec::new(),
            host,
            started,
            account: Account::default(),
        }
    }

    fn finish(
        self,
        result: Result<Result<Assembly, Box<Diagnostic>>, String>,
    ) -> Result<(Assembly, Account), Failure> {
        let (function, step) = (self.function, self.steps.last().unwrap_or(&"select"));
        let crashed =
            |panic| format!("the back end's step `{step}` failed in `{function}`: {panic}");
        let assembly = result.map_err(|panic| Failure::Crashed(crashed(panic)))?;
        let assembly = assembly.map_err(Failure::Refused)?;
        let state = State::Assembly { function, assembly: &assembly };
        let (moment, time) = (Moment::first("emit"), self.host.uptime() - self.started);
        self.observer.observe(&Event { moment, time, state, sources: self.sources });
        Ok((assembly, self.account))
    }
}

impl glass_codegen_x86::Observer for Watch<'_> {
    fn before(&mut self, name: &'static str) {
        self.steps.push(name);
        self.started = self.host.uptime();
    }

    fn after(&mut self, Step { name, code, entries, edits, assignment }: Step<'_>) {
        let time = self.host.uptime() - self.started;
        self.account.add_time(name, time);
        if name != "emit" {
            let run = self.steps.iter().filter(|&&step| step == name).count();
            let state = State::Lir { code, entries: &entries, edits: &edits, assignment };
            let moment = Moment { name, run };
            self.observer.observe(&Event { moment, time, state, sources: self.sources });
        }
        let global = self.function;
        self.account.decisions.extend(entries.into_iter().map(|entry| Decision { global, entry }));
    }
}
