//! What the preprocessor hands on, and turning it back into text for `-E`.
//!
//! The text must give the same tokens when it is read again, at the same lines. So a space goes
//! between two tokens that would otherwise run together, and a *line marker* such as
//! `# 12 "list.h"` wherever counting lines would go wrong.

use std::path::PathBuf;

use glass_lexer::{Dialect, Token, TokenFlags, TokenKind, scan};
use glass_source::{Position, SourceMap, Span};

use crate::operators::quote;

/// The most blank lines that are printed in place of a line marker.
const LONGEST_GAP: u32 = 8;

/// A preprocessed file.
pub struct Output {
    /// Its tokens. The last is [`TokenKind::End`].
    pub tokens: Vec<Token>,
    /// The headers on disk that it was made from, in the order of first use.
    pub dependencies: Vec<Dependency>,
    pub(crate) markers: Vec<Marker>,
    pub(crate) definitions: Vec<Vec<u8>>,
    dialect: Dialect,
}

/// A header that was read.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Dependency {
    /// Where it is.
    pub path: PathBuf,
    /// Whether it is a system header, or is included by one.
    pub is_system: bool,
}

/// Whether the text says where its lines came from.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum LineMarkers {
    /// It does.
    Print,
    /// It does not, as `-P` asks.
    Omit,
}

/// From token number `before` on, the input comes from `span`.
pub(crate) struct Marker {
    pub before: usize,
    pub span: Span,
    pub crossing: Crossing,
}

#[derive(Clone, Copy)]
pub(crate) enum Crossing {
    Enter,
    Return,
    Jump,
}

impl Output {
    pub(crate) fn new(dialect: Dialect) -> Output {
        let (tokens, dependencies, markers, definitions) = Default::default();
        Output { tokens, dependencies, markers, definitions, dialect }
    }

    /// The text that `-E` prints, if the [purpose](crate::Purpose) was to print.
    pub fn text(&self, sources: &SourceMap, line_markers: LineMarkers) -> Vec<u8> {
        let (text, dialect) = (Vec::new(), self.dialect);
        let mut printer =
            Printer { sources, line_markers, dialect, text, line: None, previous: None };
        let mut markers = self.markers.iter().peekable();
        for (index, &token) in self.tokens.iter().enumerate() {
            while let Some(marker) = markers.next_if(|marker| marker.before <= index) {
                printer.marker(marker.span, marker.crossing);
            }
            printer.token(token);
        }
        printer.text
    }

    /// The text that `-dM` prints: a `#define` for each macro that is in force at the end.
    pub fn definitions(&self) -> Vec<u8> {
        self.definitions.iter().flat_map(|line| line.iter().chain(b"\n")).copied().collect()
    }
}

struct Printer<'a> {
    sources: &'a SourceMap,
    line_markers: LineMarkers,
    dialect: Dialect,
    text: Vec<u8>,
    /// The line that a reader of the text so far believes itself to be on.
    line: Option<Position>,
    /// The last token on that line.
    previous: Option<Token>,
}

impl Printer<'_> {
    fn token(&mut self, token: Token) {
        if token.kind == TokenKind::End {
            return self.end_line();
        }
        match self.previous.filter(|_| !token.has(TokenFlags::STARTS_LINE)) {
            None => self.start_line(token),
            Some(previous) => {
                if token.has(TokenFlags::AFTER_SPACE) || self.would_merge(previous, token) {
                    self.text.push(b' ');
                }
            }
        }
        self.text.extend(token.text.as_bytes());
        self.previous = Some(token);
        if let TokenKind::Pragma(_) = token.kind {
            self.end_line();
        }
    }

    fn start_line(&mut self, token: Token) {
        self.end_line();
        let Some(target) = self.sources.position(token.span) else { return };
        let line = self.line.filter(|line| line.file == target.file);
        match line.and_then(|line| target.line.checked_sub(line.line)) {
            _ if self.line_markers == LineMarkers::Omit => {}
            Some(gap @ ..=LONGEST_GAP) => self.text.extend((0..gap).map(|_| b'\n')),
            _ => self.marker(token.span, Crossing::Jump),
        }
        self.line = Some(target);
        if token.has(TokenFlags::AFTER_SPACE) {
            self.text.extend((1..target.column.max(2)).map(|_| b' '));
        }
    }

    fn end_line(&mut self) {
        if self.previous.take().is_some() {
            self.text.push(b'\n');
            self.line = self.line.map(|it| Position { line: it.line.wrapping_add(1), ..it });
        }
    }

    fn marker(&mut self, span: Span, crossing: Crossing) {
        self.end_line();
        self.line = self.sources.position(span);
        let (Some(position), LineMarkers::Print) = (self.line, self.line_markers) else { return };
        self.text.extend(format!("# {} ", position.line).bytes());
        self.text.extend(quote(position.file.as_bytes()));
        match crossing {
            Crossing::Enter => self.text.extend(b" 1"),
            Crossing::Return => self.text.extend(b" 2"),
            Crossing::Jump => {}
        }
        if self.sources.is_in_system_header(span) {
            self.text.extend(b" 3");
        }
        self.text.push(b'\n');
    }

    /// Whether writing `next` straight after `previous` would make a longer token, or a comment.
    fn would_merge(&self, previous: Token, next: Token) -> bool {
        let joined = [previous.text.as_bytes(), next.text.as_bytes()].concat();
        let merges = matches!(joined[..], [b'/', b'/' | b'*', ..] | [b'.', b'.'])
            || scan(&joined, self.dialect).1 > previous.text.as_bytes().len();
        merges && previous.span.after() != next.span.before()
    }
}
