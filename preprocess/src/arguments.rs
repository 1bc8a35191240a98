//! Reading the arguments of a macro call.
//!
//! Only parentheses protect a comma: `F({1, 2})` has two arguments. They are gathered unexpanded,
//! because `#` and `##` want them as they were written.

use std::ops::Range;

use glass_lexer::{Punct, Token, TokenFlags, TokenKind};
use glass_source::{Diagnostic, Span};

use crate::definition::{Macro, Parameters};
use crate::reader::Preprocessor;

/// One use of a macro.
pub struct Call {
    pub name: Token,
    /// From the name to the closing parenthesis.
    pub span: Span,
    /// Whether the call leaves out the variadic argument, and not merely leaves it empty.
    pub omits_variadic: bool,
    pub is_variadic: bool,
    tokens: Vec<Token>,
    arguments: Vec<Argument>,
}

struct Argument {
    written: Range<usize>,
    expanded: Option<Vec<Token>>,
}

impl Call {
    /// A call with no arguments.
    pub fn bare(name: Token) -> Call {
        let (tokens, arguments) = (Vec::new(), Vec::new());
        Call { name, span: name.span, omits_variadic: false, is_variadic: false, tokens, arguments }
    }

    pub fn argument_count(&self) -> usize {
        self.arguments.len()
    }

    /// An argument as it was written.
    pub fn written(&self, index: usize) -> &[Token] {
        &self.tokens[self.arguments[index].written.clone()]
    }

    /// An argument with its macros replaced. That happens at most once, and only on demand, which
    /// `__COUNTER__` can tell.
    pub fn expanded(&mut self, index: usize, preprocessor: &mut Preprocessor) -> &[Token] {
        let Argument { written, expanded } = &mut self.arguments[index];
        expanded.get_or_insert_with(|| preprocessor.expand_alone(&self.tokens[written.clone()]))
    }

    fn end_argument(&mut self) {
        let start = self.arguments.last().map_or(0, |last| last.written.end);
        self.arguments.push(Argument { written: start..self.tokens.len(), expanded: None });
    }
}

impl Preprocessor<'_> {
    /// Reads from the `(` after `name` to its partner. Gives `None` after an error.
    pub fn read_call(
        &mut self,
        name: Token,
        definition: &Macro,
        parameters: &Parameters,
    ) -> Option<Call> {
        let mut call = self.split_arguments(name, parameters)?;
        self.grow(call.tokens.len(), call.span);
        let wanted = parameters.names.len();
        let is_empty_list = call.arguments.len() == 1 && call.tokens.is_empty();
        if wanted == 0 && is_empty_list {
            call.arguments.clear();
        } else if parameters.variadic && call.arguments.len() + 1 == wanted {
            call.omits_variadic = true;
            call.end_argument();
        } else if parameters.variadic && is_empty_list {
            call.omits_variadic = self.options.standard.gnu;
        }
        if call.arguments.len() != wanted {
            let error = wrong_count(&call, parameters);
            self.report(error.with_label(definition.name.span, "the macro is defined here"));
            return None;
        }
        Some(call)
    }

    fn split_arguments(&mut self, name: Token, parameters: &Parameters) -> Option<Call> {
        let mut call = Call { is_variadic: parameters.variadic, ..Call::bare(name) };
        let open = self.next_unexpanded();
        let mut depth = 0;
        loop {
            let token = self.next_unexpanded();
            let takes_rest = call.is_variadic && call.arguments.len() + 1 == parameters.names.len();
            match token.kind {
                TokenKind::End => {
                    let message = format!("the arguments of `{}` are never closed", name.text);
                    self.error(open.span, message);
                    return None;
                }
                TokenKind::Punct(Punct::RightParen) if depth == 0 => {
                    call.end_argument();
                    return Some(Call { span: name.span.to(token.span), ..call });
                }
                TokenKind::Punct(Punct::Comma) if depth == 0 && !takes_rest => {
                    call.end_argument();
                    continue;
                }
                TokenKind::Punct(Punct::LeftParen) => depth += 1,
                TokenKind::Punct(Punct::RightParen) => depth -= 1,
                _ => {}
            }
            call.tokens.push(on_one_line(token));
        }
    }
}

/// Within arguments, a line break is only a space.
fn on_one_line(token: Token) -> Token {
    let is_spaced = token.has(TokenFlags::AFTER_SPACE) || token.has(TokenFlags::STARTS_LINE);
    token.with(TokenFlags::AFTER_SPACE, is_spaced).with(TokenFlags::STARTS_LINE, false)
}

fn wrong_count(call: &Call, parameters: &Parameters) -> Diagnostic {
    let wanted = parameters.names.len() - usize::from(parameters.variadic);
    let least = if parameters.variadic { "at least " } else { "" };
    let plural = if wanted == 1 { "" } else { "s" };
    let (name, given) = (call.name.text, call.arguments.len());
    let message = format!("`{name}` takes {least}{wanted} argument{plural}, but is given {given}");
    Diagnostic::error(call.span, message)
}
