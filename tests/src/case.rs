//! One test program, and the three things that can be asked of it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use libtest_mimic::Failed;
use pretty_assertions::StrComparison;
use tempfile::TempDir;

use crate::directives::Directives;
use crate::process::{Ending, Job};

/// A source file under `tests`, and the compiler to try it on.
#[derive(Clone)]
pub struct Case {
    pub name: String,
    glasscc: PathBuf,
    source: PathBuf,
    directives: Result<Directives, String>,
}

impl Case {
    pub fn read(glasscc: &Path, root: &Path, source: PathBuf) -> Case {
        let name = source.strip_prefix(root).unwrap_or(&source).with_extension("");
        let is_go = source.extension().is_some_and(|extension| extension == "go");
        let levels = if is_go { "//@ levels: -O0 -O2\n" } else { "" };
        let directives = fs::read(&source).map_err(|error| error.to_string()).and_then(|text| {
            Directives::parse(&(levels.to_string() + &String::from_utf8_lossy(&text)))
        });
        Case { name: name.display().to_string(), glasscc: glasscc.into(), source, directives }
    }

    pub fn asks_for_each_pass_off(&self) -> bool {
        self.directives.as_ref().is_ok_and(|directives| directives.each_pass_off)
    }

    /// The program behaves as expected at each level, and every look at its code is satisfied.
    pub fn runs_at_every_level(&self) -> Result<(), Failed> {
        let directives = self.directives.as_ref()?;
        let scratch = TempDir::new()?;
        let objects = self.objects_from_cc(&scratch)?;
        for level in &directives.levels {
            self.build_and_run(&[level], &objects, &scratch)?;
        }
        for look in &directives.looks {
            // A look that names no output of its own must not leave `a.out` among the tests.
            let mut compile = self.compile()?.args(&look.flags);
            let prints = |flag: &String| {
                ["-o", "-E", "--emit", "--graph"].iter().any(|option| flag.starts_with(option))
            };
            if !look.flags.iter().any(prints) {
                compile = compile.arg("-o").arg(scratch.path().join("looked-at"));
            }
            let outcome = compile.succeed()?;
            look.check(&(outcome.stdout + &outcome.stderr))
                .map_err(|problem| format!("with {}: {problem}", look.flags.join(" ")))?;
        }
        Ok(())
    }

    /// No pass relies on another for correctness.
    pub fn runs_with_each_pass_off(&self) -> Result<(), Failed> {
        let scratch = TempDir::new()?;
        let objects = self.objects_from_cc(&scratch)?;
        // Most passes leave a small program alone, and the same code need not run twice.
        let mut seen = HashSet::new();
        for pass in crate::pass_names(&self.glasscc)? {
            let flags = ["-O3", &format!("-fno-{pass}")];
            if seen.insert(self.compile()?.args(flags).args(["-S", "-o", "-"]).succeed()?.stdout) {
                self.build_and_run(&flags, &objects, &scratch)?;
            }
        }
        if seen.is_empty() { Err("`--list-passes` listed nothing".into()) } else { Ok(()) }
    }

    /// The compiler says exactly what is expected, exits with 1 and writes no program.
    pub fn is_refused(&self) -> Result<(), Failed> {
        let scratch = TempDir::new()?;
        let program = scratch.path().join("program");
        let outcome = self.compile()?.arg("-o").arg(&program).run()?;
        if outcome.ending != Ending::Exit(1) {
            return Err(format!("the compiler {}\n{}", outcome.ending, outcome.stderr).into());
        }
        if program.exists() {
            return Err("the compiler left an output file behind".into());
        }
        if env::var_os("UPDATE_EXPECT").is_some() {
            fs::write(self.source.with_extension("err"), &outcome.stderr)?;
        }
        self.expect("err", &outcome.stderr, "the diagnostics")
    }

    fn folder(&self) -> &Path {
        self.source.parent().expect("a test is in a folder")
    }

    /// The compiler runs beside the source, so that no message contains the checkout's path.
    fn compile(&self) -> Result<Job, Failed> {
        let compile = Job::new(&self.glasscc).in_folder(self.folder()).arg("--verify");
        Ok(compile.args(self.source.file_name()).args(&self.directives.as_ref()?.flags))
    }

    fn objects_from_cc(&self, scratch: &TempDir) -> Result<Vec<PathBuf>, Failed> {
        let mut objects = Vec::new();
        for source in &self.directives.as_ref()?.sources_for_cc {
            let object = scratch.path().join(format!("{}.o", objects.len()));
            let cc = Job::new("cc").in_folder(self.folder());
            cc.args(["-O1", "-w", "-c", source, "-o"]).arg(&object).succeed()?;
            objects.push(object);
        }
        Ok(objects)
    }

    fn build_and_run(
        &self,
        flags: &[&str],
        objects: &[PathBuf],
        scratch: &TempDir,
    ) -> Result<(), Failed> {
        let directives = self.directives.as_ref()?;
        let program = scratch.path().join("program");
        self.compile()?.args(flags).args(objects).arg("-o").arg(&program).succeed()?;

        let hangs = directives.hanging_levels.iter().any(|level| flags.contains(&level.as_str()));
        let (expected, seconds) =
            if hangs { (Ending::Timeout, 1) } else { (directives.ending, 10) };
        let outcome = Job::new(&program).in_folder(scratch.path()).cpu_seconds(seconds).run()?;
        let flags = flags.join(" ");
        if outcome.ending != expected {
            let printed = outcome.stdout + &outcome.stderr;
            return Err(format!("with {flags} the program {}\n{printed}", outcome.ending).into());
        }
        if hangs {
            return Ok(());
        }
        self.expect("out", &outcome.stdout, &format!("the output with {flags}"))
    }

    fn expect(&self, extension: &str, actual: &str, what: &str) -> Result<(), Failed> {
        let path = self.source.with_extension(extension);
        let expected = fs::read(&path).map_err(|error| format!("{}: {error}", path.display()))?;
        let expected = String::from_utf8_lossy(&expected);
        if expected == actual {
            return Ok(());
        }
        let difference = StrComparison::new(&expected, actual);
        Err(format!("{what} (right) is not {} (left)\n{difference}", path.display()).into())
    }
}
