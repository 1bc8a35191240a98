//! Tests of the back end, from SSA text.

mod operations;
