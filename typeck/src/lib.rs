//! The syntax tree to a typed tree.
