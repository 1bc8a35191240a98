//! What character constants and string literals mean.
//!
//! A literal is a sequence of *code units*: bytes, or 16- or 32-bit numbers, as its prefix says.
//! Three things can appear between the quotes, and they turn into units differently:
//!
//! | Written | Means | In `"…"` | In `u"…"` |
//! |---|---|---|---|
//! | `\xe9`, `\351` | exactly that unit | `e9` | `00e9` |
//! | `\u00e9` | that character | `c3 a9` | `00e9` |
//! | `é` | the bytes in the file | the same bytes | `00e9` |

use glass_source::{Diagnostics, Span, Warning};

use crate::{Standard, Token};

/// The prefix of a literal.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Encoding {
    /// None: `char`.
    Plain,
    /// `u8`.
    Utf8,
    /// `u`: `char16_t`.
    Utf16,
    /// `U`: `char32_t`.
    Utf32,
    /// `L`: `wchar_t`, which is `int`.
    Wide,
}

impl Encoding {
    /// The size of one code unit in bytes.
    pub fn unit_size(self) -> usize {
        match self {
            Encoding::Plain | Encoding::Utf8 => 1,
            Encoding::Utf16 => 2,
            Encoding::Utf32 | Encoding::Wide => 4,
        }
    }
}

/// A character constant.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Character {
    /// Its prefix, which decides its type.
    pub encoding: Encoding,
    /// Its value in that type. Where `char` is signed, `'\xff'` is -1.
    pub value: i64,
}

/// A string literal, or several adjacent ones joined.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct StringLiteral {
    /// Its prefix, which decides the type of its elements.
    pub encoding: Encoding,
    /// Its code units, without the terminating zero.
    pub units: Vec<u32>,
}

impl StringLiteral {
    /// The units as they lie in memory, without the terminating zero.
    pub fn to_bytes(&self) -> Vec<u8> {
        let size = self.encoding.unit_size();
        self.units.iter().flat_map(|unit| unit.to_le_bytes().into_iter().take(size)).collect()
    }
}

/// Decodes and joins adjacent [`TokenKind::String`](crate::TokenKind::String) tokens. After an
/// error the result is a best guess.
pub fn decode_string(tokens: &[Token], diagnostics: &mut Diagnostics) -> StringLiteral {
    let mut encoding = Encoding::Plain;
    for token in tokens {
        match split(token).0 {
            Encoding::Plain => {}
            prefix if encoding == Encoding::Plain || encoding == prefix => encoding = prefix,
            _ => diagnostics.error(token.span, "adjacent string literals have different prefixes"),
        }
    }
    let mut units = Vec::new();
    for token in tokens {
        Decoder { encoding, units: &mut units, span: token.span, diagnostics }.body(split(token).1);
    }
    StringLiteral { encoding, units }
}

/// Decodes a [`TokenKind::Character`](crate::TokenKind::Character) token. After an error the
/// result is a best guess.
pub fn decode_character(
    token: &Token,
    standard: Standard,
    diagnostics: &mut Diagnostics,
) -> Character {
    let StringLiteral { encoding, units } = decode_string(&[*token], diagnostics);
    if units.len() > 1 {
        diagnostics.warn(
            Warning::Multichar,
            token.span,
            "character constant of several characters",
        );
    }
    let value = match (encoding, units.as_slice()) {
        (_, []) => {
            diagnostics.error(token.span, "empty character constant");
            0
        }
        (Encoding::Plain, &[unit]) if !standard.unsigned_char => i64::from(unit as i8),
        (Encoding::Plain, _) => i64::from(units.iter().fold(0, |all, unit| all << 8 | unit) as i32),
        (Encoding::Wide, &[.., last]) => i64::from(last as i32),
        (_, &[.., last]) => i64::from(last),
    };
    Character { encoding, value }
}

/// A literal's prefix, and what is between its quotes.
fn split(token: &Token) -> (Encoding, &'static [u8]) {
    match token.text.as_bytes() {
        [b'u', b'8', _, body @ .., _] => (Encoding::Utf8, body),
        [b'u', _, body @ .., _] => (Encoding::Utf16, body),
        [b'U', _, body @ .., _] => (Encoding::Utf32, body),
        [b'L', _, body @ .., _] => (Encoding::Wide, body),
        [_, body @ .., _] => (Encoding::Plain, body),
        _ => panic!("a literal has two quotes"),
    }
}

struct Decoder<'a> {
    encoding: Encoding,
    units: &'a mut Vec<u32>,
    span: Span,
    diagnostics: &'a mut Diagnostics,
}

