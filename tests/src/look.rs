//! Checks on what the compiler prints: assembly, SSA, remarks or warnings.
//!
//! Running a program shows that an optimization did no harm. Only a look at the code shows that it
//! happened at all.

use std::ops::RangeInclusive;

/// One run of the compiler, and what must be true of its output.
#[derive(Clone)]
pub struct Look {
    pub flags: Vec<String>,
    pub checks: Vec<Check>,
}

/// One step of a [`Look`].
#[derive(Clone)]
pub enum Check {
    /// Narrows the checks that follow to this function's assembly.
    Within(String),
    /// The number of lines that match the pattern is in the range.
    Lines(RangeInclusive<usize>, String),
    /// Every instruction starts with one of these.
    Only(Vec<String>),
}

impl Look {
    /// Applies the checks to `output`, in which all runs of white space count as one space.
    pub fn check(&self, output: &str) -> Result<(), String> {
        let tidy = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
        let all: Vec<String> = output.lines().map(tidy).collect();
        let mut lines = &all[..];
        for check in &self.checks {
            let fail = |problem: String| Err(format!("{problem} in:\n{}", lines.join("\n")));
            match check {
                Check::Within(name) => match function(&all, name) {
                    Some(body) => lines = body,
                    None => return Err(format!("no function `{name}` in:\n{output}")),
                },
                Check::Lines(expected, pattern) => {
                    let count = lines.iter().filter(|line| matches(line, pattern)).count();
                    if !expected.contains(&count) {
                        return fail(format!("`{pattern}` matches {count} lines"));
                    }
                }
                Check::Only(names) => {
                    let allowed = |line: &str| names.iter().any(|name| line.starts_with(name));
                    if let Some(line) = lines.iter().find(|l| is_instruction(l) && !allowed(l)) {
                        return fail(format!("unexpected `{line}`"));
                    }
                }
            }
        }
        Ok(())
    }
}

/// The lines between a function's label and its `.size` directive.
fn function<'a>(lines: &'a [String], name: &str) -> Option<&'a [String]> {
    let start = lines.iter().position(|line| line.strip_suffix(':') == Some(name))? + 1;
    let length = lines[start..].iter().position(|line| line.starts_with(".size"))?;
    Some(&lines[start..start + length])
}

fn is_instruction(line: &str) -> bool {
    line.starts_with(|first: char| first.is_ascii_lowercase()) && !line.ends_with(':')
}

/// Whether the pieces of `pattern`, which `...` separates, occur in `line` in order.
fn matches(line: &str, pattern: &str) -> bool {
    pattern.split("...").try_fold(line, |rest, piece| Some(rest.split_once(piece)?.1)).is_some()
}

#[cfg(test)]
mod tests {
    use crate::directives::Directives;

    fn holds(checks: &str) -> bool {
        let source = format!("//@ look: -S\n//@ {}", checks.replace("; ", "\n//@ "));
        let assembly = "f:\n\taddl\t$1, %eax\n.L1:\n\tret\n\t.size f, .-f\ng:\n\tret\n\t.size g, 1";
        Directives::parse(&source).unwrap().looks[0].check(assembly).is_ok()
    }

    #[test]
    fn checks_pass_and_fail() {
        assert!(holds("count: 2 ret; within: f; has: addl $1...eax; only: add ret"));
        assert!(holds("within: g; lacks: add"));
        assert!(!holds("within: f; only: ret"));
        assert!(!holds("has: eax...addl"));
        assert!(!holds("within: h; lacks: add"));
    }
}
