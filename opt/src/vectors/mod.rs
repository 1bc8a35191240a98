//! What works on vectors wherever they come from: a loop, straight-line code or the program's text.

pub(crate) mod legalize;
pub(crate) mod slp;
mod unit;

pub use unit::VectorUnit;
