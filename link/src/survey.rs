//! Finding out what a program is made of, for whole-program optimization.
//!
//! An object compiled with `-flto` has ordinary machine code, and its IR too in a section of its
//! own. To optimize such objects together, the compiler must know which archive members the
//! program takes in, and which symbols the rest of the program mentions. The linker's rules for
//! that are intricate, so they are not imitated: a trial link says which files it loaded.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use glass_assemble::operand;
use object::read::archive::ArchiveFile;
use object::{File, Object, ObjectSection, ObjectSymbol};

use crate::{Error, Input, Link, System};

/// The section of an object that holds its IR, as text.
pub const IR_SECTION: &str = ".glass.ssa";

/// What a link would take in.
#[derive(Debug, Default)]
pub struct Survey {
    /// The IR of each object that has any.
    pub stored: Vec<StoredIr>,
    /// Every symbol that the other files define or use.
    pub outside_names: HashSet<String>,
}

/// The IR that one object carries.
#[derive(Debug)]
pub struct StoredIr {
    /// The object's path, or `archive.a(member.o)`.
    pub object: PathBuf,
    /// The text.
    pub text: Vec<u8>,
}

impl Link {
    /// Links into the file `trial`, and looks into everything that went in.
    pub fn survey(&self, system: &System, trial: &Path) -> Result<Survey, Error> {
        let mut link = self.clone();
        let options = ["--trace", "--trace", "--unresolved-symbols=ignore-all"];
        link.inputs.extend(options.map(|option| Input::Option(option.into())));
        let trace = link.run(system, trial)?.results;

        let mut survey = Survey::default();
        let mut seen = HashSet::new();
        for line in trace.split(|&byte| byte == b'\n').filter(|line| seen.insert(*line)) {
            let unreadable = |cause| Error::Unreadable { path: path_of(line).into(), cause };
            if let Some((name, bytes)) = read_traced(line).map_err(unreadable)? {
                survey.add(name, &bytes);
            }
        }
        Ok(survey)
    }
}

impl Survey {
    /// Whether `input` is an object whose IR is among those stored.
    pub fn has_ir_of(&self, input: &Input) -> bool {
        let (Input::File(path) | Input::Compiled { object: path, .. }) = input else {
            return false;
        };
        self.stored.iter().any(|stored| stored.object == operand(path))
    }

    /// Linker scripts and whole archives are traced too. They are not objects, and add nothing.
    fn add(&mut self, object: PathBuf, bytes: &[u8]) {
        let Ok(file) = File::parse(bytes) else { return };
        if let Some(text) = file.section_by_name(IR_SECTION).and_then(|it| it.data().ok()) {
            return self.stored.push(StoredIr { object, text: text.to_vec() });
        }
        let symbols = file.symbols().chain(file.dynamic_symbols()).filter(|it| it.is_global());
        self.outside_names.extend(symbols.filter_map(|symbol| Some(symbol.name().ok()?.into())));
    }
}

/// The name and bytes of what a line of the trace names: `FILE`, or `(ARCHIVE)MEMBER`.
fn read_traced(line: &[u8]) -> io::Result<Option<(PathBuf, Vec<u8>)>> {
    if path_of(line).is_file() {
        return Ok(Some((path_of(line).into(), fs::read(path_of(line))?)));
    }
    let (Some(b'('), Some(close)) = (line.first(), line.iter().rposition(|&it| it == b')')) else {
        return Ok(None);
    };
    let (archive, wanted) = (path_of(&line[1..close]), &line[close + 1..]);
    let bytes = fs::read(archive)?;
    let members = ArchiveFile::parse(&*bytes).map_err(io::Error::other)?.members();
    let mut namesakes = members.flatten().filter(|member| member.name() == wanted);
    let (Some(member), None) = (namesakes.next(), namesakes.next()) else {
        return Err(io::Error::other("`-flto` needs the members of an archive to differ in name"));
    };
    let name = format!("{}({})", archive.display(), path_of(wanted).display());
    Ok(Some((name.into(), member.data(&*bytes).map_err(io::Error::other)?.to_vec())))
}

fn path_of(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}

/// Whether the shared library at `library` defines `name`.
pub fn defines(library: &Path, name: &str) -> bool {
    let bytes = fs::read(library).unwrap_or_default();
    let Ok(file) = File::parse(&*bytes) else { return false };
    file.dynamic_symbols().any(|symbol| symbol.name() == Ok(name) && !symbol.is_undefined())
}
