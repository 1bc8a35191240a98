//! The optimizer's passes and the back end's, as the one list that a user sees.

use std::str::FromStr;

use glass_opt::{Level, Pipeline};
use glass_source::closest_spelling;

/// A pass of either kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    /// One that works on SSA.
    Ssa(&'static glass_opt::Pass),
    /// One that works on machine instructions.
    Machine(&'static glass_codegen_x86::Pass),
}

impl Pass {
    /// Every pass.
    pub fn all() -> impl Iterator<Item = Pass> {
        let machine = glass_codegen_x86::PASSES.iter().map(Pass::Machine);
        glass_opt::PASSES.iter().map(Pass::Ssa).chain(machine)
    }

    /// What the command line calls it.
    pub fn name(self) -> &'static str {
        match self {
            Pass::Ssa(pass) => pass.name,
            Pass::Machine(pass) => pass.name,
        }
    }

    /// What it does, in a line.
    pub fn description(self) -> &'static str {
        match self {
            Pass::Ssa(pass) => pass.description,
            Pass::Machine(pass) => pass.description,
        }
    }

    /// What gcc calls the same thing, without the `-f`.
    pub fn gcc_names(self) -> &'static [&'static str] {
        match self {
            Pass::Ssa(pass) => pass.gcc_names,
            Pass::Machine(pass) => pass.gcc_names,
        }
    }

    /// Whether a level runs it unless told otherwise.
    pub fn runs_at(self, level: Level) -> bool {
        match self {
            Pass::Ssa(pass) => pass.levels().contains(&level),
            Pass::Machine(pass) => pass.runs_at(level as u8),
        }
    }
}

/// Finds a pass by our name for it, or else by gcc's.
impl FromStr for Pass {
    type Err = String;

    fn from_str(name: &str) -> Result<Pass, String> {
        let ours = Pass::all().find(|pass| pass.name() == name);
        let found = ours.or_else(|| Pass::all().find(|pass| pass.gcc_names().contains(&name)));
        found.ok_or_else(|| match closest_spelling(name, Pass::all().map(Pass::name)) {
            Some(near) => format!("there is no pass named `{name}`; did you mean `{near}`?"),
            None => format!("there is no pass named `{name}`; `--list-passes` lists them"),
        })
    }
}

/// Which passes to run.
#[derive(Clone, Debug, Default)]
pub struct Passes {
    /// `--passes`: these, instead of those of the level. SSA passes run in the order given.
    pub exactly: Option<Vec<Pass>>,
    /// `-fPASS` (`true`) and `-fno-PASS` (`false`), in order.
    pub switches: Vec<(Pass, bool)>,
}

/// The pipeline's table is written for C. This is how Go's row differs from it.
const GO_ROW: [(&str, bool); 4] = [
    // Go's compiler leaves loads and stores in their loops.
    ("licm", false),
    // Rotation copies a loop's test to before the loop, and the copy's loads then serve for all.
    ("rotate", false),
    // It drops a store that no live value depends on, even when it is not optimizing.
    ("unseen-stores", true),
    // Each call keeps its frame, so endless recursion overflows the stack.
    ("tail-call", false),
];

impl Passes {
    /// Starts from Go's choice of passes. A switch of the user's still has the last word.
    pub fn start_from_go(&mut self) {
        let row: [(Pass, bool); _] = GO_ROW
            .map(|(name, on)| (name.parse().expect("the row names only passes that exist"), on));
        let wants_licm = self.switches.iter().any(|&(pass, on)| on && pass.name() == "licm");
        // `licm` can do little for a loop that is not rotated.
        let kept = row.into_iter().filter(|(pass, _)| !(wants_licm && pass.name() == "rotate"));
        self.switches.splice(0..0, kept);
    }

    /// Whether `pass` runs at all. The last word on a pass counts.
    pub fn includes(&self, pass: Pass, level: Level) -> bool {
        let switched = self.switches.iter().rfind(|(switched, _)| *switched == pass);
        match (&self.exactly, switched) {
            (Some(passes), _) => passes.contains(&pass),
            (None, Some(&(_, on))) => on,
            (None, None) => pass.runs_at(level),
        }
    }

    pub(crate) fn pipeline(&self, level: Level) -> Pipeline {
        let of_ssa = |pass: Pass| match pass {
            Pass::Ssa(pass) => Some(pass),
            Pass::Machine(_) => None,
        };
        if let Some(passes) = &self.exactly {
            let names = passes.iter().filter_map(|&pass| Some(of_ssa(pass)?.name));
            return Pipeline::from_names(names).expect("the names come from the table");
        }
        let switches = self.switches.iter().filter_map(|&(pass, on)| Some((of_ssa(pass)?, on)));
        Pipeline::for_level(level, &switches.collect::<Vec<_>>())
    }

    pub(crate) fn machine_passes(&self, level: Level) -> Vec<&'static glass_codegen_x86::Pass> {
        let all = glass_codegen_x86::PASSES.iter();
        all.filter(|&pass| self.includes(Pass::Machine(pass), level)).collect()
    }
}
