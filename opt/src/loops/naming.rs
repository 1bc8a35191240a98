//! Naming a loop in a remark: "the `for` loop on line 5".
//!
//! A loop of the IR may be only one form of the loop that was written. Then the name says which:
//! "the vector form of the `for` loop on line 5".

use std::fmt;

use glass_source::Span;
use glass_ssa::{Func, Loop, LoopStatement, Loops, Premise, Remark, Trace, Value};

use super::strip::{BRIEF, REMAINDER, VECTOR_BODY, VECTOR_PAGE, VECTOR_TAIL};
use crate::analysis::shape::{Shape, span_among};

/// A loop, as the programmer knows it. It prints as a noun phrase.
pub struct LoopName {
    phrase: String,
    /// How it was written, unless `goto` or recursion made it.
    pub statement: Option<LoopStatement>,
    /// Its last branch, which tells the copies of an inlined loop apart.
    latch: Value,
    /// Whether strip mining made it, so that what it does is not what the source's loop does.
    pub is_strip: bool,
}

impl LoopName {
    /// The name of a loop, for a remark at that loop.
    pub fn of(func: &Func, shape: &Shape) -> LoopName {
        LoopName::seen_from(func, shape, shape.span)
    }

    /// The name of a loop, for a remark at `place`, which inlining may have brought from another file.
    pub fn seen_from(func: &Func, shape: &Shape, place: Span) -> LoopName {
        LoopName::among(func, shape.loops(), shape.id(), place)
    }

    /// The same, for a loop that need not have a shape.
    pub fn among(func: &Func, loops: &Loops, id: Loop, place: Span) -> LoopName {
        let statement = func.loop_statement(loops, id);
        let header = loops[id].header;
        let written = match statement {
            Some(statement) => written_name(func, statement, place),
            None => match line(func, span_among(func, loops, id), place) {
                Some(line) => format!("the loop that passes through {line}"),
                None => format!("the loop at {header}"),
            },
        };
        let phrase = match func.version_of(header) {
            Some(condition) => format!("{written} (its copy for when {condition})"),
            None => written,
        };
        let (phrase, is_strip) = match func.label(header).map(|label| label.as_str()) {
            Some(REMAINDER) => (format!("the tail of {phrase}"), true),
            Some(VECTOR_BODY | VECTOR_PAGE) => (format!("the vector form of {phrase}"), true),
            Some(BRIEF) => (format!("the plain form of {phrase}"), true),
            Some(VECTOR_TAIL) => (format!("the shorter vector form of {phrase}"), true),
            _ => (phrase, false),
        };
        let latch = func.terminator(loops[id].back_edges[0].from);
        LoopName { phrase, statement, latch, is_strip }
    }

    /// A remark that names this loop, and holds whatever becomes of it.
    pub fn remark(&self, message: String) -> Remark {
        let remark = Remark::new(message).about(self.latch);
        Remark { notable: !self.is_strip, in_loop: Some(self.span()), ..remark }
    }

    /// One that is moot unless the finished code still has the loop.
    pub fn while_looping(&self, message: String) -> Remark {
        self.remark(message).provided(Premise::Present(Trace::of_loop(self.span())))
    }

    /// One that says that an instruction stays in the loop.
    pub fn keeps(&self, func: &Func, value: Value, message: String) -> Remark {
        let inside = Trace::of(func, value).within(self.span());
        self.remark(message).about(value).provided(Premise::Present(inside))
    }

    /// One that says that an instruction leaves it, with every copy of itself.
    pub fn loses(&self, func: &Func, value: Value, message: String) -> Remark {
        let inside = Trace::of(func, value).within(self.span());
        self.while_looping(message).about(value).provided(Premise::Absent(inside))
    }

    fn span(&self) -> Span {
        self.statement.map_or(Span::NONE, |statement| statement.span)
    }
}

impl fmt::Display for LoopName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.phrase)
    }
}

/// A loop goes by its first word, which is its keyword or the macro that hides that.
fn written_name(func: &Func, statement: LoopStatement, place: Span) -> String {
    let text = func.quote(statement.span).unwrap_or_default();
    let keyword = text.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
    let line = line(func, statement.span, place).unwrap_or_default();
    match func.position(statement.span).filter(|_| func.shares_line(statement)) {
        Some(at) => format!("the `{keyword}` loop at column {} of {line}", at.column),
        None => format!("the `{keyword}` loop on {line}"),
    }
}

/// "line 5", with the file if that is not the file of `place`.
fn line(func: &Func, span: Span, place: Span) -> Option<String> {
    let at = func.position(span)?;
    Some(match func.position(place) {
        Some(reader) if reader.file != at.file => format!("line {} of {}", at.line, at.file),
        _ => format!("line {}", at.line),
    })
}
