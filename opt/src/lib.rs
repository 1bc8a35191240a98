//! The optimizer: SSA in, better SSA out.
//!
//! In the book: *Phis and SSA form*, and every chapter from *Memory* to *Vectorizing*.
//!
//! Three tables and one loop hold it together:
//!
//! - [`PASSES`] lists every pass, with what it does and the function that does it;
//! - [`Pipeline`] says which of them run at each [`Level`], and in what order;
//! - a [`Target`](glass_target::Target) is all that they know of the machine;
//! - [`optimize`] runs them, and owns timing, verification and the edit log.
//!
//! Each pass is a module that asks for the analyses that it needs and announces each rewrite before
//! it makes it. No pass knows which language the program was written in.
//!
//! ```
//! use glass_opt::{Options, Pipeline, optimize};
//!
//! let text = "func @answer() -> i32 {
//! b0:
//!   v0 = add i32 40, 2
//!   return v0
//! }";
//! let mut module = glass_ssa::parse_module(text).unwrap();
//! let pipeline = Pipeline::from_names(["fold"]).unwrap();
//! optimize(&mut module, &pipeline, &Options::default(), &|_| {}).unwrap();
//! assert!(module.to_string().contains("return 42"));
//! ```

mod analysis;
mod calls;
mod loops;
mod manager;
mod memory;
mod passes;
mod pipeline;
pub mod profile;
mod program;
mod scalar;
mod target;
pub mod vectors;

pub use analysis::call_graph::CallGraph;
pub use analysis::memory::{memory_dependences, memory_ssa_dump};
pub use analysis::nest::report::{DependenceReport, NestReport, nest_reports};
pub use glass_ssa::Level;
pub use loops::naming::LoopName;
pub use manager::{
    Context, Crash, Logged, ModuleContext, Observer, Options, Report, Snapshot, must_take_turns,
    optimize,
};
pub use passes::{GROUPS, Group, PASSES, Run, UnknownPass, pass_named};
pub use pipeline::{Pipeline, Step};
pub use program::{DuplicateSymbol, internalize, link_modules};
pub use scalar::dce::dead_values;
