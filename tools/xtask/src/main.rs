//! `cargo xtask`: the checks and measurements that are too slow, or need too much, to be tests.
//!
//! In the book: *Testing a compiler*.
//!
//! Each of them sets glasscc beside another compiler, a *peer*. What a peer does never changes, so
//! its builds and answers are kept in a cache, and a second run pays only for glasscc.

mod abi;
mod bench;
mod blame;
mod book;
mod build;
mod cache;
mod chance;
mod corpus;
mod csmith;
mod debian;
mod difftest;
mod go;
mod go_suite;
mod intrinsics;
mod loops;
mod playground;
mod programs;
mod projects;
mod scaling;
mod table;

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use clap::{Parser, Subcommand};

use build::Compiler;
use cache::Cache;

/// Checks and measures glasscc beside other compilers.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
struct Arguments {
    #[command(subcommand)]
    task: Task,
    #[command(flatten)]
    setup: Setup,
}

#[derive(Subcommand)]
enum Task {
    /// Builds the book into target/book
    Book(book::Options),
    /// Builds the real programs, and checks that each prints what cc's build prints
    Corpus(corpus::Options),
    /// Measures run time, compile time, memory and code size beside the installed peers
    Bench(bench::Options),
    /// Compiles and runs every program under a folder with glasscc and with cc, and compares
    Difftest(difftest::Options),
    /// Compares with cc on random programs, and names the first pass that goes wrong
    Csmith(csmith::Options),
    /// Does the same on random programs that are mostly loops over arrays
    Loops(loops::Options),
    /// Passes random arguments and results between glasscc's objects and cc's, both ways
    Abi(abi::Options),
    /// Checks that every intrinsic gives what cc's gives, on random operands
    Intrinsics(intrinsics::Options),
    /// Builds other people's projects with their own build systems, and runs their tests
    Projects(projects::Options),
    /// Runs the valid programs among Go's own tests, and sees that the invalid ones are refused
    GoSuite(go_suite::Options),
}

/// The options of every task.
#[derive(clap::Args)]
struct Setup {
    /// The glasscc to use [default: a fresh release build]
    #[arg(long, global = true, value_name = "PATH")]
    compiler: Option<PathBuf>,
    /// More options for glasscc, such as "-fno-licm -fno-inline"
    #[arg(long, global = true, allow_hyphen_values = true, value_delimiter = ' ')]
    flags: Vec<String>,
    /// Where the peers' work is kept [default: $GLASS_CACHE, or target/peers]
    #[arg(long, global = true, value_name = "FOLDER")]
    cache: Option<PathBuf>,
    /// How many programs to work on at a time
    #[arg(long, short, global = true, default_value_t = 1)]
    jobs: usize,
}

impl Setup {
    fn glasscc(&self) -> io::Result<Compiler> {
        Ok(Compiler::glasscc(self.glasscc_path()?).with(&self.flags))
    }

    fn glasscc_path(&self) -> io::Result<PathBuf> {
        self.compiler.as_ref().map_or_else(build_release_compiler, std::path::absolute)
    }

    fn cache(&self) -> io::Result<Cache> {
        let chosen = self.cache.clone().or(std::env::var_os("GLASS_CACHE").map(PathBuf::from));
        Cache::open(&chosen.unwrap_or(target_folder()?.join("peers")))
    }
}

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(Arguments { task, setup }: &Arguments) -> io::Result<()> {
    let threads = rayon::ThreadPoolBuilder::new().num_threads(setup.jobs);
    threads.build_global().map_err(io::Error::other)?;
    match task {
        Task::Book(options) => book::run(options, setup),
        Task::Abi(options) => abi::run(options, setup),
        Task::Intrinsics(options) => intrinsics::run(options, setup),
        Task::Projects(options) => projects::run(options, setup),
        Task::GoSuite(options) => go_suite::run(options, setup),
        Task::Corpus(options) => corpus::run(options, setup),
        Task::Bench(options) => bench::run(options, setup),
        Task::Difftest(options) => difftest::run(options, setup),
        Task::Csmith(options) => csmith::run(options, setup),
        Task::Loops(options) => loops::run(options, setup),
    }
}

/// The folder of this package, which holds the drivers and the kernels.
fn home() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Cargo's target folder, in which this program is `PROFILE/glass-xtask`.
fn target_folder() -> io::Result<PathBuf> {
    Ok(std::env::current_exe()?.ancestors().nth(2).expect("xtask is built by Cargo").into())
}

fn build_release_compiler() -> io::Result<PathBuf> {
    let arguments = ["build", "--release", "--package", "glasscc"];
    if !Command::new(env!("CARGO")).args(arguments).current_dir(home()).status()?.success() {
        return Err(io::Error::other("glasscc does not build"));
    }
    Ok(target_folder()?.join("release/glasscc"))
}

/// Prints the closing line of a task that checks many things, and fails if any of them did.
fn conclude(passed: usize, failed: usize, skipped: usize) -> io::Result<()> {
    println!("{passed} passed, {failed} failed, {skipped} skipped");
    match (passed, failed) {
        (0, 0) => Err(io::Error::other("nothing was checked")),
        (_, 0) => Ok(()),
        _ => Err(io::Error::other("glasscc and cc disagree")),
    }
}
