//! The builtins that ask what the processor has, and those that name its instructions.

use glass_source::Symbol;
use glass_target::cpuid::{self, Word};
use glass_target::instructions::{Instruction, Kind};

use super::Call;
use crate::checker::Checker;
use crate::expression::Purpose;
use crate::hir::{BinaryOp, Builtin, Expr, Linkage};
use crate::types::{IntegerKind, Signature, Type};

pub(super) const NAMES: &str = "cpu_init cpu_is cpu_supports";

impl Checker<'_> {
    pub(super) fn processor_builtin(&mut self, name: &str, call: Call) -> Option<Expr> {
        if name == "cpu_init" {
            let [] = self.values(call)?;
            return Some(self.ask_processor(call));
        }
        let [argument] = self.values(call)?;
        let literal = argument.addressed_global().and_then(|id| self.globals[id].string_bytes());
        let Some(word) = literal.map(|bytes| String::from_utf8_lossy(bytes).into_owned()) else {
            self.error(argument.span, format!("`{}` takes a string literal", call.name.symbol));
            return None;
        };
        let is_vendor = cpuid::report_of(&word).map(|report| report.word == Word::Vendor);
        let features = match (name, is_vendor) {
            ("cpu_is", Some(true)) | ("cpu_supports", Some(false)) => Some(vec![word.as_str()]),
            ("cpu_supports", None) => cpuid::level(&word),
            _ => None,
        };
        let Some(features) = features else {
            let message = match name {
                "cpu_is" => "only `intel` and `amd` can be asked for".to_owned(),
                _ => format!("no feature of a processor is called `{word}`"),
            };
            self.error(argument.span, message);
            return None;
        };
        let supports = |feature| {
            Expr::builtin(Builtin::Supports(Symbol::intern(feature)), vec![], Type::INT, call.span)
        };
        features.into_iter().map(supports).reduce(|all, it| all.binary(BinaryOp::And, it))
    }

    /// `__builtin_x86_pshufb(a, b)`, of which the headers of intrinsics are made.
    pub(super) fn machine_builtin(&mut self, instruction: Instruction, call: Call) -> Option<Expr> {
        let family = instruction.family();
        let count = 1 + family.others.len();
        let written = self.counted(call, count + usize::from(family.has_immediate))?;
        let first = self.value(&written[0]);
        let subject = first.ty;
        let is_vector = self.types.is_vector(subject);
        if !(is_vector || self.types.is_integer(subject))
            || !instruction.accepts(is_vector, self.types.fixed_size(subject))
        {
            let rule = format!("`{}` does not work on this", instruction.name());
            self.wrong_type(first.span, &rule, subject);
            return None;
        }
        let mut operands = vec![first];
        for (&kind, operand) in family.others.iter().zip(&written[1..]) {
            let ty = self.type_of_operand(kind, subject);
            let operand = self.value(operand);
            operands.push(self.coerce(operand, ty, Purpose::Argument(operands.len() + 1)));
        }
        let immediate = match written.get(count) {
            Some(constant) => self.integer_constant(constant, "the last argument")?.0 as u8,
            None => 0,
        };
        let ty = self.type_of_operand(family.result, subject);
        Some(Expr::builtin(Builtin::Machine(instruction, immediate), operands, ty, call.span))
    }

    fn type_of_operand(&mut self, kind: Kind, subject: Type) -> Type {
        match kind {
            Kind::Same => subject,
            Kind::Narrow => self.integer_vector(8, true, 2),
            Kind::Integer(size) => {
                IntegerKind::of_size(size.into(), false).map_or(Type::ERROR, Type::integer)
            }
        }
    }

    /// A call of the function that the back end adds to any program which asks.
    fn ask_processor(&mut self, call: Call) -> Expr {
        let symbol = Symbol::intern(cpuid::ASK);
        let id = self.library.get(&symbol).copied().unwrap_or_else(|| {
            let ty = self.types.function(Signature {
                result: Type::VOID,
                parameters: Default::default(),
                is_variadic: false,
                has_prototype: true,
                is_untracked: false,
            });
            let id = self.add_global(Some(symbol), symbol, ty, Linkage::External, call.span);
            self.globals[id].attributes.never_unwinds = true;
            self.library.insert(symbol, id);
            id
        });
        self.call_global(id, Vec::new(), call.span)
    }
}
