//! The book, benchmarks and differential runs.

fn main() {}
