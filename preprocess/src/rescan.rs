//! Replacing macros, and scanning the replacement again (C17 6.10.3.4).
//!
//! A replacement is pushed back onto the front of the input, so that the macros in it are found by
//! the same loop, and may even take their arguments from what follows it.
//!
//! That alone would never end for `#define x x + 1`. So a macro is switched off until the last token
//! of its replacement has been passed. If its name turns up meanwhile, that token is *painted*, and
//! is never replaced, wherever it may be copied later.
//!
//! ```text
//! #define a b + 1
//! #define b a * 2
//!
//! input         switched off
//! a ;
//! b + 1 ;       a
//! a * 2 + 1 ;   a b           this `a` is painted, and stays
//! ```

use std::rc::Rc;

use glass_lexer::{Punct, Token, TokenFlags, TokenKind};
use glass_source::Diagnostic;

use crate::NESTING_LIMIT;
use crate::arguments::Call;
use crate::definition::{Body, Macro};
use crate::reader::{Preprocessor, end_token};

/// The tokens that have been pushed back, and come before the rest of the file.
#[derive(Default)]
pub struct Pending {
    /// The next token is the last.
    tokens: Vec<Token>,
    /// The macros that are switched off, each with the number of tokens under its replacement.
    expanding: Vec<(Rc<Macro>, usize)>,
}

impl Pending {
    fn push(&mut self, tokens: &[Token]) {
        self.tokens.extend(tokens.iter().rev());
    }

    fn push_replacement(&mut self, definition: Rc<Macro>, replacement: &[Token]) {
        definition.is_expanding.set(true);
        self.expanding.push((definition, self.tokens.len()));
        self.push(replacement);
    }

    /// The next token. Looking at it leaves the replacements that end before it.
    fn peek(&mut self) -> Option<Token> {
        let height = self.tokens.len();
        while let Some((finished, _)) = self.expanding.pop_if(|(_, under)| *under >= height) {
            finished.is_expanding.set(false);
        }
        self.tokens.last().copied()
    }
}

impl Preprocessor<'_> {
    /// The next token that is not a macro to be replaced.
    pub fn next_expanded(&mut self) -> Token {
        let mut token = self.next_unexpanded();
        while let Some(definition) = self.macro_called_by(token) {
            let replacement = self.replacement(&definition, token);
            self.pending.push_replacement(definition, &replacement);
            let next = self.next_unexpanded();
            token = take_place_of(token, next, replacement.is_empty());
        }
        token
    }

    /// The next token as it is, but painted if it names a macro that is switched off.
    pub fn next_unexpanded(&mut self) -> Token {
        let token = match self.pending.peek() {
            _ if self.stopped => return end_token(),
            None => return self.next_from_file(),
            Some(end) if end.kind == TokenKind::End => return end,
            Some(token) => token,
        };
        self.pending.tokens.pop();
        match self.macros.get(token.text) {
            Some(named) if named.is_expanding.get() => token.with(TokenFlags::PAINTED, true),
            _ => token,
        }
    }

    /// The macro that `token` calls. A function-like one is only called by its name and a `(`.
    fn macro_called_by(&mut self, token: Token) -> Option<Rc<Macro>> {
        if token.kind != TokenKind::Identifier || token.has(TokenFlags::PAINTED) {
            return None;
        }
        let definition = Rc::clone(self.macros.get(token.text)?);
        (definition.parameters.is_none() || self.is_before_parenthesis()).then_some(definition)
    }

    fn is_before_parenthesis(&mut self) -> bool {
        match self.pending.peek() {
            Some(next) => next.is(Punct::LeftParen),
            None => self.lexer().peek_byte() == Some(b'('),
        }
    }

    /// Reads the arguments, if the macro takes any, and gives what the call stands for.
    fn replacement(&mut self, definition: &Macro, name: Token) -> Vec<Token> {
        let call = match &definition.parameters {
            Some(parameters) => self.read_call(name, definition, parameters),
            None => Some(Call::bare(name)),
        };
        let Some(mut call) = call else { return Vec::new() };
        match &definition.body {
            Body::Written { tokens, pieces } => self.substitute(tokens, pieces, &mut call),
            Body::Computed(builtin) => vec![self.compute(*builtin, &mut call)],
        }
    }

    /// Replaces the macros in `tokens`, as if nothing followed them.
    pub fn expand_alone(&mut self, tokens: &[Token]) -> Vec<Token> {
        if tokens.iter().all(|token| self.macros.get(token.text).is_none()) {
            return tokens.to_vec();
        }
        self.read_alone(tokens, Preprocessor::next_expanded)
    }

    /// Puts `tokens` and an end in front of the input, and gathers what `next` makes of them.
    pub fn read_alone(&mut self, tokens: &[Token], next: fn(&mut Self) -> Token) -> Vec<Token> {
        if self.usage.nesting >= NESTING_LIMIT {
            let message = format!("macro calls nest deeper than the limit of {NESTING_LIMIT}");
            self.stop(Diagnostic::error(tokens[0].span, message));
        }
        self.pending.push(&[end_token()]);
        self.pending.push(tokens);
        self.usage.nesting += 1;
        let all = std::iter::repeat_with(|| next(self));
        let expanded = all.take_while(|token| token.kind != TokenKind::End).collect();
        self.usage.nesting -= 1;
        self.pending.tokens.pop();
        expanded
    }
}

/// Gives `next` the spacing of the macro name that it stands in place of. If the macro vanished,
/// `next` keeps its own spacing too.
fn take_place_of(name: Token, mut next: Token, vanished: bool) -> Token {
    for flag in [TokenFlags::AFTER_SPACE, TokenFlags::STARTS_LINE] {
        next = next.with(flag, name.has(flag) || (vanished && next.has(flag)));
    }
    next
}
