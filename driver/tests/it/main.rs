//! The command line, used as people and build systems use it.

mod building;
mod convention;
mod debugging;
mod environment;
mod files;
mod go;
mod large_inputs;
mod library;
mod links;
mod looking;
mod machine;
mod obeying;
mod options;
mod profiles;
mod released;
mod remarks;
mod shape;
mod side_by_side;
mod small_library;
mod vectors;
mod whole_program;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use tempfile::TempDir;

const HELLO: &str = "#include <stdio.h>\nint main(void) { puts(\"hello\"); return 0; }\n";

/// A folder to work in, with its own folder for temporary files and `glasscc` on the `PATH`.
struct Desk(TempDir);

impl Desk {
    fn with(files: &[(&str, &str)]) -> Desk {
        let desk = Desk(TempDir::new().unwrap());
        fs::create_dir(desk.path(".tmp")).unwrap();
        files.iter().for_each(|(name, text)| desk.write(name, text));
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs a line of shell, and checks that it leaves no temporary file.
    fn shell(&self, line: &str) -> Output {
        let compiler = PathBuf::from(env!("CARGO_BIN_EXE_glasscc"));
        let path = format!("{}:{}", compiler.parent().unwrap().display(), env!("PATH"));
        let mut command = Command::new("sh");
        command.args(["-c", line]).current_dir(self.0.path());
        let output = command.env("PATH", path).env("TMPDIR", self.path(".tmp")).output().unwrap();
        assert_eq!(fs::read_dir(self.path(".tmp")).unwrap().count(), 0, "`{line}` left litter");
        output
    }

    /// What a line that must succeed prints, on both streams.
    #[track_caller]
    fn ok(&self, line: &str) -> String {
        self.ending_with(0, line)
    }

    /// What a line that must be refused prints.
    #[track_caller]
    fn refused(&self, line: &str) -> String {
        self.ending_with(1, line)
    }

    #[track_caller]
    fn ending_with(&self, status: i32, line: &str) -> String {
        let output = self.shell(line);
        let printed =
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert_eq!(output.status.code(), Some(status), "`{line}` printed:\n{printed}");
        printed
    }
}

#[track_caller]
fn assert_has(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "`{wanted}` is not in:\n{text}");
}

#[track_caller]
fn assert_lacks(text: &str, unwanted: &str) {
    assert!(!text.contains(unwanted), "`{unwanted}` is in:\n{text}");
}
