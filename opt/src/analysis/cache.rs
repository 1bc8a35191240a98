//! The one place where a pass gets its analyses.
//!
//! Each is computed when it is first asked for, and kept until the function changes. So a pass that
//! follows one that found nothing to do pays nothing, and no pass ever has to refresh anything.
//!
//! What a pass gets is a snapshot, as with `func.dominators()`. It stays usable while the pass
//! edits, within the limits that each analysis states. To ask again after an edit is to pay again.

use std::cell::RefCell;
use std::rc::Rc;

use glass_source::Symbol;
use glass_ssa::{Frequencies, Func, Globals};

use super::memory::{Aliases, Clobbers, MemorySsa, Pointers};
use super::ranges::Ranges;

/// The analyses of the function that is being worked on.
pub struct Analyses<'g> {
    globals: &'g Globals,
    frequencies: Cached<Frequencies>,
    pointers: Cached<Pointers>,
    memory: Cached<MemorySsa>,
    ranges: Cached<Ranges>,
}

impl<'g> Analyses<'g> {
    /// An empty cache, for a function of the module that has these symbols.
    pub fn new(globals: &'g Globals) -> Analyses<'g> {
        Analyses {
            globals,
            frequencies: Cached::empty(),
            pointers: Cached::empty(),
            memory: Cached::empty(),
            ranges: Cached::empty(),
        }
    }

    /// The symbols of the module.
    pub fn globals(&self) -> &'g Globals {
        self.globals
    }

    /// How often each block is expected to run.
    pub fn frequencies(&self, func: &Func) -> Rc<Frequencies> {
        self.frequencies.get(func, || Frequencies::new(func))
    }

    /// The same, for a pass that has no use for guesses.
    pub fn profile(&self, func: &Func) -> Option<Rc<Frequencies>> {
        func.calls.map(|_| self.frequencies(func))
    }

    /// Which accesses can touch the same bytes.
    pub fn aliases(&self, func: &Func) -> Aliases<'g> {
        let pointers = self.pointers.get(func, || Pointers::new(func, self.globals));
        Aliases::new(pointers, self.globals)
    }

    /// Which write each access sees.
    pub fn clobbers(&self, func: &Func) -> Clobbers<'g> {
        let memory = self.memory.get(func, || MemorySsa::new(func, self.globals));
        Clobbers::new(self.aliases(func), memory)
    }

    /// How large each integer can be.
    pub fn ranges(&self, func: &Func) -> Rc<Ranges> {
        self.ranges.get(func, Ranges::default)
    }
}

/// A function, as it was at one time.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Stamp {
    name: Symbol,
    version: u64,
}

/// One analysis, with what it was computed from.
struct Cached<T>(RefCell<Option<(Stamp, Rc<T>)>>);

impl<T> Cached<T> {
    fn empty() -> Cached<T> {
        Cached(RefCell::new(None))
    }

    fn get(&self, func: &Func, compute: impl FnOnce() -> T) -> Rc<T> {
        let now = Stamp { name: func.name, version: func.version() };
        if let Some((then, kept)) = &*self.0.borrow()
            && *then == now
        {
            return kept.clone();
        }
        let fresh = Rc::new(compute());
        self.0.replace(Some((now, fresh.clone())));
        fresh
    }
}

#[cfg(test)]
mod tests {
    use glass_ssa::{Edge, Flags, Op, Position, Type, Value, parse_module};

    use super::*;

    #[test]
    fn an_analysis_is_kept_until_any_kind_of_edit() {
        let text = "func @f(i32) -> i32 {
            b0:
              x = param i32 0
              y = add i32 x, 1
              jump b1
            b1:
              return y
            }";
        let edits: [fn(&mut Func, Value); 6] = [
            |func, sum| func.set_flags(sum, Flags::NO_SIGNED_WRAP),
            |func, sum| func.set_arg(sum, 1, func.arg(sum, 0)),
            |func, sum| func.set_op(sum, Op::Binary(glass_ssa::BinaryOp::Sub)),
            |func, sum| func.move_to(sum, Position::Start(func.successors(func.entry())[0])),
            |func, sum| _ = func.build_before(sum).slot(Type::I32.layout()),
            |func, _| _ = func.split_edge(Edge::new(func.entry(), 0)),
        ];
        for edit in edits {
            let mut module = parse_module(text).unwrap();
            let analyses = Analyses::new(&module.globals);
            let func = &mut module.funcs[0];
            let sum = func.instructions(func.entry()).nth(1).unwrap();

            let first = analyses.frequencies(func);
            assert!(Rc::ptr_eq(&first, &analyses.frequencies(func)));
            edit(func, sum);
            assert!(!Rc::ptr_eq(&first, &analyses.frequencies(func)));
        }
    }
}
