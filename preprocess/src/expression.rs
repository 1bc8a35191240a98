//! The arithmetic of `#if` (C17 6.10.1p4).
//!
//! Every value is a 64-bit integer, signed or not, and a name that is left after macro replacement
//! counts as 0. The expression is evaluated as it is parsed, by precedence climbing.

use glass_lexer::{
    Edition, Encoding, Number, Punct, Standard, Token, TokenKind, decode_character, decode_number,
};
use glass_source::{Diagnostic, Diagnostics, Span, Warning};

use crate::NESTING_LIMIT;

/// Whether the condition in `tokens`, which ends at `end`, holds. After an error it does not.
pub fn evaluate(
    tokens: &[Token],
    end: Span,
    standard: Standard,
    diagnostics: &mut Diagnostics,
) -> bool {
    let mut evaluator = Evaluator { tokens, end, standard, diagnostics, depth: 0 };
    let result = evaluator.binary(0, Use::Evaluated).and_then(|value| match evaluator.tokens {
        [] => Ok(value),
        _ => Err(evaluator.expected("an operator")),
    });
    result.map_err(|error| diagnostics.report(*error)).is_ok_and(Value::is_true)
}

#[derive(Clone, Copy)]
struct Value {
    bits: u64,
    unsigned: bool,
}

impl Value {
    fn truth(holds: bool) -> Value {
        Value { bits: holds.into(), unsigned: false }
    }

    fn is_true(self) -> bool {
        self.bits != 0
    }

    /// The number that these bits mean in a type that is `unsigned` or not.
    fn widened(self, unsigned: bool) -> i128 {
        if unsigned { self.bits.into() } else { self.bits.cast_signed().into() }
    }
}

/// `0 && 1 / 0` is no error: an operand that is passed over is only parsed.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    Evaluated,
    Skipped,
}

impl Use {
    fn only_if(self, condition: bool) -> Use {
        if condition { self } else { Use::Skipped }
    }
}

type Evaluated = Result<Value, Box<Diagnostic>>;

struct Evaluator<'a> {
    tokens: &'a [Token],
    end: Span,
    standard: Standard,
    diagnostics: &'a mut Diagnostics,
    depth: usize,
}

impl Evaluator<'_> {
    /// ```text
    /// binary = unary { operator binary | "?" binary ":" binary }
    /// ```
    /// Takes only the operators that bind more tightly than `floor`.
    fn binary(&mut self, floor: u8, used: Use) -> Evaluated {
        let mut left = self.nested(|inner| inner.unary(used))?;
        while let Some(&Token { kind: TokenKind::Punct(operator), span, .. }) = self.tokens.first()
            && let Some(level) = precedence(operator).filter(|&level| level > floor)
        {
            self.tokens = &self.tokens[1..];
            let right = match operator {
                Punct::Question => self.nested(|inner| inner.arms(left.is_true(), used))?,
                Punct::AmpAmp => self.binary(level, used.only_if(left.is_true()))?,
                Punct::PipePipe => self.binary(level, used.only_if(!left.is_true()))?,
                _ => self.binary(level, used)?,
            };
            let divides = matches!(operator, Punct::Slash | Punct::Percent);
            if divides && !right.is_true() && used == Use::Evaluated {
                return Err(Diagnostic::error(span, "division by zero in `#if`").into());
            }
            left = apply(operator, left, right);
        }
        Ok(left)
    }

    fn arms(&mut self, condition: bool, used: Use) -> Evaluated {
        let yes = self.binary(0, used.only_if(condition))?;
        self.expect(Punct::Colon)?;
        let no = self.binary(1, used.only_if(!condition))?;
        let bits = if condition { yes.bits } else { no.bits };
        Ok(Value { bits, unsigned: yes.unsigned || no.unsigned })
    }

    /// ```text
    /// unary = ( "+" | "-" | "~" | "!" ) unary | "(" binary ")" | number | character | name
    /// ```
    fn unary(&mut self, used: Use) -> Evaluated {
        let missing = self.tokens;
        let Some(token) = self.tokens.split_off_first() else {
            return Err(self.expected("a value"));
        };
        let mut operand = || self.nested(|inner| inner.unary(used));
        match token.kind {
            TokenKind::Punct(Punct::Plus) => operand(),
            TokenKind::Punct(Punct::Minus) => {
                operand().map(|value| Value { bits: value.bits.wrapping_neg(), ..value })
            }
            TokenKind::Punct(Punct::Tilde) => operand().map(|it| Value { bits: !it.bits, ..it }),
            TokenKind::Punct(Punct::Bang) => operand().map(|it| Value::truth(!it.is_true())),
            TokenKind::Punct(Punct::LeftParen) => {
                let value = self.binary(0, used)?;
                self.expect(Punct::RightParen).map(|()| value)
            }
            TokenKind::Number => integer(token),
            TokenKind::Character => {
                let character = decode_character(token, self.standard, self.diagnostics);
                let unsigned = !matches!(character.encoding, Encoding::Plain | Encoding::Wide);
                Ok(Value { bits: character.value.cast_unsigned(), unsigned })
            }
            TokenKind::Identifier => self.name(token, used),
            _ => {
                self.tokens = missing;
                Err(self.expected("a value"))
            }
        }
    }

    fn name(&mut self, name: &Token, used: Use) -> Evaluated {
        if self.standard.has(Edition::C23) && (name.text == "true" || name.text == "false") {
            return Ok(Value::truth(name.text == "true"));
        }
        if self.tokens.first().is_some_and(|next| next.is(Punct::LeftParen)) {
            let message = format!("`{}` is not a macro, so `#if` cannot call it", name.text);
            return Err(Diagnostic::error(name.span, message).into());
        }
        if used == Use::Evaluated && self.diagnostics.is_enabled(Warning::Undef) {
            let message = format!("`{}` is not defined, and counts as 0", name.text);
            self.diagnostics.warn(Warning::Undef, name.span, message);
        }
        Ok(Value::truth(false))
    }

    fn nested(&mut self, inner: impl FnOnce(&mut Self) -> Evaluated) -> Evaluated {
        if self.depth >= NESTING_LIMIT {
            let message = format!("this nests deeper than the limit of {NESTING_LIMIT} levels");
            return Err(Diagnostic::error(self.here(), message).into());
        }
        self.depth += 1;
        let value = inner(self);
        self.depth -= 1;
        value
    }

    fn expect(&mut self, punct: Punct) -> Result<(), Box<Diagnostic>> {
        if !self.tokens.first().is_some_and(|token| token.is(punct)) {
            return Err(self.expected(&format!("`{punct}`")));
        }
        self.tokens = &self.tokens[1..];
        Ok(())
    }

    fn expected(&self, what: &str) -> Box<Diagnostic> {
        Diagnostic::error(self.here(), format!("expected {what} in this condition")).into()
    }

    fn here(&self) -> Span {
        self.tokens.first().map_or(self.end, |token| token.span)
    }
}

