//! `cargo xtask intrinsics`: does every intrinsic give what `cc`'s gives?
//!
//! The list comes from glasscc's own headers, so none can be missed. Each intrinsic gets a small
//! function, which both compilers compile. `judge.c` calls the two on the same random operands.
//! The processor must have every extension up to AVX2.

mod case;
mod catalogue;

use std::collections::BTreeSet;
use std::path::Path;
use std::{fs, io};

use glass_tests::process::Job;
use rayon::prelude::*;
use tempfile::TempDir;

use crate::Setup;
use crate::build::Compiler;
use catalogue::Intrinsic;

const EVERY_EXTENSION: &str = "-march=x86-64-v3 -maes -mpclmul";

/// Headers, each with the least options that it needs. The code for an operation depends on those.
const HEADERS: [(&str, &str); 7] = [
    ("emmintrin.h", "-msse2"),
    ("pmmintrin.h", "-msse3"),
    ("tmmintrin.h", "-mssse3"),
    ("smmintrin.h", "-msse4.2"),
    ("wmmintrin.h", "-maes -mpclmul"),
    ("avxintrin.h", "-mavx"),
    ("x86intrin.h", EVERY_EXTENSION),
];

#[derive(clap::Args)]
pub struct Options {
    /// Checks only the intrinsics whose names contain this
    #[arg(default_value = "")]
    only: String,
    /// Tries every value of each constant operand, and not just a sample
    #[arg(long)]
    every_constant: bool,
    /// glasscc's optimization levels
    #[arg(long, value_delimiter = ',', default_value = "0,2")]
    levels: Vec<String>,
}

pub fn run(options: &Options, setup: &Setup) -> io::Result<()> {
    let glasscc = setup.glasscc()?.with(["--verify"]);
    let scratch = TempDir::new()?;
    let folder = scratch.path();

    // An intrinsic is compiled with the least options that it needs, and with all.
    let mut seen = BTreeSet::new();
    let mut batches = Vec::new();
    for (header, flags) in HEADERS {
        let mut intrinsics = catalogue::read(&glasscc, header, folder)?;
        intrinsics.retain(|it| it.name.contains(&options.only));
        intrinsics.retain(|it| seen.insert(it.name.clone()) || flags == EVERY_EXTENSION);
        batches.push((flags, source(&intrinsics, options)?));
    }
    let (_, everything) = batches.last().expect("there are headers");
    let reference = reference(everything, setup)?;

    let mut runs = Vec::new();
    for (flags, text) in &batches {
        for level in &options.levels {
            runs.push((glasscc.with(flags.split(' ')).with([format!("-O{level}")]), text));
        }
    }
    let failures = runs.par_iter().map(|(compiler, text)| judge(compiler, text, &reference));
    let failures: Vec<Vec<String>> = failures.collect::<io::Result<_>>()?;
    let failed = failures.iter().flatten().collect::<BTreeSet<_>>().len();
    crate::conclude(seen.len() - failed, failed, 0)
}

fn source(intrinsics: &[Intrinsic], options: &Options) -> io::Result<String> {
    let mut text = String::from(include_str!("judge.h"));
    let mut table = String::new();
    for intrinsic in intrinsics {
        let case = case::write(intrinsic, options.every_constant).map_err(io::Error::other)?;
        text += &case.function;
        table += &case.row;
    }
    Ok(format!(
        "#include <x86intrin.h>\n{text}const struct intrinsic TABLE[] = {{\n{table}{{ 0 }} }};\n"
    ))
}

/// The folder with `cc`'s object for every intrinsic, and with that of the judge.
fn reference(text: &str, setup: &Setup) -> io::Result<std::path::PathBuf> {
    let cache = setup.cache()?;
    let cc = Compiler::peer("cc -O1 -fno-strict-aliasing", &cache)?;
    let judge = [include_str!("judge.h"), include_str!("judge.c")].concat();
    cache.entry("intrinsics", (&cc.version, text, &judge), |entry| {
        fs::write(entry.join("theirs.c"), text)?;
        fs::write(entry.join("judge.c"), &judge)?;
        let job = cc.with(EVERY_EXTENSION.split(' ')).job().in_folder(entry);
        job.args(["-DTABLE=theirs", "-c", "theirs.c", "judge.c"]).succeed().map(drop)
    })
}

/// Gives the names of the intrinsics on which `compiler` differs, and prints an example for each.
fn judge(compiler: &Compiler, text: &str, reference: &Path) -> io::Result<Vec<String>> {
    let scratch = TempDir::new()?;
    fs::write(scratch.path().join("ours.c"), text)?;
    let objects = ["theirs.o", "judge.o"].map(|name| reference.join(name));
    let job = compiler.job().args(["-DTABLE=ours", "ours.c"]).args(objects);
    let outcome = (job.in_folder(scratch.path()).succeed())
        .and_then(|_| Job::new("./a.out").in_folder(scratch.path()).cpu_seconds(60).succeed());
    let printed = match outcome {
        Ok(outcome) => outcome.stdout,
        Err(error) => {
            let message = format!("{error}\n  the files are in {}", scratch.keep().display());
            return Err(io::Error::other(message));
        }
    };
    if !printed.is_empty() {
        print!("FAILED with {}:\n{printed}", compiler.label());
    }
    Ok(printed.lines().filter(|line| !line.starts_with(' ')).map(String::from).collect())
}
