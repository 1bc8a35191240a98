//! The learner's folder, `my`, which git ignores. Nothing here ever destroys what they wrote.
//!
//! | File | What it is |
//! |---|---|
//! | `opt/dce.rs` | Their answer |
//! | `opt/dce.backup-1` | An answer that `reset` put aside |
//! | `.progress/opt/dce.blank` | The file as it was handed out |
//! | `.progress/opt/dce.solved` | The last answer that passed |
//! | `.progress/opt/dce.hints` | How many hints they have seen |

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;

use crate::exercise::{read, write};

/// One exercise's files.
pub struct Desk {
    /// The answer.
    pub file: PathBuf,
    notes: PathBuf,
}

/// How far the learner has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    New,
    Started,
    /// The file, as it is now, has passed.
    Solved,
}

impl Desk {
    pub fn new(root: &Path, name: &str) -> Desk {
        let folder = root.join("my");
        Desk { file: folder.join(format!("{name}.rs")), notes: folder.join(".progress").join(name) }
    }

    fn note(&self, kind: &str) -> Option<String> {
        read(&self.notes.with_extension(kind)).ok()
    }

    fn set_note(&self, kind: &str, text: &str) -> Result<()> {
        write(&self.notes.with_extension(kind), text)
    }

    pub fn progress(&self) -> Progress {
        match self.note("solved") {
            _ if !self.file.exists() => Progress::New,
            Some(solved) if read(&self.file).is_ok_and(|now| now == solved) => Progress::Solved,
            _ => Progress::Started,
        }
    }

    /// When the answer was last saved.
    pub fn saved(&self) -> Option<SystemTime> {
        self.file.metadata().and_then(|it| it.modified()).ok()
    }

    /// Whether there is an answer that is not just the blank file.
    pub fn is_written_in(&self) -> bool {
        self.file.exists() && read(&self.file).ok() != self.note("blank")
    }

    /// Whether the exercise was handed out in another form than `blank`.
    pub fn is_outdated(&self, blank: &str) -> bool {
        self.file.exists() && self.note("blank").is_some_and(|then| then != blank)
    }

    /// Hands out the blank file, unless there is an answer already. Says whether it did.
    pub fn start(&self, blank: &str) -> Result<bool> {
        let is_new = !self.file.exists();
        if is_new {
            write(&self.file, blank)?;
            self.set_note("blank", blank)?;
        }
        Ok(is_new)
    }

    /// Starts again, and says where the old answer now is.
    pub fn reset(&self, blank: &str) -> Result<PathBuf> {
        let mut names = (1..u32::MAX).map(|it| self.file.with_extension(format!("backup-{it}")));
        let backup = names.find(|name| !name.exists()).expect("some number is free");
        fs::rename(&self.file, &backup)?;
        self.start(blank)?;
        Ok(backup)
    }

    /// Records the answer that has passed, or that the answer has failed.
    pub fn record(&self, solution: Option<&str>) -> Result<()> {
        self.set_note("solved", solution.unwrap_or("unsolved"))
    }

    /// Counts one more hint, up to `most`, and says how many there have been.
    pub fn take_hint(&self, most: usize) -> Result<usize> {
        let seen: usize = self.note("hints").and_then(|it| it.parse().ok()).unwrap_or(0);
        let count = most.min(seen + 1);
        self.set_note("hints", &count.to_string())?;
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_answer_is_ever_lost() {
        let root = tempfile::tempdir().unwrap();
        let desk = Desk::new(root.path(), "opt/dce");
        assert!(desk.start("blank").unwrap());
        let backups = ["first", "second"].map(|answer| {
            write(&desk.file, answer).unwrap();
            assert!(!desk.start("blank").unwrap());
            desk.reset("blank").unwrap()
        });
        assert_eq!(backups.map(|backup| read(&backup).unwrap()), ["first", "second"]);
        assert!(!desk.is_written_in());
    }

    #[test]
    fn progress_follows_the_file() {
        let root = tempfile::tempdir().unwrap();
        let desk = Desk::new(root.path(), "opt/dce");
        assert_eq!(desk.progress(), Progress::New);
        desk.start("blank").unwrap();
        write(&desk.file, "answer").unwrap();
        desk.record(Some("answer")).unwrap();
        assert_eq!(desk.progress(), Progress::Solved);
        write(&desk.file, "second thoughts").unwrap();
        assert_eq!(desk.progress(), Progress::Started);
        assert!(!desk.is_outdated("blank") && desk.is_outdated("a newer blank"));
    }
}
