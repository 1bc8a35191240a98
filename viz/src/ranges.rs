//! The register allocator's result, in the program's own names.

use glass_codegen_x86::lir::{self, Size, VReg, register_name};
use glass_regalloc::Location;
use glass_ssa::{Func, Value};
use rustc_hash::FxHashMap;

use crate::film::{Code, History};

/// The allocator's input and output for one function.
pub struct Allocated<'a> {
    /// The code over virtual registers.
    pub code: &'a lir::Function,
    pub assignment: &'a glass_codegen_x86::Assignment,
    func: &'a Func,
    values: FxHashMap<VReg, Value>,
}

impl<'a> Allocated<'a> {
    /// Finds them, if the function got that far.
    pub fn of(history: &'a History) -> Option<Allocated<'a>> {
        let code_at = |position: usize| &*history.frames[position].code;
        let position = history.last(|code| matches!(code, Code::Lir(_, Some(_))))?;
        let last_ssa = code_at(history.last(|code| matches!(code, Code::Ssa(_)))?);
        let (Code::Ssa(ssa), Code::Lir(code, _), Code::Lir(_, Some(assignment))) =
            (last_ssa, code_at(position - 1), code_at(position))
        else {
            return None;
        };
        Some(Allocated { code, assignment, func: &ssa.func, values: values_of(code) })
    }

    /// The SSA value that a virtual register holds.
    pub fn value(&self, vreg: VReg) -> Option<Value> {
        self.values.get(&vreg).copied()
    }

    /// Where in the source that comes from.
    pub fn span(&self, vreg: VReg) -> Option<glass_source::Span> {
        self.value(vreg).map(|value| self.func.span(value))
    }

    /// A virtual register as the LIR spells it, with its variable if it has one.
    pub fn name(&self, vreg: VReg) -> String {
        match self.value(vreg).and_then(|value| self.func.value_name(value)) {
            Some(variable) => format!("%v{} {variable}", vreg.index()),
            None => format!("%v{}", vreg.index()),
        }
    }
}

pub fn location_name(location: Location) -> &'static str {
    match location {
        Location::Reg(register) => register_name(register, Size::Quad),
        Location::Slot(_) => "stack",
        Location::Nowhere => "remade",
    }
}

/// Where several values share a register, as a number and its truncation may, the first names it.
fn values_of(code: &lir::Function) -> FxHashMap<VReg, Value> {
    let held = code.holders.iter_enumerated().rev();
    held.filter_map(|(value, &vreg)| Some((vreg?, value))).collect()
}
