//! `#include`, and the stack of open files (C17 6.10.2).

use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use glass_lexer::{Lexer, Punct, Token, TokenKind};
use glass_source::{Diagnostic, FileId, Span};

use crate::conditional::OpenConditional;
use crate::guard::Guard;
use crate::operators::spell;
use crate::output::{Crossing, Marker};
use crate::reader::Preprocessor;
use crate::search::Header;
use crate::{Dependency, INCLUDE_COUNT_LIMIT, INCLUDE_DEPTH_LIMIT};

/// A file that is being read.
pub struct OpenFile {
    pub id: FileId,
    pub header: Header,
    pub lexer: Lexer,
    pub conditionals: Vec<OpenConditional>,
    pub guard: Guard,
}

impl OpenFile {
    pub fn set_system(&mut self, is_system: bool) {
        self.header.is_system = is_system;
        self.lexer.set_system_header(is_system);
    }
}

/// Which of the headers with a given name is wanted.
#[derive(Clone, Copy, PartialEq)]
pub enum Inclusion {
    First,
    /// The one that the current file hides.
    Next,
}

/// The operand of `#include`.
struct HeaderName {
    path: PathBuf,
    is_quoted: bool,
    span: Span,
}

impl Preprocessor<'_> {
    pub fn include(&mut self, directive: Token, line: &[Token], inclusion: Inclusion) {
        let line = self.expand_alone(line);
        let Some((name, rest)) = self.header_name(&line, directive.span) else { return };
        self.expect_no_more(directive, rest);
        let header = self.find(&name, inclusion);
        self.enter(header, &name);
    }

    /// `-include`, which looks in the working folder first.
    pub fn force_include(&mut self, path: &Path) {
        let host = &self.options.host;
        let header = Header::at(path.into(), false, host);
        let header = header.or_else(|| self.folders.find(path, 0, host));
        self.enter(header, &HeaderName { path: path.into(), is_quoted: true, span: Span::NONE });
    }

    /// `__has_include`.
    pub fn has_header(&mut self, operand: &[Token], inclusion: Inclusion, call: Span) -> bool {
        self.header_name(operand, call)
            .is_some_and(|(name, _)| self.find(&name, inclusion).is_some())
    }

    /// The file that `operand` names as `#include` would. It is an error if there is none.
    pub fn required_header(&mut self, operand: &[Token], pragma: Span) -> Option<Header> {
        let (name, _) = self.header_name(operand, pragma)?;
        let header = self.find(&name, Inclusion::First);
        if header.is_none() {
            self.report_missing(&name);
        }
        header
    }

    /// The name that `tokens` start with, and the rest. If a macro supplied a `<…>`, it is in pieces.
    fn header_name<'t>(
        &mut self,
        tokens: &'t [Token],
        fallback: Span,
    ) -> Option<(HeaderName, &'t [Token])> {
        let last = match tokens.first() {
            Some(first) if first.kind == TokenKind::String => Some(0),
            _ => tokens.iter().position(|token| token.is(Punct::Greater)),
        };
        let (tokens, rest) = tokens.split_at(last.map_or(tokens.len(), |last| last + 1));
        let span = tokens.iter().map(|token| token.span).reduce(Span::to).unwrap_or(fallback);
        match &spell(tokens)[..] {
            [open @ b'"', name @ .., b'"'] | [open @ b'<', name @ .., b'>'] if !name.is_empty() => {
                let path = name.to_path_lossy().into();
                Some((HeaderName { path, is_quoted: *open == b'"', span }, rest))
            }
            _ => {
                self.error(span, "expected the name of a header, as \"name.h\" or <name.h>");
                None
            }
        }
    }

    fn find(&mut self, name: &HeaderName, inclusion: Inclusion) -> Option<Header> {
        let host = &self.options.host;
        let includer = &self.files.last().expect("a directive is in a file").header;
        match includer.next_folder {
            _ if name.path.is_absolute() => Header::at(name.path.clone(), includer.is_system, host),
            Some(next) if inclusion == Inclusion::Next => self.folders.find(&name.path, next, host),
            _ if name.is_quoted && inclusion == Inclusion::First => {
                let beside = includer.path.parent().unwrap_or(Path::new("")).join(&name.path);
                Header::at(beside, includer.is_system, host)
                    .or_else(|| self.folders.find(&name.path, 0, host))
            }
            _ => self.folders.find(&name.path, self.folders.first_for_brackets, host),
        }
    }

    /// Starts reading the header that was found for `name`, unless it is known to add nothing.
    fn enter(&mut self, header: Option<Header>, name: &HeaderName) {
        let Some(mut header) = header else { return self.report_missing(name) };
        header.is_system |= self.files.last().is_some_and(|file| file.header.is_system);
        if self.would_add_nothing(&header.path) {
            return;
        }
        let bytes = match self.read_within_limits(&header) {
            Ok(bytes) => bytes,
            Err(message) => return self.stop(Diagnostic::error(name.span, message)),
        };
        if self.headers.insert(header.path.clone(), None).is_none() && !header.is_embedded() {
            let (path, is_system) = (header.path.clone(), header.is_system);
            self.output.dependencies.push(Dependency { path, is_system });
        }
        let id = self.sources.add_file(&header.path.to_string_lossy(), bytes);
        self.open(id, header);
    }

    fn would_add_nothing(&self, path: &Path) -> bool {
        let guard = self.headers.get(path).copied().flatten();
        let said_once =
            || self.options.host.real_path(path).is_ok_and(|real| self.read_once.contains(&real));
        guard.is_some_and(|name| self.macros.get(name).is_some())
            || (!self.read_once.is_empty() && said_once())
    }

    fn read_within_limits(&mut self, header: &Header) -> Result<Vec<u8>, String> {
        self.usage.files_opened += 1;
        if self.files.len() >= INCLUDE_DEPTH_LIMIT {
            let limit = format!("`#include` nests deeper than the limit of {INCLUDE_DEPTH_LIMIT}");
            return Err(limit + "; does a header without a guard include itself?");
        }
        if self.usage.files_opened > INCLUDE_COUNT_LIMIT {
            return Err(format!("more files are included than the limit of {INCLUDE_COUNT_LIMIT}"));
        }
        match header.read(&self.options.host) {
            Ok(bytes) if self.sources.has_room_for(bytes.len()) => Ok(bytes),
            Ok(_) => Err("the included files together pass the limit of 1 GiB".into()),
            Err(error) => Err(format!("cannot read `{}`: {error}", header.path.display())),
        }
    }

    fn report_missing(&mut self, name: &HeaderName) {
        if self.options.tolerate_missing_headers {
            let dependency = Dependency { path: name.path.clone(), is_system: !name.is_quoted };
            return self.output.dependencies.push(dependency);
        }
        let shown = name.path.display();
        let mut error = Diagnostic::error(name.span, format!("cannot find the header `{shown}`"));
        let quoted = HeaderName { path: name.path.clone(), is_quoted: true, span: name.span };
        if !name.is_quoted && self.find(&quoted, Inclusion::First).is_some() {
            error = error.with_note(format!("`#include \"{shown}\"` would find it"));
        } else if name.path.to_string_lossy().ends_with("intrin.h") {
            error = error.with_note("glasscc has the intrinsics up to AVX2 only, in <immintrin.h>");
        } else if !name.is_quoted && self.folders.has_small_library() {
            error = error.with_note(
                "glibc's headers are not here, and glasscc has only the everyday ones of its own",
            );
        }
        self.stop(error);
    }

    pub fn open_main_file(&mut self) {
        let path = self.sources.name(self.main_file).as_str().into();
        self.open(self.main_file, Header { path, is_system: false, next_folder: None });
    }

    pub fn open(&mut self, id: FileId, header: Header) {
        let mut lexer = Lexer::new(self.sources, id, self.options.dialect());
        lexer.set_system_header(header.is_system);
        let crossing = if self.files.is_empty() { Crossing::Jump } else { Crossing::Enter };
        let (conditionals, guard) = (Vec::new(), Guard::NothingRead);
        self.files.push(OpenFile { id, header, lexer, conditionals, guard });
        self.mark(crossing, 0);
    }

    pub fn close_file(&mut self) {
        let Some(file) = self.files.pop().filter(|_| !self.stopped) else { return };
        file.lexer.finish(self.diagnostics);
        for OpenConditional { opening, .. } in file.conditionals {
            self.error(opening.span, format!("this `#{}` has no `#endif`", opening.text));
        }
        if let Some(guard) = self.headers.get_mut(&file.header.path) {
            *guard = file.guard.name();
        }
        if !self.files.is_empty() {
            let offset = self.lexer().next_line_offset();
            self.mark(Crossing::Return, offset);
        }
    }

    /// Records for `-E` that the tokens now come from `offset` in the current file.
    pub fn mark(&mut self, crossing: Crossing, offset: usize) {
        let (id, is_system) = (self.file().id, self.file().header.is_system);
        let span = self.sources.span(id, offset..offset).with_system_header(is_system);
        self.output.markers.push(Marker { before: self.output.tokens.len(), span, crossing });
    }
}
