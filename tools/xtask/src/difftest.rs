//! `cargo xtask difftest`: differential testing. A program needs no expected output of its own
//! when another compiler can supply one.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::{fs, io};

use glass_tests::process::{Ending, Job};
use rayon::prelude::*;
use tempfile::TempDir;

use crate::build::Compiler;
use crate::cache::Cache;
use crate::{Setup, blame, programs};

/// `cc`'s build must end within this much CPU time, or the program is skipped.
const PATIENCE_SECONDS: u64 = 1;

/// glasscc's build, which may be slower, gets this much.
const LIMIT_SECONDS: u64 = 5;

/// Under an emulator, it gets this much.
const EMULATED_SECONDS: u64 = 30;

#[derive(clap::Args)]
pub struct Options {
    /// A folder of programs, each one C file, or one such file
    folder: PathBuf,
    #[command(flatten)]
    comparison: Comparison,
}

/// How to compare a program's builds.
#[derive(clap::Args)]
pub struct Comparison {
    /// The optimization levels, each with any other options: "2,3 -march=x86-64-v3"
    #[arg(long, value_delimiter = ',', default_value = "0,2,3")]
    levels: Vec<String>,
    /// Also builds each at -O2 to make a profile, and then with that profile
    #[arg(long)]
    profile: bool,
    /// Also runs each of glasscc's builds under this command, such as "qemu-x86_64 -cpu qemu64"
    #[arg(long)]
    emulator: Option<String>,
    /// Does not search for the pass that is at fault
    #[arg(long)]
    no_blame: bool,
    /// Only fills the cache with cc's answers
    #[arg(long)]
    prepare: bool,
}

/// A program, and what it does when it is compiled correctly.
pub struct Question {
    source: PathBuf,
    status: i32,
    output: String,
}

pub fn run(options: &Options, setup: &Setup) -> io::Result<()> {
    let path = fs::canonicalize(&options.folder)?;
    let sources = if path.is_dir() { glass_tests::c_files_under(&path)? } else { vec![path] };
    options.comparison.run(&sources, |source| Ok(source.clone()), &[], setup)
}

/// Reads the seeds of a generator: `7`, or `1-100`.
pub fn parse_seeds(text: &str) -> Result<RangeInclusive<u32>, std::num::ParseIntError> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    Ok(first.parse()?..=last.parse()?)
}

impl Comparison {
    /// Compares the compilers on the source of each item, giving `flags` to both.
    pub fn run<T: Sync>(
        &self,
        items: &[T],
        source_of: impl Fn(&T) -> io::Result<PathBuf> + Sync,
        flags: &[String],
        setup: &Setup,
    ) -> io::Result<()> {
        let cache = setup.cache()?;
        let cc = Compiler::peer("cc -O0", &cache)?.with(flags);
        let ask = |item: &T| Question::ask(source_of(item)?, &cc, &cache);
        if self.prepare {
            return items.par_iter().try_for_each(|item| ask(item).map(drop));
        }
        let glasscc = setup.glasscc()?.with(flags).with(["--verify"]);
        let compare =
            |item| ask(item)?.map(|question| self.agrees(&question, &glasscc)).transpose();
        let verdicts = items.par_iter().map(compare).collect::<io::Result<Vec<Option<bool>>>>()?;
        let count = |verdict| verdicts.iter().filter(|&&other| other == verdict).count();
        if count(None) > 0 {
            println!("Skipped: what cc refuses, and what crashes or runs long when cc builds it.");
        }
        crate::conclude(count(Some(true)), count(Some(false)), count(None))
    }

    /// Tries each way of building in turn, and reports the first in which glasscc is wrong.
    fn agrees(&self, question: &Question, glasscc: &Compiler) -> io::Result<bool> {
        let mut ways: Vec<Vec<String>> =
            self.levels.iter().map(|level| words(&format!("-O{level}"))).collect();
        let counts = TempDir::new()?;
        if self.profile {
            for option in ["-fprofile-generate", "-fprofile-use"] {
                ways.push(vec!["-O2".into(), format!("{option}={}", counts.path().display())]);
            }
        }
        for way in ways {
            let glasscc = glasscc.with(&way);
            let emulator = self.emulator.as_deref().map(words);
            let Some(fault) = question.fault_under(&glasscc, emulator.as_deref())? else {
                continue;
            };
            let mut report =
                format!("FAILED {} at {}: {fault}", question.source.display(), way.join(" "));
            if !self.no_blame && way != ["-O0"] {
                report += &format!("\n  {}", blame::first_wrong_pass(question, &glasscc)?);
            }
            println!("{report}");
            return Ok(false);
        }
        Ok(true)
    }
}

