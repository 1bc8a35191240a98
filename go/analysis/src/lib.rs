//! What Go's compiler decides before it makes any code: how each closure holds its variables,
//! which variables must live on the heap, and which functions are cheap enough to inline.
//!
//! In the book: *Capture and escape* and *Go's inliner*.
//!
//! All three read the typed tree and change nothing. Lowering asks for their answers, and `-m`
//! prints their [`Note`]s.

mod capture;
mod cost;
mod escape;
mod inline;

use glass_go_types::hir::{FuncId, Origin, Program};
use glass_source::{SourceMap, Span};

pub use capture::Captures;
pub use escape::Escapes;
pub use inline::Verdicts;

/// The answers.
pub struct Analysis {
    pub captures: Captures,
    pub escapes: Escapes,
    pub verdicts: Verdicts,
}

/// One decision, in the words of Go's compiler.
#[derive(Clone, Debug)]
pub struct Note {
    /// The function that it is about.
    pub func: FuncId,
    pub span: Span,
    /// What `-m` says, if anything.
    pub brief: Option<String>,
    /// What `-m=2` says, a line at a time.
    pub full: Vec<String>,
}

impl Analysis {
    /// Analyzes a program that has no errors.
    pub fn of(program: &Program) -> Analysis {
        let captures = Captures::find(program);
        let order = inline::callees_first(program);
        let escapes = Escapes::find(program, &captures, &order);
        Analysis { captures, escapes, verdicts: Verdicts::reach(program, &order) }
    }

    /// The decisions about the user's code.
    pub fn notes(&self, program: &Program, sources: &SourceMap) -> Vec<Note> {
        let mut notes = self.verdicts.notes(program);
        notes.extend(self.captures.notes(program));
        notes.retain(|note| program.funcs[note.func].origin == Origin::User);
        notes.extend(self.escapes.notes(program, sources));
        notes.retain(|note| !note.span.is_in_system_header());
        notes
    }
}
