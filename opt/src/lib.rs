//! The optimizer: SSA to SSA.
