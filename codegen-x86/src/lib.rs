//! The back end: SSA to x86-64 assembly text, for the System V ABI and GNU `as`.
//!
//! In the book: *Choosing instructions*, *Calls and frames* and *Polishing machine code*.
//!
//! Each function goes through these steps by itself, so all of them can go at once:
//!
//! | Step | Module | Leaves |
//! |---|---|---|
//! | `select` | `select`, `abi` | machine instructions over virtual registers: the [`lir`] |
//! | `regalloc` | `allocate` | machine registers, with spills and moves |
//! | `frame` | `frame` | a prologue, epilogues, and an offset for everything on the stack |
//! | `emit` | `emit` | text, with directions for unwinders |
//!
//! The optional machine [`PASSES`] run between them: `dce`, `peephole`, `shrink_wrap`, `schedule` and
//! `layout`. With `-g`, `debug` describes the result to a debugger, and with AVX, `avx` sees to what that
//! demands. Vectors must have been through the optimizer's pass `legalize`.
//!
//! ```
//! use glass_codegen_x86::{Options, compile_module};
//!
//! let text = "func @answer() -> i32 {\nb0:\n  return 42\n}\n";
//! let module = glass_ssa::parse_module(text).unwrap();
//! let assembly = compile_module(&module, &Options::at_level(glass_ssa::Level::O2)).unwrap();
//! assert!(assembly.contains("movl $42, %eax"));
//! ```

mod abi;
mod allocate;
mod avx;
mod dce;
mod debug;
mod emit;
mod frame;
mod layout;
pub mod lir;
mod options;
mod passes;
mod peephole;
mod pipeline;
mod schedule;
mod select;
mod shrink_wrap;
mod tracking;

pub use allocate::Assignment;
pub use debug::Sources;
pub use emit::{Assembly, PrintedBlock, emit_module};
pub use glass_regalloc::Algorithm as Allocator;
pub use options::{Options, Relocation};
pub use passes::{PASSES, Runs};
pub use pipeline::{Observer, Step, compile_function, compile_module};
