//! Building a program with some compiler, and noting what that cost.

use std::path::{Path, PathBuf};
use std::{fs, io};

use glass_tests::process::Job;
use rayon::prelude::*;
use tempfile::TempDir;

use crate::cache::Cache;
use crate::programs::{self, Program};

/// The CPU time that one compile may take.
const COMPILE_SECONDS: u64 = 600;

/// A compiler, and options to give it.
#[derive(Clone)]
pub struct Compiler {
    name: String,
    pub path: PathBuf,
    flags: Vec<String>,
    /// What a peer says of its version.
    pub version: String,
    /// Where a peer's object files are kept.
    cache: Option<Cache>,
}

/// What it cost to compile one file, or several.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub seconds: f64,
    pub peak_bytes: f64,
    pub code_bytes: f64,
}

/// A linked program, which exists as long as this value does.
pub struct Build {
    folder: TempDir,
    /// The cost of each source, in the program's order.
    pub costs: Vec<Cost>,
}

impl Compiler {
    pub fn glasscc(path: PathBuf) -> Compiler {
        let (flags, version) = Default::default();
        Compiler { name: "glasscc".into(), path, flags, version, cache: None }
    }

    /// An installed compiler. `command` is its name and any options, such as `gcc -O2`.
    pub fn peer(command: &str, cache: &Cache) -> io::Result<Compiler> {
        let mut words = command.split_whitespace().map(String::from);
        let name = words.next().ok_or(io::Error::other("a peer needs a name"))?;
        let answer = Job::new(&name).arg("-v").succeed()?;
        let answer = answer.stdout + &answer.stderr;
        let version = answer.lines().find(|line| line.contains(" version ")).unwrap_or(&answer);
        let (path, version) = (name.clone().into(), version.trim().into());
        Ok(Compiler { name, path, flags: words.collect(), version, cache: Some(cache.clone()) })
    }

    /// The same compiler with more options.
    pub fn with(&self, flags: impl IntoIterator<Item = impl Into<String>>) -> Compiler {
        let mut compiler = self.clone();
        compiler.flags.extend(flags.into_iter().map(Into::into));
        compiler
    }

    /// The name and the options, such as `gcc -O2`.
    pub fn label(&self) -> String {
        [std::slice::from_ref(&self.name), &self.flags].concat().join(" ")
    }

    /// The command, to which inputs can be added. Warnings are off.
    pub fn job(&self) -> Job {
        Job::new(&self.path).args(&self.flags).arg("-w").cpu_seconds(COMPILE_SECONDS)
    }

    pub fn build(&self, program: &Program) -> io::Result<Build> {
        let folder = TempDir::new()?;
        let cache = self.cache.clone().map_or_else(|| Cache::open(folder.path()), Ok)?;
        let compile = |source: &PathBuf| {
            let key = (&self.version, &self.flags, &program.flags);
            let key = (key, programs::text_with_headers(source)?);
            cache.entry(&program.name, key, |entry| self.compile(source, &program.flags, entry))
        };
        let entries: Vec<_> = program.sources.par_iter().map(compile).collect::<io::Result<_>>()?;

        let link = self.job().args(entries.iter().map(|entry| entry.join("object.o")));
        link.args(["-lm", "-o", "program"]).in_folder(folder.path()).succeed()?;
        let cost = |entry: &PathBuf| {
            let [seconds, peak_bytes, code_bytes] =
                serde_json::from_slice(&fs::read(entry.join("cost.json"))?)?;
            Ok(Cost { seconds, peak_bytes, code_bytes })
        };
        Ok(Build { costs: entries.iter().map(cost).collect::<io::Result<_>>()?, folder })
    }

    fn compile(&self, source: &Path, flags: &[String], entry: &Path) -> io::Result<()> {
        let object = entry.join("object.o");
        let outcome =
            self.job().args(flags).arg("-c").arg(source).arg("-o").arg(&object).succeed()?;
        let cost =
            [outcome.cpu_time.as_secs_f64(), outcome.peak_memory as f64, code_size(&object)?];
        fs::write(entry.join("cost.json"), serde_json::to_vec(&cost)?)
    }
}

/// The bytes of machine code in an object file: the sum of its `.text` sections.
fn code_size(object: &Path) -> io::Result<f64> {
    let sections = Job::new("size").arg("-A").arg(object).succeed()?.stdout;
    let code = sections.lines().filter(|line| line.starts_with(".text"));
    Ok(code.filter_map(|line| line.split_whitespace().nth(1)?.parse::<f64>().ok()).sum())
}

impl Build {
    pub fn executable(&self) -> PathBuf {
        self.folder.path().join("program")
    }

    pub fn job(&self) -> Job {
        Job::new(self.executable()).in_folder(self.folder.path()).cpu_seconds(60)
    }

    pub fn total_cost(&self) -> Cost {
        self.costs.iter().fold(Cost::default(), |total, cost| Cost {
            seconds: total.seconds + cost.seconds,
            peak_bytes: total.peak_bytes.max(cost.peak_bytes),
            code_bytes: total.code_bytes + cost.code_bytes,
        })
    }
}

/// What `program` must print: the output of its build by `cc`.
pub fn expected_output(program: &Program, cache: &Cache) -> io::Result<String> {
    let cc = Compiler::peer("cc -O0", cache)?;
    let texts = program.sources.iter().map(|source| programs::text_with_headers(source));
    let key = (&cc.version, &program.flags, texts.collect::<io::Result<Vec<_>>>()?);
    let entry = cache.entry(&program.name, key, |entry| {
        fs::write(entry.join("output"), cc.build(program)?.job().succeed()?.stdout)
    })?;
    fs::read_to_string(entry.join("output"))
}

/// Runs a build and gives its CPU time in seconds, provided that it prints what it should.
pub fn checked_run(build: &Build, expected: &str) -> io::Result<f64> {
    let outcome = build.job().succeed()?;
    if outcome.stdout != expected {
        let message = format!("it printed {:?}, and cc's build {expected:?}", outcome.stdout);
        return Err(io::Error::other(message));
    }
    Ok(outcome.cpu_time.as_secs_f64())
}
