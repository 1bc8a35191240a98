//! Cutting listings out of the real source.
//!
//! An anchor is either an item's own name, such as `fn mark` or `fn Func::replace`, or the name
//! in a pair of `ANCHOR:` and `ANCHOR_END:` comments. All code is laid out by rustfmt, so
//! indentation alone tells where an item ends.

use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, bail};
use regex::Regex;

use crate::chapter::{check_length, fenced};
use crate::exercise::Exercise;

/// Answers `PATH [ANCHOR]`.
pub fn markdown(root: &Path, request: &str, exercises: &[Exercise]) -> Result<String> {
    let (path, anchor) = request.split_once(' ').unwrap_or((request, ""));
    let text = std::fs::read_to_string(root.join(path)).with_context(|| path.to_string())?;
    let lines: Vec<&str> = text.lines().collect();
    let range = find(&lines, anchor).with_context(|| path.to_string())?;
    let warning = warning(path, &lines, &range, exercises)?;
    let code = tidy(&lines[range]);
    check_length(&code)?;

    let language = match path.rsplit('.').next() {
        Some("rs") => "rust",
        Some("c" | "h") => "c",
        Some("s" | "S") => "x86asm",
        Some(extension @ ("go" | "js" | "toml")) => extension,
        _ => "text",
    };
    let title = html_escape::encode_text(path.strip_prefix("book/examples/").unwrap_or(path));
    Ok(format!("{warning}<div class=\"listing\">{title}</div>\n\n{}", fenced(language, &code)))
}

/// What must be said before showing these lines, if some exercise leaves any of them blank.
fn warning(
    path: &str,
    lines: &[&str],
    shown: &Range<usize>,
    exercises: &[Exercise],
) -> Result<String> {
    for exercise in exercises.iter().filter(|exercise| exercise.file == path) {
        for function in &exercise.write {
            let blank = find_item(lines, "fn", function).with_context(|| exercise.name.clone())?;
            if blank.start < shown.end && shown.start < blank.end {
                return Ok(exercise.warning());
            }
        }
    }
    Ok(String::new())
}

fn find(lines: &[&str], anchor: &str) -> Result<Range<usize>> {
    if anchor.is_empty() {
        return Ok(0..lines.len());
    }
    if let Some((keyword, name)) = anchor.split_once(' ') {
        return find_item(lines, keyword, name);
    }
    let marker = |word: &str| {
        let comment = format!("{word}: {anchor}");
        let found = lines.iter().position(|line| line.trim_end_matches(" */").ends_with(&comment));
        found.with_context(|| format!("there is no `{comment}`"))
    };
    Ok(marker("ANCHOR")? + 1..marker("ANCHOR_END")?)
}

fn find_item(lines: &[&str], keyword: &str, path: &str) -> Result<Range<usize>> {
    let (owner, name) = path.rsplit_once("::").unwrap_or(("", path));
    let [keyword, name] = [keyword, name].map(regex::escape);
    let opening = Regex::new(&format!(r"^\s*(pub\S* )?(const )?{keyword}(<.*>)? {name}\b"))?;
    let is_in_owner = |at: usize| {
        let heading = lines[..=at].iter().rfind(|line| line.starts_with(char::is_alphabetic));
        let mut words = heading.unwrap_or(&"").split(|c: char| !c.is_alphanumeric());
        owner.is_empty() || words.any(|word| word == owner)
    };
    let found: Vec<_> =
        (0..lines.len()).filter(|&at| opening.is_match(lines[at]) && is_in_owner(at)).collect();
    let [at] = found[..] else { bail!("{} items are named `{keyword} {path}`", found.len()) };

    let is_preamble =
        |line: &&&str| ["///", "#["].iter().any(|it| line.trim_start().starts_with(it));
    let is_last = |line: &&str| indent(line) == indent(lines[at]) && line.ends_with(['}', ';']);
    let length = lines[at..].iter().position(is_last).context("the item has no end")?;
    Ok(at - lines[..at].iter().rev().take_while(is_preamble).count()..at + length + 1)
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

/// Drops the markers and the common indentation.
fn tidy(lines: &[&str]) -> String {
    let is_marker = |line: &str| line.contains("ANCHOR:") || line.contains("ANCHOR_END:");
    let kept = lines.iter().copied().filter(|line| !is_marker(line));
    let margin = kept.clone().filter(|line| !line.is_empty()).map(indent).min().unwrap_or(0);
    kept.map(|line| line.get(margin..).unwrap_or("")).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::{Exercise, find, tidy, warning};

    const CODE: &str = "\
impl Left {
    /// Goes.
    pub fn go(
        &self,
    ) {
        // ANCHOR: step
        step();
        // ANCHOR_END: step
    }
}

impl Right {
    fn go() {}
}";

    fn cut(anchor: &str) -> Result<String, String> {
        let lines: Vec<_> = CODE.lines().collect();
        find(&lines, anchor).map(|range| tidy(&lines[range])).map_err(|error| error.to_string())
    }

    #[test]
    fn anchors_are_names_or_comments() {
        assert_eq!(cut("step").unwrap(), "step();");
        assert_eq!(cut("fn Right::go").unwrap(), "fn go() {}");
        assert_eq!(
            cut("fn Left::go").unwrap(),
            "/// Goes.\npub fn go(\n    &self,\n) {\n    step();\n}"
        );
    }

    #[test]
    fn only_a_listing_that_overlaps_a_blank_has_a_warning() {
        let (file, write) = ("go.rs".into(), vec!["Left::go".into()]);
        let exercises = [Exercise { file, write, ..Exercise::default() }];
        let lines: Vec<_> = CODE.lines().collect();
        let warns = |path, anchor| {
            !warning(path, &lines, &find(&lines, anchor).unwrap(), &exercises).unwrap().is_empty()
        };
        assert!(warns("go.rs", "step") && warns("go.rs", ""));
        assert!(!warns("go.rs", "fn Right::go") && !warns("other.rs", "step"));
    }

    #[test]
    fn a_missing_or_ambiguous_anchor_is_a_fault() {
        assert_eq!(cut("ste").unwrap_err(), "there is no `ANCHOR: ste`");
        assert_eq!(cut("fn g").unwrap_err(), "0 items are named `fn g`");
        assert_eq!(cut("fn go").unwrap_err(), "2 items are named `fn go`");
    }
}
