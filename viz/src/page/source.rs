//! The lines of source that the page shows. Everything else refers to them by position.

use std::ops::Range;

use glass_source::{FileId, SourceMap, Span};
use indexmap::IndexSet;
use serde::Serialize;

/// One line of a file.
#[derive(Serialize)]
pub struct SourceLine {
    file: &'static str,
    number: u32,
    text: String,
}

/// The lines that have been referred to, each by its file and its first byte.
pub struct Source<'a> {
    sources: &'a SourceMap,
    lines: IndexSet<(FileId, usize)>,
}

impl<'a> Source<'a> {
    pub fn new(sources: &'a SourceMap) -> Source<'a> {
        Source { sources, lines: IndexSet::new() }
    }

    /// The line on which `span` starts.
    pub fn row(&mut self, span: Span) -> Option<usize> {
        let (file, range) = self.sources.locate(span)?;
        Some(self.lines.insert_full((file, self.line_around(file, range.start).start)).0)
    }

    /// Every line that `span` touches.
    pub fn rows(&mut self, span: Span) -> Vec<usize> {
        let Some((file, range)) = self.sources.locate(span) else { return Vec::new() };
        let (mut rows, mut offset) = (Vec::new(), range.start);
        while offset < range.end {
            let line = self.line_around(file, offset);
            rows.push(self.lines.insert_full((file, line.start)).0);
            offset = line.end + 1;
        }
        rows
    }

    pub fn finish(self) -> Vec<SourceLine> {
        let line = |&(file, start): &(FileId, usize)| {
            let range = self.line_around(file, start);
            let position = self.sources.position(self.sources.span(file, range.clone()));
            let position = position.expect("the line is in a file");
            let text = String::from_utf8_lossy(&self.sources.bytes(file)[range]);
            SourceLine {
                file: position.file.as_str(),
                number: position.line,
                text: text.trim_end().into(),
            }
        };
        self.lines.iter().map(line).collect()
    }

    fn line_around(&self, file: FileId, offset: usize) -> Range<usize> {
        let bytes = self.sources.bytes(file);
        let is_break = |&byte: &u8| byte == b'\n';
        let start = bytes[..offset].iter().rposition(is_break).map_or(0, |at| at + 1);
        start..bytes[offset..].iter().position(is_break).map_or(bytes.len(), |at| offset + at)
    }
}
