//! What can be known about a program without changing it.
//!
//! Passes use these analyses, and never the reverse: nothing here names the rest of the crate. Those
//! that need only the control-flow graph, such as dominators, are in `glass_ssa`. A pass asks
//! [`Analyses`] for those that take time to build.
//!
//! | Module | The question that it answers |
//! |---|---|
//! | [`effects`] | Must this instruction run, even if its result is not needed? |
//! | [`memory`] | Can these accesses touch the same bytes, and which write does this load see? |
//! | [`ranges`] | How large can this integer be here? |
//! | [`shape`] | What are the parts of this loop? |
//! | [`evolution`] | How does this value grow from iteration to iteration, and how many are there? |
//! | [`nest`] | Which iterations of these nested loops must stay in their order? |
//! | [`references`], [`call_graph`] | Which globals does this one mention? |
//! | [`call_sites`] | Where is this function called, and is that everywhere? |

mod cache;
pub mod call_graph;
pub mod call_sites;
pub mod effects;
pub mod evolution;
pub mod memory;
pub mod nest;
pub mod ranges;
pub mod references;
pub mod shape;

pub use cache::Analyses;
