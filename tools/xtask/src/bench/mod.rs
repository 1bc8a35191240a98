//! `cargo xtask bench`: glasscc beside its peers.
//!
//! This file decides who builds what. [`peers`] finds the other compilers, [`race`] measures,
//! [`tables`] prints each program's figures, and [`summary`] boils them down.

mod instructions;
mod peers;
mod race;
mod summary;
mod tables;

use std::path::PathBuf;
use std::{fs, io};

use tempfile::TempDir;

use crate::Setup;
use crate::build::Compiler;
use crate::cache::Cache;
use crate::programs::{self, Group, Program};
use race::{Contender, Race, Role};

/// The kernels that show what vectorization is worth.
const VECTOR_KERNELS: [&str; 2] = ["saxpy", "sum"];

/// What selects the measurement of very long files.
const SCALING: &str = "scaling";

/// What selects the Go programs.
const GO: &str = "go";

#[derive(clap::Args)]
pub struct Options {
    /// Names of programs and kernels, or `tuned`, `held-out`, `real` (both), `kernels`,
    /// `tuned-loops`, `held-out-loops`, `loops` (both), `scaling` or `go` [default: all]
    programs: Vec<String>,
    /// glasscc's optimization levels, each with any other options: "2,3 -march=x86-64-v3"
    #[arg(long, value_delimiter = ',', default_value = "2")]
    levels: Vec<String>,
    #[command(flatten)]
    peers: peers::Options,
    /// Also measures an earlier build of glasscc
    #[arg(long, value_name = "PATH")]
    before: Option<PathBuf>,
    /// Also builds each real program with a profile of its training input
    #[arg(long)]
    profile: bool,
    /// How many elements the loops over arrays go through [default: 4000]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    elements: Option<u32>,
    /// How often each program runs
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Also counts the instructions that each build runs, with Valgrind
    #[arg(long)]
    instructions: bool,
    /// Shows instead how many instructions these passes save, by turning each off [default: every
    /// pass]
    #[arg(long, value_name = "PASSES", value_delimiter = ',', num_args = 0..=1)]
    worth: Option<Vec<String>>,
    /// Compiles with the peers again, so that their compile times are from this run too
    #[arg(long)]
    fresh: bool,
    /// Keeps the executables here, for a debugger or a profiler
    #[arg(long, value_name = "FOLDER")]
    keep: Option<PathBuf>,
}

pub fn run(options: &Options, setup: &Setup) -> io::Result<()> {
    let wants_all = options.programs.is_empty();
    let wants = |part: &str| {
        (wants_all && options.worth.is_none()) || options.programs.iter().any(|name| name == part)
    };
    let mut names = options.programs.clone();
    names.retain(|name| name != SCALING && name != GO);

    let glasscc = setup.glasscc()?;
    if wants_all || !names.is_empty() {
        let cache = setup.cache()?;
        let mut programs = programs::select(&names, &cache)?;
        for program in programs.iter_mut().filter(|program| program.group.is_of_loops()) {
            program.flags.extend(options.elements.map(|count| format!("-DELEMENTS={count}")));
        }
        match &options.worth {
            Some(passes) => worth(passes, &programs, &glasscc, options, &cache)?,
            None => compare(&programs, &glasscc, options, &cache)?,
        }
    }
    if wants(SCALING) {
        crate::scaling::run(&glasscc.with([options.first_level()]))?;
    }
    if wants(GO) {
        crate::go::bench(&glasscc.path, options.rounds)?;
    }
    Ok(())
}

impl Options {
    /// The option for the level that everything but the plain comparison is about.
    fn first_level(&self) -> String {
        format!("-O{}", self.levels[0])
    }

    fn race<'a>(&'a self, cache: &'a Cache) -> Race<'a> {
        let keep = self.keep.as_deref();
        Race { cache, rounds: self.rounds, counts_instructions: self.instructions, keep }
    }
}

