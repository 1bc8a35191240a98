//! The intermediate representation: functions in static single assignment form.
//!
//! In the book: *Kinds of IR*, *The control-flow graph*, *Dominators* and *Running the IR*.
//!
//! A [`Module`] holds [`Global`]s and [`Func`]s. A function is a graph of [`Block`]s, a block is
//! a list of [`Value`]s, and each value is one [`Op`] applied to other values. This crate knows
//! no source language and no machine.
//!
//! ```
//! use glass_ssa::{Op, parse_module, verify};
//!
//! let mut module = parse_module(
//!     "func @same(i32) -> i32 {
//!      b0:
//!        x.0 = param i32 0
//!        v1 = add i32 x.0, 0
//!        return v1
//!      }",
//! )?;
//! let func = &mut module.funcs[0];
//! let add = func.all_instructions().find(|&value| matches!(func.op(value), Op::Binary(_)));
//! let add = add.expect("there is an addition");
//! func.replace(add, func.arg(add, 0));
//!
//! verify(&module)?;
//! assert!(module.to_string().contains("return x.0"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analysis;
pub mod debug;
mod eval;
mod func;
mod interpret;
mod ir;
mod log;
mod pass;
mod region;
mod remark;
mod repair;
mod text;
mod verify;

pub use analysis::{
    ControlDependence, DominatorTree, Frequencies, Frontiers, Liveness, LoopData, Loops,
    ReversePostorder,
};
pub use eval::{eval, eval_lanes};
pub use func::{Builder, Calls, Caught, Func, LoopStatement, Position};
pub use internment::Intern;
pub use interpret::{
    Behaviour, Console, Exit, Fault, FaultKind, Glimpse, Watcher, observe, run_main, watch_main,
};
pub use ir::*;
pub use log::{Change, Detail, Edit, Entry, Fuel, Log, Outcome, Placed, Recording, Wiring};
pub use pass::{Level, Pass};
pub use region::{Copies, Region};
pub use remark::{Premise, Remark, SPECIAL, Trace, Work, original_name, written_name};
pub use repair::SsaRepair;
pub use text::{Annotations, parse_module, read_module};
pub use verify::{VerifyError, verify, verify_func};
