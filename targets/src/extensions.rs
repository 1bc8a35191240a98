//! The groups of instructions that later processors have added to a machine.

/// One such group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "they go by their makers' names")]
pub enum Extension {
    Sse3,
    Ssse3,
    Sse41,
    Sse42,
    Avx,
    Avx2,
    Fma,
    Popcnt,
    Lzcnt,
    Bmi,
    Bmi2,
    Aes,
    Pclmul,
}

/// Each extension, what options call it, and those that it builds on.
const TABLE: &[(Extension, &str, &[Extension])] = {
    use Extension::*;
    &[
        (Sse3, "sse3", &[]),
        (Ssse3, "ssse3", &[Sse3]),
        (Sse41, "sse4.1", &[Ssse3]),
        (Sse42, "sse4.2", &[Sse41, Popcnt]),
        (Avx, "avx", &[Sse42]),
        (Avx2, "avx2", &[Avx]),
        (Fma, "fma", &[Avx]),
        (Popcnt, "popcnt", &[]),
        (Lzcnt, "lzcnt", &[]),
        (Bmi, "bmi", &[]),
        (Bmi2, "bmi2", &[]),
        (Aes, "aes", &[]),
        (Pclmul, "pclmul", &[]),
    ]
};

impl Extension {
    /// What follows `-m` to ask for it.
    pub fn name(self) -> &'static str {
        TABLE[self as usize].1
    }

    /// The extension of this name.
    pub fn named(name: &str) -> Option<Extension> {
        TABLE.iter().find(|row| row.1 == name).map(|row| row.0)
    }
}

/// A set of extensions. With each, it holds those that it builds on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Extensions(u32);

impl Extensions {
    /// The empty set.
    pub const NONE: Extensions = Extensions(0);

    /// Whether an extension is in the set.
    pub fn contains(self, extension: Extension) -> bool {
        self.0 & (1 << extension as u32) != 0
    }

    /// The set with one more, and all that it builds on.
    pub fn with(self, extension: Extension) -> Extensions {
        let grown = Extensions(self.0 | 1 << extension as u32);
        TABLE[extension as usize].2.iter().fold(grown, |set, &base| set.with(base))
    }

    /// Its members.
    pub fn iter(self) -> impl Iterator<Item = Extension> {
        TABLE.iter().map(|row| row.0).filter(move |&it| self.contains(it))
    }
}
