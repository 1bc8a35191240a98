//! Where results and messages go.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::Failure;

/// The name that stands for standard input or standard output.
pub const STANDARD: &str = "-";

/// Writes to standard error. If that is closed, there is nowhere left to complain.
pub fn say(text: &str) {
    _ = io::stderr().write_all(text.as_bytes());
}

/// Writes to standard output.
pub fn print(bytes: &[u8]) -> Result<(), Failure> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes).and_then(|()| stdout.flush()).map_err(|cause| match cause.kind() {
        ErrorKind::BrokenPipe => Failure::ClosedPipe,
        _ => Failure::new(format!("cannot write the output: {cause}")),
    })
}

/// Writes a whole result to `path`, and leaves no part of one behind.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    if path == STANDARD {
        return print(bytes);
    }
    let failure = |cause| Failure::new(format!("cannot write `{}`: {cause}", path.display()));
    let mut file = fs::File::create(path).map_err(failure)?;
    file.write_all(bytes).map_err(|cause| {
        if path.is_file() {
            _ = fs::remove_file(path);
        }
        failure(cause)
    })
}

/// Refuses an output that is one of `inputs`, by whatever name or link.
pub fn protect<'a>(output: &Path, inputs: impl Iterator<Item = &'a Path>) -> Result<(), Failure> {
    let identity = |path: &Path| {
        let file = path.metadata().ok().filter(|file| file.is_file() && path != STANDARD)?;
        Some((file.dev(), file.ino()))
    };
    let Some(target) = identity(output) else { return Ok(()) };
    match inputs.into_iter().find(|input| identity(input) == Some(target)) {
        Some(input) => Err(Failure::new(format!(
            "the output `{}` would overwrite the input `{}`",
            output.display(),
            input.display()
        ))),
        None => Ok(()),
    }
}

/// A folder for temporary files, which goes away with them when it is dropped.
pub struct Scratch {
    folder: TempDir,
    files: usize,
}

impl Scratch {
    pub fn new() -> Result<Scratch, Failure> {
        let folder = TempDir::with_prefix("glasscc-");
        let failure = |cause| Failure::new(format!("cannot make a temporary folder: {cause}"));
        Ok(Scratch { folder: folder.map_err(failure)?, files: 0 })
    }

    /// A path that has not been given out before.
    pub fn file(&mut self, extension: &str) -> PathBuf {
        self.files += 1;
        self.folder.path().join(self.files.to_string()).with_extension(extension)
    }
}
