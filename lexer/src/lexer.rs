//! Walking through a file, token by token.
//!
//! The preprocessor cares about lines and the parser does not, so a line break is not a token.
//! Instead the lexer can be asked for the next token *on this line*, and marks the first token of
//! each line with a flag. A comment counts as one space.

use std::sync::LazyLock;

use glass_source::{Diagnostics, FileId, SourceMap, Span, Symbol};

use crate::scan::{Dialect, scan, universal_character};
use crate::splice::Spliced;
use crate::{Punct, Standard, Token, TokenFlags, TokenKind};

/// All the tokens of a file, without preprocessing. The last is [`TokenKind::End`].
pub fn tokenize(
    sources: &SourceMap,
    file: FileId,
    standard: Standard,
    diagnostics: &mut Diagnostics,
) -> Vec<Token> {
    let mut lexer = Lexer::new(sources, file, standard.into());
    let mut tokens = vec![lexer.next_token()];
    while tokens[tokens.len() - 1].kind != TokenKind::End {
        tokens.push(lexer.next_token());
    }
    lexer.finish(diagnostics);
    tokens
}

/// A position in one file.
pub struct Lexer {
    source: Spliced,
    dialect: Dialect,
    whole_file: Span,
    offset: usize,
    cuts_passed: usize,
    starts_line: bool,
    after_space: bool,
    unclosed_comment: Option<Span>,
}

impl Lexer {
    /// A lexer at the start of `file`.
    pub fn new(sources: &SourceMap, file: FileId, dialect: Dialect) -> Lexer {
        let bytes = sources.bytes(file);
        Lexer {
            source: Spliced::new(bytes, dialect.trigraphs),
            dialect,
            whole_file: sources.span(file, 0..bytes.len()),
            offset: 0,
            cuts_passed: 0,
            starts_line: true,
            after_space: false,
            unclosed_comment: None,
        }
    }

    /// The next token, on this line or a later one.
    pub fn next_token(&mut self) -> Token {
        self.peek_byte();
        let (kind, length) = scan(self.rest(), self.dialect);
        self.take(kind, length)
    }

    /// The next token, if this line has one.
    pub fn next_on_line(&mut self) -> Option<Token> {
        self.skip_spaces();
        (!self.is_at_line_end()).then(|| self.next_token())
    }

    /// The operand of `#include`, if it is next. `<sys/types.h>` is one token only there.
    pub fn header_name(&mut self) -> Option<Token> {
        self.skip_spaces();
        let close = match self.rest().first()? {
            b'<' => b'>',
            b'"' => b'"',
            _ => return None,
        };
        let last = 1 + memchr::memchr2(close, b'\n', &self.rest()[1..])?;
        (self.rest()[last] == close).then(|| self.take(TokenKind::String, last + 1))
    }

    /// The first byte of the next token, on this line or a later one.
    pub fn peek_byte(&mut self) -> Option<u8> {
        loop {
            self.skip_spaces();
            match self.rest().first() {
                Some(b'\n') => self.offset += 1,
                other => return other.copied(),
            }
            (self.starts_line, self.after_space) = (true, false);
        }
    }

    /// Skips to the next `#` that starts a line, or to the end. Nothing on the way is interned.
    pub fn skip_to_directive(&mut self) {
        while self.peek_byte().is_some() {
            let (kind, length) = scan(self.rest(), self.dialect);
            if self.starts_line && kind == TokenKind::Punct(Punct::Hash) {
                return;
            }
            self.offset += length;
            self.starts_line = false;
        }
    }

    /// The offset in the file of the next line. This line's tokens must all have been taken.
    pub fn next_line_offset(&mut self) -> usize {
        let newline = self.offset..self.source.text.len().min(self.offset + 1);
        self.source.original(newline, &mut self.cuts_passed).end
    }

    /// The empty span at the current position.
    pub fn here(&mut self) -> Span {
        self.span(0)
    }

    /// Says whether the tokens from here on are in a system header.
    pub fn set_system_header(&mut self, system: bool) {
        self.whole_file = self.whole_file.with_system_header(system);
    }

    /// Reports the one error that a lexer can be sure of: a comment that never ends.
    pub fn finish(self, diagnostics: &mut Diagnostics) {
        if let Some(opening) = self.unclosed_comment {
            diagnostics.error(opening, "this comment is never closed");
        }
    }

