//! Tests of the IR through its public surface.

mod analyses;
mod editing;
mod interpreter;
mod text;
mod verifier;

use glass_ssa::{Module, parse_module, verify};

/// A module that must be valid.
fn module(text: &str) -> Module {
    let module = parse_module(text).unwrap_or_else(|error| panic!("{error}"));
    verify(&module).unwrap_or_else(|error| panic!("{error}"));
    module
}
