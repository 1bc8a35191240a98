//! How deep a program may nest.
//!
//! The parser, and every stage that walks its tree, recurses once for each level of the tree.
//! Bounding the tree's height here is what keeps all of them from overflowing the stack.
//!
//! Brackets are not the only way to grow tall: `a + b + c + …` has none, and each `+` is a level.
//! Generated code has such chains, and a level of them needs little stack, so they have a much
//! higher limit of their own.

use std::cell::Cell;
use std::fmt;

use crate::combinator::Rule;
use crate::cursor::{Cursor, Parsed};
use crate::error::{Failure, Problem, SyntaxError};

/// How deeply brackets and statements may nest, and how many steps a declarator may have.
pub const NESTING_LIMIT: usize = 1_000;

/// How many operators one expression may chain together.
pub const OPERATOR_LIMIT: usize = 50_000;

/// One of the limits.
#[derive(Clone, Copy, Debug)]
pub enum Limit {
    Nesting,
    Operators,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Limit::Nesting => {
                write!(f, "this nests deeper than the limit of {NESTING_LIMIT} levels")
            }
            Limit::Operators => {
                write!(
                    f,
                    "this expression chains more than the limit of {OPERATOR_LIMIT} operators"
                )
            }
        }
    }
}

/// How near to the limits the parser is.
#[derive(Default)]
pub struct Limits {
    /// The brackets and statements that are open.
    nesting: Cell<usize>,
    /// The operators read so far in the expressions that are open.
    operators: Cell<usize>,
    /// The same, plus those of the tallest part of the current expression that is finished.
    height: Cell<usize>,
}

/// Runs `inner` one level of nesting deeper.
pub fn nested<'a, T>(input: Cursor<'a>, mut inner: impl Rule<'a, T>) -> Parsed<'a, T> {
    let nesting = &input.context.limits.nesting;
    let outer = nesting.get();
    check(input, outer < NESTING_LIMIT, Limit::Nesting)?;
    nesting.set(outer + 1);
    let result = inner.parse(input);
    nesting.set(outer);
    result
}

/// Runs `inner`, whose operators do not add to those of its siblings: in `f(a + b, c + d)`, only
/// the taller argument makes the call taller.
pub fn subexpression<'a, T>(input: Cursor<'a>, mut inner: impl Rule<'a, T>) -> Parsed<'a, T> {
    let Limits { operators, height, .. } = &input.context.limits;
    let outer_operators = operators.get();
    let outer_height = height.replace(outer_operators);
    let result = inner.parse(input);
    operators.set(outer_operators);
    height.update(|inner_height| inner_height.max(outer_height));
    result
}

/// Counts the operator at `input`.
pub fn count_operator(input: Cursor) -> Result<(), Failure> {
    let Limits { operators, height, .. } = &input.context.limits;
    operators.update(|count| count + 1);
    height.update(|count| count + 1);
    check(input, height.get() <= OPERATOR_LIMIT, Limit::Operators)
}

/// The steps of a declarator are a flat list here, but each becomes a level of its type.
pub fn check_derivations(declarator: Cursor, count: usize) -> Result<(), Failure> {
    check(declarator, count <= NESTING_LIMIT, Limit::Nesting)
}

fn check(input: Cursor, is_within: bool, limit: Limit) -> Result<(), Failure> {
    match is_within {
        true => Ok(()),
        false => Err(nom::Err::Failure(SyntaxError::new(input, Problem::Exceeds(limit)))),
    }
}
