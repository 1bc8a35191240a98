//! Running one of the binary utilities, and passing on what it says. The linker is run this way too.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::{fmt, iter, thread};

/// What a tool printed when it succeeded.
#[derive(Debug)]
pub struct ToolOutput {
    /// Its standard output.
    pub results: Vec<u8>,
    /// Its warnings.
    pub messages: String,
}

/// Why a tool did not do its job.
#[derive(Debug)]
pub enum ToolError {
    /// It could not be started.
    NotRun {
        /// Its name.
        tool: String,
        /// The system's reason.
        cause: io::Error,
    },
    /// It ran, and gave up.
    Failed {
        /// Its name.
        tool: String,
        /// How it ended.
        status: ExitStatus,
        /// What it said.
        messages: String,
    },
}

/// Runs `command` to its end with `input` as its standard input.
pub fn run_tool(mut command: Command, input: &[u8]) -> Result<ToolOutput, ToolError> {
    let tool = command.get_program().display().to_string();
    let not_run = |cause| ToolError::NotRun { tool: tool.clone(), cause };
    // Messages are reworded by their English text.
    command.env("LC_ALL", "C");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().map_err(not_run)?;
    let mut pipe = child.stdin.take().expect("the input is piped");

    // Writing and reading must overlap: a tool whose messages fill their pipe stops reading.
    // A tool that closes its input early has failed, and its status says so.
    let output = thread::scope(|scope| {
        scope.spawn(move || pipe.write_all(input));
        child.wait_with_output()
    });
    let output = output.map_err(not_run)?;
    let messages = String::from_utf8_lossy(&output.stderr).into_owned();
    if output.status.success() {
        Ok(ToolOutput { results: output.stdout, messages })
    } else {
        Err(ToolError::Failed { tool, status: output.status, messages })
    }
}

/// A path in a form that a tool cannot take for an option (`-x.o`) or a file of options (`@x.o`).
pub fn operand(path: &Path) -> PathBuf {
    match path.as_os_str().as_encoded_bytes().first() {
        Some(b'-' | b'@') => Path::new(".").join(path),
        _ => path.to_owned(),
    }
}

/// A command as one would type it into a shell.
pub fn describe(command: &Command) -> String {
    let words = iter::once(command.get_program()).chain(command.get_args());
    shell_words::join(words.map(|word| word.to_string_lossy()))
}

impl ToolError {
    /// The same error, with the tool's messages put through `reword`.
    pub fn reworded(mut self, reword: impl FnOnce(&str) -> String) -> ToolError {
        if let ToolError::Failed { messages, .. } = &mut self {
            *messages = reword(messages);
        }
        self
    }
}

impl fmt::Display for ToolError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ToolError::NotRun { tool, cause } => {
                write!(f, "cannot run `{tool}`, which comes in the package binutils: {cause}")
            }
            ToolError::Failed { tool, status, messages } => {
                write!(f, "`{tool}` failed ({status})")?;
                messages.lines().try_for_each(|line| write!(f, "\n  {line}"))
            }
        }
    }
}

impl std::error::Error for ToolError {}
