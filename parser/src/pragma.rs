//! Pragmas stand outside the grammar: one may come between any two tokens. They are taken out of
//! the token list beforehand, and the parser asks what was in force at a given token.

use glass_lexer::{Pragma, Token, Visibility};

use crate::ast::Name;

/// The settings that pragmas control.
#[derive(Clone, Copy, Default)]
pub struct PragmaState {
    pub pack: Option<u32>,
    pub visibility: Option<Visibility>,
}

/// The pragmas of one translation unit.
#[derive(Default)]
pub struct Pragmas {
    /// Each new state, with the number of the first token that it holds for.
    changes: Vec<(usize, PragmaState)>,
    pub weak_names: Vec<Name>,
}

impl Pragmas {
    /// Notes a pragma that comes just before the token numbered `position`.
    pub fn record(&mut self, position: usize, pragma: Pragma, token: &Token) {
        let mut state = self.state_at(position);
        match pragma {
            Pragma::Pack(bytes) => state.pack = (bytes != 0).then_some(u32::from(bytes)),
            Pragma::Visibility(visibility) => state.visibility = visibility,
            Pragma::Weak => self.weak_names.push(Name { symbol: token.text, span: token.span }),
            Pragma::Verbatim => {}
        }
        self.changes.push((position, state));
    }

    /// The settings at the token numbered `position`.
    pub fn state_at(&self, position: usize) -> PragmaState {
        let earlier = self.changes.partition_point(|&(start, _)| start <= position);
        self.changes[..earlier].last().map(|&(_, state)| state).unwrap_or_default()
    }
}
