//! A module: the globals of one translation unit, and the bodies of its functions.
//!
//! A body names globals by symbol and holds no reference to them. Passes can therefore change
//! many bodies at once while all of them read the one table of [`Globals`].

use glass_source::{Diagnostic, Span, Symbol};
use glass_target::library::{AllocationSize, Library};
use glass_target::{Features, Target};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Align, Layout, Summary, keywords};
use crate::Func;
use crate::debug::DebugInfo;

/// What one object file is made from.
#[derive(Clone, Debug, Default)]
pub struct Module {
    /// The machine that its layouts and its assembly are for. Text that names none is taken to be
    /// for the one that it is compiled for.
    pub target: Option<&'static Target>,
    /// Every symbol that the module defines or mentions.
    pub globals: Globals,
    /// A body for each function that `globals` says is defined.
    pub funcs: Vec<Func>,
    /// Assembly written outside any function, to be passed on as it is.
    pub assembly: Vec<String>,
    /// What must be emitted in just this order, before all else. The text format leaves it out.
    pub order: Vec<TopLevel>,
    /// The calls that should not survive optimization. The text format leaves them out.
    pub unwanted_calls: Vec<UnwantedCall>,
    /// Which of the processor's checks of control flow its code must be fit for.
    pub protection: Protection,
    /// The source's variables and types, if a debugger is wanted. The text format leaves them out.
    pub debug: Option<DebugInfo>,
}

impl Module {
    /// The body of the function with this name.
    pub fn func(&self, name: &str) -> Option<&Func> {
        self.funcs.iter().find(|func| func.name.as_str() == name)
    }
}

/// Something that has a place in an object file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TopLevel {
    /// A function or variable.
    Global(Symbol),
    /// The piece of [`Module::assembly`] with this number.
    Assembly(usize),
}

/// A call that the program wants to hear of, unless it is optimized away. No pass maintains this:
/// every copy of the call has the same span.
#[derive(Clone, Debug)]
pub struct UnwantedCall {
    /// The function that is called.
    pub callee: Symbol,
    /// What to say, located at the call.
    pub complaint: Diagnostic,
}

keywords! {
    /// The transfers of control that a processor can check.
    #[derive(Default)]
    Protection {
        #[default]
        None = "none",
        /// An indirect call or jump must arrive at a marked place.
        Branch = "branch",
        /// A return must go to where the call came from.
        Return = "return",
        Full = "full",
    }
}

impl Protection {
    /// As a set: 1 for branches, and 2 for returns.
    pub fn bits(self) -> usize {
        self as usize
    }

    /// What either asks for.
    pub fn union(self, other: Protection) -> Protection {
        Protection::ALL[self.bits() | other.bits()]
    }

    /// Whether indirect calls and jumps are checked.
    pub fn tracks_branches(self) -> bool {
        matches!(self, Protection::Branch | Protection::Full)
    }
}

/// The globals by name, in order of insertion.
pub type Globals = IndexMap<Symbol, Global, FxBuildHasher>;

/// Something that has a symbol.
#[derive(Clone, Debug, PartialEq)]
pub struct Global {
    /// What it is.
    pub kind: GlobalKind,
    /// Where it was defined, or else declared.
    pub span: Span,
    /// Who else can name it.
    pub linkage: Linkage,
    /// Whether that includes other shared objects.
    pub visibility: Visibility,
    /// The section that the program asked for.
    pub section: Option<Symbol>,
    /// Whether something that the compiler cannot see uses it.
    pub used: bool,
    /// Whether it may really lie at address 0, as in firmware.
    pub may_be_null: bool,
    /// Whether the linker too must keep it, when it drops what nothing refers to.
    pub retained: bool,
}

impl Global {
    /// A global with nothing unusual about it.
    pub fn new(kind: GlobalKind, linkage: Linkage, span: Span) -> Global {
        Global {
            kind,
            span,
            linkage,
            visibility: Visibility::Default,
            section: None,
            used: false,
            retained: false,
            may_be_null: false,
        }
    }

    /// Its properties, if it is a function.
    pub fn function(&self) -> Option<&Function> {
        match &self.kind {
            GlobalKind::Function(function) => Some(function),
            _ => None,
        }
    }

