//! `cargo xtask corpus`: the real programs, built by glasscc, must print what `cc`'s builds print.

use std::path::PathBuf;
use std::{fs, io};

use crate::Setup;
use crate::build::{Compiler, checked_run, expected_output};
use crate::programs::{self, Program};

#[derive(clap::Args)]
pub struct Options {
    /// Any of sqlite, lua, zlib, bzip2, lz4 and zstd [default: all]
    programs: Vec<String>,
    /// The optimization levels
    #[arg(long, value_delimiter = ',', default_value = "0,2")]
    levels: Vec<String>,
    /// Leaves out --verify
    #[arg(long)]
    no_verify: bool,
    /// Keeps the executables here, for a debugger or a profiler
    #[arg(long, value_name = "FOLDER")]
    keep: Option<PathBuf>,
}

pub fn run(options: &Options, setup: &Setup) -> io::Result<()> {
    let programs = programs::real()?;
    programs::check_names(&options.programs, &programs.iter().collect::<Vec<_>>())?;
    let glasscc = setup.glasscc()?.with((!options.no_verify).then_some("--verify"));
    let (mut passed, mut failed) = (0, 0);
    for program in programs.iter().filter(|program| program.is_among(&options.programs)) {
        let expected = expected_output(program, &setup.cache()?)?;
        for level in options.levels.iter().map(|level| format!("-O{level}")) {
            let keep = options.keep.as_ref().map(|to| to.join(format!("{}{level}", program.name)));
            let result = check(program, &glasscc.with([&level]), &expected, keep);
            *(if result.is_ok() { &mut passed } else { &mut failed }) += 1;
            let report = result.unwrap_or_else(|error| format!("FAILED: {error}"));
            println!("{:<6} {level} {report}", program.name);
        }
    }
    crate::conclude(passed, failed, 0)
}

fn check(
    program: &Program,
    glasscc: &Compiler,
    expected: &str,
    keep: Option<PathBuf>,
) -> io::Result<String> {
    let build = glasscc.build(program)?;
    if let Some(path) = keep {
        fs::create_dir_all(path.with_file_name(""))?;
        fs::copy(build.executable(), path)?;
    }
    let (compiling, running) = (build.total_cost().seconds, checked_run(&build, expected)?);
    Ok(format!("ok {}, compiled in {compiling:.2} s, ran in {running:.2} s", expected.trim()))
}
