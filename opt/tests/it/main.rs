//! Runs every `tests/PASS/NAME.ssa` through its pass.
//!
//! The result must satisfy the verifier, behave as the input did, and match `NAME.out`, which
//! also lists what the pass said. `UPDATE_EXPECT=1` rewrites that file. Comments in the input
//! adjust the test:
//!
//! | Comment | Meaning |
//! |---|---|
//! | `; passes: a,b` | Run these, and not the pass that the folder is named after |
//! | `; level: 3` | Give the passes the budgets of this level, and not of `-O2` |
//! | `; run: @f(1, 2)` | Compare this call before and after, besides the calls that are made up |
//! | `; unchanged` | The passes must not fire. Without this, they must |
//!
//! They must not fire in a function whose name starts with `keeps_` either.

mod random;
mod trip_counts;

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use glass_opt::{Level, Options, Pipeline, Report, optimize};
use glass_ssa::{Detail, Fuel, Linkage, Module, Outcome, Recording, observe, parse_module, verify};
use libtest_mimic::{Arguments, Trial};
use pretty_assertions::assert_eq;

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests");
    let files = entries(&root).into_iter().flat_map(|folder| entries(&folder));
    let trial = |path: PathBuf| {
        let name = path.strip_prefix(&root).unwrap().display().to_string();
        Trial::test(name, move || {
            check(&path);
            Ok(())
        })
    };
    let trials = files.filter(|path| path.extension() == Some("ssa".as_ref())).map(trial);
    libtest_mimic::run(
        &Arguments::from_args(),
        trials.chain(random::trials()).chain([trip_counts::trial()]).collect(),
    )
    .exit();
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    paths.sort();
    paths
}

fn check(path: &Path) {
    let text = fs::read_to_string(path).unwrap();
    let before = parse_module(&text).unwrap_or_else(|error| panic!("{error}"));
    verify(&before).unwrap_or_else(|error| panic!("the input is wrong: {error}"));
    let folder = path.parent().and_then(Path::file_name).and_then(|name| name.to_str()).unwrap();
    let passes = directives(&text, "passes:").next().unwrap_or(folder);
    let pipeline = Pipeline::from_names(passes.split(',').map(str::trim)).unwrap();
    let level = match directives(&text, "level:").next() {
        Some("1") => Level::O1,
        Some("3") => Level::O3,
        _ => Level::O2,
    };

    let (after, report) = run(&before, &pipeline, level, None);
    let must_not_fire = directives(&text, "unchanged").next().is_some();
    assert_eq!(before.to_string() == after.to_string(), must_not_fire, "unchanged?\n{after}");
    for func in before.funcs.iter().filter(|func| func.name.as_str().starts_with("keeps_")) {
        assert_eq!(Some(func.to_string()), after.func(func.name.as_str()).map(ToString::to_string));
    }
    let calls = calls(&text, &before);
    let expected: Vec<_> = calls.iter().map(|(name, args)| observe(&before, name, args)).collect();
    let behaves_alike = |after: &Module| {
        for ((name, args), expected) in calls.iter().zip(&expected) {
            if after.func(name).is_some() {
                let actual = observe(after, name, args);
                assert!(
                    expected.permits(&actual),
                    "@{name}{args:?}: {expected:?}, now {actual:?}\n{after}"
                );
            }
        }
    };
    behaves_alike(&after);
    // Wherever the fuel runs out, the code must be sound.
    for fuel in (0..report.log.len()).step_by(1 + report.log.len() / 4) {
        behaves_alike(&run(&before, &pipeline, level, Some(Fuel::new(fuel as u64))).0);
    }

    let code = if must_not_fire { String::new() } else { format!("{after}\n") };
    expect_test::expect_file![path.with_extension("out")].assert_eq(&(code + &remarks(&report)));
}

fn directives<'t>(text: &'t str, name: &'t str) -> impl Iterator<Item = &'t str> {
    text.lines().filter_map(move |line| Some(line.strip_prefix("; ")?.strip_prefix(name)?.trim()))
}

/// The calls that the file asks for, and a few of each function that takes only integers.
fn calls(text: &str, module: &Module) -> Vec<(String, Vec<u128>)> {
    const SAMPLES: [i128; 7] = [0, 1, 7, -3, 2, 100, 16];
    let mut calls: Vec<(&str, Vec<i128>)> = Vec::new();
    for call in directives(text, "run: @") {
        let (name, args) = call.trim_end_matches(')').split_once('(').unwrap();
        calls.push((
            name,
            args.split_terminator(',').map(|it| it.trim().parse().unwrap()).collect(),
        ));
    }
    for func in &module.funcs {
        let params = &func.signature.params;
        let is_visible = module.globals[&func.name].linkage != Linkage::Internal;
        if is_visible && params.iter().all(|param| param.ty().is_int()) {
            for start in 0..if params.is_empty() { 1 } else { SAMPLES.len() } {
                let args = SAMPLES.into_iter().cycle().skip(start).take(params.len());
                calls.push((func.name.as_str(), args.collect()));
            }
        }
    }
    let as_bits = |(name, args): (&str, Vec<i128>)| {
        let params = &module.func(name).expect("the function to run exists").signature.params;
        let bits = args.iter().zip(params).map(|(&arg, param)| arg as u128 & param.ty().mask());
        (name.to_string(), bits.collect())
    };
    calls.into_iter().map(as_bits).collect()
}

fn run(input: &Module, pipeline: &Pipeline, level: Level, fuel: Option<Fuel>) -> (Module, Report) {
    let mut module = input.clone();
    let recording = Some(Recording { detail: Detail::Edits, sources: None, fuel });
    let options = Options { level, verify: true, recording, ..Options::default() };
    let report = optimize(&mut module, pipeline, &options, &|_| {});
    let report = report.unwrap_or_else(|crash| panic!("{crash}"));
    verify(&module).unwrap_or_else(|error| panic!("{error}\n{module}"));
    (module, report)
}

/// What `--explain` would show.
fn remarks(report: &Report) -> String {
    let mut text = String::new();
    for logged in &report.log {
        if let Some(remark) = logged.entry.remark.as_ref().filter(|remark| remark.notable) {
            let verb = if logged.entry.outcome == Outcome::Applied { "" } else { " declined" };
            writeln!(text, "; @{}: {}{verb}: {}", logged.global, logged.step, remark.message)
                .unwrap();
        }
    }
    text
}