impl Decoder<'_> {
    fn body(&mut self, mut body: &[u8]) {
        while let Some(backslash) = body.iter().position(|&byte| byte == b'\\') {
            self.verbatim(&body[..backslash]);
            body = self.escape(&body[backslash + 1..]);
        }
        self.verbatim(body);
    }

    fn verbatim(&mut self, bytes: &[u8]) {
        if self.encoding.unit_size() == 1 {
            self.units.extend(bytes.iter().map(|&byte| u32::from(byte)));
        } else if let Ok(text) = str::from_utf8(bytes) {
            text.chars().for_each(|character| self.character(character));
        } else {
            self.diagnostics.error(self.span, "a wide literal must be saved as UTF-8");
        }
    }

    /// Decodes the escape sequence that `text` starts with, and returns what follows it.
    fn escape<'t>(&mut self, text: &'t [u8]) -> &'t [u8] {
        let Some((&letter, rest)) = text.split_first() else { return text };
        let unit = match letter {
            b'0'..=b'7' => return self.numeric_escape(text, 8, 3),
            b'x' => return self.numeric_escape(rest, 16, usize::MAX),
            b'u' => return self.universal_character(rest, 4),
            b'U' => return self.universal_character(rest, 8),
            b'a' => 0x07,
            b'b' => 0x08,
            b'e' | b'E' => 0x1b,
            b'f' => 0x0c,
            b'n' => b'\n',
            b'r' => b'\r',
            b't' => b'\t',
            b'v' => 0x0b,
            b'\\' | b'\'' | b'"' | b'?' => letter,
            _ => {
                let message = format!("unknown escape sequence `\\{}`", letter.escape_ascii());
                self.diagnostics.warn(Warning::UnknownEscapeSequence, self.span, message);
                return text;
            }
        };
        self.units.push(u32::from(unit));
        rest
    }

    fn numeric_escape<'t>(&mut self, text: &'t [u8], radix: u32, most: usize) -> &'t [u8] {
        let (value, length) = leading_digits(text, radix, most);
        let largest = u64::MAX >> (64 - 8 * self.encoding.unit_size());
        if length == 0 {
            self.diagnostics.error(self.span, "`\\x` needs a hexadecimal digit after it");
        } else if value > largest {
            self.diagnostics.warn(Warning::Constraint, self.span, "escape sequence out of range");
        }
        self.units.push((value & largest) as u32);
        &text[length..]
    }

    fn universal_character<'t>(&mut self, text: &'t [u8], digits: usize) -> &'t [u8] {
        let (value, length) = leading_digits(text, 16, digits);
        match char::from_u32(value as u32) {
            Some(character) if length == digits => self.character(character),
            _ => self.diagnostics.error(self.span, "invalid universal character name"),
        }
        &text[length..]
    }

    fn character(&mut self, character: char) {
        match self.encoding.unit_size() {
            1 => self.verbatim(character.encode_utf8(&mut [0; 4]).as_bytes()),
            2 => {
                self.units.extend(character.encode_utf16(&mut [0; 2]).iter().map(|&u| u32::from(u)))
            }
            _ => self.units.push(character.into()),
        }
    }
}

/// The value of up to `most` digits at the start of `text`, and how many there were.
fn leading_digits(text: &[u8], radix: u32, most: usize) -> (u64, usize) {
    let digits = text.iter().take(most).map_while(|&byte| char::from(byte).to_digit(radix));
    digits.fold((0, 0), |(value, length), digit| {
        (value.saturating_mul(radix.into()).saturating_add(digit.into()), length + 1)
    })
}

#[cfg(test)]
mod tests {
    use glass_source::Symbol;

    use super::*;
    use crate::TokenKind;

    fn token(spelling: &[u8]) -> Token {
        Token::new(TokenKind::String, Symbol::intern_bytes(spelling), Span::NONE)
    }

    fn units(spellings: &[&str]) -> Vec<u32> {
        let tokens: Vec<Token> = spellings.iter().map(|text| token(text.as_bytes())).collect();
        decode_string(&tokens, &mut Diagnostics::default()).units
    }

    #[test]
    fn escapes_end_before_literals_are_joined() {
        assert_eq!(units(&[r#""\x1""#, r#""2\1018\n""#]), [1, 0x32, 0x41, 0x38, 10]);
    }

    #[test]
    fn one_prefix_widens_every_piece() {
        assert_eq!(units(&[r#""é\u00e9""#]), [0xc3, 0xa9, 0xc3, 0xa9]);
        assert_eq!(units(&[r#""é""#, r#"u"\U0001F600""#]), [0xe9, 0xd83d, 0xde00]);
    }

    #[test]
    fn plain_characters_are_signed() {
        let value = |text| {
            decode_character(&token(text), Standard::default(), &mut Diagnostics::default()).value
        };
        assert_eq!(value(b"'\xe9'"), -23);
        assert_eq!(value(br"U'\xffffffff'"), 0xffff_ffff);
        assert_eq!(value(b"'ab'"), 0x6162);
    }
}
