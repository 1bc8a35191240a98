//! The warnings that need to know where control can go, and so wait for the control-flow graph.

mod blame;
mod unassigned;

use glass_source::{Diagnostic, Span, Warning};
use glass_ssa::{Block, Op, Value};
use glass_typeck::hir::LocalId;

use self::blame::branch_to_blame;
use self::unassigned::{Doubt, doubtful_reads};
use crate::function::Lowering;

/// The sets take a bit for each variable in each block. Past this many, the search is skipped.
const BIT_BUDGET: usize = 1 << 28;

/// The search for a branch to blame walks the whole function, so only this many doubts get one.
const BLAME_BUDGET: usize = 200;

impl Lowering<'_, '_> {
    /// `end` is the block in which control falls off the end of the body.
    pub fn warn_about_missing_return(&mut self, end: Block) {
        let global = &self.context.unit.globals[self.id];
        let result = self.types.signature(global.ty).map(|signature| signature.result);
        if let Some(result) = result.filter(|it| !it.is_void() && self.func.has_block(end)) {
            let message = "control can reach the end of this function without a `return`";
            let promise = format!("it is declared to return {}", self.types.describe(result));
            let warning = Diagnostic::warning(Warning::ReturnType, self.source.body.end, message);
            self.context.diagnostics.report(warning.with_label(global.span, promise));
        }
    }

    /// Unwinders can pass through any function, but are not told of its cleanups. That is said once.
    pub fn warn_about_unwinding(&mut self, cleanup: Span) {
        if std::mem::take(&mut self.context.options.unwinding) {
            let message =
                "despite `-fexceptions`, no cleanup runs while the stack is being unwound";
            self.context.diagnostics.warn(Warning::Attributes, cleanup, message);
        }
    }

    pub fn warn_about_uninitialized_reads(&mut self) {
        use Warning::{ConditionalUninitialized, MaybeUninitialized, Uninitialized};
        let warnings = [Uninitialized, MaybeUninitialized, ConditionalUninitialized];
        if !warnings.into_iter().any(|it| self.context.diagnostics.is_enabled(it)) {
            return;
        }
        let variables = self.plain_variables();
        if variables.len() * self.func.block_limit() > BIT_BUDGET {
            return;
        }
        let slots: Vec<Value> = variables.iter().map(|&(_, slot)| slot).collect();
        for (count, doubt) in doubtful_reads(&self.func, &slots).into_iter().enumerate() {
            let (local, slot) = variables[doubt.variable];
            let local = &self.source.locals[local];
            let name = local.name.expect("a plain variable has a name");
            let warning = |warning, load, verb| {
                let message = format!("`{name}` {verb} read before it has a value");
                Diagnostic::warning(warning, self.func.span(load), message)
            };
            let Doubt { load, is_certain, .. } = doubt;
            let warning = if is_certain {
                warning(Uninitialized, load, "is")
            } else if count < BLAME_BUDGET
                && let Some((branch, load)) = branch_to_blame(&self.func, slot)
            {
                warning(MaybeUninitialized, load, "may be")
                    .with_label(self.func.span(branch), "one outcome of this leaves it without one")
            } else {
                warning(ConditionalUninitialized, load, "may be")
            };
            let warning = warning.with_label(local.span, "declared here without an initializer");
            self.context.diagnostics.report(warning);
        }
    }

    /// The scalars whose address goes nowhere, so that only our own stores can assign them.
    fn plain_variables(&self) -> Vec<(LocalId, Value)> {
        let is_plain_use = |slot, user| match self.func.op(user) {
            Op::Load(access) => !access.volatile,
            Op::Store(_) => self.func.arg(user, 1) != slot,
            _ => false,
        };
        let slots = self.slots.iter_enumerated().filter_map(|(id, slot)| Some((id, (*slot)?)));
        let is_plain = |&(id, slot): &(LocalId, Value)| {
            let local = &self.source.locals[id];
            local.name.is_some()
                && local.register.is_none()
                && self.types.is_scalar(local.ty)
                && self.func.users(slot).all(|user| is_plain_use(slot, user))
        };
        slots.filter(is_plain).collect()
    }
}
