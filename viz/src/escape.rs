//! Keeping a user's text from being read as anything else.

/// Text for an HTML-like label of DOT.
///
/// Two readers see it in turn. One reads XML, where `<` opens a tag and `&` an entity. The other
/// replaces `\N` by the node's name and `\\` by one backslash. XML has no way at all to spell most
/// control characters, so they are shown by Unicode's pictures of them.
pub fn for_label(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '"' => escaped += "&quot;",
            '[' => escaped += "&#91;",
            ']' => escaped += "&#93;",
            '\\' => escaped += "\\\\",
            '\0'..='\x1f' => escaped.extend(char::from_u32(CONTROL_PICTURES + character as u32)),
            '\u{fffe}' | '\u{ffff}' => escaped.push(char::REPLACEMENT_CHARACTER),
            _ => escaped.push(character),
        }
    }
    escaped
}

const CONTROL_PICTURES: u32 = 0x2400;

/// JSON for the inside of a `<script>` element, which the first `</script>` would end whatever
/// quotes surround it. In JSON a `<` can only be in a string, where it has another spelling.
pub fn for_script(json: &str) -> String {
    json.replace('<', "\\u003c")
}