impl Question {
    /// Gets the answer from `cc`, unless it refuses the program or its build does not exit soon.
    fn ask(source: PathBuf, cc: &Compiler, cache: &Cache) -> io::Result<Option<Question>> {
        let key = (&cc.version, cc.label(), programs::text_with_headers(&source)?);
        let entry = cache.entry("answer", key, |entry| {
            let answer = match build(cc, &source)? {
                Ok(folder) => match run_in(&folder, &[], PATIENCE_SECONDS)? {
                    (Ending::Exit(status), output) => Some((status, output)),
                    _ => None,
                },
                Err(_) => None,
            };
            fs::write(entry.join("answer.json"), serde_json::to_vec(&answer)?)
        })?;
        let answer: Option<_> = serde_json::from_slice(&fs::read(entry.join("answer.json"))?)?;
        Ok(answer.map(|(status, output)| Question { source, status, output }))
    }

    pub fn source(&self) -> &Path {
        &self.source
    }

    /// What `compiler` gets wrong, if anything.
    pub fn fault(&self, compiler: &Compiler) -> io::Result<Option<String>> {
        self.fault_under(compiler, None)
    }

    /// The same, where the program is run by an emulator as well.
    fn fault_under(
        &self,
        compiler: &Compiler,
        emulator: Option<&[String]>,
    ) -> io::Result<Option<String>> {
        let folder = match build(compiler, &self.source)? {
            Ok(folder) => folder,
            Err(complaint) => return Ok(Some(complaint)),
        };
        let mut fault = self.fault_in(run_in(&folder, &[], LIMIT_SECONDS)?);
        if let (None, Some(emulator)) = (&fault, emulator) {
            let emulated = self.fault_in(run_in(&folder, emulator, EMULATED_SECONDS)?);
            fault = emulated.map(|fault| format!("under {}, {fault}", emulator.join(" ")));
        }
        Ok(fault)
    }

    fn fault_in(&self, (ending, output): (Ending, String)) -> Option<String> {
        if ending != Ending::Exit(self.status) {
            return Some(format!("it {ending}, but cc's build {}", Ending::Exit(self.status)));
        }
        first_difference(&output, &self.output)
    }
}

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(String::from).collect()
}

/// A folder with the built `program`, or else the compiler's complaint.
fn build(compiler: &Compiler, source: &Path) -> io::Result<Result<TempDir, String>> {
    let scratch = TempDir::new()?;
    let compile = compiler.job().in_folder(scratch.path()).cpu_seconds(60);
    let compiled = compile.arg(source).args(["-lm", "-o", "program"]).run()?;
    if compiled.ending != Ending::Exit(0) {
        let complaint: Vec<&str> = compiled.stderr.lines().take(8).collect();
        return Ok(Err(format!("the compiler {}\n{}", compiled.ending, complaint.join("\n"))));
    }
    Ok(Ok(scratch))
}

/// How the program in a folder ends and what it prints, when it follows these words of a command.
fn run_in(folder: &TempDir, prefix: &[String], seconds: u64) -> io::Result<(Ending, String)> {
    let command = [prefix, &["./program".to_string()]].concat();
    let job = Job::new(&command[0]).args(&command[1..]).in_folder(folder.path());
    let outcome = job.cpu_seconds(seconds).run()?;
    Ok((outcome.ending, outcome.stdout))
}

fn first_difference(actual: &str, expected: &str) -> Option<String> {
    let lines = |text| str::split_inclusive(text, '\n').chain([""]);
    let (number, (ours, theirs)) =
        (1..).zip(lines(actual).zip(lines(expected))).find(|(_, (ours, theirs))| ours != theirs)?;
    Some(format!("line {number} of its output is {ours:?}, but {theirs:?} with cc"))
}

#[cfg(test)]
mod tests {
    use super::first_difference;

    #[test]
    fn any_difference_is_found() {
        assert_eq!(first_difference("a\nb\n", "a\nb\n"), None);
        for wrong in ["a\n", "a\nb", "a\nc\n", "a\nb\n\n"] {
            assert!(first_difference(wrong, "a\nb\n").is_some(), "{wrong:?}");
        }
    }
}
