//! The Go part of `cargo xtask bench`: glasscc beside Go's own compiler, if `go` is installed.

use std::io;
use std::path::{Path, PathBuf};

use glass_tests::process::Job;
use tempfile::TempDir;

use crate::table::Table;

const KERNELS: [&str; 5] = ["matmul", "sieve", "sort", "trees", "words"];

/// Prints the run times of the kernels, and what a call to `max` costs.
pub fn bench(glasscc: &Path, rounds: u32) -> io::Result<()> {
    let Ok(version) = Job::new("go").arg("version").succeed() else {
        println!("\nThe Go kernels are left out, because `go` is not installed.");
        return Ok(());
    };
    let scratch = TempDir::new()?;
    let headings = || ["Go", "glasscc"].map(String::from);

    let (mut table, mut product) = (Table::new("Program", headings()), 1.0);
    for kernel in KERNELS {
        eprintln!("measuring {kernel}.go");
        let [theirs, ours] = race(&build(kernel, glasscc, scratch.path())?, rounds)?;
        table.row(kernel, [format!("{theirs:.3}"), format!("{ours:.3} ({:.2}x)", ours / theirs)]);
        product *= ours / theirs;
    }
    let mean: f64 = product.powf(1.0 / KERNELS.len() as f64);
    table.row("Geometric mean", ["1.00x".into(), format!("{mean:.2}x")]);
    print!("\n### Go kernels (s)\n\nThe peer is `{}`.\n\n{table}", version.stdout.trim());

    let mut table = Table::new("Compiler", ["Inlined", "Called", "Ratio"].map(String::from));
    for (compiler, program) in headings().iter().zip(build("max", glasscc, scratch.path())?) {
        let printed = Job::new(program).succeed()?.stdout;
        let times: Vec<f64> = printed.lines().flat_map(str::parse).collect();
        let [inlined, called] = times[..] else {
            return Err(io::Error::other(format!("max.go printed {printed:?}")));
        };
        table.row(compiler, [inlined, called, called / inlined].map(|it| format!("{it:.2}")));
    }
    print!("\n### One `max` in Go (ns of wall time)\n\n{table}");
    Ok(())
}

/// A kernel as Go builds it, and as glasscc does.
fn build(kernel: &str, glasscc: &Path, scratch: &Path) -> io::Result<[PathBuf; 2]> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("kernels/go/{kernel}.go"));
    let [theirs, ours] = ["go", "glasscc"].map(|by| scratch.join(format!("{kernel}-{by}")));
    Job::new("go").args(["build", "-o"]).args([&theirs, &source]).succeed()?;
    Job::new(glasscc).arg("-o").args([&ours, &source]).succeed()?;
    Ok([theirs, ours])
}

/// The least CPU time of each of two programs, which take turns and must print the same.
fn race(programs: &[PathBuf; 2], rounds: u32) -> io::Result<[f64; 2]> {
    let mut best = [f64::INFINITY; 2];
    for _ in 0..rounds {
        let outcomes = [Job::new(&programs[0]).succeed()?, Job::new(&programs[1]).succeed()?];
        if outcomes[0].stdout != outcomes[1].stdout {
            return Err(io::Error::other(format!(
                "{} prints something else",
                programs[1].display()
            )));
        }
        for (best, outcome) in best.iter_mut().zip(outcomes) {
            *best = best.min(outcome.cpu_time.as_secs_f64());
        }
    }
    Ok(best)
}
