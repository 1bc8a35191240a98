//! What the compiler has to say about a program, as plain data.
//!
//! A good diagnostic names the fault in one line, points at the exact text, and points at the
//! *other* place that matters: the earlier declaration, the opening brace, the call that got in the
//! optimizer's way.

use crate::{Span, Warning};

/// How much a diagnostic matters.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Severity {
    /// The program is refused.
    Error,
    /// The program is accepted, but is probably not what its author meant.
    Warning,
    /// Nothing is wrong: the compiler is explaining itself.
    Remark,
}

/// A few words attached to a stretch of source.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Label {
    /// What is pointed at.
    pub span: Span,
    /// What is said about it.
    pub message: String,
}

/// One error, warning or remark.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// The warning that it is, or was until `-Werror` promoted it.
    pub warning: Option<Warning>,
    /// For a remark, the pass that makes it.
    pub pass: Option<&'static str>,
    /// The headline: lower case, no full stop, code in backquotes.
    pub message: String,
    /// The place that it is about.
    pub span: Span,
    /// The words under that place, if any.
    pub caption: String,
    /// The other places that matter.
    pub labels: Vec<Label>,
    /// Advice or background, printed last.
    pub notes: Vec<String>,
}

impl Diagnostic {
    /// An error at `span`.
    pub fn error(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            severity: Severity::Error,
            warning: None,
            pass: None,
            message: message.into(),
            span,
            caption: String::new(),
            labels: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// A warning at `span`. The sink decides whether it is shown.
    pub fn warning(warning: Warning, span: Span, message: impl Into<String>) -> Diagnostic {
        let (severity, warning) = (Severity::Warning, Some(warning));
        Diagnostic { severity, warning, ..Diagnostic::error(span, message) }
    }

    /// A remark by `pass` at `span`.
    pub fn remark(pass: &'static str, span: Span, message: impl Into<String>) -> Diagnostic {
        let (severity, pass) = (Severity::Remark, Some(pass));
        Diagnostic { severity, pass, ..Diagnostic::error(span, message) }
    }

    /// Puts a few words under the primary span.
    pub fn with_caption(mut self, caption: impl Into<String>) -> Diagnostic {
        self.caption = caption.into();
        self
    }

    /// Points at another place.
    pub fn with_label(mut self, span: Span, message: impl Into<String>) -> Diagnostic {
        self.labels.push(Label { span, message: message.into() });
        self
    }

    /// Adds a line of advice or background.
    pub fn with_note(mut self, note: impl Into<String>) -> Diagnostic {
        self.notes.push(note.into());
        self
    }

    /// Adds "did you mean …?" if one of `candidates` is spelled nearly like `misspelt`.
    pub fn with_suggestion<'a>(
        self,
        misspelt: &str,
        candidates: impl IntoIterator<Item = &'a str>,
    ) -> Diagnostic {
        match crate::closest_spelling(misspelt, candidates) {
            Some(name) => self.with_note(format!("did you mean `{name}`?")),
            None => self,
        }
    }
}
