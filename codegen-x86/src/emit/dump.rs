//! The LIR as people read it: assembly, plus what the assembly leaves unsaid.
//!
//! ```text
//! L2(%v4):                                # b2, runs 8.00
//!     %v5 = call f@PLT [%v4 in %rdi]      # v9
//!     jmp L1(%v5)
//! ```
//!
//! The comments name the SSA block or value that each line came from.

use std::fmt;

use super::{inst::Printer, text::Text};
use crate::lir::{BlockId, Function, Inst, Opcode, Operand, Reg, Size, Usage, VReg, register_name};

/// The column of the comments.
const MARGIN: usize = 48;

impl fmt::Display for Inst {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Text::default();
        let mut results = Vec::new();
        self.visit_registers(|reg, usage| {
            if let (Reg::Virtual(vreg), Usage::Write) = (reg, usage) {
                results.push(vreg);
            }
        });
        if !results.is_empty() {
            text.put(&list(&results)).put(" = ");
        }
        Printer { text: &mut text, number: None }.inst(self);
        let pins: Vec<String> = self.operands.iter().filter_map(describe_pin).collect();
        if !pins.is_empty() {
            text.put(" [").put(&pins.join(", ")).put("]");
        }
        f.pad(&text.0.replace("\n\t", "; ").replace('\n', "; "))
    }
}

fn describe_pin(operand: &Operand) -> Option<String> {
    match *operand {
        Operand::Input(Reg::Virtual(vreg), pin) | Operand::Output(Reg::Virtual(vreg), pin) => {
            Some(format!("{} in {}", list(&[vreg]), register_name(pin, Size::Quad)))
        }
        _ => None,
    }
}

fn list(vregs: &[VReg]) -> String {
    vregs.iter().map(|vreg| format!("%v{}", vreg.index())).collect::<Vec<_>>().join(", ")
}

fn with_values(block: BlockId, values: &[VReg]) -> String {
    if values.is_empty() { block.to_string() } else { format!("{block}({})", list(values)) }
}

impl Function {
    /// A block's label and parameters, as the dump has them.
    pub fn display_header(&self, block: BlockId) -> String {
        with_values(block, &self.blocks[block].parameters)
    }

    /// One instruction of a block, as the dump has it. A terminator comes with its targets.
    pub fn display_inst(&self, block: BlockId, inst: &Inst) -> String {
        let successors = self.blocks[block].successors.iter();
        let targets = successors.map(|edge| with_values(edge.target, &edge.arguments));
        match inst.opcode {
            Opcode::Jump | Opcode::Branch => {
                format!("{inst} {}", targets.collect::<Vec<_>>().join(" else "))
            }
            Opcode::JumpTo => format!("{inst} to {}", targets.collect::<Vec<_>>().join(", ")),
            _ => inst.to_string(),
        }
    }
}

impl fmt::Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}:", self.name)?;
        for &id in &self.order {
            let (block, header) = (&self.blocks[id], self.display_header(id) + ":");
            writeln!(f, "{header:MARGIN$} # {}, runs {:.2}", block.source, block.frequency)?;
            for inst in &block.insts {
                let line = format!("    {}", self.display_inst(id, inst));
                match inst.origin.value {
                    Some(value) => writeln!(f, "{line:MARGIN$} # {value}")?,
                    None => writeln!(f, "{line}")?,
                }
            }
        }
        Ok(())
    }
}
