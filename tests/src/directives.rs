//! What a test asks for in its `//@ KEY: VALUE` comments.
//!
//! | Directive | Meaning |
//! |---|---|
//! | `flags: -lm support/other.c` | Further arguments of every compile: options or sources |
//! | `cc: support/peer.c` | A source that the system's `cc` compiles, linked in to test the ABI |
//! | `levels: -O2 -O3` | The levels to run at, instead of all four |
//! | `status: 3`, `signal: 6` | How the program ends, instead of with status 0 |
//! | `hangs: -O2 -O3` | At these levels the program must not end |
//! | `each-pass-off` | Also run at `-O3` with each pass turned off in turn |
//! | `look: -O2 -S -o -` | Compile with these options, and check what the compiler prints: |
//! | `within: NAME` | From here on, check only the assembly of this function |
//! | `has: TEXT`, `lacks: TEXT` | Some line contains the text, or none does; `...` matches anything |
//! | `count: N TEXT` | Exactly N lines contain the text |
//! | `only: mov ret` | Every instruction's name starts with one of these |

use crate::look::{Check, Look};
use crate::process::Ending;

/// The directives of one test.
#[derive(Clone)]
pub struct Directives {
    pub flags: Vec<String>,
    pub sources_for_cc: Vec<String>,
    pub levels: Vec<String>,
    pub ending: Ending,
    pub hanging_levels: Vec<String>,
    pub each_pass_off: bool,
    pub looks: Vec<Look>,
}

impl Directives {
    /// Reads the directives in `source`. A misspelled one is an error, lest it check nothing.
    pub fn parse(source: &str) -> Result<Directives, String> {
        let mut directives = Directives {
            flags: Vec::new(),
            sources_for_cc: Vec::new(),
            levels: words("-O0 -O1 -O2 -O3"),
            ending: Ending::Exit(0),
            hanging_levels: Vec::new(),
            each_pass_off: false,
            looks: Vec::new(),
        };
        for line in source.lines().filter_map(|line| line.trim().strip_prefix("//@")) {
            let (key, value) = line.split_once(':').unwrap_or((line, ""));
            directives.add(key.trim(), value.trim()).ok_or(format!("bad directive `//@{line}`"))?;
        }
        Ok(directives)
    }

    fn add(&mut self, key: &str, value: &str) -> Option<()> {
        match key {
            "flags" => self.flags.extend(words(value)),
            "cc" => self.sources_for_cc.extend(words(value)),
            "levels" => self.levels = words(value),
            "status" => self.ending = Ending::Exit(value.parse().ok()?),
            "signal" => self.ending = Ending::Signal(value.parse().ok()?),
            "hangs" => self.hanging_levels = words(value),
            "each-pass-off" => self.each_pass_off = true,
            "look" => self.looks.push(Look { flags: words(value), checks: Vec::new() }),
            _ => self.looks.last_mut()?.checks.push(parse_check(key, value)?),
        }
        Some(())
    }
}

fn parse_check(key: &str, value: &str) -> Option<Check> {
    Some(match key {
        "within" => Check::Within(value.into()),
        "has" => Check::Lines(1..=usize::MAX, value.into()),
        "lacks" => Check::Lines(0..=0, value.into()),
        "count" => {
            let (count, pattern) = value.split_once(' ')?;
            let count = count.parse().ok()?;
            Check::Lines(count..=count, pattern.into())
        }
        "only" => Check::Only(words(value)),
        _ => return None,
    })
}

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(Into::into).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_directive_that_would_check_nothing_is_an_error() {
        assert!(Directives::parse("//@ look: -S\n//@ has: ret").is_ok());
        assert!(Directives::parse("//@ look: -S\n//@ hsa: ret").is_err());
        assert!(Directives::parse("//@ has: ret").is_err());
    }
}
