//! Runs the system assembler.
