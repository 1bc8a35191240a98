//! What a picture calls a loop: the same as a remark does, "the for loop on line 5".
//!
//! The name of the header would not do. A block is named for the part that it played when it was
//! made, and after a few passes a loop may start at `if.end` or at `and.rhs`.

use std::borrow::Cow;
use std::sync::Arc;

use glass_opt::LoopName;
use glass_source::SourceMap;
use glass_ssa::{Detail, Func, Recording};
use rustc_hash::FxHashMap;

use crate::film::{Code, History};
use crate::listing::{Listing, Section};

/// A title stands beside a block, so it is broken into lines of about this many characters.
const WIDTH: usize = 12;

/// The titles of a listing's loops, by the ids of their headers.
pub struct LoopTitles(FxHashMap<usize, String>);

impl LoopTitles {
    /// For the listing of the frame at `position`. Machine code takes its names from the last SSA.
    pub fn new(
        listing: &Listing,
        history: &History,
        position: usize,
        sources: &SourceMap,
    ) -> LoopTitles {
        let mut titles = LoopTitles(FxHashMap::default());
        let latest =
            history.frames[..=position].iter().rev().find_map(|frame| match &*frame.code {
                Code::Ssa(ssa) => Some(&ssa.func),
                _ => None,
            });
        let Some(func) = latest.map(|func| with_sources(func, sources)) else { return titles };
        let loops = func.loops();
        for header in listing.sections.iter().filter(|it| it.loops.last() == Some(&it.id)) {
            // The back end may make a loop of its own, out of one instruction.
            let is_the_same = |&id: &_| loops[id].depth as usize == header.loops.len();
            if let Some(id) = loops.innermost(header.origin).filter(is_the_same) {
                let name = LoopName::among(&func, &loops, id, func.span).to_string();
                titles.0.insert(header.id, name.replace('`', ""));
            }
        }
        titles
    }

    /// The title on one line. A loop that has no name is known by its header.
    pub fn of(&self, header: &Section) -> String {
        self.0.get(&header.id).cloned().unwrap_or_else(|| format!("the loop at {}", header.name()))
    }

    /// The title in short lines. A number stays with the word before it.
    pub fn narrow(&self, header: &Section) -> String {
        let mut lines: Vec<String> = Vec::new();
        for word in self.of(header).split(' ') {
            match lines.last_mut() {
                Some(line) if line.len() + word.len() < WIDTH || word.parse::<u32>().is_ok() => {
                    *line += &format!(" {word}");
                }
                _ => lines.push(word.into()),
            }
        }
        lines.join("\n")
    }
}

/// A function can quote its source only while it is being recorded, which it is not yet when it has
/// just been lowered.
pub fn with_sources<'a>(func: &'a Func, sources: &SourceMap) -> Cow<'a, Func> {
    if func.recording().is_some() || func.loops().is_empty() {
        return Cow::Borrowed(func);
    }
    let mut copy = func.clone();
    let sources = Some(Arc::new(sources.clone()));
    copy.start_recording(Recording { detail: Detail::Remarks, sources, fuel: None });
    Cow::Owned(copy)
}
