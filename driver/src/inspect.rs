//! Stopping on the way, to show what the compiler sees.

use std::path::Path;

use glass_compile::{Compilation, Dump, Form, Moment};
use glass_source::{SourceMap, Symbol};
use glass_ssa::Module;
use glass_viz::{Kind, Recorder, Request};

use crate::output::{self, STANDARD};
use crate::session::language_of;
use crate::{Failure, Invocation, Session};

/// `--emit`.
pub fn emit(session: &mut Session, form: Form) -> Result<(), Failure> {
    let invocation = session.invocation;
    let is_late = invocation.after.is_some_and(Moment::is_in_back_end);
    let form = if form == Form::Ssa && is_late { Form::Lir } else { form };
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

/// `--graph`.
pub fn graph(session: &mut Session, kind: Kind) -> Result<(), Failure> {
    let invocation = session.invocation;
    let is_svg = match invocation.output.as_ref().and_then(|path| path.extension()) {
        Some(it) if ["png", "pdf", "jpg"].iter().any(|other| it.eq_ignore_ascii_case(other)) => {
            let how = format!("pipe the graph into `dot -T{}`", it.display());
            return Err(Failure::new(format!(
                "glasscc draws only SVG; name a `.svg` file, or {how}"
            )));
        }
        extension => extension.is_some_and(|it| it.eq_ignore_ascii_case("svg")),
    };
    let is_late = invocation.after.is_some_and(Moment::is_in_back_end);
    let kind = if kind == Kind::Cfg && is_late { Kind::Lir } else { kind };
    check_moment(
        invocation,
        match kind {
            Kind::Ast | Kind::Pipeline => Form::Ast,
            Kind::Lir => Form::Lir,
            Kind::Interference => Form::Regalloc,
            _ => Form::Ssa,
        },
    )?;

    let recorder = Recorder::new(invocation.function);
    let dot = session.compiling(&invocation.compile, &recorder, |compilation| {
        if kind == Kind::Ast && invocation.function.is_none() {
            run_front_end(invocation, Form::Ast, compilation)?;
        } else {
            let module = optimized_module(invocation, compilation)?;
            if kind.needs_back_end() {
                compilation.generate(&module)?;
            }
        }
        let request = Request { kind, after: invocation.after, focus: invocation.focus };
        recorder.film().graph(&request, compilation.sources()).map_err(Failure::new)
    })?;
    let picture = if is_svg { glass_viz::render_svg(&dot).map_err(Failure::new)? } else { dot };
    session.deliver(STANDARD.into(), picture.as_bytes())
}

/// `--view`.
pub fn view(session: &mut Session) -> Result<(), Failure> {
    let invocation = session.invocation;
    let recorder = Recorder::new(invocation.function);
    let page = session.compiling(&invocation.compile, &recorder, |compilation| {
        let module = optimized_module(invocation, compilation)?;
        compilation.generate(&module)?;
        recorder.film().page(invocation.focus, compilation.sources()).map_err(Failure::new)
    })?;
    let input = invocation.inputs().next().filter(|input| input.path != Path::new(STANDARD));
    let beside = input.map_or(PAGE.into(), |input| input.path.with_extension("html"));
    session.deliver(beside.clone(), page.as_bytes())?;
    if invocation.output.is_none() {
        output::say(&format!("glasscc: wrote {}\n", beside.display()));
    }
    Ok(())
}

/// The viewer's file, when there is no input to name it after.
const PAGE: &str = "ssa.html";

/// Looks on during an ordinary build, if `GLASS_SSAFUNC` names a function.
pub struct Onlooker {
    pub recorder: Recorder,
    function: Symbol,
    prints: bool,
}

impl Onlooker {
    pub fn from_environment() -> Option<Onlooker> {
        let value = std::env::var("GLASS_SSAFUNC").ok().filter(|value| !value.is_empty())?;
        let (function, prints) =
            (Symbol::intern(value.trim_end_matches('+')), value.ends_with('+'));
        Some(Onlooker { recorder: Recorder::new(Some(function)), function, prints })
    }

    /// Writes the viewer. Most files of a build do not hold the function, and that is no fault.
    pub fn report(&self, invocation: &Invocation, sources: &SourceMap) -> Result<(), Failure> {
        let film = self.recorder.film();
        if !film.has_code() {
            return Ok(());
        }
        let page = film.page(invocation.focus, sources).map_err(Failure::new)?;
        invocation.protect(PAGE.as_ref())?;
        output::write(PAGE.as_ref(), page.as_bytes())?;
        if self.prints {
            output::say(&film.transcript());
        }
        output::say(&format!("glasscc: wrote the passes of `{}` to {PAGE}\n", self.function));
        Ok(())
    }
}

/// Each input's module after the SSA passes, or with `-flto` the one module that they make.
pub fn optimized_modules(
    invocation: &Invocation,
    compilation: &mut Compilation,
) -> Result<Vec<Module>, Failure> {
    let mut modules = invocation.translate_all(compilation)?;
    if invocation.whole_program {
        let has_main = modules.iter().any(|module| module.func("main").is_some());
        let is_root = |name: Symbol| !has_main || name.as_str() == "main";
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

/// Refuses an `--after` that will not come, or at which the program does not have the form.
fn check_moment(invocation: &Invocation, form: Form) -> Result<(), Failure> {
    let Some(moment) = invocation.after else { return Ok(()) };
    let options = &invocation.compile;
    if moment.name.parse().is_ok_and(|pass| !options.passes.includes(pass, options.level)) {
        let fault =
            format!("`{0}` does not run with these options; `-f{0}` turns it on", moment.name);
        return Err(Failure::new(fault));
    }
    let fault = match (form, moment.is_in_back_end()) {
        (Form::Ssa | Form::MemorySsa, false) | (Form::Lir, true) => return Ok(()),
        (Form::Regalloc, _) if moment == Moment::first("regalloc") => return Ok(()),
        (Form::Tokens | Form::Ast | Form::Hir | Form::Regalloc, _) => {
            return Err(Failure::new(
                "this view has a moment of its own, so `--after` does not apply",
            ));
        }
        (_, true) => "machine code, which `lir` shows",
        (_, false) => "SSA",
    };
    Err(Failure::new(format!("after `{moment}` the program is {fault}")))
}

fn nothing_to_show(invocation: &Invocation) -> Failure {
    Failure::new(match (invocation.after, invocation.function) {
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
