//! The types that have tags: structs, unions and enumerations.
//!
//! Tags and members have name spaces of their own, so they never hide a typedef name and the
//! parser need not remember them. Enumerators are ordinary names, and do.

use nom::Parser;
use nom::combinator::{cut, opt};
use nom::multi::separated_list1;
use nom::sequence::preceded;

use crate::ast::{
    EnumSpecifier, Enumerator, MemberDeclaration, MemberDeclarator, RecordKind, RecordSpecifier,
    TypeName,
};
use crate::attribute::{attributes, attributes_into};
use crate::combinator::{braced_list, braces, name, token};
use crate::cursor::{Cursor, Parsed};
use crate::declaration::static_assert;
use crate::declarator::{Naming, declarator, empty_declarator};
use crate::error::{expected, note_extension};
use crate::expression::constant_expression;
use crate::limits::nested;
use crate::recovery::{items, semicolon};
use crate::scope::NameKind;
use crate::specifier::specifiers;
use crate::terminal::{T, Terminal};

/// ```text
/// record-specifier = ( "struct" | "union" ) attributes
///                    ( name | [ name ] "{" { member-declaration } "}" attributes )
/// ```
pub fn record_specifier(start: Cursor, kind: RecordKind) -> Parsed<RecordSpecifier> {
    let (input, (mut attributes, tag)) = (attributes, opt(name)).parse(start.advance())?;
    let (mut input, members) =
        opt(|input| braces(input, |input| items(input, member_declaration))).parse(input)?;
    let (span, pack) = (start.span_until(input), input.previous().pragmas().pack);
    if members.is_some() {
        input = attributes_into(input, &mut attributes)?;
    } else if tag.is_none() {
        return expected(input, "a tag or `{`");
    }
    let members = members.map(|members| members.into_iter().flatten().collect());
    Ok((input, RecordSpecifier { kind, tag, members, attributes, pack, span }))
}

/// ```text
/// member-declaration = specifiers [ member { "," member } ] ";" | static-assert | ";"
/// ```
fn member_declaration(start: Cursor) -> Parsed<Option<MemberDeclaration>> {
    match start.peek() {
        T![;] => {
            note_extension(start, "an extra `;` among the members");
            return Ok((start.advance(), None));
        }
        Terminal::StaticAssert => {
            return static_assert.map(MemberDeclaration::StaticAssert).map(Some).parse(start);
        }
        _ => {}
    }
    let (input, specifiers) = specifiers(start, "a member")?;
    let (input, declarators) = match input.peek() {
        T![;] => (input, Vec::new()),
        _ => separated_list1(token(T![,]), cut(member)).parse(input)?,
    };
    let (input, ()) = semicolon(input)?;
    let span = start.span_until(input);
    Ok((input, Some(MemberDeclaration::Members { specifiers, declarators, span })))
}

/// ```text
/// member = declarator | [ declarator ] ":" constant-expression attributes
/// ```
fn member(input: Cursor) -> Parsed<MemberDeclarator> {
    let (input, mut declarator) = match input.peek() {
        T![:] => (input, empty_declarator(input)),
        _ => declarator(input, Naming::Required)?,
    };
    let (input, width) = opt(preceded(token(T![:]), cut(constant_expression))).parse(input)?;
    let input = attributes_into(input, &mut declarator.attributes)?;
    Ok((input, MemberDeclarator { declarator, width }))
}

/// ```text
/// enum-specifier = "enum" attributes [ name ] [ ":" specifiers ]
///                  [ "{" enumerator { "," enumerator } [ "," ] "}" attributes ]
/// ```
pub fn enum_specifier(start: Cursor) -> Parsed<EnumSpecifier> {
    let (input, (mut attributes, tag, underlying)) =
        (attributes, opt(name), underlying_type).parse(start.advance())?;
    if input.at(T!['{']) && input.advance().at(T!['}']) {
        return expected(input.advance(), "an enumerator");
    }
    let (mut input, enumerators) = opt(|input| braced_list(input, enumerator)).parse(input)?;
    let span = start.span_until(input);
    if enumerators.is_some() {
        input = attributes_into(input, &mut attributes)?;
    } else if tag.is_none() {
        return expected(input, "a tag or `{`");
    }
    Ok((input, EnumSpecifier { tag, underlying, enumerators, attributes, span }))
}

/// The colon belongs to the enumeration only if a type follows: `enum color : 2` is a bit-field.
fn underlying_type(input: Cursor) -> Parsed<Option<TypeName>> {
    if !(input.at(T![:]) && input.advance().at_specifier()) {
        return Ok((input, None));
    }
    let (input, specifiers) = nested(input.advance(), |input| specifiers(input, "a type"))?;
    let span = specifiers.span;
    Ok((input, Some(TypeName { specifiers, declarator: empty_declarator(input), span })))
}

/// ```text
/// enumerator = name attributes [ "=" constant-expression ]
/// ```
fn enumerator(input: Cursor) -> Parsed<Enumerator> {
    let value = opt(preceded(token(T![=]), cut(constant_expression)));
    let (input, (name, attributes, value)) = (name, attributes, value).parse(input)?;
    input.declare(Some(name), NameKind::Ordinary);
    Ok((input, Enumerator { name, attributes, value }))
}
