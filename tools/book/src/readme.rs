//! Keeping the README's sample output and picture as fresh as the book's.
//!
//! A comment `<!-- generated: COMMAND -->` stands before a code block that holds what the command
//! prints, or before an image that is the file which it writes. With `UPDATE_EXPECT=1` in the
//! environment, a stale one is rewritten and not refused.

use std::path::Path;
use std::{env, fs};

use anyhow::{Result, ensure};
use regex::Regex;

use crate::Places;
use crate::figure::produce;
use crate::shell::Shell;

pub fn check(places: &Places) -> Result<()> {
    let (shell, path) = (Shell::new(places)?, places.root.join("README.md"));
    let text = fs::read_to_string(&path)?;
    let sample =
        Regex::new(r"<!-- generated: (.*) -->\s*(?:```text\n((?s:.*?))```|!\[.*\]\((.*)\))")?;
    let (mut fresh, mut copied) = (String::new(), 0);
    for found in sample.captures_iter(&text) {
        if let Some(output) = found.get(2) {
            fresh += &text[copied..output.start()];
            fresh += &format!("{}\n", shell.output(&found[1])?.trim_end());
            copied = output.end();
        } else {
            expect(&places.root.join(&found[3]), &produce(&found[1], &shell)?)?;
        }
    }
    expect(&path, &(fresh + &text[copied..]))
}

fn expect(path: &Path, contents: &str) -> Result<()> {
    if env::var_os("UPDATE_EXPECT").is_some() {
        fs::write(path, contents)?;
    }
    let is_fresh = fs::read_to_string(path).is_ok_and(|old| old == contents);
    ensure!(is_fresh, "{} is stale: build the book with UPDATE_EXPECT=1", path.display());
    Ok(())
}
