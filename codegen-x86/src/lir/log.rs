//! The machine passes' side of the edit log. It keeps the same entries as the SSA passes do, so
//! that `--explain`, `--stats` and `--fuel` treat all passes alike.

use glass_source::Span;
use glass_ssa::{Detail, Entry, Outcome, Recording, Remark};

/// What the machine passes have done to one function.
#[derive(Clone, Debug, Default)]
pub struct Log {
    recording: Option<Recording>,
    pass: &'static str,
    entries: Vec<Entry>,
}

impl Log {
    /// A log that keeps what `recording` asks for, or nothing.
    pub fn new(recording: Option<Recording>) -> Log {
        Log { recording, ..Log::default() }
    }

    /// Asks leave for one optional rewrite. On `false` the fuel has run out: change nothing.
    #[must_use]
    pub fn begin_rewrite(
        &mut self,
        topic: &'static str,
        span: Span,
        explain: impl FnOnce() -> Remark,
    ) -> bool {
        let fuel = self.recording.as_ref().and_then(|recording| recording.fuel.as_ref());
        let is_allowed = fuel.is_none_or(|fuel| fuel.spend());
        if is_allowed {
            self.record(topic, span, explain);
        }
        is_allowed
    }

    /// Notes a change that follows from others, and so takes no fuel.
    pub fn record(&mut self, topic: &'static str, span: Span, explain: impl FnOnce() -> Remark) {
        let Some(recording) = &self.recording else { return };
        let remark = (recording.detail >= Detail::Remarks).then(explain);
        let (pass, outcome) = (self.pass, Outcome::Applied);
        self.entries.push(Entry { pass, topic, outcome, span, remark, edits: Vec::new() });
    }

    /// Names the pass that the next entries come from.
    pub(crate) fn begin_pass(&mut self, pass: &'static str) {
        self.pass = pass;
    }

    /// Takes the entries made since the last time.
    pub(crate) fn take(&mut self) -> Vec<Entry> {
        std::mem::take(&mut self.entries)
    }
}
