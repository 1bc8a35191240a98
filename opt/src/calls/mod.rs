//! Passes that make calls cheaper, or make them go away.

pub mod devirtualize;
pub mod inline;
pub mod tail_call;
