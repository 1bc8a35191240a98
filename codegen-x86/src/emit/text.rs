//! The words of assembly text: numbers, names and strings.
//!
//! A symbol's name is the user's text, and may hold anything that an `asm` label can. The assembler
//! accepts any name between double quotes, so a name that is not plainly an identifier gets them.

use std::fmt::Write;

use glass_source::Symbol;

/// Assembly text under construction.
#[derive(Default)]
pub(crate) struct Text(pub String);

impl Text {
    pub fn put(&mut self, text: &str) -> &mut Text {
        self.0.push_str(text);
        self
    }

    pub fn number(&mut self, number: impl itoa::Integer) -> &mut Text {
        self.put(itoa::Buffer::new().format(number))
    }

    /// A constant that follows a symbol: with its sign, or nothing for zero.
    pub fn addend(&mut self, number: i64) -> &mut Text {
        match number {
            0 => self,
            1.. => self.put("+").number(number),
            _ => self.number(number),
        }
    }

    pub fn symbol(&mut self, name: Symbol) -> &mut Text {
        let name = name.as_str();
        let is_plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '.');
        if name.chars().all(is_plain) && !name.starts_with(|c: char| c.is_ascii_digit()) {
            return self.put(name);
        }
        self.put("\"").put(&name.replace('\\', "\\\\").replace('"', "\\\"")).put("\"")
    }

    /// Any bytes, as a quoted string.
    pub fn string(&mut self, bytes: &[u8]) -> &mut Text {
        self.put("\"");
        for &byte in bytes {
            match byte {
                b'"' | b'\\' => self.0.extend(['\\', byte.into()]),
                b'\n' => self.0.push_str("\\n"),
                b' '..=b'~' => self.0.push(byte.into()),
                _ => write!(self.0, "\\{byte:03o}").expect("a string takes any text"),
            }
        }
        self.put("\"")
    }

    /// Starts a line with a directive, ready for its arguments.
    pub fn directive(&mut self, name: &str) -> &mut Text {
        self.put("\t").put(name).put(" ")
    }

    pub fn end_line(&mut self) {
        self.0.push('\n');
    }
}
