//! The vector instructions that one function may use, and what they cost.

use glass_ssa::{Func, Value, features_of};
use glass_target::{Extensions, Features, Fit, Pick, Target, VectorInstruction};

use super::legalize;
use crate::Context;

/// The part of the machine that works on vectors.
#[derive(Clone, Copy)]
pub struct VectorUnit {
    /// The size of a register.
    pub bytes: u32,
    /// How many registers there are.
    pub registers: u32,
    target: &'static Target,
    features: Features,
}

impl VectorUnit {
    /// The unit that a function may use, if there is one.
    pub fn of(func: &Func, context: &Context) -> Option<VectorUnit> {
        VectorUnit::with(context.options.target, features_of(func.name, context.globals))
    }

    /// The unit that these features give.
    pub fn with(target: &'static Target, features: Features) -> Option<VectorUnit> {
        let bytes = target.vectors.bytes(features) as u32;
        let registers = target.vectors.registers;
        features.vectors.then_some(VectorUnit { bytes, registers, target, features })
    }

    /// About how many simple machine instructions it takes to do one that takes or gives a vector.
    ///
    /// The answer comes from a dry run of `legalize`. What only rearranges lanes for the next
    /// instruction, as a concatenation does, costs nothing, and that instruction pays.
    pub fn cost(&self, func: &Func, value: Value) -> u32 {
        legalize::cost(*self, func, value)
    }

    /// What tells this unit from one with other instructions.
    pub(super) fn identity(&self) -> (&'static str, Extensions) {
        (self.target.triple, self.features.extensions)
    }

    /// The instruction for an operation on lanes of so many bits, if there is one.
    pub(super) fn instruction(&self, operation: &str, bits: u32) -> Option<VectorInstruction> {
        self.target.vectors.instruction(operation, bits, None, self.features)
    }

    /// The same for a conversion.
    pub(super) fn conversion(&self, name: &str, from: u32, to: u32) -> Option<VectorInstruction> {
        self.target.vectors.instruction(name, from, Some(to), self.features)
    }

    /// The same for a shuffle of bytes.
    pub(super) fn shuffle(&self, picks: &[Pick]) -> Option<Fit> {
        self.target.vectors.fit(picks, self.features)
    }

    /// Whether one instruction can put the bytes of a block in any order at all.
    pub(super) fn looks_up_bytes(&self) -> bool {
        let mut shuffles = self.target.vectors.shuffles.iter();
        shuffles.any(|shuffle| {
            shuffle.pattern == glass_target::Pattern::Lookup
                && shuffle.needs.is_none_or(|extension| self.features.has(extension))
        })
    }
}
