//! Tests of the back end, from SSA text.

mod operations;
mod passes;
mod refusals;
mod selection;
mod vectors;

use expect_test::Expect;
use glass_codegen_x86::{Options, PASSES, compile_module};
use glass_ssa::{Level, Module, parse_module, verify};

/// A module whose function `@f` has this signature and body. Its parameters are `a`, `b` and so on.
fn module(signature: &str, body: &str) -> Module {
    let types = signature[1..].split(')').next().unwrap().split(", ").filter(|ty| !ty.is_empty());
    let params = types
        .enumerate()
        .zip('a'..)
        .map(|((index, ty), name)| format!("{name} = param {ty} {index}\n"));
    let globals = "declare @g\ndata @array size 400 align 4 = {}\ndata @mine thread_local size 4 align 4 = {}";
    let text = format!(
        "{globals}\nfunc @f{signature} {{\nentry:\n{}{body}\n}}",
        params.collect::<String>()
    );
    let module = parse_module(&text).unwrap_or_else(|error| panic!("{error}"));
    verify(&module).unwrap();
    module
}

/// The options of `-O2`, with exactly these machine passes.
fn with_passes(names: &[&str]) -> Options {
    let named = |name| PASSES.iter().find(|pass| pass.answers_to(name)).unwrap().without_run();
    let passes = names.iter().copied().map(named).collect();
    Options { passes, verify: true, ..Options::at_level(Level::O2) }
}

/// Compares the instructions and labels of `@f` with what is expected.
fn check_with(options: &Options, signature: &str, body: &str, expected: Expect) {
    let assembly = compile_module(&module(signature, body), options).unwrap();
    let lines = assembly
        .lines()
        .skip_while(|&line| line != "f:")
        .skip(1)
        .take_while(|&line| line != "\t.cfi_endproc");
    let code = lines
        .filter(|line| !line.starts_with("\t."))
        .map(|line| format!("{}\n", line.trim_start()));
    expected.assert_eq(&code.collect::<String>());
}

fn check(signature: &str, body: &str, expected: Expect) {
    check_with(
        &Options { verify: true, ..Options::at_level(Level::O2) },
        signature,
        body,
        expected,
    );
}
