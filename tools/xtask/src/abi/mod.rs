//! `cargo xtask abi`: does glasscc pass arguments and results as `cc` does?
//!
//! A compiler that misreads the calling convention still agrees with itself. So each random
//! signature gets a caller and a callee in separate files, of which glasscc compiles one and `cc` the
//! other. Each side checks every scalar that it receives, and prints the signature's number if one
//! is wrong.

mod program;
mod types;

use std::path::Path;
use std::{fs, io};

use glass_tests::process::{Ending, Job};
use rayon::prelude::*;
use tempfile::TempDir;

use crate::Setup;
use crate::build::Compiler;
use program::Program;

/// How many signatures share a pair of files.
const BATCH: u64 = 100;

#[derive(clap::Args)]
pub struct Options {
    /// How many signatures to try
    #[arg(default_value_t = 500)]
    count: u64,
    /// The number of the first, which is all that it depends on
    #[arg(long, default_value_t = 0)]
    first: u64,
    /// glasscc's optimization levels
    #[arg(long, value_delimiter = ',', default_value = "0,2")]
    levels: Vec<String>,
}

pub fn run(options: &Options, setup: &Setup) -> io::Result<()> {
    let cc = Compiler::peer("cc -O0", &setup.cache()?)?;
    let glasscc = setup.glasscc()?.with(["--verify"]);
    let ours: Vec<Compiler> =
        options.levels.iter().map(|level| glasscc.with([format!("-O{level}")])).collect();
    let end = options.first + options.count;
    let starts: Vec<u64> = (options.first..end).step_by(BATCH as usize).collect();
    let check = |&start: &u64| check_batch(start..end.min(start + BATCH), &ours, &cc);
    let failed: usize = starts.par_iter().map(check).sum::<io::Result<_>>()?;
    crate::conclude(options.count as usize - failed, failed, 0)
}

/// Gives the number of signatures that fail. If any do, their files are kept.
fn check_batch(
    numbers: std::ops::Range<u64>,
    ours: &[Compiler],
    cc: &Compiler,
) -> io::Result<usize> {
    let scratch = TempDir::new()?;
    let folder = scratch.path();
    for (name, text) in Program::new(numbers.clone()).files() {
        fs::write(folder.join(name), text)?;
    }
    compile(cc, "theirs", folder)?;
    let mut failures = Vec::new();
    for glasscc in ours {
        compile(glasscc, "ours", folder)?;
        for objects in [["ours-caller.o", "theirs-callee.o"], ["theirs-caller.o", "ours-callee.o"]]
        {
            cc.job().args(objects).in_folder(folder).succeed()?;
            let outcome = Job::new("./a.out").in_folder(folder).cpu_seconds(10).run()?;
            let mut wrong: Vec<u64> =
                outcome.stdout.lines().filter_map(|line| line.parse().ok()).collect();
            if outcome.ending != Ending::Exit(0) {
                println!("the program for signatures {numbers:?} {}", outcome.ending);
                wrong.extend(numbers.clone());
            }
            wrong.dedup();
            if !wrong.is_empty() {
                println!(
                    "FAILED with {}, as {}: signatures {wrong:?}",
                    glasscc.label(),
                    objects.join(" and ")
                );
            }
            failures.extend(wrong);
        }
    }
    failures.sort_unstable();
    failures.dedup();
    if !failures.is_empty() {
        println!("  the files are in {}", scratch.keep().display());
    }
    Ok(failures.len())
}

fn compile(compiler: &Compiler, prefix: &str, folder: &Path) -> io::Result<()> {
    for side in ["caller", "callee"] {
        let job = compiler.job().in_folder(folder).arg("-c").arg(format!("{side}.c"));
        job.arg("-o").arg(format!("{prefix}-{side}.o")).succeed()?;
    }
    Ok(())
}
