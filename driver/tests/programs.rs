//! Runs the end-to-end tests of the top-level `tests` folder on this package's binary.

use std::path::Path;
use std::process::ExitCode;

fn main() -> ExitCode {
    glass_tests::main(Path::new(env!("CARGO_BIN_EXE_glasscc")))
}
