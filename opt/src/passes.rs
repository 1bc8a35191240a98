//! The table of passes. Adding a pass takes a row here and a place in the pipeline.

use std::fmt;

use glass_source::closest_spelling;
use glass_ssa::Level::{O0, O1, O2, O3};
use glass_ssa::{Func, Module, Pass};

use crate::{Context, ModuleContext, calls, loops, memory, program, scalar};

/// What a pass works on. Whichever it is, every block that it meets is reachable, and it may
/// leave unreachable ones for the manager to remove.
#[derive(Clone, Copy, Debug)]
pub enum Run {
    /// One body at a time, in any order.
    Function(fn(&mut Func, &Context)),
    /// One body at a time, callees first, with the others in view through [`Context::body`].
    BottomUp(fn(&mut Func, &Context)),
    /// Everything at once.
    Module(fn(&mut Module, &mut ModuleContext)),
}

/// Every pass.
pub static PASSES: &[Pass<Run>] = &[
    // Scalars and control flow.
    Pass {
        name: "mem2reg",
        description: "turns local variables whose address is not taken into SSA values",
        gcc_names: &[],
        level: Some(O1),
        run: Run::Function(scalar::mem2reg::run),
    },
    Pass {
        name: "fold",
        description: "does arithmetic on constants and applies the rules of algebra",
        gcc_names: &["tree-forwprop"],
        level: Some(O1),
        run: Run::Function(scalar::fold::run),
    },
    Pass {
        name: "sccp",
        description: "finds constants and dead branches together, through phis and loops",
        gcc_names: &["tree-ccp"],
        level: Some(O1),
        run: Run::Function(scalar::sccp::run),
    },
    Pass {
        name: "cse",
        description: "reuses earlier results, and the answers of earlier tests",
        gcc_names: &["gcse", "tree-dominator-opts"],
        level: Some(O1),
        run: Run::Function(scalar::cse::run),
    },
    Pass {
        name: "dce",
        description: "deletes values that nothing with an effect depends on",
        gcc_names: &["tree-dce"],
        level: Some(O1),
        run: Run::Function(scalar::dce::run),
    },
    Pass {
        name: "simplify-cfg",
        description: "removes decided branches and empty blocks, and merges straight lines",
        gcc_names: &[],
        level: Some(O1),
        run: Run::Function(scalar::simplify_cfg::run),
    },
    Pass {
        name: "thread-jumps",
        description: "lets a path skip a test whose answer it already knows",
        gcc_names: &[],
        level: Some(O1),
        run: Run::Function(scalar::thread_jumps::run),
    },
    Pass {
        name: "reassociate",
        description: "regroups chains of one operator, so that constants and invariants meet",
        gcc_names: &["tree-reassoc"],
        level: Some(O2),
        run: Run::Function(scalar::reassociate::run),
    },
    Pass {
        name: "hoist",
        description: "computes before a branch what every side of it would compute",
        gcc_names: &["code-hoisting"],
        level: Some(O2),
        run: Run::Function(scalar::hoist::run),
    },
    Pass {
        name: "pre",
        description: "computes after a join only what the path to it has not computed",
        gcc_names: &["tree-pre"],
        level: Some(O2),
        run: Run::Function(scalar::pre::run),
    },
    Pass {
        name: "sink",
        description: "moves a computation down to the rarer path that needs it",
        gcc_names: &["tree-sink"],
        level: Some(O2),
        run: Run::Function(scalar::sink::run),
    },
    Pass {
        name: "if-convert",
        description: "replaces short branches by selects",
        gcc_names: &["if-conversion"],
        level: Some(O1),
        run: Run::Function(scalar::if_convert::run),
    },
    Pass {
        name: "inline-pow",
        description: "takes squares and reciprocals with one instruction",
        gcc_names: &[],
        level: Some(O1),
        run: Run::Function(scalar::inline_pow::run),
    },
    Pass {
        name: "inline-sqrt",
        description: "takes square roots with the machine's instruction",
        gcc_names: &[],
        level: Some(O1),
        run: Run::Function(scalar::inline_sqrt::run),
    },
    Pass {
        name: "object-size",
        description: "finds how much room there is at a pointer, where the program asks",
        gcc_names: &[],
        level: Some(O1),
        run: Run::Function(scalar::queries::answer_sizes),
    },
    Pass {
        name: "settle-queries",
        description: "gives up on the program's questions that inlining has not answered",
        gcc_names: &[],
        level: Some(O0),
        run: Run::Function(scalar::queries::settle),
    },
    // Memory.
    Pass {
        name: "unpack",
        description: "passes and returns small structures as the values of their fields",
        gcc_names: &[],
        level: Some(O1),
        run: Run::Module(calls::unpack::run),
    },
    Pass {
        name: "sroa",
        description: "splits local structures and arrays into scalars",
        gcc_names: &["tree-sra"],
        level: Some(O1),
        run: Run::Function(memory::sroa::run),
    },
    Pass {
        name: "restrict",
        description: "notes on each access which `restrict` parameter it goes through",
        gcc_names: &[],
        level: Some(O2),
        run: Run::Function(memory::restrict::run),
    },
    Pass {
        name: "load-elim",
        description: "replaces loads by values that were stored or loaded before",
        gcc_names: &["tree-fre"],
        level: Some(O1),
        run: Run::Function(memory::load_elim::run),
    },
    Pass {
        name: "unseen-stores",
        description: "deletes the stores after which nothing ever looks at memory",
        gcc_names: &[],
        level: None,
        run: Run::Function(memory::unseen_stores::run),
    },
    Pass {
        name: "dse",
        description: "deletes stores that are never read, and unused allocations",
        gcc_names: &["tree-dse"],
        level: Some(O1),
        run: Run::Function(memory::dse::run),
    },
    // Calls and the whole program.
    Pass {
        name: "inline",
        description: "replaces calls by copies of the callee, where that pays",
        gcc_names: &["inline-functions"],
        level: Some(O1),
        run: Run::BottomUp(calls::inline::run),
    },
    Pass {
        name: "always-inline",
        description: "inlines only the functions that demand it",
        gcc_names: &[],
        level: Some(O0),
        run: Run::BottomUp(calls::inline::run_demanded),
    },
    Pass {
        name: "inline-recursion",
        description: "copies a small function into itself, a few levels deep",
        gcc_names: &[],
        level: Some(O2),
        run: Run::Function(calls::inline::recursion::run),
    },
    Pass {
        name: "fast-paths",
        description: "inlines just the part of a function that leads quickly to a return",
        gcc_names: &["partial-inlining"],
        level: Some(O2),
        run: Run::Module(calls::fast_paths::run),
    },
    Pass {
        name: "specialize",
        description: "copies a function for the calls that pass it certain constants",
        gcc_names: &["ipa-cp-clone"],
        level: Some(O2),
        run: Run::Module(calls::specialize::run),
    },
    Pass {
        name: "summarize",
        description: "tells each function's callers what it reads, writes and keeps",
        gcc_names: &["ipa-modref", "ipa-pure-const"],
        level: Some(O2),
        run: Run::BottomUp(calls::summarize::run),
    },
    Pass {
        name: "devirtualize",
        description: "calls a function directly when a pointer can only be to it",
        gcc_names: &[],
        level: Some(O1),
        run: Run::Function(calls::devirtualize::run),
    },
    Pass {
        name: "trim-lifetimes",
        description: "deletes the ends of variables' lives that only a return follows",
        gcc_names: &[],
        level: Some(O2),
        run: Run::Function(calls::tail_call::lifetimes::run),
    },
    Pass {
        name: "tail-recursion",
        description: "turns a function that ends by calling itself into a loop",
        gcc_names: &[],
        level: Some(O2),
        run: Run::Function(calls::tail_call::recursion::run),
    },
    Pass {
        name: "sibling-calls",
        description: "turns a call that comes last into a jump",
        gcc_names: &[],
        level: Some(O2),
        run: Run::Function(calls::tail_call::sibling::run),
    },
    Pass {
        name: "constant-globals",
        description: "finds the static variables that are never written, or never read",
        gcc_names: &["ipa-reference-addressable"],
        level: Some(O1),
        run: Run::Module(program::constant_globals::run),
    },
    Pass {
        name: "constant-arguments",
        description: "finds the parameters that always get one constant",
        gcc_names: &["ipa-cp"],
        level: Some(O2),
        run: Run::Module(program::arguments::run),
    },
    Pass {
        name: "trim-signatures",
        description: "takes away the parameters and results that are never used",
        gcc_names: &["ipa-sra"],
        level: Some(O2),
        run: Run::Module(program::signatures::run),
    },
    Pass {
        name: "switch-table",
        description: "looks up in a table what a switch would only choose",
        gcc_names: &["tree-switch-conversion"],
        level: Some(O2),
        run: Run::Module(program::switch_tables::run),
    },
    Pass {
        name: "global-dce",
        description: "deletes the functions and variables that nothing can reach",
        gcc_names: &[],
        level: Some(O1),
        run: Run::Module(program::global_dce::run),
    },
    // Loops.
    Pass {
        name: "rotate",
        description: "moves a loop's test from its top to its bottom",
        gcc_names: &["tree-ch"],
        level: Some(O1),
        run: Run::Function(loops::rotate::run),
    },
    Pass {
        name: "licm",
        description: "moves invariant code out of loops, and keeps memory in registers during them",
        gcc_names: &["tree-loop-im", "move-loop-invariants"],
        level: Some(O1),
        run: Run::Function(loops::licm::run),
    },
    Pass {
        name: "unswitch",
        description: "tests an invariant condition once, with a copy of the loop for each answer",
        gcc_names: &["unswitch-loops"],
        level: Some(O3),
        run: Run::Function(loops::unswitch::run),
    },
    Pass {
        name: "bce",
        description: "deletes the bounds checks that cannot fail",
        gcc_names: &[],
        level: Some(O1),
        run: Run::Function(loops::bce::run),
    },
    Pass {
        name: "drop-signs",
        description: "divides as unsigned what cannot be negative",
        gcc_names: &[],
        level: Some(O2),
        run: Run::Function(scalar::drop_signs::run),
    },
    Pass {
        name: "final-values",
        description: "works out by a formula what a loop leaves behind",
        gcc_names: &["tree-scev-cprop"],
        level: Some(O1),
        run: Run::Function(loops::indvars::final_values::run),
    },
    Pass {
        name: "strength-reduce",
        description: "widens a loop's counters, and reduces their multiples to additions",
        gcc_names: &["ivopts"],
        level: Some(O1),
        run: Run::Function(loops::indvars::strength_reduce::run),
    },
    Pass {
        name: "adce",
        description: "deletes the branches and finite loops that nothing with an effect depends on",
        gcc_names: &[],
        level: Some(O1),
        run: Run::Function(loops::adce::run),
    },
    Pass {
        name: "full-unroll",
        description: "writes out the iterations of short loops",
        gcc_names: &["peel-loops"],
        level: Some(O2),
        run: Run::Function(loops::unroll::run_full),
    },
    Pass {
        name: "replace-tests",
        description: "ends a loop by one of its pointers, so that its counter can go",
        gcc_names: &[],
        level: Some(O2),
        run: Run::Function(loops::replace_tests::run),
    },
    Pass {
        name: "interchange",
        description: "nests loops in the order in which their arrays lie in memory",
        gcc_names: &["loop-interchange"],
        level: Some(O3),
        run: Run::Function(loops::nests::interchange::run),
    },
    Pass {
        name: "jam",
        description: "does several iterations of an outer loop in each run of the inner one",
        gcc_names: &["loop-unroll-and-jam"],
        level: Some(O3),
        run: Run::Function(loops::nests::jam::run),
    },
    Pass {
        name: "tile",
        description: "cuts a nest into strips that stay in the cache",
        gcc_names: &["loop-block"],
        level: Some(O3),
        run: Run::Function(loops::nests::tile::run),
    },
    Pass {
        name: "block-moves",
        description: "hands loops that fill or copy memory to `memset` and `memcpy`",
        gcc_names: &["tree-loop-distribute-patterns"],
        level: Some(O2),
        run: Run::Function(loops::block_moves::run),
    },
    Pass {
        name: "dispatch",
        description: "adds a version of a loop for longer vectors, which is chosen as the program runs",
        gcc_names: &[],
        level: Some(O3),
        run: Run::Module(loops::dispatch::run),
    },
    Pass {
        name: "vectorize",
        description: "does several iterations of a loop with each instruction",
        gcc_names: &["tree-vectorize", "tree-loop-vectorize"],
        level: Some(O2),
        run: Run::Function(loops::vectorize::run),
    },
    Pass {
        name: "unroll",
        description: "does several iterations of a loop for each test",
        gcc_names: &["unroll-loops", "unroll-all-loops"],
        level: Some(O3),
        run: Run::Function(loops::unroll::run),
    },
    Pass {
        name: "slp",
        description: "does like operations on neighbouring members or elements as one",
        gcc_names: &["tree-slp-vectorize"],
        level: Some(O2),
        run: Run::Function(crate::vectors::slp::run),
    },
    Pass {
        name: "step-late",
        description: "steps a counter after its last use, so that it needs only one register",
        gcc_names: &[],
        level: Some(O1),
        run: Run::Function(loops::step_late::run),
    },
    Pass {
        name: "legalize",
        description: "cuts vectors to fit the registers, and spells out what the machine lacks",
        gcc_names: &[],
        level: Some(O0),
        run: Run::Function(crate::vectors::legalize::run),
    },
    // The reader's.
    Pass {
        name: "mine",
        description: "does nothing until you write it, with `cargo learn start opt/your-pass`",
        gcc_names: &[],
        level: None,
        run: Run::Function(scalar::mine::run),
    },
];

