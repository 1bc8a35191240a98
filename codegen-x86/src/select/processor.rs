//! `supports`: a test of one bit of what the processor said when the program started.

use glass_source::Symbol;
use glass_target::cpuid;

use super::{Selected, Selector};
use crate::Relocation;
use crate::emit::ANSWERS;
use crate::lir::{Address, Anchor, Condition, Opcode, Reference, Reg, Size};

impl Selector<'_> {
    /// Sets the flags, and gives the condition that the processor has a feature.
    pub fn test_feature(&mut self, report: cpuid::Report) -> Condition {
        let reference = match self.options.relocation {
            Relocation::Static => Reference::Absolute,
            _ => Reference::Relative,
        };
        let answers = Address::of(Anchor::Symbol(Symbol::intern(ANSWERS), reference));
        let byte = answers.plus(4 * report.word as i32 + report.bit as i32 / 8);
        let bit = i64::from(1i8 << (report.bit % 8));
        self.emit(Opcode::Test, Size::Byte, &[byte.into(), bit.into()]);
        Condition::NotEqual
    }

    pub fn select_supports(&mut self, feature: Symbol) -> Selected<Reg> {
        let Some(report) = cpuid::report_of(feature.as_str()) else {
            return self.error(format!("no feature of a processor is called `{feature}`"));
        };
        let condition = self.test_feature(report);
        Ok(self.truth_value(condition))
    }
}
