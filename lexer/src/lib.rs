//! Bytes to preprocessing tokens.
//!
//! In the book: *From bytes to tokens*.
//!
//! The lexer knows only the coarse classes that the preprocessor needs: a keyword is still an
//! identifier, and a number is anything that starts like one. What a literal *means* is worked out
//! after macro expansion, by [`decode_number`], [`decode_character`] and [`decode_string`].
//!
//! ```
//! use glass_lexer::{Standard, tokenize};
//! use glass_source::{Diagnostics, SourceMap};
//!
//! let mut sources = SourceMap::new();
//! let file = sources.add_file("main.c", "a+++b /* longest match */");
//! let tokens = tokenize(&sources, file, Standard::default(), &mut Diagnostics::default());
//! let spellings: Vec<&str> = tokens.iter().map(|token| token.text.as_str()).collect();
//! assert_eq!(spellings, ["a", "++", "+", "b", ""]);
//! ```

mod lexer;
mod number;
mod scan;
mod splice;
mod standard;
mod text;
mod token;

pub use lexer::{Lexer, tokenize};
pub use number::{FloatSuffix, IntegerLength, Number, decode_number};
pub use scan::{Dialect, scan};
pub use standard::{Edition, Standard};
pub use text::{Character, Encoding, StringLiteral, decode_character, decode_string};
pub use token::{Pragma, Punct, Token, TokenFlags, TokenKind, Visibility};