    /// The function of the library that it is named after.
    pub fn library(&self) -> Option<Library> {
        match self.function()?.meaning {
            Meaning::Library(function) => Some(function),
            Meaning::Unknown | Meaning::NoBuiltin => None,
        }
    }

    /// Its properties, if it is a variable.
    pub fn variable(&self) -> Option<&Variable> {
        match &self.kind {
            GlobalKind::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    /// Whether this module has its body or contents.
    pub fn is_defined(&self) -> bool {
        match &self.kind {
            GlobalKind::Function(function) => function.defined,
            GlobalKind::Variable(variable) => variable.contents.is_some(),
            GlobalKind::Alias(_) | GlobalKind::Label(_) => true,
        }
    }

    /// Whether the definition here is sure to be what the program uses, and may be relied on.
    pub fn is_definitive(&self) -> bool {
        let is_replaceable = match self.linkage {
            Linkage::Weak | Linkage::Common => true,
            Linkage::External => self.function().is_some_and(|function| function.interposable),
            Linkage::Internal | Linkage::InlineOnly => false,
        };
        let is_opaque = self.function().is_some_and(|function| function.opaque);
        self.is_defined() && !is_replaceable && !is_opaque
    }
}

/// The kinds of global.
#[derive(Clone, Debug, PartialEq)]
pub enum GlobalKind {
    /// Code.
    Function(Function),
    /// Data.
    Variable(Variable),
    /// A second name for another global of this module.
    Alias(Symbol),
    /// A target of the indirect jump in the named function. If that jump does not list it, or
    /// is gone, it is still some address in the function.
    Label(Symbol),
}

keywords! {
    /// Who can name a global.
    Linkage {
        /// Every module.
        External = "external",
        /// Only this module.
        Internal = "internal",
        /// Every module, and another definition wins. If there is none, the address is null.
        Weak = "weak",
        /// A zeroed variable that the linker merges with others of its name.
        Common = "common",
        /// Defined elsewhere. The body here may be inlined, and is never emitted.
        InlineOnly = "inline_only",
    }
}

keywords! {
    /// ELF's symbol visibility.
    Visibility {
        Default = "default",
        Hidden = "hidden",
        Protected = "protected",
    }
}

/// What is known of a function without looking at its body.
#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    /// Whether the module has a body for it.
    pub defined: bool,
    /// What the program asked of the inliner.
    pub inlining: Inlining,
    /// If its front end has ruled on that, why: a clause to follow "because".
    pub inlining_reason: Option<Symbol>,
    /// What a call may do.
    pub effects: Effects,
    /// What the optimizer has found that a call does. It is there only while the optimizer runs.
    pub summary: Option<Summary>,
    /// Whether a call never returns.
    pub no_return: bool,
    /// Whether no exception ever comes out of it.
    pub no_unwind: bool,
    /// If it returns a new object, which arguments give the size.
    pub allocation_size: Option<AllocationSize>,
    /// Whether it rarely runs.
    pub cold: bool,
    /// What may be assumed from its name.
    pub meaning: Meaning,
    /// Whether another file's function of this name may take its place when the program is loaded.
    pub interposable: bool,
    /// Whether to check, before it returns, that nothing has run over its frame.
    pub canary: Canary,
    /// Whether its callers may learn nothing from its body.
    pub opaque: bool,
    /// Whether it must keep its signature, and have no copy under another name.
    pub no_clone: bool,
    /// Whether it gets only the passes of `-O0`, whatever the level.
    pub unoptimized: bool,
    /// Whether it keeps a frame pointer, whatever the level.
    pub frame_pointer: bool,
    /// Whether a call from another file takes its address from the loader, and uses no stub.
    pub no_stub: bool,
    /// The parts of the machine that its code may use.
    pub features: Features,
    /// The least alignment of its address.
    pub align: Align,
    /// If it runs before `main`, its priority: lower is earlier, and 65535 is the default.
    pub constructor: Option<u16>,
    /// If it runs after `main`, its priority.
    pub destructor: Option<u16>,
}

/// What may be assumed of a function from its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// Nothing, for we do not know the name.
    Unknown,
    /// Unless the module defines it, it is this function of C's library.
    Library(Library),
    /// Nothing, even if the name is `malloc`.
    NoBuiltin,
}

