//! The ways in which a run can end badly, and the exit status of each.

use std::fmt::Display;
use std::process::ExitCode;

use glass_compile::Stopped;

use crate::output;

/// Why the command cannot go on.
#[derive(Debug, PartialEq, Eq)]
pub enum Failure {
    /// Something that the user has not yet been told.
    Message(String),
    /// An input is at fault, and its diagnostics have been printed.
    Refused,
    /// The compiler is at fault, and has said so.
    Crashed,
    /// Nobody is reading the output any more, as after `| head`.
    ClosedPipe,
}

impl Failure {
    pub fn new(message: impl Display) -> Failure {
        Failure::Message(message.to_string())
    }

    /// Says what is left to say, and gives the exit status. The statuses are gcc's.
    pub fn report(self) -> ExitCode {
        match self.said() {
            Failure::ClosedPipe => ExitCode::SUCCESS,
            Failure::Crashed => ExitCode::from(4),
            Failure::Message(_) | Failure::Refused => ExitCode::FAILURE,
        }
    }

    /// The same failure, after telling the user of it.
    pub fn said(self) -> Failure {
        let Failure::Message(message) = self else { return self };
        output::say(&format!("glasscc: error: {message}\n"));
        Failure::Refused
    }
}

impl From<Stopped> for Failure {
    fn from(stopped: Stopped) -> Failure {
        match stopped {
            Stopped::Refused => Failure::Refused,
            Stopped::Crashed => Failure::Crashed,
        }
    }
}
