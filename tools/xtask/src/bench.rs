//! `cargo xtask bench`: glasscc beside its peers.
//!
//! A shared machine's clock is noisy, so three things keep the figures steady. They are CPU time,
//! not wall time. The contenders take turns within each round, so a slow spell hits all of them.
//! And the best round counts, since noise only ever adds time. Every run's output is checked too.

use std::{fs, io};

use tempfile::TempDir;

use crate::Setup;
use crate::build::{Build, Compiler, Cost, checked_run, expected_output};
use crate::cache::Cache;
use crate::programs::{self, Program};
use crate::table::Table;

/// Every ratio is to this compiler.
const BASELINE: &str = "gcc -O2";

/// Peers that take part if they are installed.
const USUAL_PEERS: [&str; 2] = ["clang -O2", "tcc"];

/// The kernels that show what vectorization is worth.
const VECTOR_KERNELS: [&str; 2] = ["saxpy", "sum"];

/// What selects the measurement of very long files.
const SCALING: &str = "scaling";

#[derive(clap::Args)]
pub struct Options {
    /// Names of programs and kernels, or `real`, `kernels`, `scaling` or `go` [default: all]
    programs: Vec<String>,
    /// glasscc's optimization levels
    #[arg(long, value_delimiter = ',', default_value = "2")]
    levels: Vec<String>,
    /// Compilers besides gcc -O2, such as "gcc -O0,tcc", or none [default: clang -O2 and tcc, if
    /// installed]
    #[arg(long, value_delimiter = ',', num_args = 0..=1)]
    peers: Option<Vec<String>>,
    /// How often each program runs
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Shows instead what these passes are worth, by turning each off [default: every pass]
    #[arg(long, value_name = "PASSES", value_delimiter = ',', num_args = 0..=1)]
    worth: Option<Vec<String>>,
    /// Compiles with the peers again, so that their compile times are from this run too
    #[arg(long)]
    fresh: bool,
}

/// How one compiler did on one program.
struct Score {
    run_seconds: f64,
    total: Cost,
    first_file: Cost,
}

/// Measures programs, checking their output.
struct Bench {
    cache: Cache,
    rounds: u32,
}

pub fn run(options: &Options, setup: &Setup) -> io::Result<()> {
    let (go, names): (Vec<String>, Vec<String>) =
        options.programs.iter().cloned().partition(|name| name == "go");
    if go.is_empty() || !names.is_empty() {
        run_c(&names, options, setup)?;
    }
    if !go.is_empty() || (names.is_empty() && options.worth.is_none()) {
        crate::go::bench(&setup.glasscc()?.path, options.rounds)?;
    }
    Ok(())
}

fn run_c(names: &[String], options: &Options, setup: &Setup) -> io::Result<()> {
    let [real, kernels] = select(names)?;
    let glasscc = setup.glasscc()?;
    let at_level = |level: &String| glasscc.with([format!("-O{level}")]);
    let ours: Vec<Compiler> = options.levels.iter().map(at_level).collect();
    let bench = Bench { cache: setup.cache()?, rounds: options.rounds };
    if let Some(passes) = &options.worth {
        let all = glass_tests::pass_names(&glasscc.path)?;
        let programs: Vec<Program> = real.into_iter().chain(kernels).collect();
        return bench.worth(&ours[0], if passes.is_empty() { &all } else { passes }, &programs);
    }

    let scratch = TempDir::new()?;
    let cache = if options.fresh { Cache::open(scratch.path())? } else { setup.cache()? };
    let mut compilers = peers(options, &cache)?;
    describe_method(&compilers, options)?;
    compilers.splice(1..1, ours.iter().cloned());
    if !real.is_empty() {
        let scores = bench.measure(&real, &compilers)?;
        print_ratios("Run time", "s", &real, &compilers, &scores, |score| score.run_seconds);
        print_costs(&real, &compilers, &scores);
    }
    if !kernels.is_empty() {
        let scores = bench.measure(&kernels, &compilers)?;
        print_ratios("Kernels", "s", &kernels, &compilers, &scores, |score| score.run_seconds);
    }
    let mut loops = kernels;
    loops.retain(|kernel| VECTOR_KERNELS.contains(&kernel.name.as_str()));
    if !loops.is_empty() {
        let pair = [ours[0].clone(), ours[0].with(["-fno-vectorize"])];
        let scores = bench.measure(&loops, &pair)?;
        print_ratios("Vectorization", "s", &loops, &pair, &scores, |score| score.run_seconds);
    }
    if names.is_empty() || names.iter().any(|name| name == SCALING) {
        crate::scaling::run(&ours[0])?;
    }
    Ok(())
}

/// The real programs and the kernels that `names` asks for.
fn select(names: &[String]) -> io::Result<[Vec<Program>; 2]> {
    let groups = [("real", programs::real()?), ("kernels", programs::kernels()?)];
    let mut single_names = names.to_vec();
    single_names.retain(|name| name != SCALING && groups.iter().all(|(group, _)| group != name));
    let all: Vec<&Program> = groups.iter().flat_map(|(_, programs)| programs).collect();
    programs::check_names(&single_names, &all)?;
    Ok(groups.map(|(group, mut programs)| {
        programs.retain(|program| program.is_among(names) || names.iter().any(|n| n == group));
        programs
    }))
}

/// The baseline, and then the other peers.
fn peers(options: &Options, cache: &Cache) -> io::Result<Vec<Compiler>> {
    let mut peers = vec![Compiler::peer(BASELINE, cache)?];
    match &options.peers {
        None => peers.extend(USUAL_PEERS.iter().flat_map(|peer| Compiler::peer(peer, cache))),
        Some(chosen) => {
            for peer in chosen {
                peers.push(Compiler::peer(peer, cache)?);
            }
        }
    }
    Ok(peers)
}

