//! The vector instructions that one function may use, and what they cost.

use glass_ssa::{Func, Op, Value, features_of};

use crate::Context;

/// The part of the machine that works on vectors.
#[derive(Clone, Copy)]
pub struct VectorUnit {
    /// The size of a register.
    pub bytes: u32,
    /// How many registers there are.
    pub registers: u32,
}

impl VectorUnit {
    /// The unit that a function may use, if there is one.
    pub fn of(func: &Func, context: &Context) -> Option<VectorUnit> {
        VectorUnit::with(context.options.target, features_of(func.name, context.globals))
    }

    /// The unit that these features give.
    pub fn with(
        target: &'static glass_target::Target,
        features: glass_target::Features,
    ) -> Option<VectorUnit> {
        let doubling = if features.has(glass_target::Extension::Avx2) { 2 } else { 1 };
        let bytes = target.operations.vector_bytes as u32 * doubling;
        features.vectors.then_some(VectorUnit { bytes, registers: 16 })
    }

    /// About how many simple machine instructions it takes to do one that takes or gives a vector.
    pub fn cost(&self, func: &Func, value: Value) -> u32 {
        let types = func.args(value).iter().chain([&value]).map(|&it| func.ty(it));
        let widest = types.map(|ty| ty.bytes() as u32).max().unwrap_or(0);
        if func.op(value) == Op::Phi { 0 } else { widest.div_ceil(self.bytes) }
    }
}
