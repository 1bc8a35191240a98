//! Register allocation and its checker.
//!
//! The contract is in three modules: [`machine`] and [`function`] are the input, and
//! [`allocation`] is the output.

pub mod allocation;
pub mod function;
pub mod machine;

pub use allocation::{Allocation, LiveRange, Location, Move, Slot};
pub use function::{Block, Constraint, Edge, Function, Inst, Kind, Operand, Role, VReg};
pub use machine::{Class, Machine, Reg, RegSet};