fn integer(token: &Token) -> Evaluated {
    match decode_number(token)? {
        Number::Integer { value, unsigned, .. } => {
            Ok(Value { bits: value, unsigned: unsigned || value.cast_signed() < 0 })
        }
        _ => Err(Diagnostic::error(token.span, "`#if` can only compute with integers").into()),
    }
}

fn precedence(operator: Punct) -> Option<u8> {
    Some(match operator {
        Punct::Comma => 1,
        Punct::Question => 2,
        Punct::PipePipe => 3,
        Punct::AmpAmp => 4,
        Punct::Pipe => 5,
        Punct::Caret => 6,
        Punct::Amp => 7,
        Punct::EqualEqual | Punct::BangEqual => 8,
        Punct::Less | Punct::Greater | Punct::LessEqual | Punct::GreaterEqual => 9,
        Punct::LessLess | Punct::GreaterGreater => 10,
        Punct::Plus | Punct::Minus => 11,
        Punct::Star | Punct::Slash | Punct::Percent => 12,
        _ => return None,
    })
}

/// For `?`, `right` is the arm that was chosen.
fn apply(operator: Punct, left: Value, right: Value) -> Value {
    let unsigned = left.unsigned || right.unsigned;
    let (a, b) = (left.widened(unsigned), right.widened(unsigned));
    let wrapped = |result: i128| Value { bits: result as u64, unsigned };
    match operator {
        Punct::PipePipe => Value::truth(a != 0 || b != 0),
        Punct::AmpAmp => Value::truth(a != 0 && b != 0),
        Punct::Pipe => wrapped(a | b),
        Punct::Caret => wrapped(a ^ b),
        Punct::Amp => wrapped(a & b),
        Punct::EqualEqual => Value::truth(a == b),
        Punct::BangEqual => Value::truth(a != b),
        Punct::Less => Value::truth(a < b),
        Punct::Greater => Value::truth(a > b),
        Punct::LessEqual => Value::truth(a <= b),
        Punct::GreaterEqual => Value::truth(a >= b),
        Punct::LessLess => shift_left(left, right.widened(right.unsigned)),
        Punct::GreaterGreater => shift_left(left, -right.widened(right.unsigned)),
        Punct::Plus => wrapped(a + b),
        Punct::Minus => wrapped(a - b),
        Punct::Star => wrapped(a.wrapping_mul(b)),
        Punct::Slash => wrapped(a.checked_div(b).unwrap_or(0)),
        Punct::Percent => wrapped(a.checked_rem(b).unwrap_or(0)),
        _ => right,
    }
}

/// A negative count shifts to the right.
fn shift_left(value: Value, count: i128) -> Value {
    let (wide, distance) = (value.widened(value.unsigned), count.abs().min(64));
    Value { bits: if count < 0 { wide >> distance } else { wide << distance } as u64, ..value }
}
