//! The passes that work on values and branches, and need to know nothing of what memory holds.

pub mod dce;
pub mod mem2reg;
pub mod simplify_cfg;
