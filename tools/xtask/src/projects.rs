//! `cargo xtask projects`: other people's projects, built by their own build systems.
//!
//! Each is built and tested twice, with `CC=cc` and with `CC=glasscc`. Every test that passes the
//! first time must pass the second. This needs Debian, with `dpkg-dev`, `cmake`, `autoconf`,
//! `automake`, `libtool`, `autopoint`, `pkg-config`, `bison` and `flex`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use glass_tests::process::Job;
use tempfile::TempDir;

use crate::{Setup, debian, home};

#[derive(clap::Args)]
pub struct Options {
    /// Any of sqlite-crate, cjson, jq, libyaml and make-dfsg [default: all]
    projects: Vec<String>,
}

struct Project {
    /// A folder of `tools/xtask/projects`, or else a source package of Debian's.
    name: &'static str,
    /// Shell commands that must succeed.
    build: &'static str,
    /// Shell commands that print a line for each test that passes.
    passing_tests: &'static str,
}

const PROJECTS: &[Project] = &[
    Project {
        name: "sqlite-crate",
        build: "cargo test --locked --lib --no-run",
        passing_tests: "cargo test --locked --lib | grep '^test .* ok$'",
    },
    Project {
        name: "cjson",
        build: "cmake -B out -DCMAKE_BUILD_TYPE=Release -DBUILD_SHARED_LIBS=ON -DENABLE_CJSON_UTILS=ON \
                && cmake --build out",
        passing_tests: r"ctest --test-dir out | sed -n 's/.*: \(\S*\) .*Passed.*/\1/p'",
    },
    Project {
        name: "jq",
        build: "autoreconf -fi && ./configure --disable-docs --disable-valgrind --without-oniguruma && make",
        passing_tests: "make -k check | grep '^PASS:'; grep -h 'tests passed' tests/*.log",
    },
    Project {
        name: "libyaml",
        build: "autoreconf -fi && ./configure && make",
        passing_tests: "make -k check | grep '^PASS:'; \
                        for file in examples/*.yaml; do tests/run-dumper $file | grep PASSED | sed \"s|^|$file |\"; done",
    },
    Project {
        name: "make-dfsg",
        build: "autoreconf -fi && ./configure --disable-nls --without-guile && make",
        passing_tests: r"cd tests && perl -I. run_make_tests.pl -make ../make | grep ' ok '",
    },
];

/// How much processor time one step may take.
const PATIENCE: u64 = 900;

pub fn run(options: &Options, setup: &Setup) -> io::Result<()> {
    let is_known = |name: &&String| PROJECTS.iter().any(|project| project.name == *name);
    if let Some(name) = options.projects.iter().find(|name| !is_known(name)) {
        return Err(io::Error::other(format!("there is no project named `{name}`")));
    }
    let (glasscc, mut passed, mut failed) = (setup.glasscc_path()?, 0, 0);
    let is_chosen =
        |it: &&Project| options.projects.is_empty() || options.projects.contains(&it.name.into());
    for project in PROJECTS.iter().filter(is_chosen) {
        let result = project.compare(&glasscc, setup);
        *(if result.is_ok() { &mut passed } else { &mut failed }) += 1;
        println!(
            "{:<13} {}",
            project.name,
            result.unwrap_or_else(|error| format!("FAILED: {error}"))
        );
    }
    crate::conclude(passed, failed, 0)
}

impl Project {
    fn compare(&self, glasscc: &Path, setup: &Setup) -> io::Result<String> {
        let (cache, source) = (setup.cache()?, self.source(setup)?);
        let key = (self.build, self.passing_tests, &source);
        let entry = cache.entry(&format!("project-{}", self.name), key, |entry| {
            fs::write(entry.join("passed"), self.tests_passed(&source, "cc".as_ref())?)
        })?;
        let (theirs, ours) =
            (fs::read_to_string(entry.join("passed"))?, self.tests_passed(&source, glasscc)?);
        let (theirs, ours): (BTreeSet<&str>, BTreeSet<&str>) =
            (theirs.lines().collect(), ours.lines().collect());
        let lost: Vec<&str> = theirs.difference(&ours).copied().collect();
        match (theirs.len(), &lost[..]) {
            (0, _) => Err(io::Error::other("no test passes with cc")),
            (count, []) => Ok(format!("ok, all {count} results that cc's build gets")),
            _ => Err(io::Error::other(format!("only cc's build gets\n{}", lost.join("\n")))),
        }
    }

    fn source(&self, setup: &Setup) -> io::Result<PathBuf> {
        let ours = home().join("projects").join(self.name);
        if ours.is_dir() { Ok(ours) } else { debian::source(self.name, &setup.cache()?) }
    }

    fn tests_passed(&self, source: &Path, compiler: &Path) -> io::Result<String> {
        let scratch = TempDir::new()?;
        Job::new("cp").arg("-a").arg(source.join(".")).arg(scratch.path()).succeed()?;
        let shell = |script: &str| {
            let job = Job::new("env")
                .arg(format!("CC={}", compiler.display()))
                .args(["sh", "-c", script]);
            job.in_folder(scratch.path()).cpu_seconds(PATIENCE)
        };
        // The end of the log is where a build says what went wrong.
        shell(&format!(
            "({}) >build.log 2>&1 || {{ tail -n 30 build.log >&2; false; }}",
            self.build
        ))
        .succeed()?;
        Ok(shell(self.passing_tests).run()?.stdout)
    }
}
