//! The allocators and the checker, tried on functions that are written by hand or made at random.

mod examples;
mod random;
