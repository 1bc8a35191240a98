//! The warnings that need to know where control can go, and so wait for the control-flow graph.
//!
//! To find reads of variables that have no value yet, one pass in reverse postorder carries two sets
//! along the forward edges: the variables that *some* path has assigned, and those that *every* path
//! has. Where paths meet, the first is a union and the second an intersection.
//!
//! ```text
//! int x, y;                  some     every
//! if (c) x = 1;              x        —
//! return x + y;              y is uninitialized, and x may be
//! ```

use fixedbitset::FixedBitSet;
use glass_source::{Diagnostic, Span, Warning};
use glass_ssa::{Block, Func, Op, Value};
use glass_typeck::hir::LocalId;
use rustc_hash::FxHashMap;

use crate::function::Lowering;

/// The sets take a bit for each variable in each block. Past this many, the search is skipped.
const BIT_BUDGET: usize = 1 << 28;

/// Which variables have been assigned on the way to some point.
#[derive(Clone)]
struct Assigned {
    on_some_path: FixedBitSet,
    on_every_path: FixedBitSet,
}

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

    pub fn warn_about_uninitialized_reads(&mut self) {
        let warnings = [Warning::Uninitialized, Warning::MaybeUninitialized];
        if !warnings.into_iter().any(|it| self.context.diagnostics.is_enabled(it)) {
            return;
        }
        let variables = self.plain_variables();
        if variables.len() * self.func.block_limit() > BIT_BUDGET {
            return;
        }
        let slots: Vec<Value> = variables.iter().map(|&(_, slot)| slot).collect();
        for (number, load, warning) in doubtful_reads(&self.func, &slots) {
            self.report_read(variables[number].0, self.func.span(load), warning);
        }
    }

    fn report_read(&mut self, local: LocalId, span: Span, warning: Warning) {
        let local = &self.source.locals[local];
        let verb = if warning == Warning::Uninitialized { "is" } else { "may be" };
        let name = local.name.map_or("", |name| name.as_str());
        let warning = Diagnostic::warning(
            warning,
            span,
            format!("`{name}` {verb} read before it has a value"),
        );
        self.context
            .diagnostics
            .report(warning.with_label(local.span, "declared here without an initializer"));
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

/// For each of `slots` that has one, the first load that may come before any store.
fn doubtful_reads(func: &Func, slots: &[Value]) -> Vec<(usize, Value, Warning)> {
    let numbers: FxHashMap<Value, usize> = slots.iter().copied().zip(0..).collect();
    let mut at_end = func.block_table(None::<Assigned>);
    let (mut found, mut reported) = (Vec::new(), FixedBitSet::with_capacity(slots.len()));
    for block in func.reverse_postorder().iter() {
        let mut assigned =
            meet(func.predecessors(block).filter_map(|it| at_end[it].as_ref()), slots.len());
        for value in func.instructions(block) {
            let Some(&number) = func.args(value).first().and_then(|it| numbers.get(it)) else {
                continue;
            };
            if matches!(func.op(value), Op::Store(_)) {
                assigned.on_some_path.insert(number);
                assigned.on_every_path.insert(number);
            } else if !assigned.on_every_path[number]
                && !func.uses(value).is_empty()
                && !reported.put(number)
            {
                let is_certain = !assigned.on_some_path[number] && precedes_all_stores(func, value);
                found.push((
                    number,
                    value,
                    if is_certain { Warning::Uninitialized } else { Warning::MaybeUninitialized },
                ));
            }
        }
        at_end[block] = Some(assigned);
    }
    found
}

fn meet<'s>(mut paths: impl Iterator<Item = &'s Assigned>, variables: usize) -> Assigned {
    let none = || FixedBitSet::with_capacity(variables);
    let first = paths
        .next()
        .cloned()
        .unwrap_or_else(|| Assigned { on_some_path: none(), on_every_path: none() });
    paths.fold(first, |mut all, path| {
        all.on_some_path.union_with(&path.on_some_path);
        all.on_every_path.intersect_with(&path.on_every_path);
        all
    })
}

/// A store later in a loop could still come first, as in `if (i > 0) use(last); last = i;`. It
/// cannot if every path to it passes the load, as in `sum += i`.
fn precedes_all_stores(func: &Func, load: Value) -> bool {
    let dominators = func.dominators();
    let mut stores =
        func.users(func.arg(load, 0)).filter(|&user| matches!(func.op(user), Op::Store(_)));
    stores.all(|store| dominators.dominates(func.home(load), func.home(store)))
}
