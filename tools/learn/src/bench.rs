//! `check --bench`: how good is the code that the learner's compiler makes?
//!
//! Both compilers build the benchmark kernels. The count of instructions is exact. Time is not, so
//! it is measured only where the code differs, and the best of a few runs counts.

use std::path::Path;

use anyhow::{Result, ensure};
use glass_tests::c_files_under;
use glass_tests::process::Job;

use crate::judge::Judge;

const RUNS: usize = 3;

/// Prints a line for each kernel, and the score.
pub fn run(judge: &Judge) -> Result<()> {
    let kernels = c_files_under(&judge.root.join("tools/xtask/kernels"))?;
    println!("\n{:<16}{:>14}{:>8}{:>10}", "kernel", "instructions", "yours", "speed-up");
    let mut product = 1.0;
    for kernel in &kernels {
        let name = kernel.file_stem().unwrap_or_default().to_string_lossy();
        let real = assembly(judge, &judge.reference, kernel)?;
        let yours = assembly(judge, &judge.candidate, kernel)?;
        print!("{name:<16}{:>14}{:>8}", instructions(&real), instructions(&yours));
        if real == yours {
            println!("{:>10}", "same code");
            continue;
        }
        let (expected, real_time) = time(judge, &judge.reference, kernel)?;
        let (actual, your_time) = time(judge, &judge.candidate, kernel)?;
        ensure!(actual == expected, "{} prints the wrong answer", kernel.display());
        println!("{:>10.2}", real_time / your_time);
        product *= real_time / your_time;
    }
    let score = f64::powf(product, 1.0 / kernels.len() as f64);
    println!(
        "\nScore: {score:.3}, the geometric mean of the speed-ups. The real compiler scores 1."
    );
    Ok(())
}

fn build(judge: &Judge, compiler: &Job, kernel: &Path) -> Job {
    let options = judge.exercise.program_options.split_whitespace();
    compiler.clone().in_folder(&judge.folder).args(options).arg(kernel)
}

fn assembly(judge: &Judge, compiler: &Job, kernel: &Path) -> Result<String> {
    Ok(build(judge, compiler, kernel).args(["-S", "-o", "-"]).succeed()?.stdout)
}

fn instructions(assembly: &str) -> usize {
    assembly.lines().filter(|line| line.starts_with('\t') && !line.starts_with("\t.")).count()
}

/// What the kernel prints, and the seconds of CPU time that it takes.
fn time(judge: &Judge, compiler: &Job, kernel: &Path) -> Result<(String, f64)> {
    build(judge, compiler, kernel).args(["-lm", "-o", "kernel"]).succeed()?;
    let (mut output, mut best) = (String::new(), f64::INFINITY);
    for _ in 0..RUNS {
        let outcome = Job::new(judge.folder.join("kernel")).succeed()?;
        (output, best) = (outcome.stdout, best.min(outcome.cpu_time.as_secs_f64()));
    }
    Ok((output, best))
}
