//! The optimizer: SSA in, better SSA out.
//!
//! Three tables and one loop hold it together:
//!
//! - [`PASSES`] lists every pass, with what it does and the function that does it;
//! - [`Pipeline`] says which of them run at each [`Level`], and in what order;
//! - [`Target`] is all that they know of the machine;
//! - [`optimize`] runs them, and owns timing, verification and the edit log.
//!
//! Each pass is a module that asks the IR for its analyses and announces each rewrite before it
//! makes it. No pass knows which language the program was written in.
//!
//! ```
//! use glass_opt::{Options, Pipeline, optimize};
//!
//! let text = "func @answer() -> i32 {
//! b0:
//!   v0 = add i32 40, 2
//!   return 42:i32
//! }";
//! let mut module = glass_ssa::parse(text).unwrap();
//! let pipeline = Pipeline::from_names(["dce"]).unwrap();
//! optimize(&mut module, &pipeline, &Options::default(), &|_| {}).unwrap();
//! assert_eq!(module.funcs[0].instruction_count(), 1);
//! ```

mod call_graph;
mod manager;
mod passes;
mod pipeline;
mod scalar;
mod target;
#[cfg(test)]
mod testing;

pub use call_graph::CallGraph;
pub use manager::{
    Context, Crash, Logged, ModuleContext, Observer, Options, Report, Snapshot, optimize,
};
pub use passes::{PASSES, Pass, UnknownPass};
pub use pipeline::{Level, Pipeline, Step};
pub use scalar::dce::dead_values;
pub use target::Target;
