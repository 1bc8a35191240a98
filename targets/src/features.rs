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
    /// The instructions that only later processors have. With each come those that it builds on.
    pub extensions: Extensions,
    /// Those that it may not use even after it has asked the processor. With each come those that
    /// build on it.
    pub forbidden: Extensions,
}

impl Features {
    /// What every processor has.
    pub const BASELINE: Features = Features {
        vectors: true,
        extended_floats: true,
        extensions: Extensions::NONE,
        forbidden: Extensions::NONE,
    };

    /// Whether the instructions of an extension may be used.
    pub fn has(self, extension: Extension) -> bool {
        self.extensions.contains(extension)
    }

    /// These features, an extension, and all that it builds on.
    pub fn with(self, extension: Extension) -> Features {
        self.switched(Switch::adding(extension))
    }

    /// Whether a second version of some code may use an extension, for the processors that have it.
    pub fn may_add(self, extension: Extension) -> bool {
        self.vectors && !self.forbidden.contains(extension)
    }

    /// Whether a call can pass a vector of so many bytes in a vector register.
    pub fn passes_vector(self, bytes: u64) -> bool {
        matches!(bytes, 8 | 16) || (bytes == 32 && self.has(Extension::Avx))
    }

    /// These features, and leave to add no other.
    pub fn closed(self) -> Features {
        Features { forbidden: Extensions::such_that(|it| !self.has(it)), ..self }
    }

    /// The macros by which a program learns of these features.
    pub fn macros(self) -> Vec<String> {
        let baseline = ["__MMX__", "__SSE__", "__SSE2__", "__SSE_MATH__", "__SSE2_MATH__"];
        let baseline = baseline.into_iter().filter(|_| self.vectors).map(String::from);
        baseline.chain(self.extensions.iter().map(Extension::macro_name)).collect()
    }

    /// Whether code that may use `other` can run where only these may be used.
    pub fn includes(self, other: Features) -> bool {
        (self.vectors || !other.vectors)
            && (self.extended_floats || !other.extended_floats)
            && self.first_lacking(other).is_none()
    }

    /// An extension that `other` has and these have not: the latest, which may bring the rest.
    pub fn first_lacking(self, other: Features) -> Option<Extension> {
        let lacking = other.extensions.without(self.extensions);
        let is_base = |base| lacking.iter().any(|it| it != base && it.builds_on(base));
        lacking.iter().find(|&it| !is_base(it))
    }

    /// These features, after some have been turned on or off.
    pub fn switched(self, switch: Switch) -> Features {
        let vectors = switch.vectors.unwrap_or(self.vectors);
        let forbidden = self.forbidden.without(switch.added).union(switch.removed);
        let inherited = switch.processor.unwrap_or(self.extensions);
        let mut extensions = inherited.union(switch.added).without(switch.removed);
        if !vectors {
            extensions = extensions.without(Extensions::such_that(Extension::needs_vectors));
        }
        Features {
            vectors,
            extended_floats: switch.extended_floats.unwrap_or(self.extended_floats),
            extensions,
            forbidden: forbidden.without(extensions),
        }
    }
}

/// What some options do to the [`Features`]. `None` leaves one as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Switch {
    /// See [`Features::vectors`].
    pub vectors: Option<bool>,
    /// See [`Features::extended_floats`].
    pub extended_floats: Option<bool>,
    /// The extensions of the processor that `arch=` names.
    pub processor: Option<Extensions>,
    /// Those that are asked for by name. That counts for more than `arch=`, in whichever order.
    pub added: Extensions,
    /// Those that are taken away by name, likewise.
    pub removed: Extensions,
}

impl Switch {
    /// Changes nothing.
    pub const NONE: Switch = Switch {
        vectors: None,
        extended_floats: None,
        processor: None,
        added: Extensions::NONE,
        removed: Extensions::NONE,
    };

    /// Adds an extension, and all that it builds on.
    pub fn adding(extension: Extension) -> Switch {
        let vectors = extension.needs_vectors().then_some(true);
        Switch { vectors, added: Extensions::NONE.with(extension), ..Switch::NONE }
    }

    /// Forbids an extension, and all that builds on it.
    pub fn removing(extension: Extension) -> Switch {
        Switch { removed: Extensions::such_that(|it| it.builds_on(extension)), ..Switch::NONE }
    }

    /// This switch, and what `earlier` does to the features that this leaves alone.
    pub fn or(self, earlier: Switch) -> Switch {
        Switch {
            vectors: self.vectors.or(earlier.vectors),
            extended_floats: self.extended_floats.or(earlier.extended_floats),
            processor: self.processor.or(earlier.processor),
            added: earlier.added.without(self.removed).union(self.added),
            removed: earlier.removed.without(self.added).union(self.removed),
        }
    }
}
