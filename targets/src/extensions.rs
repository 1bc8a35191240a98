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

    /// The macro that tells a program of it, such as `__SSE4_1__`.
    pub fn macro_name(self) -> String {
        format!("__{}__", self.name().to_uppercase().replace('.', "_"))
    }

    /// Whether its instructions work on the vector registers.
    pub fn needs_vectors(self) -> bool {
        !matches!(self, Extension::Popcnt | Extension::Lzcnt | Extension::Bmi | Extension::Bmi2)
    }

    /// Whether it cannot be had without `base`, which may be itself.
    pub fn builds_on(self, base: Extension) -> bool {
        Extensions::NONE.with(self).contains(base)
    }

    /// Whether the processor that is running the compiler has it.
    pub fn is_native(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        return match self {
            Extension::Sse3 => is_x86_feature_detected!("sse3"),
            Extension::Ssse3 => is_x86_feature_detected!("ssse3"),
            Extension::Sse41 => is_x86_feature_detected!("sse4.1"),
            Extension::Sse42 => is_x86_feature_detected!("sse4.2"),
            Extension::Avx => is_x86_feature_detected!("avx"),
            Extension::Avx2 => is_x86_feature_detected!("avx2"),
            Extension::Fma => is_x86_feature_detected!("fma"),
            Extension::Popcnt => is_x86_feature_detected!("popcnt"),
            Extension::Lzcnt => is_x86_feature_detected!("lzcnt"),
            Extension::Bmi => is_x86_feature_detected!("bmi1"),
            Extension::Bmi2 => is_x86_feature_detected!("bmi2"),
            Extension::Aes => is_x86_feature_detected!("aes"),
            Extension::Pclmul => is_x86_feature_detected!("pclmulqdq"),
        };
        #[cfg(not(target_arch = "x86_64"))]
        false
    }
}

/// A set of extensions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Extensions(u32);

impl Extensions {
    /// The empty set.
    pub const NONE: Extensions = Extensions(0);

    /// All those that pass a test.
    pub fn such_that(test: impl Fn(Extension) -> bool) -> Extensions {
        let members = TABLE.iter().map(|row| row.0).filter(|&it| test(it));
        Extensions(members.map(|it| 1 << it as u32).sum())
    }

    /// Those in either set.
    pub fn union(self, other: Extensions) -> Extensions {
        Extensions(self.0 | other.0)
    }

    /// Those that are not in `other`.
    pub fn without(self, other: Extensions) -> Extensions {
        Extensions(self.0 & !other.0)
    }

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
