//! C's typed tree to SSA.
