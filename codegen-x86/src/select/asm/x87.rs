//! The operands that an `asm` wants on the x87 stack: `t` at its top, and `u` under that.
//!
//! The stack is empty between instructions of the IR, so the inputs are pushed before the text and
//! the outputs popped after it. The text itself consumes an input that an output replaces, or whose
//! register it lists among its clobbers. Any other is left under the outputs, for us to discard.

use glass_ssa::{Type, Value};

use crate::lir::{Opcode, Size};
use crate::select::{Parts, Selected, Selector};

/// The inputs and outputs, each list sorted by depth.
#[derive(Default)]
pub(super) struct Operands {
    inputs: Vec<(usize, Value)>,
    outputs: Vec<(usize, Type)>,
    /// Each operand's number in the text, and its depth.
    depths: Vec<(usize, usize)>,
}

impl Operands {
    pub fn add_input(&mut self, number: usize, depth: usize, value: Value) {
        self.depths.push((number, depth));
        self.inputs.push((depth, value));
        self.inputs.sort_by_key(|&(depth, _)| depth);
    }

    pub fn add_output(&mut self, number: usize, depth: usize, ty: Type) {
        self.depths.push((number, depth));
        self.outputs.push((depth, ty));
        self.outputs.sort_by_key(|&(depth, _)| depth);
    }

    pub fn depth_of(&self, number: usize) -> Option<usize> {
        self.depths.iter().find(|it| it.0 == number).map(|it| it.1)
    }
}

impl Selector<'_> {
    pub(super) fn push_x87_inputs(&mut self, operands: &Operands) -> Selected<()> {
        if !starts_at_the_top(&operands.inputs) || !starts_at_the_top(&operands.outputs) {
            return self.error("an `asm` has one `t` operand each way, and `u` only beside it");
        }
        operands.inputs.iter().rev().for_each(|&(_, value)| self.push_x87(value));
        Ok(())
    }

    /// The outputs by depth.
    pub(super) fn pop_x87_outputs(
        &mut self,
        operands: &Operands,
        clobbers: &[String],
    ) -> Vec<Parts> {
        let results = operands.outputs.iter().map(|&(_, ty)| self.pop_x87(ty)).collect();
        for depth in operands.outputs.len()..operands.inputs.len() {
            let names: &[&str] = if depth == 0 { &["st", "st(0)"] } else { &["st(1)"] };
            if !clobbers.iter().any(|it| names.contains(&it.trim_start_matches('%'))) {
                self.emit(Opcode::Fdrop, Size::Extended, &[]);
            }
        }
        results
    }
}

fn starts_at_the_top<T>(operands: &[(usize, T)]) -> bool {
    operands.iter().map(|&(depth, _)| depth).eq(0..operands.len())
}
