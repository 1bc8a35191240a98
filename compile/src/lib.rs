//! Runs the stages from source text to assembly.
