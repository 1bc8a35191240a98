//! Lowering: from C's typed tree to SSA.
//!
//! In the book: *Lowering C*.
//!
//! The tree says *what* a program means, and the IR says it in steps that a machine can take. Each
//! statement becomes a few blocks and each expression a few instructions, in one walk and with no
//! cleverness. Every variable gets a slot in memory, and every use of it is a load or a store:
//!
//! ```text
//! int twice(int n) {          v0 = param 0
//!     return n + n;           n  = slot 4 bytes
//! }                           store n, v0
//!                             v3 = load n
//!                             v4 = load n
//!                             v5 = add nsw v3, v4
//!                             return v5
//! ```
//!
//! That is in SSA form already, for no *value* is assigned twice. Turning slots into values is left
//! to the pass `mem2reg`, which then serves every language.
//!
//! This is the last stage that knows C. Whatever the language lets an optimizer assume must be
//! written down here: that signed arithmetic does not wrap, that an `int` is not a `float`, and
//! which way a branch is expected to go.
//!
//! ```
//! use glass_lexer::{Standard, tokenize};
//! use glass_source::{Diagnostics, SourceMap};
//! use glass_target::Target;
//!
//! let mut sources = SourceMap::new();
//! let file = sources.add_file("main.c", "int twice(int n) { return n + n; }");
//! let (standard, mut diagnostics) = (Standard::default(), Diagnostics::default());
//! let tokens = tokenize(&sources, file, standard, &mut diagnostics);
//! let tree = glass_parser::parse(&tokens, standard, &mut diagnostics);
//! let unit = glass_typeck::check(&tree, standard, Target::DEFAULT, &mut diagnostics);
//!
//! let module = glass_lower::lower(&unit, Default::default(), &sources, &mut diagnostics);
//! assert!(module.to_string().contains("add nsw"));
//! ```

mod alias;
mod arithmetic;
mod asm;
mod asm_goto;
mod atomic;
mod bit_field;
mod bounds;
mod builtin;
mod call;
mod complex;
mod condition;
mod convert;
mod debug;
mod exit;
mod expression;
mod function;
mod global;
mod jump;
mod lifetime;
mod place;
mod query;
mod restrict;
mod scope;
mod statement;
mod switch;
mod types;
mod variable;
mod vector;
mod warning;

use glass_source::{Diagnostics, SourceMap};
use glass_ssa::{Canary, Module, ThreadModel, Visibility};
use glass_target::Features;
use glass_typeck::hir::{FunctionOptions, Unit};

use crate::alias::AliasClasses;

/// The choices of the command line that bear on lowering.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Whether objects are accessed only through their own types. `-fno-strict-aliasing` clears it.
    pub strict_aliasing: bool,
    /// `-fwrapv`: signed arithmetic wraps around.
    pub signed_wraps: bool,
    /// `-fbounds-check`: an index into an array of known length is checked.
    pub bounds_check: bool,
    /// Whether a function named like one of the library's is that one. `-fno-builtin` clears it.
    pub builtins: bool,
    /// `-fcommon`: several units may define the same variable, if it starts as zero.
    pub common: bool,
    /// `-fno-delete-null-pointer-checks`: another file may put a symbol at address 0.
    pub null_is_valid: bool,
    /// `-falign-functions`: the least alignment of a function, in bytes.
    pub function_align: u64,
    /// `-ftls-model`: for the variables that do not say.
    pub thread_model: ThreadModel,
    /// The parts of the machine that code may use. `-mgeneral-regs-only` leaves none.
    pub features: Features,
    /// `-fvisibility`: for the definitions that do not say.
    pub visibility: Visibility,
    /// Whether the code is for a shared library, whose public functions a program may replace.
    pub interposable: bool,
    /// `-fstack-protector`: for the functions that do not say.
    pub canary: Canary,
    /// `-fexceptions`: cleanups also run when the stack is unwound.
    pub unwinding: bool,
    /// Whether an optimizer will run, which can be asked what it knows.
    pub optimizing: bool,
    /// `-g`: the module also describes the program's variables and types.
    pub debug: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            strict_aliasing: true,
            signed_wraps: false,
            bounds_check: false,
            builtins: true,
            common: false,
            null_is_valid: false,
            function_align: 1,
            thread_model: ThreadModel::Dynamic,
            features: Features::BASELINE,
            visibility: Visibility::Default,
            interposable: false,
            canary: Canary::None,
            unwinding: false,
            optimizing: false,
            debug: false,
        }
    }
}

impl Options {
    /// The options for a function that has some of its own.
    fn for_function(self, own: FunctionOptions) -> Options {
        Options {
            signed_wraps: own.signed_wraps.unwrap_or(self.signed_wraps),
            strict_aliasing: own.strict_aliasing.unwrap_or(self.strict_aliasing),
            optimizing: self.optimizing && own.optimizes != Some(false),
            canary: match own.canary {
                Some(true) => Canary::Always,
                Some(false) => Canary::None,
                None => self.canary,
            },
            features: self.features.switched(own.features),
            ..self
        }
    }
}

/// Translates a unit in which the checker found no error. The few things that the IR cannot
/// express are reported to `diagnostics`.
///
/// Like the checker, this recurses once for each level of the tree.
pub fn lower(
    unit: &Unit,
    options: Options,
    sources: &SourceMap,
    diagnostics: &mut Diagnostics,
) -> Module {
    let mut context = Context {
        unit,
        options,
        sources,
        diagnostics,
        module: Module { assembly: unit.assembly.clone(), ..Module::default() },
        alias_classes: AliasClasses::default(),
    };
    let needed = || unit.globals.iter_enumerated().filter(|(_, global)| global.is_needed);
    for (_, global) in needed() {
        context.declare(global);
    }
    context.declare_unchecked_twins();
    let frames: Vec<_> = needed().filter_map(|(id, _)| context.define_if_function(id)).collect();
    context.module.order = unit.order.iter().map(|&item| context.top_level(item)).collect();
    context.module.debug = options.debug.then(|| debug::describe(unit, &frames));
    context.module
}

/// What the functions of one unit share.
struct Context<'a> {
    unit: &'a Unit,
    options: Options,
    sources: &'a SourceMap,
    diagnostics: &'a mut Diagnostics,
    module: Module,
    alias_classes: AliasClasses,
}
