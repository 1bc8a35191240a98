//! Attributes, in GNU's spelling `__attribute__((packed))` and in C23's `[[gnu::packed]]`.
//!
//! Both become the same [`Attribute`]. The parser does not know which attributes exist; it only
//! records each one on the declaration, type or statement that it stands beside.

use glass_lexer::TokenKind;
use glass_source::Symbol;
use nom::Parser;
use nom::combinator::{cut, opt};
use nom::multi::separated_list1;

use crate::ast::{Attribute, Expr, ExprKind, Name};
use crate::combinator::{brackets, comma_list, parentheses, token};
use crate::cursor::{Cursor, Parsed};
use crate::error::{Failure, expected};
use crate::expression::{assignment_expression, finish};
use crate::terminal::{T, Terminal};

/// ```text
/// attributes = { "__attribute__" "(" "(" attribute-list ")" ")" | "[" "[" attribute-list "]" "]" }
/// ```
pub fn attributes(mut input: Cursor) -> Parsed<Vec<Attribute>> {
    let mut all = Vec::new();
    while input.at_attribute() {
        let (rest, list) = match input.peek() {
            Terminal::Attribute => cut(double_parentheses).parse(input.advance())?,
            _ => brackets(input, |input| brackets(input, attribute_list))?,
        };
        all.extend(list);
        input = rest;
    }
    Ok((input, all))
}

/// Parses attributes, adds them to `list` and returns the rest of the input.
pub fn attributes_into<'a>(
    input: Cursor<'a>,
    list: &mut Vec<Attribute>,
) -> Result<Cursor<'a>, Failure> {
    let (input, more) = attributes(input)?;
    list.extend(more);
    Ok(input)
}

fn double_parentheses(input: Cursor) -> Parsed<Vec<Attribute>> {
    parentheses(input, |input| parentheses(input, attribute_list))
}

/// ```text
/// attribute-list = [ attribute ] { "," [ attribute ] }
/// ```
fn attribute_list(input: Cursor) -> Parsed<Vec<Attribute>> {
    let (input, list) = separated_list1(token(T![,]), opt(attribute)).parse(input)?;
    Ok((input, list.into_iter().flatten().collect()))
}

/// ```text
/// attribute = [ word "::" ] word [ "(" [ argument { "," argument } ] ")" ]
/// ```
fn attribute(start: Cursor) -> Parsed<Attribute> {
    let (mut input, mut name) = word(start)?;
    if input.at(T![:]) && input.advance().at(T![:]) {
        let vendor = name.symbol;
        (input, name) = cut(word).parse(input.advance().advance())?;
        if vendor.as_str() != "gnu" {
            return foreign_attribute(
                start,
                Symbol::intern(&format!("{vendor}::{}", name.symbol)),
                input,
            );
        }
    }
    let (input, arguments) = opt(|input| parentheses(input, comma_list(argument))).parse(input)?;
    let arguments = arguments.unwrap_or_default();
    Ok((input, Attribute { name, arguments, span: start.span_until(input) }))
}

/// Another compiler's attribute keeps its prefix, and its arguments may be any tokens at all.
fn foreign_attribute<'a>(
    start: Cursor<'a>,
    symbol: Symbol,
    input: Cursor<'a>,
) -> Parsed<'a, Attribute> {
    let name = Name { symbol, span: start.span_until(input) };
    let input = if input.at(T!['(']) { input.past_group() } else { input };
    Ok((input, Attribute { name, arguments: Vec::new(), span: start.span_until(input) }))
}

/// A name or a keyword (`const` is an attribute too), without its protective underscores.
fn word(input: Cursor) -> Parsed<Name> {
    if input.token().kind != TokenKind::Identifier {
        return expected(input, "an attribute");
    }
    let mut name = input.name();
    if let Some(bare) = name.symbol.as_str().strip_prefix("__").and_then(|s| s.strip_suffix("__")) {
        name.symbol = Symbol::intern(bare);
    }
    Ok((input.advance(), name))
}

/// ```text
/// argument = name | assignment-expression
/// ```
///
/// A lone name is only a word to the attribute, even if a typedef has the same spelling.
fn argument(input: Cursor) -> Parsed<Expr> {
    if input.at(Terminal::Identifier) && matches!(input.advance().peek(), T![,] | T![')']) {
        return finish(input, input.advance(), ExprKind::Name(input.name()));
    }
    assignment_expression(input)
}
