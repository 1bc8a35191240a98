//! How names, strings and constants are spelled, in both directions.

use std::fmt::{self, Display, Write};

use glass_source::Symbol;

use crate::Type;

/// Whether a character can be part of a name that needs no quotes.
pub(super) fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '.' | '$')
}

/// A name, in quotes if it is not a plain word.
pub(super) fn name(symbol: Symbol) -> impl Display {
    fmt::from_fn(move |f| {
        let text = symbol.as_str();
        let starts_well = text.starts_with(|c: char| !c.is_ascii_digit());
        if starts_well && text != "_" && text.chars().all(is_word_character) {
            f.write_str(text)
        } else {
            quoted(symbol.as_bytes()).fmt(f)
        }
    })
}

/// Bytes in quotes. All but printable ASCII are a backslash and two hexadecimal digits.
pub(super) fn quoted(bytes: &[u8]) -> impl Display {
    fmt::from_fn(move |f| {
        f.write_char('"')?;
        for &byte in bytes {
            match byte {
                b'"' | b'\\' => write!(f, "\\{}", byte as char)?,
                b'\n' => f.write_str("\\n")?,
                b' '..=b'~' => f.write_char(byte as char)?,
                _ => write!(f, "\\{byte:02x}")?,
            }
        }
        f.write_char('"')
    })
}

/// Reads a string from just past its opening quote. Gives its bytes and how many it took.
pub(super) fn unquote(text: &str) -> Option<(Vec<u8>, usize)> {
    let mut bytes = Vec::new();
    let mut at = 0;
    loop {
        let (byte, length) = match text.as_bytes()[at..] {
            [] | [b'\n', ..] => return None,
            [b'"', ..] => return Some((bytes, at + 1)),
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', byte @ (b'"' | b'\\'), ..] => (byte, 2),
            [b'\\', ..] => (u8::from_str_radix(text.get(at + 1..at + 3)?, 16).ok()?, 3),
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        at += length;
    }
}

/// A constant. What has no exact decimal form is given as its bits, in hexadecimal.
pub(crate) fn constant(ty: Type, bits: u128) -> impl Display {
    let single = f32::from_bits(bits as u32);
    let double = f64::from_bits(bits as u64);
    fmt::from_fn(move |f| match ty {
        Type::I1 => write!(f, "{}", bits != 0),
        Type::Ptr if bits == 0 => f.write_str("null"),
        Type::F32 if single.is_finite() => write!(f, "{single:?}"),
        Type::F64 if double.is_finite() => write!(f, "{double:?}"),
        _ if ty.is_int() => write!(f, "{}", ty.signed(bits)),
        _ => write!(f, "{bits:#x}"),
    })
}

/// A constant vector: `<1, 2, 3, 4>`, or `<7, ...>` if its lanes are all alike.
pub(crate) fn vector(ty: Type, lanes: &[u128]) -> impl Display {
    let lane = move |&bits: &u128| constant(ty.lane(), bits);
    fmt::from_fn(move |f| match lanes {
        [first, rest @ ..] if !rest.is_empty() && rest.iter().all(|it| it == first) => {
            write!(f, "<{}, ...>", lane(first))
        }
        _ => write!(f, "<{}>", list(lanes.iter().map(lane))),
    })
}

/// The bits of a constant, if the text is one that fits the type.
pub(super) fn constant_bits(ty: Type, text: &str) -> Option<u128> {
    let bits = match (ty, text) {
        (Type::Void | Type::Tuple, _) => return None,
        (Type::I1, "true") => 1,
        (Type::I1, "false") | (Type::Ptr, "null") => 0,
        _ if text.starts_with("0x") => u128::from_str_radix(&text[2..], 16).ok()?,
        (Type::F32, _) => text.parse::<f32>().ok()?.to_bits().into(),
        (Type::F64, _) => text.parse::<f64>().ok()?.to_bits().into(),
        _ if !ty.is_int() && ty != Type::Ptr => return None,
        _ if text.starts_with('-') => {
            let number: i128 = text.parse().ok()?;
            if number < ty.signed_min() {
                return None;
            }
            number as u128 & ty.mask()
        }
        _ => text.parse().ok()?,
    };
    if bits <= ty.mask() { Some(bits) } else { None }
}

/// Items with commas between them.
pub(super) fn list<T: Display>(items: impl IntoIterator<Item = T> + Clone) -> impl Display {
    fmt::from_fn(move |f| {
        for (position, item) in items.clone().into_iter().enumerate() {
            write!(f, "{}{item}", if position == 0 { "" } else { ", " })?;
        }
        Ok(())
    })
}