impl Meaning {
    /// What a name means where nothing says otherwise.
    pub fn of(name: Symbol) -> Meaning {
        Library::named(name.as_str()).map_or(Meaning::Unknown, Meaning::Library)
    }
}

impl Function {
    /// Whether a call may end by unwinding the stack.
    pub fn may_unwind(&self) -> bool {
        !self.no_unwind && self.effects == Effects::Any
    }
}

impl Default for Function {
    fn default() -> Function {
        Function {
            defined: false,
            inlining: Inlining::Allowed,
            inlining_reason: None,
            effects: Effects::Any,
            summary: None,
            no_return: false,
            no_unwind: false,
            allocation_size: None,
            cold: false,
            meaning: Meaning::Unknown,
            interposable: false,
            canary: Canary::None,
            opaque: false,
            no_clone: false,
            unoptimized: false,
            frame_pointer: false,
            no_stub: false,
            features: Features::BASELINE,
            align: Align::BYTE,
            constructor: None,
            destructor: None,
        }
    }
}

/// The parts of the machine that the function with this name may use.
pub fn features_of(function: Symbol, globals: &Globals) -> Features {
    globals.get(&function).and_then(Global::function).map_or(Features::BASELINE, |it| it.features)
}

keywords! {
    /// What the program asked of the inliner.
    Inlining {
        Never = "noinline",
        Allowed = "may_inline",
        Hinted = "inline",
        Always = "always_inline",
        /// The front end has a rule of its own, which says yes.
        Approved = "approved",
        /// That rule says no.
        Refused = "refused",
    }
}

keywords! {
    /// What a call may do, from least to most. Short of `Any`, the call is sure to return, so
    /// it can be dropped when its result is unused. Reading a [`Param::Copy`](super::Param) and
    /// filling a [`Param::Result`](super::Param) are not counted.
    Effects {
        /// The result depends on the arguments alone.
        None = "reads_nothing",
        /// It may read memory, and writes none.
        Reads = "writes_nothing",
        Any = "any_effect",
    }
}

keywords! {
    /// When a function's frame gets a *canary*: a secret word between its variables and its return
    /// address, which an overrun cannot pass without changing.
    Canary {
        None = "no_canary",
        /// If a pointer into the frame is left after optimization.
        IfExposed = "canary_if_exposed",
        Always = "canary",
    }
}

/// A variable with static or thread storage.
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    /// Its size and alignment. The size of one that is not defined here may be too small.
    pub layout: Layout,
    /// Whether it never changes.
    pub constant: bool,
    /// Whether it may share its address with an equal one, as a string literal may.
    pub mergeable: bool,
    /// Whether each thread has its own.
    pub thread_local: bool,
    /// If so, what may be assumed of the file that it is in.
    pub thread_model: ThreadModel,
    /// If it is defined here, its first value: disjoint pieces in order, with zeros between.
    pub contents: Option<Vec<Piece>>,
}

impl Variable {
    /// An ordinary, writable variable.
    pub fn new(layout: Layout, contents: Option<Vec<Piece>>) -> Variable {
        Variable {
            layout,
            constant: false,
            mergeable: false,
            thread_local: false,
            thread_model: ThreadModel::Dynamic,
            contents,
        }
    }
}

keywords! {
    /// What code may assume of the file that a thread-local variable is in, from least to most.
    ThreadModel {
        /// Only what follows from how the code will be linked.
        Dynamic = "dynamic",
        /// It is loaded when the program starts.
        InitialExec = "initial_exec",
        /// It is the executable.
        LocalExec = "local_exec",
    }
}

/// Part of a variable's first value.
#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    /// In bytes from the start of the variable.
    pub offset: u64,
    /// What is there.
    pub content: Content,
}

/// What a [`Piece`] holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    /// These bytes.
    Bytes(Vec<u8>),
    /// Eight bytes that the linker fills with a global's address plus an offset.
    Address(Symbol, i64),
}

impl Content {
    /// How many bytes it covers.
    pub fn size(&self) -> u64 {
        match self {
            Content::Bytes(bytes) => bytes.len() as u64,
            Content::Address(..) => 8,
        }
    }
}
