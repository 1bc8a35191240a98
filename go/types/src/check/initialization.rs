//! The order in which a package's variables get their values.
//!
//! ```go
//! var a = f()      // second, because f mentions b
//! var b = 1        // first
//! func f() int { return b }
//! ```
//!
//! The next to be initialized is always the earliest that waits for no other.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::{Checker, expr};
use crate::Type;
use crate::hir::{Expr, FuncId, GlobalId, Op, Program, Stmt, StmtKind};

/// `var targets = values`
pub struct Initializer {
    /// Its place among the declarations.
    pub position: usize,
    pub targets: Vec<Expr>,
    pub values: Vec<Expr>,
}

impl Initializer {
    fn globals(&self) -> impl Iterator<Item = GlobalId> {
        self.targets
            .iter()
            .filter_map(|it| if let Op::Global(global) = it.op { Some(global) } else { None })
    }
}

impl Checker<'_> {
    /// Writes the body of [`Program::INIT`]: the variables, and then the functions named `init`.
    pub(super) fn write_initialization(&mut self, inits: &[FuncId]) {
        let mut initializers = std::mem::take(&mut self.initializers);
        initializers.sort_by_key(|initializer| initializer.position);
        let mut unset: FxHashSet<GlobalId> =
            initializers.iter().flat_map(Initializer::globals).collect();
        let mut waiting: VecDeque<_> = initializers
            .into_iter()
            .map(|it| (mentioned_globals(&self.program, &it.values), it))
            .collect();
        let mut body = Vec::new();
        while let Some(ready) = waiting.iter().position(|(needs, _)| needs.is_disjoint(&unset)) {
            let (_, next) = waiting.remove(ready).expect("it was just found");
            next.globals().for_each(|global| _ = unset.remove(&global));
            let Initializer { targets, values, .. } = next;
            let span = targets[0].span;
            body.push(Stmt {
                kind: StmtKind::Assign { declares: Vec::new(), targets, values },
                span,
            });
        }
        if let Some((_, stuck)) = waiting.front() {
            self.diagnostics.error(
                stuck.targets[0].span,
                "the initialization of this variable goes round in a cycle",
            );
        }
        for &init in inits {
            let span = self.program.funcs[init].name_span;
            body.push(Stmt {
                kind: StmtKind::Expr(expr(Op::Call(init), [], Type::void(), span)),
                span,
            });
        }
        let init = &mut self.program.funcs[Program::INIT];
        init.span = body.last().map_or(init.span, |last| last.span);
        init.body = Some(body);
    }
}

/// The variables that some values mention, by themselves or through any functions.
fn mentioned_globals(program: &Program, values: &[Expr]) -> FxHashSet<GlobalId> {
    let (mut globals, mut seen) = (FxHashSet::default(), FxHashSet::default());
    let mut pending: Vec<&Expr> = Vec::new();
    values.iter().for_each(|value| value.walk(&mut |inner| pending.push(inner)));
    while let Some(next) = pending.pop() {
        match next.op {
            Op::Global(global) => _ = globals.insert(global),
            Op::Func(func) | Op::Call(func) | Op::Closure(func, _) if seen.insert(func) => {
                program.funcs[func].walk_exprs(|inner| pending.push(inner));
            }
            _ => {}
        }
    }
    globals
}
