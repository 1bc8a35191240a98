//! Drawing a diagnostic over its source lines, with codespan-reporting.
//!
//! The primary label goes under what the user wrote. If the fault came out of macros, each of
//! them adds a label in its own body, so the reader can follow the text inwards.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use codespan_reporting::diagnostic::{self as codespan, LabelStyle};
use codespan_reporting::files::{Error, Files, column_index};
use codespan_reporting::term::{self, termcolor::Buffer};
use rustc_hash::FxHashMap;

use crate::{Diagnostic, FileId, Severity, SourceMap, Span, Symbol};

/// Whether to colour the text with terminal escape sequences.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Color {
    /// Colour it.
    Always,
    /// Leave it plain.
    Never,
}

/// How many macros a backtrace shows.
const BACKTRACE_LIMIT: usize = 4;
/// A line longer than this was written by a program, and quoting it would bury the message.
const LONGEST_QUOTED_LINE: usize = 500;

impl SourceMap {
    /// Draws `diagnostics`, one after another.
    pub fn render(&self, diagnostics: &[Diagnostic], color: Color) -> String {
        let files = DisplayedFiles { sources: self, texts: RefCell::default() };
        let mut output = if color == Color::Always { Buffer::ansi() } else { Buffer::no_color() };
        for diagnostic in diagnostics {
            let drawing = files.drawing(diagnostic);
            let mut config = term::Config::default();
            if drawing.labels.iter().any(|label| files.is_on_long_line(label)) {
                config.display_style = term::DisplayStyle::Medium;
            }
            term::emit_to_write_style(&mut output, &config, &files, &drawing)
                .expect("every label lies within its file");
        }
        String::from_utf8_lossy(output.as_slice()).into_owned()
    }
}

/// A file, under the name that `#line` gives it at the place of interest.
type Displayed = (FileId, Symbol);

/// The source map as codespan-reporting wants to see it.
struct DisplayedFiles<'a> {
    sources: &'a SourceMap,
    texts: RefCell<FxHashMap<FileId, Rc<str>>>,
}

impl DisplayedFiles<'_> {
    fn drawing(&self, diagnostic: &Diagnostic) -> codespan::Diagnostic<Displayed> {
        let mut drawing = codespan::Diagnostic::new(match diagnostic.severity {
            Severity::Error => codespan::Severity::Error,
            Severity::Warning => codespan::Severity::Warning,
            Severity::Remark => codespan::Severity::Note,
        });
        drawing.message.clone_from(&diagnostic.message);
        drawing.notes.clone_from(&diagnostic.notes);
        let option = diagnostic.warning.map(|warning| format!("-W{}", warning.name()));
        drawing.code = option.or(diagnostic.pass.map(String::from));

        drawing.labels.extend(self.label(
            LabelStyle::Primary,
            diagnostic.span,
            &diagnostic.caption,
        ));
        for label in &diagnostic.labels {
            drawing.labels.extend(self.label(LabelStyle::Secondary, label.span, &label.message));
        }
        if diagnostic.severity != Severity::Remark {
            for (name, span) in self.sources.backtrace(diagnostic.span).iter().take(BACKTRACE_LIMIT)
            {
                let message = format!("in the expansion of `{name}`");
                drawing.labels.extend(self.label(LabelStyle::Secondary, *span, &message));
            }
        }
        drawing
    }

    fn label(
        &self,
        style: LabelStyle,
        span: Span,
        text: &str,
    ) -> Option<codespan::Label<Displayed>> {
        let (file, range) = self.sources.locate(span)?;
        let name = self.sources.position(span)?.file;
        let source = self.text(file);
        let range = source.floor_char_boundary(range.start)..source.ceil_char_boundary(range.end);
        Some(codespan::Label::new(style, (file, name), range).with_message(text))
    }

    fn is_on_long_line(&self, label: &codespan::Label<Displayed>) -> bool {
        let line = self.sources.file(label.file_id.0).line_index(label.range.start);
        self.line_range(label.file_id, line).is_ok_and(|line| line.len() > LONGEST_QUOTED_LINE)
    }

    /// A file as text. Each byte that cannot be shown becomes one `?`, so offsets stay right.
    fn text(&self, file: FileId) -> Rc<str> {
        let decode = || {
            let mut text = String::new();
            for chunk in self.sources.bytes(file).utf8_chunks() {
                text += chunk.valid();
                text.extend(chunk.invalid().iter().map(|_| '?'));
            }
            text.replace(|c: char| c.is_ascii_control() && !c.is_ascii_whitespace(), "?").into()
        };
        Rc::clone(self.texts.borrow_mut().entry(file).or_insert_with(decode))
    }
}

impl<'a> Files<'a> for DisplayedFiles<'_> {
    type FileId = Displayed;
    type Name = Symbol;
    type Source = Rc<str>;

    fn name(&self, (_, name): Displayed) -> Result<Symbol, Error> {
        Ok(name)
    }

    fn source(&self, (file, _): Displayed) -> Result<Rc<str>, Error> {
        Ok(self.text(file))
    }

    fn line_index(&self, (file, _): Displayed, offset: usize) -> Result<usize, Error> {
        Ok(self.sources.file(file).line_index(offset))
    }

    /// `#line` can make a line's number 0, which codespan-reporting cannot draw. It is shown as 1.
    fn line_number(&self, (file, _): Displayed, index: usize) -> Result<usize, Error> {
        Ok(self.sources.file(file).presumed_line(index).1.max(1) as usize)
    }

    /// Counting characters from the start of a huge line, for each of its many warnings, would take
    /// quadratic time. So there a column counts bytes.
    fn column_number(&self, file: Displayed, line: usize, offset: usize) -> Result<usize, Error> {
        let line = self.line_range(file, line)?;
        Ok(1 + match line.len() > LONGEST_QUOTED_LINE {
            true => offset - line.start,
            false => column_index(&self.text(file.0), line, offset),
        })
    }

    fn line_range(&self, (file, _): Displayed, index: usize) -> Result<Range<usize>, Error> {
        let file = self.sources.file(file);
        let start =
            |index| file.line_starts().get(index).map_or(file.bytes.len(), |&at| at as usize);
        Ok(start(index)..start(index + 1))
    }
}
