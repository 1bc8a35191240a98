//! The meaning of a quoted literal.

/// The bytes of a string literal, unless it has a bad escape.
pub fn string(spelling: &str) -> Option<Vec<u8>> {
    let mut rest = &spelling[1..spelling.len() - 1];
    if spelling.starts_with('`') {
        return Some(rest.replace('\r', "").into_bytes());
    }
    let mut bytes = Vec::new();
    while !rest.is_empty() {
        match unit(&mut rest, '"')? {
            Unit::Byte(byte) => bytes.push(byte),
            Unit::Character(character) => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    Some(bytes)
}

/// The number of a rune literal, if it holds exactly one character.
pub fn rune(spelling: &str) -> Option<u32> {
    let mut rest = &spelling[1..spelling.len() - 1];
    let number = match unit(&mut rest, '\'')? {
        Unit::Byte(byte) => byte.into(),
        Unit::Character(character) => character.into(),
    };
    rest.is_empty().then_some(number)
}

enum Unit {
    Byte(u8),
    Character(char),
}

/// Takes one character or escape off the front.
fn unit(rest: &mut &str, quote: char) -> Option<Unit> {
    let mut characters = rest.chars();
    let first = characters.next()?;
    *rest = characters.as_str();
    if first != '\\' {
        return Some(Unit::Character(first));
    }
    let letter = characters.next()?;
    let mut digits = |start: usize, end: usize, radix| {
        let text = rest.get(start..end).filter(|text| !text.starts_with('+'))?;
        *rest = &rest[end..];
        u32::from_str_radix(text, radix).ok()
    };
    Some(match letter {
        '0'..='7' => Unit::Byte(digits(0, 3, 8)?.try_into().ok()?),
        'x' => Unit::Byte(digits(1, 3, 16)?.try_into().ok()?),
        'u' => Unit::Character(char::from_u32(digits(1, 5, 16)?)?),
        'U' => Unit::Character(char::from_u32(digits(1, 9, 16)?)?),
        _ => {
            *rest = characters.as_str();
            match "abtnvfr".find(letter) {
                Some(position) => Unit::Byte(7 + position as u8),
                None if letter == '\\' || letter == quote => Unit::Character(letter),
                None => return None,
            }
        }
    })
}
