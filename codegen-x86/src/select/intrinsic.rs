//! `machine`: an instruction that the program has asked for by name.
//!
//! Its row in the [table](glass_target::instructions) gives its operands. What becomes of them follows
//! from their number: before AVX, an instruction with two overwrites the first.

use glass_ssa::Value;
use glass_target::instructions::{Instruction, Kind};

use super::{Selected, Selector, size_of};
use crate::lir::Role::{Read, ReadRegister, Tied, Write};
use crate::lir::{Flags, Form, Operand, Properties, Reg, Role, Size};

impl Selector<'_> {
    pub fn select_machine(
        &mut self,
        value: Value,
        instruction: Instruction,
        immediate: u8,
    ) -> Selected<Reg> {
        let func = self.func;
        let args = func.args(value);
        let subject = func.ty(args[0]);
        let name = instruction.name();
        if let Some(lacking) = instruction.needs(subject.bytes()).find(|&it| !self.features.has(it))
        {
            let function = func.name;
            return self.error(format!(
                "`{name}` needs {}, which `{function}` may not use",
                lacking.name()
            ));
        }

        let roles = roles(instruction, subject.is_vector());
        let mut inputs: Vec<(Operand, Size)> = Vec::new();
        for (&arg, &role) in args.iter().zip(&roles[1..]) {
            let size = size_of(func.ty(arg));
            let operand = match (subject.is_vector(), role) {
                (true, Read) => self.vector_or_memory(arg, size),
                (true, _) => self.vector(arg).into(),
                (false, _) => self.reg(arg).into(),
            };
            inputs.push((operand, size));
        }
        if instruction.family().has_immediate {
            inputs.push((i64::from(immediate).into(), Size::Byte));
        }
        let result = self.named(name, roles, size_of(func.ty(value)), &inputs);
        if !subject.is_vector() {
            let changing_flags = |it| Properties { flags: Flags::Changed, ..it };
            self.amend_form(|form| Form { properties: changing_flags(form.properties), ..form });
        } else if args.len() == 3 {
            self.amend_form(Form::keeping_tie);
        }
        Ok(result)
    }
}

/// What an instruction does with its result, its operands and its constant.
fn roles(instruction: Instruction, is_for_vectors: bool) -> &'static [Role] {
    let family = instruction.family();
    match (family.others.len(), family.has_immediate) {
        // With an operand in memory, the assembler could not tell how wide that is.
        (0, _) if !is_for_vectors || family.result == Kind::Narrow => &[Write, ReadRegister],
        (0, false) => &[Write, Read],
        (0, true) => &[Write, Read, ReadRegister],
        (1, _) if instruction.name().starts_with("crc32") => &[Write, Tied, ReadRegister],
        (1, _) if !is_for_vectors => &[Write, ReadRegister, ReadRegister],
        (1, false) => &[Write, Tied, Read],
        (1, true) => &[Write, Tied, Read, ReadRegister],
        _ => &[Write, Tied, ReadRegister, Read],
    }
}
