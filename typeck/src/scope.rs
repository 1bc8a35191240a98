//! Scopes: what each name means at this point of the program.
//!
//! All the bindings in force lie on one stack, innermost scope on top. A table leads from each name
//! to its topmost binding, and each binding remembers the one that it hides:
//!
//! ```text
//! int x, y;                 stack   x   y │ x   z        table   x ─► 2
//! void f(char x) {                  ▲     │ │                    y ─► 1
//!     long z;                       └─hides─┘                    z ─► 3
//! ```
//!
//! So a look-up costs the same at any depth, and leaving a scope costs one step for each name in it.

use glass_source::Symbol;
use rustc_hash::FxHashMap;

/// One of C's name spaces, such as that of tags, through all the scopes that are open.
pub struct Namespace<T> {
    bindings: Vec<Binding<T>>,
    topmost: FxHashMap<Symbol, usize>,
    /// Where on the stack each open scope starts, apart from the outermost.
    starts: Vec<usize>,
}

struct Binding<T> {
    name: Symbol,
    meaning: T,
    hides: Option<usize>,
}

impl<T> Default for Namespace<T> {
    fn default() -> Self {
        Namespace { bindings: Vec::new(), topmost: FxHashMap::default(), starts: Vec::new() }
    }
}

impl<T: Copy> Namespace<T> {
    /// Opens a scope.
    pub fn enter(&mut self) {
        self.starts.push(self.bindings.len());
    }

    /// Closes the innermost scope, which uncovers whatever it hid.
    pub fn leave(&mut self) {
        let start = self.starts.pop().expect("a scope is open");
        for binding in self.bindings.drain(start..).rev() {
            match binding.hides {
                Some(hidden) => self.topmost.insert(binding.name, hidden),
                None => self.topmost.remove(&binding.name),
            };
        }
    }

    /// Gives `name` a meaning until the innermost scope closes.
    pub fn bind(&mut self, name: Symbol, meaning: T) {
        let hides = self.topmost.insert(name, self.bindings.len());
        self.bindings.push(Binding { name, meaning, hides });
    }

    /// What `name` means here.
    pub fn find(&self, name: Symbol) -> Option<T> {
        self.topmost.get(&name).map(|&index| self.bindings[index].meaning)
    }

    /// What the innermost scope itself says that `name` means.
    pub fn find_innermost(&self, name: Symbol) -> Option<T> {
        let index = *self.topmost.get(&name)?;
        (index >= self.innermost_start()).then(|| self.bindings[index].meaning)
    }

    /// The bindings of the innermost scope.
    pub fn innermost(&self) -> Vec<(Symbol, T)> {
        self.bindings[self.innermost_start()..].iter().map(|it| (it.name, it.meaning)).collect()
    }

    /// Every name that has a meaning here.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.bindings.iter().map(|binding| binding.name.as_str())
    }

    fn innermost_start(&self) -> usize {
        self.starts.last().copied().unwrap_or(0)
    }
}
