//! Things that are declared or computed, and never used.

use glass_source::Warning;
use index_vec::IndexVec;

use crate::checker::Checker;
use crate::frame::Usage;
use crate::hir::{Expr, ExprKind, Function, Inlining, Linkage, Local, LocalId};

impl Checker<'_> {
    pub fn warn_about_locals(&mut self, function: &Function, usage: &IndexVec<LocalId, Usage>) {
        let last_parameter = function.parameters.iter().map(|parameter| parameter.local).max();
        for (id, &Local { name, span, ty, .. }) in function.locals.iter_enumerated() {
            let Usage { mentions, assignments, may_be_unused, .. } = usage[id];
            let Some(name) =
                name.filter(|_| !may_be_unused && mentions == assignments && !ty.is_error())
            else {
                continue;
            };
            let (warning, what) = match (Some(id) <= last_parameter, mentions) {
                (true, 0) => (Warning::UnusedParameter, "is never used"),
                (false, 0) => (Warning::UnusedVariable, "is never used"),
                (false, _) if !ty.is_volatile() => {
                    (Warning::UnusedButSetVariable, "is assigned, but never read")
                }
                _ => continue,
            };
            self.warn(warning, span, format!("`{name}` {what}"));
        }
    }

    pub fn warn_about_globals(&mut self) {
        for (global, facts) in self.globals.iter().zip(&self.facts) {
            let Some(name) = global.name.filter(|_| global.linkage == Linkage::Internal) else {
                continue;
            };
            let is_function = self.types.is_function(global.ty);
            // Headers are full of `static inline` functions and `static const` tables.
            let is_on_offer = global.attributes.inlining != Inlining::Unspecified
                || (global.is_read_only && global.owner.is_none());
            if let (Some(span), None) = (facts.first_use, &global.definition) {
                self.diagnostics.warn(
                    Warning::Constraint,
                    span,
                    format!("`{name}` is `static`, and never defined"),
                );
            } else if facts.first_use.is_none()
                && !global.is_needed
                && !facts.advice.may_be_unused
                && !is_on_offer
            {
                let warning =
                    if is_function { Warning::UnusedFunction } else { Warning::UnusedVariable };
                self.diagnostics.warn(warning, global.span, format!("`{name}` is never used"));
            }
        }
    }

    /// A macro often ends in a value that only some of its users want, so macros are excused.
    pub fn warn_about_dropped_value(&mut self, mut value: &Expr) {
        while let ExprKind::Sequence(_, last) = &value.kind {
            value = last;
        }
        match &value.kind {
            _ if value.ty.is_void() || value.ty.is_error() => {}
            ExprKind::Call(callee, _)
                if callee
                    .addressed_global()
                    .is_some_and(|id| self.facts[id].advice.result_matters) =>
            {
                self.warn(
                    Warning::UnusedResult,
                    value.span,
                    "the result of this call should be checked",
                );
            }
            _ if value.span.is_from_macro() => {}
            ExprKind::Load(place)
                if place.ty.is_volatile()
                    || place
                        .root_local()
                        .is_some_and(|it| self.frame.locals[it].name.is_none()) => {}
            ExprKind::Integer(_)
            | ExprKind::Float(_)
            | ExprKind::Load(_)
            | ExprKind::Address(_)
            | ExprKind::Unary(..)
            | ExprKind::Binary(..)
            | ExprKind::Compare(..)
            | ExprKind::Offset(..)
            | ExprKind::Distance(..) => {
                self.warn(
                    Warning::UnusedValue,
                    value.span,
                    "this value is computed and never used",
                );
            }
            _ => {}
        }
    }
}
