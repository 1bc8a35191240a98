//! How much work a program may ask of the preprocessor.
//!
//! Thirty short macros that each use the one before twice make a billion tokens. The limits are far
//! above what real programs need, and turn such a file into a prompt error.

use glass_source::{Diagnostic, Span};

use crate::reader::Preprocessor;

/// How deeply `#include` may nest.
pub const INCLUDE_DEPTH_LIMIT: usize = 200;
/// How many files one compilation may open.
pub const INCLUDE_COUNT_LIMIT: usize = 100_000;
/// How deeply macro calls may nest in arguments, and parentheses in `#if`.
pub const NESTING_LIMIT: usize = 1_000;
/// How many tokens one use of a macro may go through. Text made by `#` or `##` counts by the byte.
pub const EXPANSION_LIMIT: usize = 10_000_000;
/// The same, for all uses together.
pub const GROWTH_LIMIT: usize = 40_000_000;

/// How near to the limits the preprocessor is.
#[derive(Default)]
pub struct Usage {
    pub files_opened: usize,
    pub nesting: usize,
    /// The tokens made so far, and how many of them were made before the current use of a macro.
    pub growth: usize,
    pub growth_before_use: usize,
}

impl Preprocessor<'_> {
    /// Counts `amount` tokens made by the macro that is used at `call`.
    pub fn grow(&mut self, amount: usize, call: Span) {
        self.usage.growth += amount;
        let message = if self.usage.growth - self.usage.growth_before_use > EXPANSION_LIMIT {
            format!("this macro grows past the limit of {EXPANSION_LIMIT} tokens")
        } else if self.usage.growth > GROWTH_LIMIT {
            format!("the macros of this file grow past the limit of {GROWTH_LIMIT} tokens")
        } else {
            return;
        };
        self.stop(Diagnostic::error(call, message));
    }
}
