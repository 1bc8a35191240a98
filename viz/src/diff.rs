//! What a pass changed, found by comparing the listings before and after it.
//!
//! Blocks keep their numbers, so each is compared with its earlier self, line by line. A line that
//! left one place and turned up in another, as the same value, was moved.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use similar::{Algorithm, ChangeTag, capture_diff_slices};

use crate::listing::{Line, Listing, Section};

/// What happened to a line or a block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    #[default]
    Kept,
    Added,
    Removed,
    /// It came here from elsewhere.
    Arrived,
    /// It went from here to elsewhere.
    Left,
}

/// A block, with the lines that it has and those that it had.
pub struct Marked<'a> {
    pub section: &'a Section,
    pub mark: Mark,
    pub lines: Vec<(Mark, &'a Line)>,
}

impl<'a> Marked<'a> {
    fn all(section: &'a Section, mark: Mark) -> Marked<'a> {
        Marked { section, mark, lines: section.lines.iter().map(|line| (mark, line)).collect() }
    }

    pub fn has_changed(&self) -> bool {
        self.lines.iter().any(|(mark, _)| *mark != Mark::Kept)
    }
}

/// The blocks of `after`, and among them those that only `before` has.
pub fn compare<'a>(before: Option<&'a Listing>, after: &'a Listing) -> Vec<Marked<'a>> {
    let Some(before) = before else {
        return after.sections.iter().map(|section| Marked::all(section, Mark::Kept)).collect();
    };
    let earlier: FxHashMap<usize, &Section> =
        before.sections.iter().map(|it| (it.id, it)).collect();
    let mut removed = removed_after_each(before, after);
    let mut marked = Vec::new();
    for section in &after.sections {
        marked.push(match earlier.get(&section.id) {
            Some(old) => Marked { section, mark: Mark::Kept, lines: compare_lines(old, section) },
            None => Marked::all(section, Mark::Added),
        });
        let followers = removed.remove(&section.id).unwrap_or_default();
        marked.extend(followers.into_iter().map(|section| Marked::all(section, Mark::Removed)));
    }
    find_moves(&mut marked);
    marked
}

/// The blocks that are gone, each filed under the last survivor that stood before it.
fn removed_after_each<'a>(
    before: &'a Listing,
    after: &Listing,
) -> FxHashMap<usize, Vec<&'a Section>> {
    let survivors: FxHashSet<usize> = after.sections.iter().map(|section| section.id).collect();
    let mut removed: FxHashMap<usize, Vec<&Section>> = FxHashMap::default();
    let mut survivor = after.sections[0].id;
    for section in &before.sections {
        match survivors.contains(&section.id) {
            true => survivor = section.id,
            false => removed.entry(survivor).or_default().push(section),
        }
    }
    removed
}

fn compare_lines<'a>(old: &'a Section, new: &'a Section) -> Vec<(Mark, &'a Line)> {
    let keys = |section: &'a Section| -> Vec<_> { section.lines.iter().map(key).collect() };
    let (old_keys, new_keys) = (keys(old), keys(new));
    let steps = capture_diff_slices(Algorithm::Myers, &old_keys, &new_keys);
    let changes = steps.iter().flat_map(|step| step.iter_changes(&old_keys, &new_keys));
    let line = |lines: &'a [Line], index: Option<usize>| &lines[index.expect("that side has it")];
    let marked = changes.map(|change| match change.tag() {
        ChangeTag::Equal => (Mark::Kept, line(&new.lines, change.new_index())),
        ChangeTag::Insert => (Mark::Added, line(&new.lines, change.new_index())),
        ChangeTag::Delete => (Mark::Removed, line(&old.lines, change.old_index())),
    });
    marked.collect()
}

fn find_moves<'a>(marked: &mut [Marked<'a>]) {
    let with = |wanted: Mark| -> FxHashSet<_> {
        let lines = marked.iter().flat_map(|block| &block.lines);
        lines.filter(|(mark, _)| *mark == wanted).map(|&(_, line)| key(line)).collect()
    };
    let (added, removed) = (with(Mark::Added), with(Mark::Removed));
    for (mark, line) in marked.iter_mut().flat_map(|block| &mut block.lines) {
        match *mark {
            Mark::Added if removed.contains(&key(line)) => *mark = Mark::Arrived,
            Mark::Removed if added.contains(&key(line)) => *mark = Mark::Left,
            _ => {}
        }
    }
}

/// Two lines are the same if they are the same value and read the same.
fn key(line: &Line) -> (Option<glass_ssa::Value>, &str) {
    (line.value, &line.text)
}
