//! The table of machine passes. They run in its order, each in the phases that its row names.

use crate::lir::Function;
use crate::{dce, layout, peephole, schedule, shrink_wrap};

/// An optional transformation of machine code.
#[derive(Debug)]
pub struct Pass {
    /// What the command line calls it.
    pub name: &'static str,
    /// What it does, in a line.
    pub description: &'static str,
    /// What gcc calls the same thing, without the `-f`.
    pub gcc_names: &'static [&'static str],
    /// The lowest level that runs it, unless only its flag does.
    pub level: Option<u8>,
    pub(crate) runs: &'static [(Phase, Run)],
}

type Run = fn(&mut Function);

/// The forms that the code goes through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    /// In SSA form over virtual registers.
    Virtual,
    /// In machine registers. Stack addresses are still symbolic, and there is no prologue.
    Allocated,
    /// Complete.
    Framed,
}

/// Every machine pass.
pub static PASSES: &[Pass] = &[
    Pass {
        name: "shrink-wrap",
        description: "builds the stack frame only on the paths that need one",
        gcc_names: &[],
        level: Some(2),
        runs: &[
            (Phase::Virtual, shrink_wrap::separate_early_returns),
            (Phase::Allocated, shrink_wrap::run),
        ],
    },
    Pass {
        name: "peephole",
        description: "replaces short runs of instructions by better ones, and skips jumps to jumps",
        gcc_names: &["peephole2"],
        level: Some(1),
        runs: &[(Phase::Allocated, peephole::run)],
    },
    Pass {
        name: "machine-dce",
        description: "deletes instructions and extensions whose results nothing reads",
        gcc_names: &["ree"],
        level: Some(1),
        runs: &[(Phase::Virtual, dce::by_chains), (Phase::Allocated, dce::by_liveness)],
    },
    Pass {
        name: "schedule",
        description: "reorders instructions so that slow ones start early",
        gcc_names: &["schedule-insns", "schedule-insns2"],
        level: Some(3),
        runs: &[(Phase::Allocated, schedule::run)],
    },
    Pass {
        name: "layout",
        description: "orders blocks so that likely paths fall through, and aligns hot loops",
        gcc_names: &["reorder-blocks"],
        level: Some(1),
        runs: &[(Phase::Virtual, layout::order_for_allocation), (Phase::Framed, layout::run)],
    },
];

impl Pass {
    /// The pass with this name, ours or gcc's.
    pub fn named(name: &str) -> Option<&'static Pass> {
        PASSES.iter().find(|pass| pass.name == name || pass.gcc_names.contains(&name))
    }

    /// Whether an optimization level includes it.
    pub fn runs_at(&self, level: u8) -> bool {
        self.level.is_some_and(|lowest| lowest <= level)
    }
}

impl PartialEq for Pass {
    fn eq(&self, other: &Pass) -> bool {
        self.name == other.name
    }
}

impl Eq for Pass {}
