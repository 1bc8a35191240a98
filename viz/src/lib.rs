//! Pictures of the compiler at work.
