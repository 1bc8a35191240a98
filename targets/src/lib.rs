//! The machines that glasscc compiles for, and their systems, as plain data.
//!
//! A compiler cannot be wholly independent of its machine. The type checker must know how wide a
//! `long double` is, the optimizer which operations a vector has, and the linker where the C library
//! lies. None of them should *name* a machine, though. So each asks a [`Target`], and everything that
//! is true of one machine only stands in one file of this crate, or in that machine's back end.
//!
//! Some things are the same on every target, and are not asked: memory is little-endian, `int` has
//! 32 bits, `long` and pointers have 64, and objects are ELF files for Linux and glibc.
//!
//! ```
//! use glass_target::{Extension, Features, Target};
//!
//! let target = Target::named("x86_64-linux-gnu").expect("this target exists");
//! let multiply = |features| target.vectors.instruction("mul", 32, None, features);
//! assert!(multiply(Features::BASELINE).is_none());
//! assert!(multiply(Features::BASELINE.with(Extension::Sse41)).is_some());
//! ```

pub mod cpuid;
mod extensions;
mod feature_names;
mod features;
pub mod instructions;
mod layouts;
pub mod library;
mod operations;
mod shuffles;
mod vectors;
mod x86_64;
mod x86_64_vectors;

pub use extensions::{Extension, Extensions};
pub use feature_names::FeatureNames;
pub use features::{Features, Switch};
pub use layouts::{FloatFormat, Layouts, ListMember};
pub use operations::{Costs, Operations};
pub use shuffles::{BLOCK, Fit, Input, Pattern, Pick, Shuffle};
pub use vectors::{VectorInstruction, VectorRow, Vectors};

/// One machine, with the system that runs on it.
#[derive(Debug, PartialEq, Eq)]
pub struct Target {
    /// Its name, as gcc's `-dumpmachine` gives it.
    pub triple: &'static str,
    /// What C leaves to the ABI.
    pub layouts: Layouts,
    /// The `#define` lines by which a program recognizes it.
    pub macros: &'static str,
    /// The names that a program may call the stack pointer by. The first is the usual one.
    pub stack_pointer: &'static [&'static str],
    /// What options may call the parts of the machine.
    pub features: FeatureNames,
    /// The extension with longer vectors, for which a loop may get a second version.
    pub wider_vectors: Option<Extension>,
    /// What its instructions can do.
    pub operations: Operations,
    /// Those that work on vectors.
    pub vectors: Vectors,
    /// How long they take.
    pub costs: Costs,
    /// Where its system keeps things, and what its tools must be told.
    pub toolchain: Toolchain,
}

/// The system's headers, libraries, assembler and linker.
#[derive(Debug, PartialEq, Eq)]
pub struct Toolchain {
    /// Where the system's headers are, in the order of the search.
    pub header_folders: &'static [&'static str],
    /// A header that only glibc has, and only when it is installed for this machine.
    pub telltale_header: &'static str,
    /// Where its libraries may be.
    pub library_folders: &'static [&'static str],
    /// The program that the kernel starts in order to load a program's shared libraries.
    pub dynamic_linker: &'static str,
    /// The options that make `as` assemble for this machine.
    pub assembler_options: &'static [&'static str],
    /// What `ld` calls the machine, after `-m`.
    pub linker_emulation: &'static str,
}

impl Target {
    /// Every target.
    pub const ALL: &[&Target] = &[&x86_64::LINUX];

    /// The one that is compiled for unless something says otherwise.
    pub const DEFAULT: &Target = &x86_64::LINUX;

    /// The target with this triple.
    pub fn named(triple: &str) -> Option<&'static Target> {
        Target::ALL.iter().copied().find(|target| target.triple == triple)
    }

    /// The first part of the triple. Distributions agree on that, and differ in the rest.
    pub fn architecture(&self) -> &'static str {
        self.triple.split('-').next().unwrap_or(self.triple)
    }
}

impl Default for &'static Target {
    fn default() -> &'static Target {
        Target::DEFAULT
    }
}
