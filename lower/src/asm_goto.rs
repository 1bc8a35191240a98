//! `asm goto`: inline assembly that may jump to C's labels.
//!
//! No instruction of the IR both computes and branches, and no pass need learn of one. Each label
//! becomes a stub at the end of the text, which only notes that it was reached. An ordinary `switch`
//! then goes there, so cleanups run and phis get their values as for any `goto`.
//!
//! ```text
//! asm goto("jc %l0" :::: failed);       jc 1f
//!                                       movl $0, %exit; jmp 2f
//!                                   1:  movl $1, %exit
//!                                   2:                          switch exit: 1 => goto failed
//! ```

use std::fmt::Write;

use glass_source::Span;
use glass_ssa::{AsmOperand, Case, InlineAsm, Intern, Op, Type, Value};
use glass_typeck::hir::LabelId;

use crate::function::Lowering;

/// Gives `asm` a last output: 0 if control falls out of it, and otherwise the label's number from 1.
/// In the text, the labels are numbered after all the operands.
pub fn report_exit(asm: &mut InlineAsm, labels: usize) {
    let operands = asm.operands.len();
    let stub = |exit: usize| format!(".Lexit%=.{exit}");
    let (mut text, mut rest) = (String::new(), asm.template.as_str());
    while let Some((before, after)) = rest.split_once('%') {
        let digits = after.strip_prefix('l').unwrap_or_default();
        let after_digits = digits.trim_start_matches(|it: char| it.is_ascii_digit());
        let number = digits[..digits.len() - after_digits.len()].parse::<usize>().ok();
        let (piece, after) = match number.and_then(|number| number.checked_sub(operands)) {
            Some(label) if label < labels => (stub(label + 1), after_digits),
            _ => after.strip_prefix('%').map_or(("%".into(), after), |after| ("%%".into(), after)),
        };
        text.extend([before, &piece]);
        rest = after;
    }
    text += rest;
    for exit in 0..=labels {
        _ = write!(text, "\n{}:\tmovl ${exit}, %{operands}", stub(exit));
        if exit < labels {
            _ = write!(text, "\n\tjmp {}", stub(labels + 1));
        }
    }
    asm.template = format!("{text}\n{}:", stub(labels + 1));
    asm.operands.push(AsmOperand::Output("=r".into(), Type::I32));
    asm.volatile = true;
}

impl Lowering<'_, '_> {
    /// Goes where the output that [`report_exit`] added says.
    pub fn take_exit(&mut self, exit: Value, labels: &[LabelId], span: Span) {
        let blocks: Vec<_> = (0..=labels.len()).map(|_| self.new_block("asm.exit")).collect();
        let cases = (1..=labels.len() as i128).map(|exit| Case { low: exit, high: exit }).collect();
        self.terminate(Op::Switch(Intern::new(cases)), &[exit], &blocks, span);
        for (&block, &label) in blocks[1..].iter().zip(labels) {
            self.enter(block, span);
            self.goto(label, span);
        }
        self.enter(blocks[0], span);
    }
}
