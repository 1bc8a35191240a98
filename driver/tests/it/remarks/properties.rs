//! What holds of all remarks, checked against the source and the assembly.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Remark, parse};

#[test]
fn the_books_examples_draw_only_true_remarks_at_o2() {
    check(&programs("book/examples"), "-O2");
}

#[test]
fn the_books_examples_draw_only_true_remarks_at_o3() {
    check(&programs("book/examples"), "-O3");
}

#[test]
fn so_do_the_tests_of_the_optimizer() {
    let folders =
        ["tests/programs/loops", "tests/programs/optimizer", "tests/programs/go/analysis"];
    check(&folders.map(programs).concat(), "-O3");
}

#[test]
fn so_do_the_benchmarks() {
    check(&programs("tools/xtask/kernels"), "-O2");
}

fn programs(folder: &str) -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder);
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|it| it == "c" || it == "go")).collect()
}

fn check(paths: &[PathBuf], level: &str) {
    let mut faults = Vec::new();
    let mut count = 0;
    // Some examples show an error, and so have no remarks.
    for program in paths.iter().filter_map(|path| Program::new(path, level)) {
        count += program.remarks.len();
        faults.extend(program.faults());
    }
    assert!(count > 50, "there are only {count} remarks");
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// The assembly and the remarks, if the program is valid.
fn compile(path: &Path, options: &[&str]) -> Option<(String, String)> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_glasscc"));
    let output = command.args(["-w", "-S", "-o", "-"]).args(options).arg(path).output().unwrap();
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    output.status.success().then(|| (text(&output.stdout), text(&output.stderr)))
}

struct Program<'a> {
    path: &'a Path,
    level: &'a str,
    source: String,
    /// The text of those that it includes from its own folder.
    headers: String,
    assembly: String,
    remarks: Vec<Remark>,
}

