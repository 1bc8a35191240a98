//! Functions and static objects: what the linker will see.
//!
//! All declarations of one name have been merged into one [`Global`], which has their composite
//! type, their final linkage and all their attributes. A static object's initializer has been
//! evaluated, down to bytes and the addresses that only the linker knows.

use glass_source::{Span, Symbol};
use glass_target::Switch;

use super::{Function, GlobalId, LabelId};
use crate::types::Type;

/// A function, a variable with static or thread storage, or a literal.
#[derive(Clone, Debug)]
pub struct Global {
    /// Its name in C; absent for a literal.
    pub name: Option<Symbol>,
    /// Its name in assembly. Through `asm` labels, declarations can share one, with each other
    /// and with at most one definition.
    pub symbol: Symbol,
    /// Complete, if it is defined here.
    pub ty: Type,
    /// The name in its definition or, failing that, its first declaration.
    pub span: Span,
    /// Who else can see it.
    pub linkage: Linkage,
    /// For a static local, the function that declares it.
    pub owner: Option<GlobalId>,
    /// In bytes.
    pub align: u64,
    /// Whether each thread has its own.
    pub is_thread_local: bool,
    /// Whether the program may not change it: a `const` object or a string literal.
    pub is_read_only: bool,
    /// Whether this unit exports it, or something that the unit exports refers to it, however
    /// indirectly. The rest, such as most of what headers declare, can be left out.
    pub is_needed: bool,
    /// Whether it is defined only by declarations such as `int x;`, which have no initializer.
    pub is_tentative: bool,
    /// What else its declarations said.
    pub attributes: Attributes,
    /// Absent if another unit defines it.
    pub definition: Option<Definition>,
}

impl Global {
    /// The bytes of a string literal, without the last, which is zero.
    pub fn string_bytes(&self) -> Option<&[u8]> {
        let Some(Definition::Data(data)) = &self.definition else { return None };
        match (self.linkage, &data.pieces[..]) {
            (Linkage::Literal, [(0, Piece::Bytes(bytes))]) => Some(bytes.split_last()?.1),
            _ => None,
        }
    }
}

/// Who can refer to a global.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    /// Every unit.
    External,
    /// An *inline definition* (C17 6.7.4): the body may be inlined, but is never emitted, because
    /// another unit has the external definition.
    InlineOnly,
    /// This unit only.
    Internal,
    /// This unit only, and its address need not be unique: a string literal.
    Literal,
}

/// What a unit supplies for a global.
#[derive(Clone, Debug)]
pub enum Definition {
    /// The body of a function.
    Function(Box<Function>),
    /// The first value of an object.
    Data(Data),
    /// From the attribute `alias`: it is another name for a global that is defined here.
    Alias(GlobalId),
}

/// The bytes of a static object. Those that no piece covers are zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Data {
    /// In bytes. It exceeds the size of the type if a flexible array member is initialized.
    pub size: u64,
    /// With their offsets: ascending, and disjoint.
    pub pieces: Vec<(u64, Piece)>,
}

/// A part of a static object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    /// Bytes that are known now.
    Bytes(Vec<u8>),
    /// Eight bytes that the linker fills in: an address plus a number of bytes.
    Address(Target, i64),
}

/// Something whose address is a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// A function or a static object.
    Global(GlobalId),
    /// A label of the given function.
    Label(GlobalId, LabelId),
}

/// The attributes and specifiers of a global that later stages act on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Attributes {
    /// `weak`: another definition may replace it, and without any its address is null.
    pub is_weak: bool,
    /// `used`: it must be emitted even if nothing seems to refer to it.
    pub is_used: bool,
    /// `retain`: the linker must keep it too.
    pub is_retained: bool,
    /// `externally_visible`: it keeps its linkage even when the whole program is in view.
    pub is_externally_visible: bool,
    /// `common` or `nocommon`: whether other units may have tentative definitions of it too.
    pub is_common: Option<bool>,
    /// `tls_model("…")`
    pub thread_model: Option<ThreadModel>,
    /// `no_reorder`: it keeps its place among others that say so, and the unit's own `asm`.
    pub keeps_place: bool,
    /// `noplt`: calls of it go through no stub of the linker's.
    pub avoids_stub: bool,
    /// `noipa`: its callers may learn nothing from its body.
    pub is_opaque: bool,
    /// `noclone`: it keeps its signature, and has no copy under another name.
    pub no_clone: bool,
    /// `stack_protect`: if the stack protector is on at all, it protects this function.
    pub wants_canary: bool,
    /// `error("…")` or `warning("…")`
    pub complaint: Option<Complaint>,
    /// `optimize("…")` and `target("…")`
    pub options: FunctionOptions,
    /// `visibility("…")`
    pub visibility: Option<Visibility>,
    /// `section("…")`
    pub section: Option<Symbol>,
    /// `constructor`, with its priority: it runs before `main`. The default is 65535.
    pub constructor: Option<u16>,
    /// `destructor`, with its priority: it runs after `main`.
    pub destructor: Option<u16>,
    /// What was said about inlining it.
    pub inlining: Inlining,
    /// What calling it can do.
    pub effects: Effects,
    /// `_Noreturn` or `noreturn`
    pub never_returns: bool,
    /// `alloc_size`: the one or two arguments, counted from 0, whose product is the size of its result.
    pub allocation_size: Option<(usize, Option<usize>)>,
    /// `nothrow`
    pub never_unwinds: bool,
    /// `returns_twice`, or one of the names like `setjmp` that are known to.
    pub returns_twice: bool,
    /// `cold`: calls of it are unlikely.
    pub is_cold: bool,
    /// `no_stack_protector`
    pub refuses_canary: bool,
    /// `malloc`: the pointer that it returns aliases no other.
    pub is_allocator: bool,
}

/// What is to be said of each call of a function that is still there after optimization.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Complaint {
    /// A warning, with this text.
    Warning(Symbol),
    /// An error.
    Error(Symbol),
}

/// Where one function departs from the command line. `None` leaves the choice to that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FunctionOptions {
    /// False for `-O0`.
    pub optimizes: Option<bool>,
    /// `-fwrapv`
    pub signed_wraps: Option<bool>,
    /// `-fstrict-aliasing`
    pub strict_aliasing: Option<bool>,
    /// `-ftrapping-math`
    pub trapping_math: Option<bool>,
    /// `-fassociative-math`
    pub associative_math: Option<bool>,
    /// `-frounding-math` or `-fsignaling-nans`
    pub strict_floats: Option<bool>,
    /// `-fno-omit-frame-pointer`
    pub frame_pointer: Option<bool>,
    /// `-fstack-protector`
    pub canary: Option<bool>,
    /// Which registers and instructions it may use.
    pub features: Switch,
}

/// What code may assume of the file that a thread-local variable is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ThreadModel {
    /// Nothing.
    Dynamic,
    /// It is loaded when the program starts.
    InitialExec,
    /// It is the executable.
    LocalExec,
}

/// Whether a symbol is seen outside its shared library.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    /// It is, and another library can override it.
    Default,
    /// It is, and cannot be overridden.
    Protected,
    /// It is not.
    Hidden,
}

/// What a function's declarations say about inlining it, from weakest to strongest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Inlining {
    /// Nothing.
    #[default]
    Unspecified,
    /// The keyword `inline`.
    Hint,
    /// `always_inline`
    Always,
    /// `noinline`
    Never,
}

/// What a function's declarations promise about its effects, from weakest to strongest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effects {
    /// Nothing.
    #[default]
    Any,
    /// `pure`: it only reads memory.
    ReadsOnly,
    /// `const`: its result depends on its arguments alone.
    None,
}
