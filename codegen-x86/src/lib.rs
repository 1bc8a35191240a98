//! SSA to x86-64 assembly.
