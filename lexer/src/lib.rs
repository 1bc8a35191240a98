//! Bytes to preprocessing tokens.
//!
//! The lexer knows only the coarse classes that the preprocessor needs: a keyword is still an
//! identifier, and a number is anything that starts like one. What a literal *means* is worked out
//! after macro expansion, by [`decode_number`], [`decode_character`] and [`decode_string`].

mod number;
mod standard;
mod text;
mod token;

pub use number::{FloatSuffix, IntegerLength, Number, decode_number};
pub use standard::{Edition, Standard};
pub use text::{Character, Encoding, StringLiteral, decode_character, decode_string};
pub use token::{Pragma, Punct, Token, TokenFlags, TokenKind, Visibility};
