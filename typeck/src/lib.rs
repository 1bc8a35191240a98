//! The type checker: from the syntax tree to a typed tree, the HIR.

pub mod hir;
pub mod types;
