//! Primary expressions: the leaves of an expression, and the forms that bring their own brackets.
//!
//! Most builtins look like calls and are parsed as calls. Those here take a type as an argument,
//! which no call can.

use nom::Parser;
use nom::combinator::cut;
use nom::multi::{many0, many1, separated_list1};
use nom::sequence::{preceded, separated_pair};

use crate::ast::{Designator, Expr, ExprKind, GenericAssociation, StringLiteral};
use crate::combinator::{brackets, name, parentheses, spanned, token};
use crate::cursor::{Cursor, Parsed};
use crate::declarator::type_name;
use crate::error::expected;
use crate::expression::{assignment_expression, expression, finish};
use crate::statement::block;
use crate::terminal::{T, Terminal};

/// ```text
/// primary-expression = name | number | character | string | "true" | "false" | "nullptr"
///                    | "(" expression ")" | "(" block ")"
///                    | generic-selection | va-arg | offsetof | types-compatible
/// ```
pub fn primary_expression(start: Cursor) -> Parsed<Expr> {
    let next = start.advance();
    let (input, kind) = match start.peek() {
        Terminal::Identifier if !start.at_typedef_name() => (next, ExprKind::Name(start.name())),
        Terminal::Number => (next, ExprKind::Number(start.token())),
        Terminal::Character => (next, ExprKind::Character(start.token())),
        Terminal::String => string_literal.map(ExprKind::String).parse(start)?,
        Terminal::True => (next, ExprKind::Bool(true)),
        Terminal::False => (next, ExprKind::Bool(false)),
        Terminal::Nullptr => (next, ExprKind::Nullptr),
        T!['('] if next.at(T!['{']) => {
            parentheses(start, block.map(Box::new).map(ExprKind::Statements))?
        }
        T!['('] => parentheses(start, expression.map(Box::new).map(ExprKind::Parenthesized))?,
        Terminal::Generic => cut(generic_selection).parse(next)?,
        Terminal::VaArg => cut(va_arg).parse(next)?,
        Terminal::ConvertVector => cut(convert_vector).parse(next)?,
        Terminal::Offsetof => cut(offsetof).parse(next)?,
        Terminal::TypesCompatible => cut(types_compatible).parse(next)?,
        _ => return expected(start, "an expression"),
    };
    finish(start, input, kind)
}

/// ```text
/// string = string-token { string-token }
/// ```
pub fn string_literal(input: Cursor) -> Parsed<StringLiteral> {
    spanned(many1(token(Terminal::String)))
        .map(|(pieces, span)| StringLiteral { pieces, span })
        .parse(input)
}

/// ```text
/// generic-selection = "_Generic" "(" assignment-expression "," association { "," association } ")"
/// ```
fn generic_selection(input: Cursor) -> Parsed<ExprKind> {
    let associations = separated_list1(token(T![,]), cut(association));
    let (input, (controlling, associations)) =
        parentheses(input, separated_pair(assignment_expression, token(T![,]), associations))?;
    Ok((input, ExprKind::Generic(Box::new(controlling), associations)))
}

/// ```text
/// association = ( type-name | "default" ) ":" assignment-expression
/// ```
fn association(start: Cursor) -> Parsed<GenericAssociation> {
    let (input, type_name) = match start.peek() {
        Terminal::Default => (start.advance(), None),
        _ => type_name.map(Some).parse(start)?,
    };
    let (input, value) = preceded(token(T![:]), assignment_expression).parse(input)?;
    Ok((input, GenericAssociation { type_name, value, span: start.span_until(input) }))
}

/// ```text
/// va-arg = "__builtin_va_arg" "(" assignment-expression "," type-name ")"
/// ```
fn va_arg(input: Cursor) -> Parsed<ExprKind> {
    let (input, (list, of)) =
        parentheses(input, separated_pair(assignment_expression, token(T![,]), type_name))?;
    Ok((input, ExprKind::VaArg(Box::new(list), Box::new(of))))
}

/// ```text
/// convert-vector = "__builtin_convertvector" "(" assignment-expression "," type-name ")"
/// ```
fn convert_vector(input: Cursor) -> Parsed<ExprKind> {
    let (input, (vector, to)) =
        parentheses(input, separated_pair(assignment_expression, token(T![,]), type_name))?;
    Ok((input, ExprKind::ConvertVector(Box::new(vector), Box::new(to))))
}

/// ```text
/// offsetof = "__builtin_offsetof" "(" type-name "," name { "." name | "[" expression "]" } ")"
/// ```
fn offsetof(input: Cursor) -> Parsed<ExprKind> {
    let member = preceded(token(T![.]), cut(name)).map(Designator::Member);
    let index = (|input| brackets(input, expression)).map(Designator::Index);
    let (input, (record, _, first, mut path)) =
        parentheses(input, (type_name, token(T![,]), name, many0(member.or(index))))?;
    path.insert(0, Designator::Member(first));
    Ok((input, ExprKind::Offsetof(Box::new(record), path)))
}

/// ```text
/// types-compatible = "__builtin_types_compatible_p" "(" type-name "," type-name ")"
/// ```
fn types_compatible(input: Cursor) -> Parsed<ExprKind> {
    let (input, (left, right)) =
        parentheses(input, separated_pair(type_name, token(T![,]), type_name))?;
    Ok((input, ExprKind::TypesCompatible(Box::new(left), Box::new(right))))
}
