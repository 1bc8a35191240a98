//! What the manager tells the outside world: during a run, after it, and when it fails.

use std::fmt;
use std::time::Duration;

use glass_source::Symbol;
use glass_ssa::{Entry, Func, Globals, Summary};

use crate::Step;

/// Sees each function after each pass. One function's snapshots come in order, but different
/// functions' come from different threads.
pub type Observer<'a> = dyn Fn(Snapshot<'_>) + Sync + 'a;

/// One function, just after one pass.
#[derive(Clone, Copy)]
pub struct Snapshot<'a> {
    /// The pass.
    pub step: Step,
    /// The function as the pass left it.
    pub func: &'a Func,
    /// The module's symbols.
    pub globals: &'a Globals,
    /// What the pass did to the function, if that is being recorded.
    pub entries: &'a [Entry],
    /// How long it took over this function. A module pass's time is in the [`Report`] only.
    pub time: Duration,
}

/// The account of a whole run.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The time in each step, summed over all threads, by [`Step::index`].
    pub times: Vec<Duration>,
    /// Every decision that was recorded, in an order that does not depend on the threads.
    /// What a later pass has overturned is taken back.
    pub log: Vec<Logged>,
    /// The summaries that wait for their wave to end.
    pub(super) summaries: Vec<(Symbol, Summary)>,
    /// While there is a log, each function with the index of each step that was not for it.
    pub(super) passed_over: Vec<(Symbol, usize)>,
}

/// One decision, and where it was made.
#[derive(Clone, Debug)]
pub struct Logged {
    /// The run of the pass that made it.
    pub step: Step,
    /// The function or variable that it concerns.
    pub global: Symbol,
    /// The decision.
    pub entry: Entry,
}

impl Report {
    pub(super) fn add_time(&mut self, index: usize, time: Duration) {
        self.times.resize(self.times.len().max(index + 1), Duration::ZERO);
        self.times[index] += time;
    }

    pub(super) fn add_entry(&mut self, step: Step, global: Symbol, entry: Entry) {
        self.log.push(Logged { step, global, entry });
    }

    pub(super) fn absorb(&mut self, other: Report) {
        for (index, time) in other.times.into_iter().enumerate() {
            self.add_time(index, time);
        }
        self.log.extend(other.log);
        self.summaries.extend(other.summaries);
        self.passed_over.extend(other.passed_over);
    }
}

/// A bug in a pass: it panicked, or left code that the verifier refuses.
#[derive(Clone, Debug)]
pub struct Crash {
    /// The guilty pass.
    pub step: Step,
    /// The function that it was working on, unless it was working on all of them.
    pub function: Option<Symbol>,
    /// What went wrong.
    pub message: String,
}

impl fmt::Display for Crash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the pass `{}` failed", self.step)?;
        if let Some(function) = self.function {
            write!(f, " in `{function}`")?;
        }
        write!(f, ": {}", self.message)
    }
}

impl std::error::Error for Crash {}
