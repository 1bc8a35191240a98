//! The text of an `asm`: where it refers to its operands, and how it wants them spelled.

use glass_source::Symbol;

use super::Statement;
use crate::lir::{Fragment, Size, Style};
use crate::select::{Selected, Selector};

impl Selector<'_> {
    /// Cuts the text at its references to operands. Of `{this|that}`, AT&T syntax is the first.
    pub(super) fn template(
        &self,
        mut text: &str,
        statement: &Statement,
    ) -> Selected<Vec<Fragment>> {
        let literal = |text: &str| Fragment::Text(Symbol::intern(text));
        let (mut fragments, mut in_braces) = (Vec::new(), false);
        while let Some(start) =
            text.find(|c| c == '%' || c == '{' || (in_braces && matches!(c, '|' | '}')))
        {
            fragments.push(literal(&text[..start]));
            let rest = &text[start + 1..];
            text = match (&text[start..=start], rest.chars().next()) {
                ("%", Some('%' | '{' | '|' | '}')) => {
                    fragments.push(literal(&rest[..1]));
                    &rest[1..]
                }
                ("%", Some('=')) => {
                    fragments.push(literal(&format!(
                        "{}{:07}",
                        self.number + 1,
                        self.root.index()
                    )));
                    &rest[1..]
                }
                ("%", _) => self.reference(rest, statement, &mut fragments)?,
                (mark, _) => {
                    in_braces = mark == "{";
                    if mark == "|" {
                        rest.split_once('}').map_or("", |(_, after)| after)
                    } else {
                        rest
                    }
                }
            };
        }
        fragments.push(literal(text));
        Ok(fragments)
    }

    /// Reads what follows a `%`, such as `k1`, and gives the text after it.
    fn reference<'t>(
        &self,
        text: &'t str,
        statement: &Statement,
        fragments: &mut Vec<Fragment>,
    ) -> Selected<&'t str> {
        let modifier = text.chars().next().filter(char::is_ascii_alphabetic);
        let digits = &text[usize::from(modifier.is_some())..];
        let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
        let number = digits[..digits.len() - rest.len()].parse::<usize>().ok();
        let Some(number) = number.filter(|&number| number < statement.sizes.len()) else {
            return self
                .error("a `%` in this `asm` names no operand; a register is written `%%rax`");
        };
        if let Some(depth) = statement.x87.depth_of(number) {
            fragments.push(Fragment::Text(Symbol::intern(&format!("%st({depth})"))));
            return Ok(rest);
        }
        let style = match modifier {
            None => Style::Sized(statement.sizes[number]),
            Some('b') => Style::Sized(Size::Byte),
            Some('w') => Style::Sized(Size::Word),
            Some('k') => Style::Sized(Size::Long),
            Some('q' | 'x') => Style::Sized(Size::Quad),
            Some('h') => Style::HighByte,
            Some('c' | 'P' | 'p') => Style::Bare,
            Some('a') => Style::Pointee,
            Some('z') => Style::Suffix(statement.sizes[number]),
            Some(other) => {
                return self
                    .error(format!("the `asm` operand modifier `%{other}` is not supported"));
            }
        };
        fragments.push(Fragment::Operand(number + 1, style));
        Ok(rest)
    }
}
