//! Initializers. The parser records braces and designators as written; which subobject each
//! value lands in depends on types, so the type checker works that out.

use nom::Parser;
use nom::combinator::{cut, opt};
use nom::multi::many0;
use nom::sequence::preceded;

use crate::ast::{Designator, Initializer, InitializerItem, InitializerList};
use crate::combinator::{braced_list, brackets, name, token};
use crate::cursor::{Cursor, Parsed};
use crate::expression::{assignment_expression, constant_expression};
use crate::terminal::{T, Terminal};

/// ```text
/// initializer = assignment-expression | initializer-list
/// ```
pub fn initializer(input: Cursor) -> Parsed<Initializer> {
    match input.peek() {
        T!['{'] => initializer_list.map(Initializer::List).parse(input),
        _ => assignment_expression.map(Initializer::Expr).parse(input),
    }
}

/// ```text
/// initializer-list = "{" [ item { "," item } [ "," ] ] "}"
/// item             = [ designation ] initializer
/// ```
pub fn initializer_list(start: Cursor) -> Parsed<InitializerList> {
    let item = (designation, initializer)
        .map(|(designators, value)| InitializerItem { designators, value });
    let (input, items) = braced_list(start, item)?;
    Ok((input, InitializerList { items, span: start.span_until(input) }))
}

/// ```text
/// designation = designator { designator } "="
/// ```
///
/// GNU C also takes its older spellings, `member: value` and `[index] value`.
fn designation(input: Cursor) -> Parsed<Vec<Designator>> {
    match input.peek() {
        Terminal::Identifier if input.advance().at(T![:]) => {
            Ok((input.advance().advance(), vec![Designator::Member(input.name())]))
        }
        T![.] | T!['['] => {
            let (input, designators) = many0(designator).parse(input)?;
            let (input, _) = match designators[..] {
                [Designator::Index(_) | Designator::Range(..)] => opt(token(T![=])).parse(input)?,
                _ => token(T![=]).map(Some).parse(input)?,
            };
            Ok((input, designators))
        }
        _ => Ok((input, Vec::new())),
    }
}

/// ```text
/// designator = "." name | "[" constant-expression [ "..." constant-expression ] "]"
/// ```
fn designator(input: Cursor) -> Parsed<Designator> {
    if input.at(T![.]) {
        return cut(name).map(Designator::Member).parse(input.advance());
    }
    let last = opt(preceded(token(T![...]), cut(constant_expression)));
    Ok(match brackets(input, (constant_expression, last))? {
        (input, (index, None)) => (input, Designator::Index(index)),
        (input, (first, Some(last))) => (input, Designator::Range(first, last)),
    })
}
