//! Finds the C runtime and runs the system linker.
