//! `#` and `##`: the two places where tokens go back to being text (C17 6.10.3.2 and 6.10.3.3).

use glass_lexer::{Dialect, Token, TokenFlags, TokenKind, scan};
use glass_source::{Span, Symbol};

/// `#`: the string literal that spells `tokens`.
pub fn stringize(tokens: &[Token], span: Span) -> Token {
    let mut text = vec![b'"'];
    for (index, token) in tokens.iter().enumerate() {
        if index > 0 && token.has(TokenFlags::AFTER_SPACE) {
            text.push(b' ');
        }
        match token.kind {
            TokenKind::Other if token.text == "\\" && index + 1 < tokens.len() => text.push(b'\\'),
            _ => escape_into(&mut text, token.text.as_bytes()),
        }
    }
    text.push(b'"');
    Token::new(TokenKind::String, Symbol::intern_bytes(&text), span)
}

/// `##`: the one token that is spelled like `left` followed by `right`.
pub fn paste(left: Token, right: Token, dialect: Dialect) -> Result<Token, String> {
    let joined = match (left.kind, right.kind) {
        (_, TokenKind::End) => left,
        (TokenKind::End, _) => right,
        _ => {
            let text = [left.text.as_bytes(), right.text.as_bytes()].concat();
            let (kind, length) = scan(&text, dialect);
            if length < text.len() {
                let (left, right) = (left.text, right.text);
                return Err(format!("pasting `{left}` and `{right}` does not give one token"));
            }
            Token::new(kind, Symbol::intern_bytes(&text), left.span)
        }
    };
    Ok(joined.with(TokenFlags::AFTER_SPACE, left.has(TokenFlags::AFTER_SPACE)))
}

/// `tokens` as they were written, with one space for each gap.
pub fn spell(tokens: &[Token]) -> Vec<u8> {
    let mut text = Vec::new();
    for token in tokens {
        if !text.is_empty() && token.has(TokenFlags::AFTER_SPACE) {
            text.push(b' ');
        }
        text.extend(token.text.as_bytes());
    }
    text
}

/// The string literal whose value is `bytes`.
pub fn quote(bytes: &[u8]) -> Vec<u8> {
    let mut text = vec![b'"'];
    escape_into(&mut text, bytes);
    text.push(b'"');
    text
}

/// Undoes `#`: drops the prefix and the quotes, and the backslash of each `\"` and `\\`.
pub fn unquote(literal: Token) -> Vec<u8> {
    let spelling = literal.text.as_bytes();
    let mut inside = spelling[..spelling.len() - 1].iter().skip_while(|&&byte| byte != b'"');
    inside.next();
    let (mut inside, mut text) = (inside.copied().peekable(), Vec::new());
    while let Some(byte) = inside.next() {
        text.push(inside.next_if(|next| byte == b'\\' && b"\"\\".contains(next)).unwrap_or(byte));
    }
    text
}

fn escape_into(text: &mut Vec<u8>, bytes: &[u8]) {
    for &byte in bytes {
        match byte {
            b'"' | b'\\' => text.extend([b'\\', byte]),
            b'\n' => text.extend(b"\\n"),
            _ => text.push(byte),
        }
    }
}
