//! What must be done when control leaves a scope.
//!
//! A variable-length array must give its stack memory back, and a variable with the attribute
//! `cleanup` must have its function called. Each such declaration adds an *obligation* on top of
//! those already in force, so the obligations of a function form a tree:
//!
//! ```text
//! { int a[n];                       a
//!     { int b[n]; goto out; }      / \       The jump is under b, and its label under c.
//!     { int c[n]; out: ; } }      b   c      It meets b, but not a, which both are under.
//! ```

use glass_source::Span;
use glass_ssa::{Op, Type, Value};
use glass_typeck::hir::Expr;

use crate::function::Lowering;

/// One thing to do at the end of a variable's life.
#[derive(Clone, Copy)]
pub enum Obligation<'a> {
    /// Make this call.
    Cleanup(&'a Expr),
    /// Free the stack down to this mark.
    RestoreStack(Value, Span),
}

/// The obligations in force at some point, named by the newest. Older scopes compare less.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Scope(Option<usize>);

/// The tree of obligations, and where the walk is in it.
#[derive(Default)]
pub struct Scopes<'a> {
    /// Each with the scope in which it arose.
    obligations: Vec<(Obligation<'a>, Scope)>,
    current: Scope,
    has_cleanups: bool,
}

impl<'a> Scopes<'a> {
    pub fn current(&self) -> Scope {
        self.current
    }

    /// Adds an obligation, which stays in force until the enclosing block closes.
    pub fn owe(&mut self, obligation: Obligation<'a>) {
        self.has_cleanups |= matches!(obligation, Obligation::Cleanup(_));
        self.obligations.push((obligation, self.current));
        self.current = Scope(Some(self.obligations.len() - 1));
    }

    /// The obligations that are in force at `from` but not at `to`, newest first.
    fn between(&self, mut from: Scope, mut to: Scope) -> Vec<Obligation<'a>> {
        let mut due = Vec::new();
        while let Scope(Some(newest)) = from.max(to)
            && from != to
        {
            let (obligation, parent) = self.obligations[newest];
            if from > to {
                due.push(obligation);
                from = parent;
            } else {
                to = parent;
            }
        }
        due
    }
}

impl<'a> Lowering<'a, '_> {
    /// Ends a block that began in the scope `outer`.
    pub fn close_scope(&mut self, outer: Scope) {
        if self.current.is_some() {
            self.leave_scopes(self.scopes.current, outer);
        }
        self.scopes.current = outer;
    }

    /// Emits what must happen on the way from one scope to another.
    pub fn leave_scopes(&mut self, from: Scope, to: Scope) {
        let mut due = self.scopes.between(from, to);
        // Freeing the stack down to an older mark frees the newer arrays too.
        due.dedup_by(|older, newer| {
            let both_free =
                [*older, *newer].iter().all(|it| matches!(it, Obligation::RestoreStack(..)));
            if both_free {
                *newer = *older;
            }
            both_free
        });
        for obligation in due {
            self.meet(obligation);
        }
    }

    /// Emits what must happen before a return, which frees the stack by itself.
    pub fn leave_function(&mut self) {
        if !self.scopes.has_cleanups {
            return;
        }
        for obligation in self.scopes.between(self.scopes.current, Scope::default()) {
            if let Obligation::Cleanup(_) = obligation {
                self.meet(obligation);
            }
        }
    }

    fn meet(&mut self, obligation: Obligation<'a>) {
        match obligation {
            Obligation::Cleanup(call) => _ = self.value(call),
            Obligation::RestoreStack(mark, span) => {
                self.at(span).emit(Op::StackRestore, Type::Void, &[mark]);
            }
        }
    }
}
