//! What the viewer says of each step, read from `page/guide.txt`.

use std::collections::BTreeMap;

use serde::Serialize;

/// A few lines on one step, and the title of the book's chapter that teaches it.
#[derive(Serialize)]
pub struct Guide {
    chapter: &'static str,
    text: String,
}

/// The guides by the names of their steps.
pub type Guides = BTreeMap<&'static str, Guide>;

/// Each paragraph starts with a line `STEP: CHAPTER`.
pub fn all() -> Guides {
    let guide = |paragraph: &'static str| {
        let (heading, text) = paragraph.split_once('\n')?;
        let (step, chapter) = heading.split_once(": ")?;
        Some((step, Guide { chapter, text: text.trim().replace('\n', " ") }))
    };
    let paragraphs = include_str!("../../page/guide.txt").split("\n\n");
    paragraphs.map(|it| guide(it).expect("a guide has a heading and a text")).collect()
}

/// The title of the chapter that teaches a stage or pass.
pub fn chapter_of(step: &str) -> Option<&'static str> {
    all().get(step).map(|guide| guide.chapter)
}
