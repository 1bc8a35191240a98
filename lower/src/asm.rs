//! Inline assembly. The template and the constraints are the back end's to read. What is decided
//! here is only how each operand travels: as a value, or as the address of memory.

use glass_source::{Diagnostic, Span};
use glass_ssa::{AsmOperand, InlineAsm, Intern, Op, Type, Value};
use glass_typeck::hir::{Asm, AsmInput, Expr, ExprKind, Place, PlaceKind};

use crate::asm_goto::report_exit;
use crate::expression::Rvalue;
use crate::function::Lowering;
use crate::place::Location;
use crate::types::scalar_type;

/// The operands of an `asm`, as far as they have been lowered.
#[derive(Default)]
struct Operands {
    described: Vec<AsmOperand>,
    arguments: Vec<Value>,
    /// Where each result must be stored afterwards.
    results: Vec<Location>,
    /// For each `+` output, its number and the value with which it starts.
    tied: Vec<(usize, Value)>,
}

impl<'a> Lowering<'a, '_> {
    pub fn asm(&mut self, asm: &'a Asm, span: Span) {
        let mut operands = Operands::default();
        for (constraint, place) in &asm.outputs {
            self.asm_output(constraint, place, &mut operands);
        }
        for (constraint, input) in &asm.inputs {
            self.asm_input(constraint, input, &mut operands);
        }
        for (number, value) in operands.tied {
            operands.described.push(AsmOperand::Input(number.to_string()));
            operands.arguments.push(value);
        }

        let mut described = describe(asm, operands.described);
        if !asm.labels.is_empty() {
            report_exit(&mut described, asm.labels.len());
        }

        let types: Vec<Type> = described.results().collect();
        let ty = if types.is_empty() { Type::Void } else { Type::Tuple };
        let tuple = self.at(span).emit(Op::Asm(Intern::new(described)), ty, &operands.arguments);
        let extracts: Vec<Value> = (0..)
            .zip(types)
            .map(|(index, ty)| self.at(span).emit(Op::Extract(index), ty, &[tuple]))
            .collect();
        for (&location, &value) in operands.results.iter().zip(&extracts) {
            self.write_unshared(location, Rvalue::Scalar(value));
        }
        if let Some(&exit) = extracts.get(operands.results.len()) {
            self.take_exit(exit, &asm.labels, span);
        }
    }

    fn asm_output(&mut self, constraint: &str, place: &'a Place, operands: &mut Operands) {
        let location = self.place(place);
        let ty = scalar_type(self.types, place.ty);
        let allows_memory = constraint.contains(['m', 'o', 'V', 'g', 'X']);
        let only_memory = constraint.chars().all(|letter| "=+&moV<>,".contains(letter));
        if only_memory || (allows_memory && ty.is_none()) {
            operands.described.push(AsmOperand::Memory(constraint.to_owned()));
            return operands.arguments.push(location.address);
        }
        let Some(ty) = ty else {
            let message = "an `asm` output in a register must be a number or a pointer";
            let error = Diagnostic::error(place.span, message);
            return self.context.diagnostics.report(error.with_note("for memory, write `\"=m\"`"));
        };
        if constraint.contains('+') {
            operands.tied.push((operands.described.len(), self.read(location).scalar()));
        }
        let constraint = self.pin_to_register(&constraint.replace('+', "="), place);
        operands.described.push(AsmOperand::Output(constraint, ty));
        operands.results.push(location);
    }

    fn asm_input(&mut self, constraint: &str, input: &'a AsmInput, operands: &mut Operands) {
        let (described, argument) = match input {
            AsmInput::Memory(place) => {
                (AsmOperand::Memory(constraint.to_owned()), self.place(place).address)
            }
            AsmInput::Value(value @ Expr { kind: ExprKind::Load(place), .. }) => {
                (AsmOperand::Input(self.pin_to_register(constraint, place)), self.scalar(value))
            }
            AsmInput::Value(value) => {
                (AsmOperand::Input(constraint.to_owned()), self.scalar(value))
            }
        };
        operands.described.push(described);
        operands.arguments.push(argument);
    }

    /// For a `register long x asm("r10")`, turns the constraint `=r` into `={r10}`.
    fn pin_to_register(&self, constraint: &str, place: &Place) -> String {
        if let PlaceKind::Local(id) = place.kind
            && let Some(register) = self.source.locals[id].register
            && !constraint.starts_with(|first: char| first.is_ascii_digit())
        {
            let modifiers: String = constraint.matches(['=', '&']).collect();
            return format!("{modifiers}{{{}}}", register.as_str().trim_start_matches('%'));
        }
        constraint.to_owned()
    }
}

/// A basic `asm` has no operands to say what it touches, so it may touch any memory.
fn describe(asm: &Asm, operands: Vec<AsmOperand>) -> InlineAsm {
    let (template, clobbers) = match asm.is_extended {
        true => (asm.template.clone(), asm.clobbers.clone()),
        false => (asm.template.replace('%', "%%"), vec!["memory".to_owned()]),
    };
    InlineAsm { template, operands, clobbers, volatile: asm.is_volatile }
}
