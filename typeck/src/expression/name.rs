//! Names in expressions.

use glass_lexer::Edition;
use glass_parser::ast::Name;
use glass_source::{Diagnostic, Diagnostics, Symbol, Warning};

use super::Operand;
use crate::builtin::library;
use crate::checker::{Checker, Entity};
use crate::hir::{Expr, GlobalId, Linkage, Place, PlaceKind};
use crate::types::{Qualifiers, Signature, Type};

const FUNCTION_NAMES: [&str; 3] = ["__func__", "__FUNCTION__", "__PRETTY_FUNCTION__"];

impl Checker<'_> {
    pub(super) fn name(&mut self, name: Name) -> Operand {
        let Name { symbol, span } = name;
        let found = self.names.find(symbol);
        if let Some((Entity::Local(_) | Entity::Enumerator(..), declared)) = found {
            self.mention(name, declared);
        }
        match found.map(|(entity, _)| entity) {
            Some(Entity::Local(id)) => {
                self.frame.usage[id].mentions += 1;
                Place { kind: PlaceKind::Local(id), ty: self.frame.locals[id].ty, span }.into()
            }
            Some(Entity::Global(id)) => self.mention_global(id, name).into(),
            Some(Entity::Enumerator(value, ty)) => Expr::integer(value, ty, span).into(),
            Some(Entity::StackPointer(ty)) => self.stack_pointer(ty, span).into(),
            Some(Entity::Typedef(_)) => {
                self.invalid(span, format!("`{symbol}` is a type, not a value")).into()
            }
            Some(Entity::Unknown) => Expr::error(span).into(),
            None if FUNCTION_NAMES.contains(&symbol.as_str()) => {
                let function = self.frame.function.and_then(|id| self.globals[id].name);
                let text = function.map_or(&[][..], |name| name.as_bytes()).to_vec();
                let element = self.types.qualified(Type::CHAR, Qualifiers::CONST);
                self.string_object(text, element, span).into()
            }
            None => {
                let error = Diagnostic::error(span, format!("`{symbol}` is not declared"));
                self.report(self.with_guess(error, name));
                self.names.bind(symbol, (Entity::Unknown, span));
                Expr::error(span).into()
            }
        }
    }

    fn mention_global(&mut self, id: GlobalId, name: Name) -> Place {
        let span = name.span;
        self.facts[id].first_use.get_or_insert(span);
        if let Some(deprecation) = self.facts[id].advice.deprecation {
            self.report_deprecated(name, deprecation);
        }
        Place { kind: PlaceKind::Global(id), ty: self.globals[id].ty, span }
    }

    /// Adds the header that declares `name`, or a name in scope that is spelled like it.
    fn with_guess(&self, diagnostic: Diagnostic, name: Name) -> Diagnostic {
        // A search costs a step for each name in scope, so only the first few mistakes get one.
        let said = self.diagnostics.iter().take(Diagnostics::ERROR_LIMIT).count();
        let is_affordable = said < Diagnostics::ERROR_LIMIT
            && diagnostic.warning.is_none_or(|it| self.diagnostics.is_enabled(it));
        match library::header_of(name.symbol.as_str()) {
            Some(header) => diagnostic.with_note(format!("it comes from `#include <{header}>`")),
            None if is_affordable => {
                diagnostic.with_suggestion(name.symbol.as_str(), self.names.names())
            }
            None => diagnostic,
        }
    }

    /// A configure script finds out whether an intrinsic exists by compiling a call of it.
    fn is_missing_intrinsic(&self, name: Name) -> bool {
        name.symbol.as_str().starts_with('_') && self.names.find(Symbol::intern("__m128")).is_some()
    }

    /// Before C99, calling an unknown `f` declared `int f()`. Old programs still rely on it. A
    /// function of the library gets its real type, so that `malloc` does not lose half its result.
    pub(super) fn declare_implicitly(&mut self, name: Name) {
        let message = format!("the function `{}` is not declared", name.symbol);
        if self.is_missing_intrinsic(name) {
            let error = Diagnostic::error(name.span, message);
            self.report(error.with_note("glasscc has the intrinsics up to AVX2 only"));
        } else if self.standard.has(Edition::C23) {
            self.report(self.with_guess(Diagnostic::error(name.span, message), name));
        } else if self.standard.has(Edition::C99) {
            let warning =
                Diagnostic::warning(Warning::ImplicitFunctionDeclaration, name.span, message);
            self.report(self.with_guess(warning, name));
        }
        let id = self.linked.get(&name.symbol).copied().unwrap_or_else(|| {
            let unknown = Signature {
                result: Type::INT,
                parameters: Vec::new(),
                is_variadic: false,
                has_prototype: false,
                is_untracked: false,
            };
            let ty = self
                .library_type(name.symbol.as_str())
                .unwrap_or_else(|| self.types.function(unknown));
            let id = self.add_linked(name, ty, Linkage::External);
            self.facts[id].is_implicit = true;
            id
        });
        self.names.bind(name.symbol, (Entity::Global(id), name.span));
    }
}
