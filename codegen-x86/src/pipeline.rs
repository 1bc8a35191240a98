//! The order of the back end's steps, and how someone can watch them.

use glass_source::Diagnostic;
use glass_ssa::{Entry, Func, Globals, Linkage, Module};
use rayon::prelude::*;

use crate::lir::{Edit, Function};
use crate::passes::Phase;
use crate::{Assembly, Assignment, Options, PASSES, allocate, avx, emit, frame, select, tracking};

/// Watches one function go through the back end. `()` is the observer that does nothing.
pub trait Observer {
    /// A step is about to run: `select`, `regalloc`, `frame`, `emit` or a machine pass.
    fn before(&mut self, _name: &'static str) {}

    /// It has run.
    fn after(&mut self, _step: Step<'_>) {}
}

impl Observer for () {}

/// What one step did.
pub struct Step<'a> {
    /// Which step it was.
    pub name: &'static str,
    /// The code as it left it.
    pub code: &'a Function,
    /// Its decisions, if the SSA function was recording.
    pub entries: Vec<Entry>,
    /// What those did, each with the position of its entry, if every edit was being recorded.
    pub edits: Vec<(usize, Edit)>,
    /// After `regalloc`, where each virtual register went.
    pub assignment: Option<&'a Assignment>,
}

/// Compiles every function, in parallel, and gives the whole assembly file.
pub fn compile_module(module: &Module, options: &Options) -> Result<String, Box<Diagnostic>> {
    let protection = options.protection.union(module.protection);
    let options = &Options { protection, ..options.clone() };
    let is_emitted = |func: &Func| module.globals[&func.name].linkage != Linkage::InlineOnly;
    let funcs = module.funcs.par_iter().enumerate().filter(|(_, func)| is_emitted(func));
    let results: Vec<_> = funcs
        .map(|(number, func)| compile_function(func, number, &module.globals, options, &mut ()))
        .collect();
    emit::emit_module(module, results.into_iter().collect::<Result<_, _>>()?, None, options)
}

/// Compiles one function. Each function of a file needs a different `number`, for its labels.
pub fn compile_function(
    func: &Func,
    number: usize,
    globals: &Globals,
    options: &Options,
    observer: &mut dyn Observer,
) -> Result<Assembly, Box<Diagnostic>> {
    observer.before("select");
    let mut code = select::select(func, number, globals, options)?;
    report(observer, "select", &mut code, None);
    run_passes(Phase::Virtual, &mut code, options, observer);

    observer.before("regalloc");
    code.log.begin_pass("regalloc");
    let assignment = allocate::allocate(&mut code, func, options)?;
    report(observer, "regalloc", &mut code, Some(&assignment));
    run_passes(Phase::Allocated, &mut code, options, observer);

    observer.before("frame");
    frame::build(&mut code, options)?;
    if code.uses_avx {
        avx::clear_upper_halves(&mut code);
    }
    report(observer, "frame", &mut code, None);
    run_passes(Phase::Framed, &mut code, options, observer);

    observer.before("emit");
    if options.protection.tracks_branches() {
        tracking::mark_targets(&mut code, &func.signature);
    }
    let assembly = emit::emit_function(&code, number, &globals[&func.name], options);
    report(observer, "emit", &mut code, None);
    Ok(assembly)
}

fn run_passes(phase: Phase, code: &mut Function, options: &Options, observer: &mut dyn Observer) {
    for pass in PASSES.iter().filter(|pass| options.passes.contains(&pass.without_run())) {
        for (_, run) in pass.run.0.iter().filter(|(when, _)| *when == phase) {
            observer.before(pass.name);
            code.log.begin_pass(pass.name);
            run(code);
            report(observer, pass.name, code, None);
        }
    }
}

fn report(
    observer: &mut dyn Observer,
    name: &'static str,
    code: &mut Function,
    assignment: Option<&Assignment>,
) {
    let (entries, edits) = code.log.take();
    observer.after(Step { name, code, entries, edits, assignment });
}