fn describe_method(peers: &[Compiler], options: &Options) -> io::Result<()> {
    let processors = fs::read_to_string("/proc/cpuinfo")?;
    let model = processors.lines().find_map(|line| line.strip_prefix("model name\t: "));
    println!("- Processor: {}", model.unwrap_or("unknown"));
    println!("- Times are CPU time; a run time is the best of {} rounds.", options.rounds);
    if !options.fresh {
        println!("- The peers' compile times may be from an earlier run (see `--fresh`).");
    }
    for peer in peers {
        println!("- `{}`: {}", peer.label(), peer.version);
    }
    Ok(())
}

impl Bench {
    /// A row of scores for each program, with a score for each compiler.
    fn measure(&self, programs: &[Program], compilers: &[Compiler]) -> io::Result<Vec<Vec<Score>>> {
        programs.iter().map(|program| self.race(program, compilers)).collect()
    }

    fn race(&self, program: &Program, compilers: &[Compiler]) -> io::Result<Vec<Score>> {
        eprintln!("measuring {}", program.name);
        let expected = expected_output(program, &self.cache)?;
        let builds = compilers.iter().map(|compiler| compiler.build(program));
        let builds = builds.collect::<io::Result<Vec<Build>>>()?;
        let untimed = |build: &Build| Score {
            run_seconds: f64::INFINITY,
            total: build.total_cost(),
            first_file: build.costs[0],
        };
        let mut scores: Vec<Score> = builds.iter().map(untimed).collect();
        for _ in 0..self.rounds {
            for ((build, score), compiler) in builds.iter().zip(&mut scores).zip(compilers) {
                let seconds = checked_run(build, &expected).map_err(|error| {
                    io::Error::other(format!("{} by {}: {error}", program.name, compiler.label()))
                })?;
                score.run_seconds = score.run_seconds.min(seconds);
            }
        }
        Ok(scores)
    }

    /// Prints how much longer each program runs without each pass.
    fn worth(&self, glasscc: &Compiler, passes: &[String], programs: &[Program]) -> io::Result<()> {
        let mut compilers = vec![glasscc.clone()];
        compilers.extend(passes.iter().map(|pass| glasscc.with([format!("-fno-{pass}")])));
        let scores = self.measure(programs, &compilers)?;

        let names = programs.iter().map(|program| program.name.clone());
        let mut table = Table::new("Without", names.chain(["Mean".into(), "Code size".into()]));
        for (pass, column) in passes.iter().zip(1..) {
            let times = ratios(&scores, column, |score| score.run_seconds);
            let sizes = ratios(&scores, column, |score| score.total.code_bytes);
            let means = [geometric_mean(&times), geometric_mean(&sizes)];
            table.row(pass, times.iter().chain(&means).map(|ratio| format!("{ratio:.2}")));
        }
        println!("### Run time without each pass, over that of `{}`\n\n{table}", glasscc.label());
        Ok(())
    }
}

fn print_costs(programs: &[Program], compilers: &[Compiler], scores: &[Vec<Score>]) {
    let print = |title, unit, figure: fn(&Score) -> f64| {
        print_ratios(title, unit, programs, compilers, scores, figure);
    };
    print("Compile time", "s", |score| score.total.seconds);
    print("Peak memory of the compiler", "MB", |score| score.total.peak_bytes / 1e6);
    print("Code size", "kB", |score| score.total.code_bytes / 1e3);

    let Some(sqlite) = programs.iter().position(|program| program.name == "sqlite") else { return };
    let headings = ["CPU time (s)", "Peak memory (MB)", "Code size (kB)"];
    let mut table = Table::new("Compiler", headings.map(String::from));
    let figures = |cost: Cost| [cost.seconds, cost.peak_bytes / 1e6, cost.code_bytes / 1e3];
    for (compiler, score) in compilers.iter().zip(&scores[sqlite]) {
        let pairs =
            figures(score.first_file).into_iter().zip(figures(scores[sqlite][0].first_file));
        table.row(&compiler.label(), pairs.map(|(it, base)| cell(it, base)));
    }
    print!("\n### Compiling `sqlite3.c` alone\n\n{table}");
}

/// Prints one figure for every program and compiler, with its ratio to the first compiler's.
fn print_ratios(
    title: &str,
    unit: &str,
    programs: &[Program],
    compilers: &[Compiler],
    scores: &[Vec<Score>],
    figure: fn(&Score) -> f64,
) {
    let mut table = Table::new("Program", compilers.iter().map(Compiler::label));
    for (program, row) in programs.iter().zip(scores) {
        table.row(&program.name, row.iter().map(|score| cell(figure(score), figure(&row[0]))));
    }
    let mean = |column| format!("{:.2}x", geometric_mean(&ratios(scores, column, figure)));
    table.row("Geometric mean", (0..compilers.len()).map(mean));
    print!("\n### {title} ({unit})\n\n{table}");
}

/// A figure to three or so significant digits, and its ratio to the baseline.
fn cell(figure: f64, baseline: f64) -> String {
    let decimals = [1.0, 10.0, 100.0].iter().filter(|&&limit| figure < limit).count();
    format!("{figure:.decimals$} ({:.2}x)", figure / baseline)
}

fn ratios(scores: &[Vec<Score>], column: usize, figure: fn(&Score) -> f64) -> Vec<f64> {
    scores.iter().map(|row| figure(&row[column]) / figure(&row[0])).collect()
}

fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}