impl<'a> Program<'a> {
    fn new(path: &'a Path, level: &'a str) -> Option<Program<'a>> {
        let (assembly, printed) = compile(path, &[level, "--explain"])?;
        let source = fs::read_to_string(path).unwrap();
        let names =
            source.lines().filter_map(|line| line.strip_prefix("#include \"")?.split('"').next());
        let headers =
            names.map(|name| fs::read_to_string(path.with_file_name(name)).unwrap()).collect();
        Some(Program { path, level, source, headers, assembly, remarks: parse(&printed) })
    }

    fn faults(&self) -> Vec<String> {
        let mut faults = Vec::new();
        for remark in &self.remarks {
            let properties = [
                ("is a tautology", is_tautology(remark)),
                ("uses words that the program does not", self.has_foreign_words(remark)),
                ("does not name its loop", self.leaves_loop_unnamed(remark)),
                ("is belied by the assembly", self.is_belied(remark)),
            ];
            for (fault, _) in properties.into_iter().filter(|&(_, is_so)| is_so) {
                faults.push(format!("{}: {fault}: {}", remark.place, remark.message));
            }
        }
        faults.extend(self.contradictions());
        if self.is_wrong_about_vectors() {
            faults.push(format!("{}: `vectorized` does not fit the assembly", self.path.display()));
        }
        faults
    }

    /// All that a remark quotes must be in the source, but for the names that Go gives to functions.
    fn has_foreign_words(&self, remark: &Remark) -> bool {
        let source = format!("{} {}", self.source, self.headers);
        let is_known = |word: &str| {
            let is_literal = word.starts_with("func") || word.starts_with(char::is_numeric);
            // A macro of the library may stand for a call to a reserved name.
            let is_reserved = word.starts_with("__") || ["errno", "main"].contains(&word);
            source.contains(word) || is_literal || is_reserved
        };
        let is_foreign = |quote: &str| {
            let is_value = quote.split_once('.').is_some_and(|(name, number)| {
                name.starts_with(char::is_alphabetic) && number.parse::<u32>().is_ok()
            });
            let mut words = quote.split(|c: char| !c.is_alphanumeric() && c != '_');
            quote.is_empty() || (is_value && !source.contains(quote)) || !words.all(is_known)
        };
        let (_, statement) = split_copy(&remark.message);
        quotes(statement).any(is_foreign) || statement.starts_with("a value that")
    }

    /// The line that a loop is named by must have its keyword.
    fn leaves_loop_unnamed(&self, remark: &Remark) -> bool {
        let Some((before, after)) = remark.message.split_once(" loop") else { return false };
        if remark.pass == "tail-recursion" || after.starts_with(" that passes through line ") {
            return false;
        }
        let (Some(keyword), Some((_, line))) = (quotes(before).last(), after.split_once("line "))
        else {
            return true;
        };
        let line: usize = line.split(|c: char| !c.is_numeric()).next().unwrap().parse().unwrap();
        let is_elsewhere = !remark.place.starts_with(self.path.to_str().unwrap());
        !is_elsewhere && !self.source.lines().nth(line - 1).is_some_and(|it| it.contains(keyword))
    }

    fn is_belied(&self, remark: &Remark) -> bool {
        let (_, statement) = split_copy(&remark.message);
        let Some(subject) = quotes(statement).next() else { return false };
        let name = subject.split('(').next().unwrap();
        let may_mean_copy =
            ["a copy of `", "in the copy where "].map(|it| remark.message.contains(it));
        let is_callee = |symbol: &str| match symbol.split_once(".special") {
            Some((original, _)) => original == name && may_mean_copy.contains(&true),
            None => symbol == name,
        };
        let is_call = |line: &&str| {
            let mut words = line.split([' ', '\t', '@', '"']).filter(|word| !word.is_empty());
            matches!(words.next(), Some("call" | "jmp")) && words.next().is_some_and(is_callee)
        };
        let calls = self.assembly.lines().filter(is_call).count();
        if statement.contains("` is called once") {
            calls > self.source.matches(&format!("{name}(")).count()
        } else if remark.rest.contains("still called twice") {
            calls < 2
        } else if statement.starts_with("cannot inline")
            || statement.contains("` is called on every")
        {
            calls == 0
        } else if remark.pass == "global-dce" {
            self.assembly.contains(&format!("\n{subject}:"))
        } else {
            false
        }
    }

    /// One copy of one place cannot both leave a loop and stay in it, or be vectorized and not.
    fn contradictions(&self) -> Vec<String> {
        const VERDICTS: [(&str, &str, bool); 9] = [
            ("motion", " once, before ", true),
            ("motion", " and not in it", true),
            ("motion", " stays in the ", false),
            ("motion", " on every iteration of ", false),
            ("vectors", " is vectorized", true),
            ("vectors", " is not vectorized", false),
            ("unrolling", " is unrolled", true),
            ("unrolling", " is not unrolled", false),
            ("vectors", " is deleted", true),
        ];
        let mut first_word = HashMap::new();
        let mut faults = Vec::new();
        for remark in &self.remarks {
            let (copy, statement) = split_copy(&remark.message);
            let Some((_, name)) = statement.split_once(" loop ") else { continue };
            let name = name.split([',', ':']).next().unwrap();
            let name = name.split(" and not").next().unwrap().split(" is ").next().unwrap();
            if copy.starts_with("in a copy") || name.contains("its copy") {
                continue;
            }
            for (topic, _, is_done) in VERDICTS.into_iter().filter(|it| statement.contains(it.1)) {
                let key = (&remark.place, copy, quotes(statement).next(), name, topic);
                if *first_word.entry(key).or_insert(is_done) != is_done {
                    faults
                        .push(format!("{}: contradicts another: {}", remark.place, remark.message));
                }
            }
        }
        faults
    }

    /// The pass makes a difference just when it says so. Go's library has loops of its own.
    fn is_wrong_about_vectors(&self) -> bool {
        if self.path.extension().is_some_and(|it| it == "go") {
            return false;
        }
        let says = |words| self.remarks.iter().any(|it| it.message.contains(words));
        let is_said = says(" is vectorized") || says(" are done together");
        let (scalar, _) = compile(self.path, &[self.level, "-fno-vectorize"]).unwrap();
        let vectors = |assembly: &str| assembly.matches("%xmm").count();
        is_said != (vectors(&self.assembly) != vectors(&scalar))
    }
}

fn is_tautology(remark: &Remark) -> bool {
    let (_, statement) = split_copy(&remark.message);
    statement.split_once(" is just ").is_some_and(|(subject, simpler)| subject == simpler)
}

/// The words that say which copy is meant, and the rest.
fn split_copy(message: &str) -> (&str, &str) {
    let mut rest = message;
    while let Some((_, after)) = rest.split_once(", ").filter(|_| rest.starts_with("in ")) {
        rest = after;
    }
    (&message[..message.len() - rest.len()], rest)
}

/// The texts between backquotes.
fn quotes(message: &str) -> impl Iterator<Item = &str> {
    message.split('`').skip(1).step_by(2)
}
