//! The parts of a machine that a program can ask for, or ask to do without.

use crate::{Extension, Extensions};

/// The parts of the machine that a function may use. A kernel does without some, so that it need
/// not save their registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Features {
    /// The registers for vectors, `float` and `double`.
    pub vectors: bool,
    /// The registers for the extended format of floating-point numbers.
    pub extended_floats: bool,
    /// The instructions that only later processors have.
    pub extensions: Extensions,
}

impl Features {
    /// What every processor has.
    pub const BASELINE: Features =
        Features { vectors: true, extended_floats: true, extensions: Extensions::NONE };

    /// Whether the instructions of an extension may be used.
    pub fn has(self, extension: Extension) -> bool {
        self.extensions.contains(extension)
    }

    /// These features, an extension, and all that it builds on.
    pub fn with(self, extension: Extension) -> Features {
        Features { extensions: self.extensions.with(extension), ..self }
    }

    /// Whether code that may use `other` can run where only these may be used.
    pub fn includes(self, other: Features) -> bool {
        (self.vectors || !other.vectors)
            && (self.extended_floats || !other.extended_floats)
            && other.extensions.iter().all(|it| self.has(it))
    }

    /// These features, after some have been turned on or off.
    pub fn switched(self, switch: Switch) -> Features {
        Features {
            vectors: switch.vectors.unwrap_or(self.vectors),
            extended_floats: switch.extended_floats.unwrap_or(self.extended_floats),
            extensions: self.extensions,
        }
    }
}

/// What an option does to the [`Features`]. `None` leaves one as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Switch {
    /// See [`Features::vectors`].
    pub vectors: Option<bool>,
    /// See [`Features::extended_floats`].
    pub extended_floats: Option<bool>,
}

impl Switch {
    /// This switch, and what `earlier` does to the features that this leaves alone.
    pub fn or(self, earlier: Switch) -> Switch {
        Switch {
            vectors: self.vectors.or(earlier.vectors),
            extended_floats: self.extended_floats.or(earlier.extended_floats),
        }
    }
}

/// The words that may follow `-m`, or stand in the attribute `target`. A list has spaces between
/// its words.
#[derive(Debug, PartialEq, Eq)]
pub struct FeatureNames {
    /// Those that change which registers may be used.
    pub switches: &'static [(&'static str, Switch)],
    /// Those that ask for what is so anyway.
    pub satisfied: &'static str,
    /// The later vector instructions. No code of ours uses them, but they need the vector registers.
    pub vector_extensions: &'static str,
    /// The beginnings of the other words that only permit an instruction, or tune.
    pub permissions: &'static str,
    /// The processors, for `arch=` and `tune=`.
    pub processors: &'static str,
    /// What else may follow `tune=`.
    pub tunings: &'static str,
    /// The least of these machines, in words for a message.
    pub baseline: &'static str,
}

impl FeatureNames {
    /// What this word does to the features, if it is one of the switches.
    pub fn switch(&self, word: &str) -> Option<Switch> {
        self.switches.iter().find(|(name, _)| *name == word).map(|&(_, switch)| switch)
    }

    /// Whether this word asks for what is so anyway, or takes away what is never used.
    pub fn is_satisfied(&self, word: &str) -> bool {
        let takes_away = word.strip_prefix("no-").is_some_and(|it| self.is_vector_extension(it));
        takes_away || lists(self.satisfied, word)
    }

    /// Whether this word names later vector instructions.
    pub fn is_vector_extension(&self, word: &str) -> bool {
        lists(self.vector_extensions, word)
    }

    /// Whether this word, or its opposite, only permits or tunes something.
    pub fn only_permits(&self, word: &str) -> bool {
        let word = word.strip_prefix("no-").unwrap_or(word);
        self.permissions.split_whitespace().any(|beginning| word.starts_with(beginning))
    }

    /// Whether this is `arch=` or `tune=` with a name that is known.
    pub fn chooses_processor(&self, word: &str) -> bool {
        match word.split_once('=') {
            Some(("arch", name)) => lists(self.processors, name),
            Some(("tune", name)) => lists(self.processors, name) || lists(self.tunings, name),
            _ => false,
        }
    }
}

fn lists(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|entry| entry == word)
}
