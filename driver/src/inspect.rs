//! Stopping on the way, to show what the compiler sees.

use glass_compile::{Compilation, Dump, Form, Moment};
use glass_ssa::Module;

use crate::output::STANDARD;
use crate::session::language_of;
use crate::{Failure, Invocation, Session};

/// `--emit`.
pub fn emit(session: &mut Session, form: Form) -> Result<(), Failure> {
    let invocation = session.invocation;
    check_moment(invocation, form)?;
    let dump = Dump::new(form, invocation.function, invocation.after);
    let text = session.compiling(&invocation.compile, &dump, |compilation| {
        if form <= Form::Hir && invocation.function.is_none() {
            run_front_end(invocation, form, compilation)?;
            return Ok(dump.text(None));
        }
        let module = optimized_module(invocation, compilation)?;
        if form >= Form::Lir {
            compilation.generate(&module)?;
        }
        Ok(dump.text(Some(&module)))
    })?;
    session.deliver(STANDARD.into(), text.ok_or_else(|| nothing_to_show(invocation))?.as_bytes())
}

/// Each input's module after the SSA passes, or with `-flto` the one module that they make.
pub fn optimized_modules(
    invocation: &Invocation,
    compilation: &mut Compilation,
) -> Result<Vec<Module>, Failure> {
    let mut modules = invocation.translate_all(compilation)?;
    if invocation.whole_program {
        let has_main = modules.iter().any(|module| module.func("main").is_some());
        let is_root = |name: glass_source::Symbol| !has_main || name.as_str() == "main";
        return Ok(vec![compilation.optimize_together(modules, is_root)?]);
    }
    modules.iter_mut().try_for_each(|module| compilation.optimize(module))?;
    Ok(modules)
}

fn optimized_module(
    invocation: &Invocation,
    compilation: &mut Compilation,
) -> Result<Module, Failure> {
    if invocation.inputs().count() > 1 && !invocation.whole_program {
        return Err(Failure::new("look at one file at a time, or at all together with `-flto`"));
    }
    Ok(optimized_modules(invocation, compilation)?.remove(0))
}

/// Goes no further than `form`, so that a file with later errors can still be looked at.
fn run_front_end(
    invocation: &Invocation,
    form: Form,
    compilation: &mut Compilation,
) -> Result<(), Failure> {
    let [input] = invocation.inputs().collect::<Vec<_>>()[..] else {
        return Err(Failure::new("look at one file at a time"));
    };
    let file = invocation.load(input, compilation)?;
    Ok(compilation.read_as_far_as(form, file, language_of(input)?)?)
}

/// Refuses an `--after` at which the program does not have the form.
fn check_moment(invocation: &Invocation, form: Form) -> Result<(), Failure> {
    let Some(moment) = invocation.after else { return Ok(()) };
    let fault = match (form, moment.is_in_back_end()) {
        (Form::Ssa | Form::MemorySsa, false) | (Form::Lir, true) => return Ok(()),
        (Form::Regalloc, _) if moment == Moment::first("regalloc") => return Ok(()),
        (_, true) => "machine code, which `lir` shows",
        (_, false) => "SSA",
    };
    Err(Failure::new(format!("after `{moment}` the program is {fault}")))
}

fn nothing_to_show(invocation: &Invocation) -> Failure {
    let options = &invocation.compile;
    let is_off = |moment: &Moment| {
        moment.name.parse().is_ok_and(|pass| !options.passes.includes(pass, options.level))
    };
    Failure::new(match (invocation.after, invocation.function) {
        (Some(moment), _) if is_off(&moment) => {
            format!("`{0}` does not run with these options; `-f{0}` turns it on", moment.name)
        }
        (Some(moment), None) => {
            format!("`{moment}` never ran; `--view` shows every run of every pass")
        }
        (Some(moment), Some(function)) => format!(
            "`{moment}` never ran on `{function}`, which may be gone by then; `--view` shows its history"
        ),
        (None, function) => format!(
            "`{}` is inlined or unused, and so is gone by then; try `--after=lower` or `-fno-inline`",
            function.map_or("the function", |name| name.as_str())
        ),
    })
}
