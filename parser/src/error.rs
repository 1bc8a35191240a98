//! Syntax errors, and how they become messages.
//!
//! `opt` makes and discards an error at almost every token, so an error is a few plain words with
//! no allocation. Text is put together only for the ones that reach the user.

use glass_lexer::{Token, TokenKind};
use glass_source::{Diagnostic, Span, Warning};
use nom::error::{ErrorKind, ParseError};

use crate::cursor::{Context, Cursor, Parsed};
use crate::limits::Limit;
use crate::terminal::{T, Terminal};

/// Misspelt, these look like the name of a type, or like a whole statement that lacks its `;`.
const OTHER_KEYWORDS: [&str; 7] =
    ["return", "else", "case", "struct", "static", "const", "typedef"];

/// A syntax error as nom passes it around.
pub type Failure = nom::Err<SyntaxError>;

/// Why parsing stopped, and at which token.
#[derive(Clone, Copy, Debug)]
pub struct SyntaxError {
    pub position: usize,
    pub problem: Problem,
}

/// What is wrong with a token.
#[derive(Clone, Copy, Debug)]
pub enum Problem {
    /// It should have been this terminal.
    Missing(Terminal),
    /// It should have started this, such as "an expression".
    Expected(&'static str),
    /// It should have closed a bracket.
    Unclosed { opening: Span, open: Terminal, close: Terminal },
    /// It starts a well-known mistake, with a message of its own.
    Refused(&'static str),
    /// It goes past a limit.
    Exceeds(Limit),
}

/// Says that `what` does not start here. The caller may try something else.
pub fn expected<'a, T>(input: Cursor<'a>, what: &'static str) -> Parsed<'a, T> {
    Err(nom::Err::Error(SyntaxError::new(input, Problem::Expected(what))))
}

/// Fails for good with `message`.
pub fn refuse<'a, T>(input: Cursor<'a>, message: &'static str) -> Parsed<'a, T> {
    Err(nom::Err::Failure(SyntaxError::new(input, Problem::Refused(message))))
}

/// The error for a keyword that names a type which this compiler lacks.
pub fn unsupported_type(word: &Token) -> Option<Diagnostic> {
    let keywords = ["_BitInt", "_Decimal32", "_Decimal64", "_Decimal128", "_Imaginary"];
    let keyword = keywords.into_iter().find(|&keyword| word.text == keyword)?;
    Some(Diagnostic::error(word.span, format!("`{keyword}` is not supported")))
}

/// Notes, for `-pedantic`, that the next token is where the program leaves ISO C's grammar.
pub fn note_extension(input: Cursor, what: &str) {
    let message = format!("ISO C does not allow {what}");
    let warning = Diagnostic::warning(Warning::Pedantic, input.span(), message);
    input.context.warnings.borrow_mut().push(warning);
}

/// Reports that the next token is used as a type and is none. Parsing goes on as if it were.
pub fn report_unknown_type(input: Cursor) {
    if input.context.has_too_many_errors() {
        return;
    }
    let name = input.name();
    let message = match input.at_undeclared_name() {
        true => format!("unknown type `{}`", name.symbol),
        false => format!("`{}` is not a type here", name.symbol),
    };
    let scopes = input.context.scopes.borrow();
    let keywords = ["void", "char", "short", "int", "long", "float", "double", "unsigned"];
    let candidates = keywords.into_iter().chain(OTHER_KEYWORDS).chain(scopes.typedef_names());
    let error = Diagnostic::error(name.span, message);
    input.context.errors.borrow_mut().push(error.with_suggestion(name.symbol.as_str(), candidates));
}

impl SyntaxError {
    /// `problem`, at the next token of `input`.
    pub fn new(input: Cursor, problem: Problem) -> SyntaxError {
        SyntaxError { position: input.index(), problem }
    }

    /// Adds this error to those that the user will see.
    pub fn report(self, context: &Context) {
        let diagnostic = self.diagnostic(context.cursor_at(self.position));
        context.errors.borrow_mut().push(diagnostic);
    }

    fn undeclared_word_before(self, input: Cursor) -> Option<&'static str> {
        let previous = input.context.cursor_at(self.position.checked_sub(1)?);
        (previous.at_undeclared_name() && !input.starts_line())
            .then(|| previous.token().text.as_str())
    }

    fn diagnostic(self, input: Cursor) -> Diagnostic {
        // The end of the file is no place to look at, and a missing `;` belongs on the line before.
        let is_gap = input.at(Terminal::End) || matches!(self.problem, Problem::Missing(T![;]));
        let span = if is_gap { input.previous_span().after() } else { input.span() };
        let expected = |what: &str| {
            Diagnostic::error(span, format!("expected {what}, found {}", found(input)))
        };
        match self.problem {
            Problem::Missing(T![;]) if let Some(word) = self.undeclared_word_before(input) => {
                expected("`;`").with_suggestion(word, OTHER_KEYWORDS)
            }
            Problem::Missing(terminal) => expected(&describe(terminal)),
            Problem::Expected(what) => expected(what),
            Problem::Unclosed { opening, open, close } => expected(&describe(close))
                .with_label(opening, format!("to match this {}", describe(open))),
            Problem::Refused(message) => Diagnostic::error(span, message),
            Problem::Exceeds(limit) => Diagnostic::error(span, limit.to_string()),
        }
    }
}

fn found(input: Cursor) -> String {
    let token = input.token();
    match (input.peek(), token.kind) {
        (Terminal::End, _) => "the end of the file".to_owned(),
        (Terminal::String, _) => "a string".to_owned(),
        _ if input.at_typedef_name() => format!("the type `{}`", token.text),
        (Terminal::Identifier, _) => format!("`{}`", token.text),
        (_, TokenKind::Identifier) => format!("the keyword `{}`", token.text),
        _ => format!("`{}`", token.text),
    }
}

fn describe(terminal: Terminal) -> String {
    match terminal {
        Terminal::Punct(punct) => format!("`{punct}`"),
        Terminal::String => "a string".to_owned(),
        keyword => format!("`{keyword:?}`").to_lowercase(),
    }
}

impl ParseError<Cursor<'_>> for SyntaxError {
    fn from_error_kind(input: Cursor, _: ErrorKind) -> SyntaxError {
        SyntaxError::new(input, Problem::Expected("something else"))
    }

    /// The innermost parser knows best what was expected.
    fn append(_: Cursor, _: ErrorKind, inner: SyntaxError) -> SyntaxError {
        inner
    }
}
