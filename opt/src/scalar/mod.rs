//! The passes that work on values and branches, and need to know nothing of what memory holds.

pub mod cse;
pub mod dce;
pub mod fold;
pub mod mem2reg;
pub mod sccp;
pub mod simplify_cfg;

pub mod facts;
pub mod interval;
pub mod known_bits;
pub mod wording;
