//! GNU inline assembly. To the parser an `asm` is strings and expressions between colons; what
//! the strings mean is the back end's business.

use nom::Parser;
use nom::combinator::{cut, opt};
use nom::sequence::preceded;

use crate::ast::{Asm, AsmOperand, StringLiteral};
use crate::combinator::{Rule, brackets, comma_list, name, parentheses, token};
use crate::cursor::{Cursor, Parsed};
use crate::expression::expression;
use crate::primary::string_literal;
use crate::terminal::{T, Terminal};

/// ```text
/// assembly-string = "asm" "(" string ")"
/// ```
pub fn assembly_string(input: Cursor) -> Parsed<StringLiteral> {
    preceded(token(Terminal::Asm), cut(|input| parentheses(input, string_literal))).parse(input)
}

/// ```text
/// assembly = "asm" { "volatile" | "inline" | "goto" }
///            "(" string [ ":" operands [ ":" operands [ ":" clobbers [ ":" labels ] ] ] ] ")"
/// ```
pub fn assembly(keyword: Cursor) -> Parsed<Asm> {
    let mut input = keyword.advance();
    let mut is_volatile = false;
    while matches!(input.peek(), Terminal::Volatile | Terminal::Inline | Terminal::Goto) {
        is_volatile |= input.at(Terminal::Volatile);
        input = input.advance();
    }
    parentheses(input, |input| {
        let (input, template) = string_literal(input)?;
        let is_extended = input.at(T![:]);
        let (input, (outputs, inputs, clobbers, labels)) =
            (section(operand), section(operand), section(string_literal), section(name))
                .parse(input)?;
        Ok((input, Asm { template, is_volatile, is_extended, outputs, inputs, clobbers, labels }))
    })
}

/// A colon and a list, or nothing.
fn section<'a, T>(element: fn(Cursor<'a>) -> Parsed<'a, T>) -> impl Rule<'a, Vec<T>> {
    opt(preceded(token(T![:]), comma_list(element))).map(Option::unwrap_or_default)
}

/// ```text
/// operand = [ "[" name "]" ] string "(" expression ")"
/// ```
fn operand(input: Cursor) -> Parsed<AsmOperand> {
    let value = cut(|input| parentheses(input, expression));
    (opt(|input| brackets(input, name)), string_literal, value)
        .map(|(name, constraint, value)| AsmOperand { name, constraint, value })
        .parse(input)
}
