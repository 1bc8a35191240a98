//! Loops, where programs spend their time.
//!
//! These passes rest on three analyses: a loop's [shape](crate::analysis::shape), the
//! [ranges](crate::analysis::ranges) of its integers, and their [evolution](crate::analysis::evolution).
//!
//! | Pass | What it does |
//! |---|---|
//! | [`rotate`] | moves the test to the bottom, so that a loop that is entered runs its body |
//! | [`licm`] | takes out of a loop what is the same on every iteration |
//! | [`unswitch`] | does the same for a branch, by copying the loop |
//! | [`bce`] | deletes the bounds checks that cannot fail |
//! | [`indvars`] | two passes, which compute what grows with the iteration number after the loop, or more cheaply |
//! | [`adce`] | deletes the loops, and the branches, that nothing needs |
//! | [`unroll`] | does several iterations for one test |
//! | [`nests`] | three passes, which run the iterations of nested loops in a better order |
//! | [`block_moves`] | hands a long fill or copy to the library |
//! | [`dispatch`] | adds a version for processors with longer vectors |
//! | [`vectorize`] | does several iterations with one instruction |
//! | [`replace_tests`] | ends a loop by one of its pointers, and so needs no counter |
//! | [`step_late`] | lets a counter's old and new values share a register |
//!
//! Finding the loops takes time in proportion to the function, so no pass does it again after each
//! change. It works from one snapshot, in an order in which no change spoils what is yet to be
//! read. Loops that contain an irreducible cycle are left alone, and so are the outer ones of a
//! nest that is dozens deep.

pub mod adce;
pub mod bce;
mod bce_remarks;
pub mod block_moves;
mod canonical;
pub mod dispatch;
pub mod indvars;
pub mod licm;
pub mod naming;
pub mod nests;
mod remarks;
pub mod replace_tests;
pub mod rotate;
pub mod step_late;
mod strip;
pub mod unroll;
pub mod unswitch;
pub mod vectorize;
