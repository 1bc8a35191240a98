//! Warnings: code that C allows, and that is probably not what was meant.
//!
//! Nothing here changes the tree. A warning that is often wrong teaches people to ignore all of
//! them, so each one stays silent when in doubt.

mod format;
mod suspicious;
mod unused;
