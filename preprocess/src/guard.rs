//! Noticing include guards.
//!
//! ```text
//! #ifndef LIST_H
//! ...
//! #endif
//! ```
//!
//! If that is all there is to a file, reading it again while `LIST_H` is defined would yield
//! nothing. The system's headers include each other hundreds of times, so not even opening the file
//! is the largest saving that a preprocessor can make.

use glass_lexer::Token;
use glass_source::Symbol;

use crate::conditional::{Conditional, Test};

/// What is known of a file's guard, from the part that has been read.
#[derive(Clone, Copy)]
pub enum Guard {
    NothingRead,
    /// Everything so far is inside one test that this name is not defined.
    Candidate(Symbol),
    RuledOut,
}

impl Guard {
    /// Notes something that is outside every conditional.
    pub fn rule_out(&mut self) {
        *self = Guard::RuledOut;
    }

    /// Notes a conditional directive, met while `depth` conditionals are open.
    pub fn observe(&mut self, conditional: Conditional, line: &[Token], depth: usize) {
        *self = match (*self, conditional, depth) {
            (Guard::NothingRead, Conditional::If(test), 0) => {
                tested_for_absence(test, line).map_or(Guard::RuledOut, Guard::Candidate)
            }
            (_, _, 0) | (_, Conditional::Elif(_) | Conditional::Else, 1) => Guard::RuledOut,
            _ => *self,
        }
    }

    /// The guard of a file that has been read to its end.
    pub fn name(self) -> Option<Symbol> {
        if let Guard::Candidate(name) = self { Some(name) } else { None }
    }
}

/// The name in `#ifndef NAME`, `#if !defined NAME` or `#if !defined(NAME)`.
fn tested_for_absence(test: Test, line: &[Token]) -> Option<Symbol> {
    let words: Vec<&str> = line.iter().map(|token| token.text.as_str()).collect();
    match (test, &words[..]) {
        (Test::Undefined, [name])
        | (Test::Expression, ["!", "defined", name] | ["!", "defined", "(", name, ")"]) => {
            Some(Symbol::intern(name))
        }
        _ => None,
    }
}