/// Prints how glasscc and its peers do on `programs`.
fn compare(
    programs: &[Program],
    glasscc: &Compiler,
    options: &Options,
    cache: &Cache,
) -> io::Result<()> {
    let scratch = TempDir::new()?;
    let peers_cache = if options.fresh { Cache::open(scratch.path())? } else { cache.clone() };
    let mut contenders = contenders(glasscc, options, &peers_cache)?;
    describe_method(&contenders, options)?;
    let race = options.race(cache);

    let (real, mut kernels): (Vec<&Program>, Vec<&Program>) =
        programs.iter().partition(|program| program.group.is_real());
    if !real.is_empty() {
        let results = race.run(&real, &contenders)?;
        for half in [Group::Tuned, Group::HeldOut] {
            tables::print_runs(&format!("Run time, {}", half.name()), &results.of(half));
        }
        tables::print_costs(&results);
        print!("\n### Summary\n\n{}", summary::table(&results));
    }

    // A kernel has only one input, so there is nothing to train it on.
    contenders.retain(|contender| contender.role != Role::Profiled);
    let results = race.run(&kernels, &contenders)?;
    tables::print_runs("Libraries with intrinsics", &results.of(Group::Intrinsics));
    tables::print_runs("Kernels", &results.of(Group::Kernels));
    tables::print_runs("Loops over arrays, tuned", &results.of(Group::TunedLoops));
    tables::print_runs("Loops over arrays, held-out", &results.of(Group::HeldOutLoops));

    kernels.retain(|kernel| VECTOR_KERNELS.contains(&kernel.name.as_str()));
    let pair = with_and_without(&["vectorize".into()], glasscc, options);
    tables::print_runs("Vectorization", &race.run(&kernels, &pair)?);
    Ok(())
}

/// The columns of the tables: the baseline, then glasscc in each of its ways, then the other peers.
fn contenders(glasscc: &Compiler, options: &Options, cache: &Cache) -> io::Result<Vec<Contender>> {
    let mut peers = options.peers.find(cache)?.into_iter().map(|peer| Role::Peer.of(peer));
    let mut contenders = Vec::from_iter(peers.next());
    for level in &options.levels {
        contenders.push(Role::Ours.of(glasscc.with(format!("-O{level}").split_whitespace())));
    }
    if options.profile {
        contenders.push(Role::Profiled.of(glasscc.with([options.first_level()])));
    }
    if let Some(path) = &options.before {
        let before = Compiler::earlier_glasscc(path, cache)?;
        contenders.push(Role::Peer.of(before.with([options.first_level()])));
    }
    contenders.extend(peers);
    Ok(contenders)
}

fn describe_method(contenders: &[Contender], options: &Options) -> io::Result<()> {
    let processors = fs::read_to_string("/proc/cpuinfo")?;
    let model = processors.lines().find_map(|line| line.strip_prefix("model name\t: "));
    println!("- Processor: {}", model.unwrap_or("unknown"));
    println!("- Times are CPU time. A run time is the mean of {} rounds.", options.rounds);
    println!("- In a round, a program's builds run at once on one processor.");
    if options.instructions {
        println!("- {}", instructions::METHOD);
    }
    if !options.fresh {
        println!("- The peers' compile times may be from an earlier run (see `--fresh`).");
    }
    for peer in contenders.iter().filter(|it| peers::release(&it.compiler.version).is_some()) {
        println!("- `{}`: {}", peer.label(), peer.compiler.version);
    }
    Ok(())
}

/// Prints how many more instructions each program runs without each pass.
fn worth(
    passes: &[String],
    programs: &[Program],
    glasscc: &Compiler,
    options: &Options,
    cache: &Cache,
) -> io::Result<()> {
    let all = glass_tests::pass_names(&glasscc.path)?;
    let passes = if passes.is_empty() { &all } else { passes };
    let contenders = with_and_without(passes, glasscc, options);
    // The one round is there to check the output.
    let race = Race { rounds: 1, counts_instructions: true, ..options.race(cache) };
    let results = race.run(&Vec::from_iter(programs), &contenders)?;
    println!("- {}", instructions::METHOD);
    tables::print_worth(passes, &results);
    Ok(())
}

/// glasscc as it is, and then without each of `passes` in turn.
fn with_and_without(passes: &[String], glasscc: &Compiler, options: &Options) -> Vec<Contender> {
    let whole = glasscc.with([options.first_level()]);
    let mut contenders = vec![Role::Ours.of(whole.clone())];
    for pass in passes {
        contenders.push(Role::Ours.of(whole.with([format!("-fno-{pass}")])));
    }
    contenders
}
