//! The vocabulary of the IR: plain data, with no algorithms.

mod access;
mod asm;
mod float;
mod ids;
mod module;
mod op;
mod operators;
mod signature;
mod summary;
mod types;
mod typing;
mod vector;

pub use access::{Access, AliasClass, Ordering, Scope};
pub use asm::{AsmOperand, InlineAsm};
pub use float::Arithmetic;
pub use ids::{Block, Edge, Loop, Use, Value};
pub use module::{
    Canary, Content, Effects, Function, Global, GlobalKind, Globals, Inlining, Linkage, Meaning,
    Module, Piece, Protection, ThreadModel, TopLevel, UnwantedCall, Variable, Visibility,
    features_of,
};
pub use op::{Bits, Boundary, Case, Flags, Likelihood, Op, SizeQuery};
pub use operators::{AtomicOp, BinaryOp, Comparison, Conversion, UnaryOp};
pub use signature::{Extension, Field, Param, Part, Portion, Shape, Signature};
pub use summary::{Summary, Touched, Variables};
pub use types::{Align, Layout, Type};
pub(crate) use typing::Subject;
pub use vector::{Lanes, VectorType};

/// Defines an enum whose variants each have one spelling in the text format.
macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident { $($(#[$attribute:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name { $($(#[$attribute])* $variant,)* }

        impl $name {
            /// Every variant, in order.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// How the text format spells this.
            pub fn keyword(self) -> &'static str {
                match self { $(Self::$variant => $word,)* }
            }

            /// The variant that the text format spells `word`.
            pub fn from_keyword(word: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|variant| variant.keyword() == word)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.keyword())
            }
        }
    };
}
use keywords;
