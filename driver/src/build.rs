//! The four phases: preprocess, compile, assemble, link.

use std::path::Path;

use glass_assemble::{Assembler, describe};
use glass_compile::{Language, store_ir};
use glass_link::{IR_SECTION, Link, System};
use glass_preprocess::{LineMarkers, Purpose};

use crate::input::{Input, Kind};
use crate::invocation::{Goal, Item};
use crate::output::{self, STANDARD, Scratch};
use crate::{Failure, Session, dependencies, whole_program};

/// `-E`, `-fsyntax-only`, `-S` and `-c`, where each input has a result of its own.
pub fn each_input(session: &mut Session) -> Result<(), Failure> {
    let invocation = session.invocation;
    for input in invocation.inputs().filter(|input| input.kind == Kind::ForLinker) {
        output::say(&format!("glasscc: warning: `{}` is unused without linking\n", input.name()));
    }
    let results = invocation.sources().map(|input| match invocation.goal {
        Goal::Preprocess => {
            let text = preprocess(session, input)?;
            match invocation.dependencies.replace_output {
                true => Ok(()),
                false => session.deliver(STANDARD.into(), &text),
            }
        }
        Goal::Check => session.compiling(&invocation.compile, &(), |compilation| {
            invocation.translate(input, compilation).map(drop)
        }),
        Goal::Assembly => {
            let text = assembly_of(session, input)?;
            session.deliver(input.derived("s"), &text)
        }
        _ => object_of(session, input, &invocation.output_or(input.derived("o"))),
    });
    all_of(results).map(drop)
}

/// Takes every input through to a program or library at `output`.
pub fn program(session: &mut Session, output: &Path) -> Result<(), Failure> {
    let invocation = session.invocation;
    session.protect(output)?;
    let mut scratch = Scratch::new()?;
    if invocation.whole_program {
        let link = whole_program::prepare(session, &mut scratch)?;
        return run_linker(session, &link, output);
    }
    let inputs =
        all_of(invocation.items.iter().map(|item| for_linker(session, item, &mut scratch)))?;
    run_linker(session, &Link { inputs, ..invocation.link.clone() }, output)
}

/// An item of the command line as the linker takes it.
pub fn for_linker(
    session: &mut Session,
    item: &Item,
    scratch: &mut Scratch,
) -> Result<glass_link::Input, Failure> {
    match item {
        Item::ForLinker(input) => Ok(input.clone()),
        Item::File(Input { path, kind: Kind::ForLinker, .. }) => {
            Ok(glass_link::Input::File(path.clone()))
        }
        Item::File(input) => {
            let object = scratch.file("o");
            object_of(session, input, &object)?;
            Ok(glass_link::Input::Compiled { object, source: input.name() })
        }
    }
}

/// Tries every input, so that one run reports the errors of all.
fn all_of<T>(results: impl Iterator<Item = Result<T, Failure>>) -> Result<Vec<T>, Failure> {
    let results: Vec<_> = results.map(|result| result.map_err(Failure::said)).collect();
    results.into_iter().collect()
}

/// Phase 1 alone.
fn preprocess(session: &mut Session, input: &Input) -> Result<Vec<u8>, Failure> {
    let invocation = session.invocation;
    let language = match input.kind {
        Kind::Source(Language::C) => glass_preprocess::Language::C,
        Kind::AssemblyWithMacros => glass_preprocess::Language::Assembly,
        _ => return input.read(),
    };
    let markers = if invocation.omit_line_markers { LineMarkers::Omit } else { LineMarkers::Print };
    session.compiling(&invocation.compile, &(), |compilation| {
        let file = invocation.load(input, compilation)?;
        let output = compilation.preprocess(file, language, Purpose::Print)?;
        dependencies::write(invocation, input, &output.dependencies)?;
        Ok(match invocation.print_macros {
            true => output.definitions(),
            false => output.text(compilation.sources(), markers),
        })
    })
}

/// Phases 1 and 2, as far as the input needs them.
fn assembly_of(session: &mut Session, input: &Input) -> Result<Vec<u8>, Failure> {
    let invocation = session.invocation;
    if !matches!(input.kind, Kind::Source(_)) {
        return preprocess(session, input);
    }
    session.building(&invocation.compile, |compilation| {
        let mut module = invocation.translate(input, compilation)?;
        if invocation.sources().count() == 1 {
            invocation.check_function(std::slice::from_ref(&module))?;
        }
        let stored = invocation.whole_program.then(|| store_ir(&module, IR_SECTION));
        compilation.optimize(&mut module)?;
        Ok((compilation.generate(&module)? + &stored.unwrap_or_default()).into_bytes())
    })
}

/// Phases 1 to 3.
fn object_of(session: &mut Session, input: &Input, object: &Path) -> Result<(), Failure> {
    let text = assembly_of(session, input)?;
    let name = match input.kind {
        Kind::Source(_) => format!("the assembly of {}", input.name()),
        _ => input.name(),
    };
    session.protect(object)?;
    assemble(session, &name, &text, object)
}

/// Phase 3.
pub fn assemble(
    session: &mut Session,
    name: &str,
    text: &[u8],
    object: &Path,
) -> Result<(), Failure> {
    let assembler = Assembler { object, options: &session.invocation.assembler_options };
    session.invocation.announce("assemble", || describe(&assembler.command()));
    output::say(&session.timing("as", || assembler.run(name, text)).map_err(Failure::new)?);
    Ok(())
}

/// Phase 4.
fn run_linker(session: &mut Session, link: &Link, output: &Path) -> Result<(), Failure> {
    let system = System::discover();
    let command = link.command(&system, output).map_err(Failure::new)?;
    session.protect(output)?;
    session.invocation.announce("link", || describe(&command));
    let printed = session.timing("ld", || link.run(&system, output)).map_err(Failure::new)?;
    output::say(&printed.messages);
    output::print(&printed.results)
}
