//! The builtins that ask about the processor which is running the program.

use glass_source::Symbol;
use glass_target::cpuid::{self, Word};

use super::Call;
use crate::checker::Checker;
use crate::hir::{BinaryOp, Builtin, Expr, Linkage};
use crate::types::{Signature, Type};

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
