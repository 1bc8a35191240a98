//! The small parsers that the grammar is built from: one token, a list, a pair of brackets.
//!
//! nom tells two kinds of failure apart. An *error* means "this is not here; try something else",
//! and `opt` and the list combinators swallow it. A *failure* means "this is here, and it is
//! wrong", and nothing swallows it. `cut` turns the first into the second.
//!
//! Every parser in this crate keeps one promise where it is used as an option: it gives an error
//! only if it has consumed nothing. Then the parser never backtracks, and the token that it blames
//! is the first one that cannot be right. Without the `cut` in [`comma_list`], `f(1, 2 +)` would
//! quietly end its list after the `1`, and complain about the comma.

use glass_lexer::Token;
use glass_source::Span;
use nom::Parser;
use nom::combinator::{cut, opt};
use nom::multi::many0;
use nom::sequence::preceded;

use crate::ast::Name;
use crate::cursor::{Cursor, Parsed};
use crate::error::{Problem, SyntaxError, expected};
use crate::limits::nested;
use crate::terminal::{T, Terminal};

/// A nom parser that reads tokens and gives a `T`.
pub trait Rule<'a, T>: Parser<Cursor<'a>, Output = T, Error = SyntaxError> {}

impl<'a, T, P: Parser<Cursor<'a>, Output = T, Error = SyntaxError>> Rule<'a, T> for P {}

/// Exactly this terminal.
pub fn token<'a>(terminal: Terminal) -> impl Rule<'a, Token> {
    move |input: Cursor<'a>| match input.at(terminal) {
        true => Ok((input.advance(), input.token())),
        false => Err(nom::Err::Error(SyntaxError::new(input, Problem::Missing(terminal)))),
    }
}

/// Any identifier, even one that a typedef has declared.
pub fn name(input: Cursor) -> Parsed<Name> {
    match input.peek() {
        Terminal::Identifier => Ok((input.advance(), input.name())),
        _ => expected(input, "a name"),
    }
}

/// What `inner` gives, and the span of the tokens that it read.
pub fn spanned<'a, T>(mut inner: impl Rule<'a, T>) -> impl Rule<'a, (T, Span)> {
    move |start: Cursor<'a>| {
        let (input, value) = inner.parse(start)?;
        Ok((input, (value, start.span_until(input))))
    }
}

/// ```text
/// [ element { "," element } ]
/// ```
pub fn comma_list<'a, T>(element: fn(Cursor<'a>) -> Parsed<'a, T>) -> impl Rule<'a, Vec<T>> {
    move |input: Cursor<'a>| {
        let (input, Some(first)) = opt(element).parse(input)? else {
            return Ok((input, Vec::new()));
        };
        let (input, mut list) = many0(preceded(token(T![,]), cut(element))).parse(input)?;
        list.insert(0, first);
        Ok((input, list))
    }
}

/// ```text
/// "{" [ element { "," element } [ "," ] ] "}"
/// ```
pub fn braced_list<'a, T>(input: Cursor<'a>, mut element: impl Rule<'a, T>) -> Parsed<'a, Vec<T>> {
    braces(input, move |mut input: Cursor<'a>| {
        let mut list = Vec::new();
        while !input.at(T!['}']) {
            let (rest, value) = element.parse(input)?;
            list.push(value);
            if !rest.at(T![,]) {
                return Ok((rest, list));
            }
            input = rest.advance();
        }
        Ok((input, list))
    })
}

/// `"(" inner ")"`
pub fn parentheses<'a, T>(input: Cursor<'a>, inner: impl Rule<'a, T>) -> Parsed<'a, T> {
    enclosed(input, T!['('], inner, T![')'])
}

/// `"[" inner "]"`
pub fn brackets<'a, T>(input: Cursor<'a>, inner: impl Rule<'a, T>) -> Parsed<'a, T> {
    enclosed(input, T!['['], inner, T![']'])
}

/// `"{" inner "}"`
pub fn braces<'a, T>(input: Cursor<'a>, inner: impl Rule<'a, T>) -> Parsed<'a, T> {
    enclosed(input, T!['{'], inner, T!['}'])
}

/// `open inner close`. The opening token commits the parser, counts as a level of nesting, and is
/// pointed at if its partner is missing.
pub fn enclosed<'a, T>(
    start: Cursor<'a>,
    open: Terminal,
    inner: impl Rule<'a, T>,
    close: Terminal,
) -> Parsed<'a, T> {
    let (input, _) = token(open).parse(start)?;
    let (input, value) = nested(input, cut(inner))?;
    if !input.at(close) {
        let problem = Problem::Unclosed { opening: start.span(), open, close };
        return Err(nom::Err::Failure(SyntaxError::new(input, problem)));
    }
    Ok((input.advance(), value))
}