/// One name for several passes.
#[derive(Debug)]
pub struct Group {
    /// What the command line calls it.
    pub name: &'static str,
    /// What gcc calls the same thing, without the `-f`.
    pub gcc_names: &'static [&'static str],
    /// The names of the passes, in the order in which they run.
    pub members: &'static [&'static str],
}

/// Every group.
pub static GROUPS: &[Group] = &[
    Group { name: "indvars", gcc_names: &[], members: &["final-values", "strength-reduce"] },
    Group {
        name: "tail-call",
        gcc_names: &["optimize-sibling-calls"],
        members: &["trim-lifetimes", "tail-recursion", "sibling-calls"],
    },
];

impl Group {
    /// The group with this name, ours or gcc's.
    pub fn named(name: &str) -> Option<&'static Group> {
        GROUPS.iter().find(|group| group.name == name || group.gcc_names.contains(&name))
    }

    /// Its passes.
    pub fn passes(&self) -> impl Iterator<Item = &'static Pass<Run>> + use<> {
        self.members.iter().map(|name| pass_named(name).expect("a group's members are passes"))
    }
}

/// The pass with this name, ours or gcc's.
pub fn pass_named(name: &str) -> Result<&'static Pass<Run>, UnknownPass> {
    PASSES.iter().find(|pass| pass.answers_to(name)).ok_or_else(|| UnknownPass(name.to_string()))
}

/// A name that is neither in [`PASSES`] nor in [`GROUPS`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownPass(pub String);

impl fmt::Display for UnknownPass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "there is no pass named `{}`", self.0)?;
        let passes = PASSES.iter().map(|pass| pass.name);
        let groups = GROUPS.iter().map(|group| group.name);
        match closest_spelling(&self.0, passes.chain(groups)) {
            Some(name) => write!(f, "; did you mean `{name}`?"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for UnknownPass {}
