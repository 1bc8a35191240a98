//! What the command line tells the preprocessor.

use std::path::PathBuf;
use std::time::SystemTime;

use glass_lexer::{Dialect, Standard};
use glass_source::{PrefixMap, SharedHost};
use glass_target::{Features, Target};

use crate::SearchPath;

/// The preprocessor's settings. The default is what a bare command line gives.
#[derive(Clone, Debug)]
pub struct Options {
    /// What the file is written in.
    pub language: Language,
    /// The dialect of C.
    pub standard: Standard,
    /// The machine that the predefined macros describe, and whose headers are looked for.
    pub target: &'static Target,
    /// The parts of it that the command line permits.
    pub features: Features,
    /// Who will read the tokens.
    pub purpose: Purpose,
    /// Where headers are looked for.
    pub search_path: SearchPath,
    /// `-D` and `-U`, in order.
    pub macros: Vec<MacroOption>,
    /// `-include`: files to read before the main one.
    pub forced_includes: Vec<PathBuf>,
    /// `-MG`: a header that cannot be found is a dependency, and not an error.
    pub tolerate_missing_headers: bool,
    /// `-fmacro-prefix-map`: beginnings of paths, each with what `__FILE__` gives in its place.
    pub prefix_map: PrefixMap,
    /// The moment that `__DATE__` and `__TIME__` give, in UTC, if not the host's.
    pub now: Option<SystemTime>,
    /// Where headers and the date come from.
    pub host: SharedHost,
    /// The answer to `__has_builtin`, which only the type checker knows.
    pub has_builtin: fn(&str) -> bool,
    /// The answer to `__has_attribute`, for a name without its surrounding underscores.
    pub has_attribute: fn(&str) -> bool,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            language: Language::C,
            standard: Standard::default(),
            target: Target::DEFAULT,
            features: Features::BASELINE,
            purpose: Purpose::Parse,
            search_path: SearchPath::default(),
            macros: Vec::new(),
            forced_includes: Vec::new(),
            tolerate_missing_headers: false,
            prefix_map: PrefixMap::default(),
            now: None,
            host: SharedHost::default(),
            has_builtin: |_| false,
            has_attribute: |_| false,
        }
    }
}

impl Options {
    pub(crate) fn dialect(&self) -> Dialect {
        if self.is_assembly() { Dialect::ASSEMBLY } else { self.standard.into() }
    }

    pub(crate) fn is_assembly(&self) -> bool {
        self.language == Language::Assembly
    }
}

/// What a file is written in.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Language {
    /// C.
    C,
    /// The output of `-E`. No macro is predefined, so nothing is replaced twice.
    Preprocessed,
    /// Assembly, where a `#` that starts no known directive starts a comment.
    Assembly,
}

/// Who will read the tokens.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Purpose {
    /// The parser, which wants pragmas understood and stray characters refused.
    Parse,
    /// [`Output::text`](crate::Output::text), which passes both on as they were written.
    Print,
}

/// A macro from the command line.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum MacroOption {
    /// What follows `-D`: `NAME`, `NAME=BODY` or `NAME(PARAMETERS)=BODY`.
    Define(String),
    /// What follows `-U`.
    Undefine(String),
}
