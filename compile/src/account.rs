//! The account of a compilation: where the time went, and what the passes decided.

use std::fmt::Write;
use std::time::Duration;

use glass_source::Symbol;
use glass_ssa::{Entry, Outcome};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// Times and decisions, each in the order of the pipeline.
#[derive(Clone, Debug, Default)]
pub struct Account {
    /// The time in each stage and pass, summed over its runs and over all threads.
    pub times: IndexMap<&'static str, Duration, FxBuildHasher>,
    /// What was recorded of each rewrite, and of each refusal to make one.
    pub decisions: Vec<Decision>,
    /// What Go's front end decided, if remarks are wanted.
    pub verdicts: Option<crate::Verdicts>,
}

/// One decision of one pass.
#[derive(Clone, Debug)]
pub struct Decision {
    /// The function or variable that it concerns.
    pub global: Symbol,
    /// What was decided.
    pub entry: Entry,
}

impl Account {
    /// Charges some time to a stage or pass.
    pub fn add_time(&mut self, name: &'static str, time: Duration) {
        *self.times.entry(name).or_default() += time;
    }

    /// Adds another account to this one.
    pub fn absorb(&mut self, other: Account) {
        other.times.into_iter().for_each(|(name, time)| self.add_time(name, time));
        self.decisions.extend(other.decisions);
    }

    /// The table of `--time-passes`.
    pub fn time_table(&self) -> String {
        let total: Duration = self.times.values().sum();
        let mut table = String::new();
        for (name, time) in self.times.iter().chain([(&"total", &total)]) {
            let (milliseconds, share) = (time.as_secs_f64() * 1e3, time.div_duration_f64(total));
            _ = writeln!(table, "{name:<18}{milliseconds:>10.2} ms{:>7.1}%", share * 100.0);
        }
        table
    }

    /// The table of `--stats`: how many rewrites of each kind each pass made.
    pub fn statistics(&self) -> String {
        let mut counts: IndexMap<&str, IndexMap<&str, usize>> = IndexMap::new();
        let entries = self.decisions.iter().map(|decision| &decision.entry);
        for entry in entries.filter(|entry| entry.outcome == Outcome::Applied) {
            *counts.entry(entry.pass).or_default().entry(entry.topic).or_default() += 1;
        }
        let mut table = String::new();
        for (pass, topics) in counts {
            for (topic, count) in topics {
                _ = writeln!(table, "{pass:<18}{count:>7} {topic}");
            }
        }
        table
    }
}
