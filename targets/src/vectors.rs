//! A machine's vector instructions: one table for the pass that makes vectors fit, for the cost
//! models that foresee its work, and for the back end.

use crate::{Extension, Features, Shuffle};

/// The vector registers, and what can be done in them.
#[derive(Debug, PartialEq, Eq)]
pub struct Vectors {
    /// How many registers there are.
    pub registers: u32,
    /// What doubles their size from one [`BLOCK`](crate::BLOCK), for every kind of lane.
    pub doubled_by: Option<Extension>,
    /// The operations that take one instruction.
    pub rows: &'static [VectorRow],
    /// The instructions that only move bytes about, the better ones first.
    pub shuffles: &'static [Shuffle],
}

/// One operation, at each width of lane.
#[derive(Debug, PartialEq, Eq)]
pub struct VectorRow {
    /// What it does. Most go by the IR's keyword. These have no keyword:
    ///
    /// | Name | Meaning |
    /// |---|---|
    /// | `and_not` | `~a & b` |
    /// | `shl_all`, `lshr_all`, `ashr_all` | A shift of every lane by one count |
    /// | `umul_halves`, `smul_halves` | The whole product of the lower halves of two lanes |
    /// | `spack`, `upack` | In each block, the `ssat` or `usat` of one register and then of another |
    /// | `set_float_lane` | `set_lane`, for floats |
    pub operation: &'static str,
    /// For a conversion, the width of the result's lanes in bits.
    pub to_bits: Option<u32>,
    /// The instructions for operands with lanes of 8, 16, 32 and 64 bits. A gap is empty.
    pub mnemonics: [&'static str; 4],
    /// What brought them.
    pub needs: Option<Extension>,
    /// How many additions the machine could do instead of one of them.
    pub cost: u32,
}

/// One instruction of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VectorInstruction {
    /// Its name in assembly.
    pub mnemonic: &'static str,
    /// See [`VectorRow::cost`].
    pub cost: u32,
}

impl Vectors {
    /// The size of a register.
    pub fn bytes(&self, features: Features) -> usize {
        let is_doubled = self.doubled_by.is_some_and(|extension| features.has(extension));
        if is_doubled { 2 * crate::BLOCK } else { crate::BLOCK }
    }

    /// The instruction for an operation on lanes of so many bits, if these features have one.
    pub fn instruction(
        &self,
        operation: &str,
        bits: u32,
        to_bits: Option<u32>,
        features: Features,
    ) -> Option<VectorInstruction> {
        let column = bits.ilog2() as usize - 3;
        let row = self.rows.iter().find(|row| {
            row.operation == operation
                && row.to_bits == to_bits
                && !row.mnemonics[column].is_empty()
                && row.needs.is_none_or(|extension| features.has(extension))
        })?;
        Some(VectorInstruction { mnemonic: row.mnemonics[column], cost: row.cost })
    }
}
