//! An optimizing C compiler that you can see through.

fn main() {}
