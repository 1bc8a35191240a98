//! The intermediate representation and its analyses.
