//! Joining continued lines, before any token is looked at (C17 5.1.1.2, phases 1 and 2).
//!
//! A backslash at the end of a line may fall anywhere, even in the middle of `+=`. Rather than
//! teach every scanner about that, the backslashes are cut out first. A short list of the cuts
//! leads from an offset in the joined text back to the file.

use std::ops::Range;

/// A file's text with its lines joined.
pub(crate) struct Spliced {
    pub(crate) text: Vec<u8>,
    /// For each cut, its offset in `text` and the offset in the file where the text resumes.
    cuts: Vec<(usize, usize)>,
}

impl Spliced {
    pub(crate) fn new(file: &[u8], trigraphs: bool) -> Spliced {
        let mut spliced = Spliced { text: Vec::with_capacity(file.len()), cuts: Vec::new() };
        let mut rest = file.strip_prefix("\u{feff}".as_bytes()).unwrap_or(file);
        spliced.cuts.push((0, file.len() - rest.len()));
        while let Some(plain) = memchr::memchr3(b'\\', b'?', b'\r', rest) {
            spliced.text.extend_from_slice(&rest[..plain]);
            rest = &rest[plain..];
            let (byte, mut length) = match rest {
                [b'?', b'?', last, ..] if trigraphs && let Some(byte) = trigraph(*last) => {
                    (byte, 3)
                }
                [b'\r', next @ ..] if next.first() != Some(&b'\n') => (b'\n', 1),
                _ => (rest[0], 1),
            };
            match line_end(&rest[length..]) {
                Some(line_end) if byte == b'\\' => length += line_end,
                _ => spliced.text.push(byte),
            }
            rest = &rest[length..];
            if length > 1 {
                spliced.cuts.push((spliced.text.len(), file.len() - rest.len()));
            }
        }
        spliced.text.extend_from_slice(rest);
        spliced
    }

    /// Where some bytes of the joined text are in the file. The lexer only moves forward, so it
    /// keeps in `passed` the index of the last cut behind it, and no search is needed.
    pub(crate) fn original(&self, range: Range<usize>, passed: &mut usize) -> Range<usize> {
        let mut original = |offset: usize| {
            while self.cuts.get(*passed + 1).is_some_and(|&(cut, _)| cut <= offset) {
                *passed += 1;
            }
            let (cut, resumes) = self.cuts[*passed];
            resumes + (offset - cut)
        };
        let start = original(range.start);
        start..if range.is_empty() { start } else { original(range.end - 1) + 1 }
    }
}

/// The length of the line ending that `text` starts with. Spaces before it count as part of it,
/// because nobody can see them.
fn line_end(text: &[u8]) -> Option<usize> {
    let spaces = text.iter().take_while(|&&byte| byte == b' ' || byte == b'\t').count();
    match text[spaces..] {
        [b'\r', b'\n', ..] => Some(spaces + 2),
        [b'\n' | b'\r', ..] => Some(spaces + 1),
        _ => None,
    }
}

fn trigraph(last: u8) -> Option<u8> {
    let index = b"=(/)'<!>-".iter().position(|&byte| byte == last)?;
    Some(b"#[\\]^{|}~"[index])
}
