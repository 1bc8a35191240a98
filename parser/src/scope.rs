//! The typedef table, without which C cannot be parsed.
//!
//! `a * b;` multiplies if `a` is a variable, and declares a pointer if `a` is a typedef name. So
//! the parser must follow declarations and scopes just far enough to know which names are types:
//!
//! ```c
//! typedef int a;
//! void f(void) { a * b; }          // declares b
//! void g(int a, int b) { a * b; }  // the parameter hides the typedef
//! ```
//!
//! One map holds what each name means now. A declaration logs the meaning that it hides, and
//! leaving a scope plays the log backwards, so a lookup never walks a chain of scopes.

use glass_source::Symbol;
use rustc_hash::FxHashMap;

use crate::ast::{BUILTIN_TYPEDEFS, Name};
use crate::combinator::Rule;
use crate::cursor::{Cursor, Parsed};
use crate::terminal::Terminal;

/// All that the parser knows about a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NameKind {
    Typedef,
    /// A variable, a function, a parameter or an enumerator.
    Ordinary,
}

/// The names in scope.
pub struct Scopes {
    visible: FxHashMap<Symbol, NameKind>,
    /// Each declaration of the open scopes, with what its name meant before.
    hidden: Vec<(Symbol, Option<NameKind>)>,
}

impl Scopes {
    fn declare(&mut self, name: Symbol, kind: NameKind) {
        let before = self.visible.insert(name, kind);
        self.hidden.push((name, before));
    }

    /// Forgets all but the first `count` declarations.
    fn unwind_to(&mut self, count: usize) {
        for (name, before) in self.hidden.drain(count..).rev() {
            match before {
                Some(kind) => self.visible.insert(name, kind),
                None => self.visible.remove(&name),
            };
        }
    }

    /// The typedef names in scope, in the order of their declarations.
    pub fn typedef_names(&self) -> impl Iterator<Item = &'static str> {
        let names = self.hidden.iter().map(|&(name, _)| name);
        names.filter(|name| self.visible[name] == NameKind::Typedef).map(Symbol::as_str)
    }
}

impl Default for Scopes {
    fn default() -> Scopes {
        let builtin = BUILTIN_TYPEDEFS.map(|name| (Symbol::intern(name), NameKind::Typedef));
        Scopes { visible: builtin.into_iter().collect(), hidden: Vec::new() }
    }
}

/// Runs `inner` in a scope of its own, which ends whether or not `inner` succeeds.
pub fn scoped<'a, T>(input: Cursor<'a>, mut inner: impl Rule<'a, T>) -> Parsed<'a, T> {
    let outer_declarations = input.context.scopes.borrow().hidden.len();
    let result = inner.parse(input);
    input.context.scopes.borrow_mut().unwind_to(outer_declarations);
    result
}

impl Cursor<'_> {
    /// Brings `name`, if there is one, into the current scope. Backtracking would not undo this,
    /// so call it only after committing to the declaration.
    pub fn declare(self, name: Option<Name>, kind: NameKind) {
        if let Some(name) = name {
            self.context.scopes.borrow_mut().declare(name.symbol, kind);
        }
    }

    /// Whether the next token names a type.
    pub fn at_typedef_name(self) -> bool {
        self.at(Terminal::Identifier) && self.name_kind() == Some(NameKind::Typedef)
    }

    /// Whether the next token is a name that is not in scope.
    pub fn at_undeclared_name(self) -> bool {
        self.at(Terminal::Identifier) && self.name_kind().is_none()
    }

    fn name_kind(self) -> Option<NameKind> {
        self.context.scopes.borrow().visible.get(&self.token().text).copied()
    }
}
