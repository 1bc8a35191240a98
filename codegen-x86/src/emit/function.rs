//! A finished function as assembly text.
//!
//! The one decision left is about jumps. A jump to the next block is left out, and a branch whose
//! first target comes next is turned around, so that one side of it falls through.

use glass_ssa::Global;

use super::{PrintedBlock, inst::Printer, landing, section, text::Text, unwind::Beliefs};
use crate::debug::Notes;
use crate::lir::{Block, BlockId, Condition, Function, Inst, Opcode};
use crate::{Assembly, Options, Relocation};

/// The function's code, followed by its jump tables and constants.
pub(crate) fn emit_function(
    code: &Function,
    number: usize,
    global: &Global,
    options: &Options,
) -> Assembly {
    let mut text = Text(String::with_capacity(24 * code.insts().count() + 256));
    section::open_code(&mut text, code.name, global, options);
    text.put("\t.cfi_startproc\n");
    let mut printer = Printer { text: &mut text, number: Some(number) };
    let catching_calls = landing::count_catching_calls(code);
    let catches = catching_calls > 0;
    if catches {
        printer.announce_landings();
    }
    let mut notes = options.debug.then(|| Notes::new(code, printer.text.0.len()));
    let blocks = printer.blocks(code, &mut notes);
    printer.text.put("\t.cfi_endproc\n");
    printer.text.directive(".size").symbol(code.name).put(", .-").symbol(code.name).end_line();
    printer.labels(code);
    printer.tables(code, options);
    printer.constants(code);
    if catches {
        printer.landing_table(code.name, catching_calls, options);
    }
    let labels = code.labels.iter().map(|&(name, _)| name).collect();
    Assembly { text: text.0, blocks, name: code.name, labels, catches, notes }
}

impl Printer<'_> {
    fn blocks(&mut self, code: &Function, notes: &mut Option<Notes>) -> Vec<PrintedBlock> {
        let is_followed = code.log.wants_edits();
        let mut printed = Vec::new();
        let is_named = named_blocks(code);
        let (truths, mut beliefs) = (Beliefs::at_block_starts(code), Beliefs::AT_ENTRY);
        let mut catching_calls = 0;
        for (position, &id) in code.order.iter().enumerate() {
            let block = &code.blocks[id];
            let block_start = self.text.0.len();
            let mut insts = Vec::new();
            if block.aligned {
                self.text.put("\t.p2align 4,,10\n\t.p2align 3\n");
            }
            if is_named[id] {
                self.label(id).put(":\n");
            }
            let truth = truths[id].unwrap_or(beliefs);
            for news in beliefs.corrections(truth) {
                self.text.put("\t");
                self.unwind(news);
                self.text.end_line();
            }
            beliefs = truth.after(block);
            let next = code.order.get(position + 1).copied();
            for inst in &block.insts {
                let start = self.text.0.len();
                if inst.opcode == Opcode::CallCatching {
                    self.catching_call(inst, catching_calls);
                    catching_calls += 1;
                } else {
                    self.line(inst, block, next);
                }
                if let Some(notes) = notes {
                    notes.add(inst, start..self.text.0.len());
                }
                if is_followed {
                    insts.push((start..self.text.0.len(), inst.origin));
                }
            }
            if is_followed {
                printed.push(PrintedBlock { id, bytes: block_start..self.text.0.len(), insts });
            }
        }
        printed
    }

    fn line(&mut self, inst: &Inst, block: &Block, next: Option<BlockId>) {
        match inst.opcode {
            Opcode::Entry | Opcode::Undefined | Opcode::Widen | Opcode::Barrier => {}
            // A return address must lie inside the function, for the unwinder's sake.
            Opcode::Unreachable if next.is_none() => _ = self.text.put("\tud2\n"),
            Opcode::Unreachable => {}
            Opcode::Jump | Opcode::Branch => self.jumps(block, next),
            _ => {
                self.text.put("\t");
                self.inst(inst);
                self.text.end_line();
            }
        }
    }

    fn jumps(&mut self, block: &Block, next: Option<BlockId>) {
        for (condition, target) in jumps(block, next).into_iter().flatten() {
            self.text.put("\tj").put(condition.map_or("mp", Condition::suffix)).put(" ");
            self.label(target).end_line();
        }
    }

    fn labels(&mut self, code: &Function) {
        for &(name, block) in &code.labels {
            self.text.directive(".set").symbol(name).put(", ");
            self.label(block).end_line();
        }
    }

    /// Code that may be loaded anywhere keeps each target as its distance from the table.
    fn tables(&mut self, code: &Function, options: &Options) {
        let is_absolute = options.relocation == Relocation::Static;
        for (table, targets) in code.tables.iter().enumerate() {
            section::open_tables(self.text, code.name, options);
            self.text.put(if is_absolute { "\t.balign 8\n" } else { "\t.balign 4\n" });
            self.local("T", table).put(":\n");
            for &target in targets {
                self.text.directive(if is_absolute { ".quad" } else { ".long" });
                self.label(target);
                if !is_absolute {
                    self.text.put("-");
                    self.local("T", table);
                }
                self.text.end_line();
            }
        }
    }

    /// The linker merges equal entries of these sections, across functions and files.
    fn constants(&mut self, code: &Function) {
        for (index, &(blocks, bytes)) in code.constants.iter().enumerate() {
            let text = self.text.directive(".section").put(".rodata.cst").number(bytes);
            text.put(",\"aM\",@progbits,").number(bytes).end_line();
            text.directive(".balign").number(bytes).end_line();
            self.local("C", index).put(":\n");
            let directive = match bytes {
                4 => ".long",
                8 => ".quad",
                _ => ".octa",
            };
            for &bits in &blocks[..usize::from(bytes).div_ceil(16)] {
                self.text.directive(directive).number(bits).end_line();
            }
        }
    }
}

/// A jump: its condition, if any, and its target.
type Jump = (Option<Condition>, BlockId);

/// The machine jumps that end a block, given the block that follows it.
fn jumps(block: &Block, next: Option<BlockId>) -> [Option<Jump>; 3] {
    let unless_next = |target| (Some(target) != next).then_some((None, target));
    let first = block.successors[0].target;
    let Some(condition) = block.terminator().condition else {
        return [unless_next(first), None, None];
    };
    let second = &block.successors[1];
    let prefers_second =
        Some(second.target) != next && second.frequency > block.successors[0].frequency;
    let (condition, taken, other) = match Some(first) == next || prefers_second {
        true => (condition.negated(), second.target, first),
        false => (condition, first, second.target),
    };
    let (parity_target, condition) = match condition {
        Condition::OrderedEqual => (Some(other), Condition::Equal),
        Condition::UnorderedOrNotEqual => (Some(taken), Condition::NotEqual),
        simple => (None, simple),
    };
    let on_parity = parity_target.map(|target| (Some(Condition::Parity), target));
    [on_parity, Some((Some(condition), taken)), unless_next(other)]
}

/// The blocks that something refers to, and that therefore need a label.
fn named_blocks(code: &Function) -> index_vec::IndexVec<BlockId, bool> {
    let mut is_named = code.block_table(false);
    for (position, &id) in code.order.iter().enumerate() {
        let block = &code.blocks[id];
        if matches!(block.terminator().opcode, Opcode::Jump | Opcode::Branch) {
            let jumps = jumps(block, code.order.get(position + 1).copied());
            jumps.into_iter().flatten().for_each(|(_, target)| is_named[target] = true);
        } else {
            block.targets().for_each(|target| is_named[target] = true);
        }
    }
    is_named
}