    fn rest(&self) -> &[u8] {
        &self.source.text[self.offset..]
    }

    fn is_at_line_end(&self) -> bool {
        matches!(self.rest(), [] | [b'\n', ..])
    }

    fn span(&mut self, length: usize) -> Span {
        let range = self.offset..self.offset + length;
        self.whole_file.slice(self.source.original(range, &mut self.cuts_passed))
    }

    fn take(&mut self, kind: TokenKind, length: usize) -> Token {
        let token = Token::new(kind, intern(kind, &self.rest()[..length]), self.span(length));
        self.offset += length;
        token
            .with(TokenFlags::STARTS_LINE, std::mem::take(&mut self.starts_line))
            .with(TokenFlags::AFTER_SPACE, std::mem::take(&mut self.after_space))
    }

    /// Skips white space and comments, but not the end of the line.
    fn skip_spaces(&mut self) {
        loop {
            self.offset += match self.rest() {
                [b' ' | b'\t' | b'\r' | b'\x0b' | b'\x0c', ..] => 1,
                rest @ [b'/', b'/', ..] => memchr::memchr(b'\n', rest).unwrap_or(rest.len()),
                [b'/', b'*', ..] => self.block_comment_length(),
                _ => return,
            };
            self.after_space = true;
        }
    }

    fn block_comment_length(&mut self) -> usize {
        let rest = self.rest();
        let is_closer = |&slash: &usize| slash >= 3 && rest[slash - 1] == b'*';
        if let Some(slash) = memchr::memchr_iter(b'/', rest).find(is_closer) {
            return slash + 1;
        }
        self.unclosed_comment = Some(self.span(2));
        self.rest().len()
    }
}

fn intern(kind: TokenKind, spelling: &[u8]) -> Symbol {
    /// Half of all tokens are punctuators, and they need no hashing.
    static PUNCTUATORS: LazyLock<Vec<Symbol>> =
        LazyLock::new(|| Punct::ALL.iter().map(|punct| Symbol::intern(punct.as_str())).collect());
    match kind {
        TokenKind::Punct(punct) if spelling.len() == 1 => PUNCTUATORS[punct as usize],
        TokenKind::Identifier if spelling.contains(&b'\\') => intern_in_utf8(spelling),
        _ => Symbol::intern_bytes(spelling),
    }
}

/// `caf\u00e9` and `café` are the same identifier.
fn intern_in_utf8(mut spelling: &[u8]) -> Symbol {
    let mut name = Vec::new();
    while let [byte, rest @ ..] = spelling {
        if let Some((letter, length)) = universal_character(spelling) {
            name.extend_from_slice(letter.encode_utf8(&mut [0; 4]).as_bytes());
            spelling = &spelling[length..];
        } else {
            name.push(*byte);
            spelling = rest;
        }
    }
    Symbol::intern_bytes(&name)
}

#[cfg(test)]
mod tests {
    use pretty_assertions::assert_eq;

    use super::*;

    /// Each token as `spelling@line:column`.
    fn lex(text: impl AsRef<[u8]>, standard: &str) -> String {
        let mut sources = SourceMap::new();
        let file = sources.add_file("a.c", text);
        let standard = Standard::named(standard).unwrap();
        let mut tokens = tokenize(&sources, file, standard, &mut Diagnostics::default());
        tokens.pop();
        let describe = |token: &Token| {
            let position = sources.position(token.span).unwrap();
            format!("{}@{}:{}", token.text, position.line, position.column)
        };
        tokens.iter().map(describe).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_splice_may_fall_inside_a_token() {
        assert_eq!(lex("a +\\\n= b\\ \r\nc // d\\\ne\nf", "gnu17"), "a@1:1 +=@1:3 bc@2:3 f@5:1");
    }

    #[test]
    fn files_as_people_save_them() {
        assert_eq!(lex(b"\xef\xbb\xbf/* caf\xe9 */\r\na\rb", "gnu17"), "a@2:1 b@3:1");
    }

    #[test]
    fn the_dialect_decides_trigraphs_and_separators() {
        assert_eq!(lex("??(x", "c17"), "[@1:1 x@1:4");
        assert_eq!(lex("??(", "gnu17"), "?@1:1 ?@1:2 (@1:3");
        assert_eq!(lex("1'000 caf\\u00e9", "c23"), "1'000@1:1 café@1:7");
    }
}
