//! The C preprocessor: includes, macros and conditionals.
