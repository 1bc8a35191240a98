//! Which passes run, and in what order.
//!
//! There is one order for all levels. Each row names a pass and the lowest level that runs it
//! there, so a level is a filter over the table, and so is `-fPASS` or `-fno-PASS`. A pass appears
//! again wherever the ones before it tend to leave it new work.

use std::fmt;

use glass_ssa::Level::{self, *};
use glass_ssa::{Func, Pass};

use crate::passes::Run;
use crate::{Group, UnknownPass, pass_named};

/// The order of the passes.
const ORDER: &[Row] = &[
    // Tidy each function alone, so that the inliner sees its true size.
    from(O1, "simplify-cfg"),
    from(O1, "devirtualize"),
    from(O1, "mem2reg"),
    from(O1, "fold"),
    from(O1, "simplify-cfg"),
    from(O1, "dce"),
    from(O2, "tail-recursion"),
    from(O2, "specialize"),
    from(O1, "global-dce"),
    from(O1, "constant-globals"),
    from(O1, "unpack"),
    // Inline, callees first, and simplify each function before its callers look at it.
    from(O1, "inline"),
    from(O2, "devirtualize"),
    from(O2, "inline"),
    from(O0, "always-inline"),
    from(O1, "object-size"),
    on_request("unseen-stores"),
    from(O1, "sroa"),
    from(O1, "mem2reg"),
    from(O1, "sccp"),
    from(O2, "restrict"),
    from(O1, "load-elim"),
    from(O1, "cse"),
    from(O1, "fold"),
    from(O1, "simplify-cfg"),
    from(O1, "dse"),
    from(O1, "dce"),
    from(O2, "summarize"),
    from(O1, "global-dce"),
    from(O1, "constant-globals"),
    from(O2, "constant-arguments"),
    from(O2, "trim-signatures"),
    from(O2, "switch-table"),
    from(O2, "fast-paths").part_of("inline"),
    // With the callees in place, take out what is repeated along paths.
    from(O0, "settle-queries"),
    from(O2, "inline-recursion").part_of("inline"),
    from(O1, "thread-jumps"),
    from(O1, "inline-sqrt"),
    from(O1, "inline-pow"),
    from(O2, "reassociate"),
    from(O2, "hoist"),
    // Take work out of loops, and get rid of those that can go altogether.
    from(O1, "rotate"),
    from(O1, "fold"),
    from(O1, "simplify-cfg"),
    from(O1, "licm"),
    from(O1, "bce"),
    from(O2, "drop-signs"),
    from(O3, "unswitch"),
    from(O2, "final-values"),
    from(O2, "adce").only_with_loops(),
    from(O2, "full-unroll"),
    // Clean up after that.
    from(O2, "restrict"),
    from(O1, "fold"),
    from(O2, "sroa"),
    from(O2, "mem2reg"),
    from(O2, "load-elim"),
    from(O2, "dse"),
    from(O1, "cse"),
    from(O1, "simplify-cfg"),
    from(O1, "dce"),
    from(O1, "if-convert"),
    from(O1, "fold"),
    // Put the iterations of each nest in a better order, and clean up after that.
    from(O3, "interchange").only_with_nests(),
    from(O3, "jam").only_with_nests(),
    from(O3, "tile").only_with_nests(),
    from(O3, "licm").only_with_nests(),
    from(O3, "load-elim").only_with_nests(),
    from(O3, "dse").only_with_nests(),
    from(O3, "fold").only_with_nests(),
    from(O3, "simplify-cfg").only_with_nests(),
    // Make the most of the loops that are left.
    from(O2, "block-moves").only_with_loops(),
    from(O3, "dispatch").part_of("vectorize"),
    from(O2, "vectorize").only_with_loops(),
    // An inner loop may now be a single round, so that the one around it can keep its data in registers.
    from(O2, "fold").only_with_nests_of_vectors(),
    from(O2, "simplify-cfg").only_with_nests_of_vectors(),
    from(O1, "final-values"),
    from(O1, "strength-reduce"),
    from(O1, "adce"),
    from(O3, "unroll"),
    from(O2, "replace-tests").only_with_loops(),
    on_request("mine"),
    // Clean up, and shape the code for the back end.
    from(O1, "fold"),
    from(O2, "licm"),
    from(O2, "cse"),
    from(O1, "simplify-cfg"),
    from(O2, "slp").part_of("vectorize"),
    from(O2, "sink"),
    from(O2, "pre"),
    from(O1, "dce"),
    from(O1, "step-late"),
    from(O2, "trim-lifetimes"),
    from(O2, "tail-recursion"),
    from(O2, "sibling-calls"),
    from(O0, "legalize"),
    from(O1, "global-dce"),
];

/// One place in the order.
#[derive(Clone, Copy)]
struct Row {
    pass: &'static str,
    /// The lowest level that runs the pass here.
    level: Option<Level>,
    subjects: Subjects,
    /// Another pass, whose `-fno-PASS` turns this row off too.
    whole: Option<&'static str>,
}

/// Which functions a run is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Subjects {
    All,
    WithLoops,
    WithNests,
    WithNestsAndVectors,
}

/// A row that runs at this level and above.
const fn from(level: Level, pass: &'static str) -> Row {
    Row { pass, level: Some(level), subjects: Subjects::All, whole: None }
}

/// A row that runs only when its flag asks for it.
const fn on_request(pass: &'static str) -> Row {
    Row { pass, level: None, subjects: Subjects::All, whole: None }
}

impl Row {
    /// A run that only the loop passes are waiting for. Other functions make do with a later one.
    const fn only_with_loops(self) -> Row {
        Row { subjects: Subjects::WithLoops, ..self }
    }

    /// Likewise, one that is only for functions with a loop inside a loop.
    const fn only_with_nests(self) -> Row {
        Row { subjects: Subjects::WithNests, ..self }
    }

    /// Likewise, for those of them that have vectors.
    const fn only_with_nests_of_vectors(self) -> Row {
        Row { subjects: Subjects::WithNestsAndVectors, ..self }
    }

    /// A run that a user who turns off `whole` would not expect.
    const fn part_of(self, whole: &'static str) -> Row {
        Row { whole: Some(whole), ..self }
    }

    fn is_off_with_whole(self, switches: &[(Pass, bool)]) -> bool {
        let last_word = switches.iter().rfind(|(switched, _)| Some(switched.name) == self.whole);
        matches!(last_word, Some((_, false)))
    }

    fn pass(self) -> &'static Pass<Run> {
        pass_named(self.pass).expect("the pipeline names only passes that exist")
    }

    fn runs_at(self, level: Level) -> bool {
        self.level.is_some_and(|lowest| level >= lowest)
    }
}

/// A sequence of passes, ready to run.
#[derive(Clone, Debug, Default)]
pub struct Pipeline {
    steps: Vec<Step>,
    /// The phase that the next function pass would join.
    open_phase: usize,
}

/// One run of one pass. It prints as `--after` spells it: `fold`, then `fold:2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// The pass.
    pub pass: &'static Pass<Run>,
    /// Which of that pass's runs this is, from 1.
    pub run: usize,
    /// Its position in the pipeline, from 0.
    pub index: usize,
    subjects: Subjects,
    /// A module pass is a phase, and so are the function passes between two of them. Each
    /// function goes through a whole phase while it is warm in the cache.
    phase: usize,
}

impl Pipeline {
    /// The passes of a level, after `-fPASS` (`true`) and `-fno-PASS` (`false`). The last word on
    /// a pass counts.
    pub fn for_level(level: Level, switches: &[(Pass, bool)]) -> Pipeline {
        let mut pipeline = Pipeline::default();
        for row in ORDER {
            let pass = row.pass();
            let is_on = match switches.iter().rfind(|(switched, _)| switched == pass) {
                // A pass that the level runs anyway gets no more runs by being asked for.
                Some((_, true)) => row.runs_at(level) || !pass.runs_at(level),
                Some((_, false)) => false,
                None => row.runs_at(level) && !row.is_off_with_whole(switches),
            };
            if is_on {
                pipeline.push(pass, row.subjects);
            } else if stands_alone(pass) {
                // It ends a phase all the same, so that turning it off changes only that.
                pipeline.open_phase += 1;
            }
        }
        pipeline
    }

    /// Exactly these passes, or groups of them.
    pub fn from_names<'a>(
        names: impl IntoIterator<Item = &'a str>,
    ) -> Result<Pipeline, UnknownPass> {
        let mut pipeline = Pipeline::default();
        for name in names {
            let Some(group) = Group::named(name) else {
                pipeline.push(pass_named(name)?, Subjects::All);
                continue;
            };
            for pass in group.passes() {
                pipeline.push(pass, Subjects::All);
            }
        }
        Ok(pipeline)
    }

    fn push(&mut self, pass: &'static Pass<Run>, subjects: Subjects) {
        let mut phase = self.open_phase;
        if stands_alone(pass) {
            phase += 1;
            self.open_phase += 2;
        }
        let run = self.runs_of(pass) + 1;
        self.steps.push(Step { pass, run, index: self.steps.len(), subjects, phase });
    }

    /// The steps in order.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// How many times a pass runs.
    pub fn runs_of(&self, pass: &Pass<Run>) -> usize {
        self.steps.iter().filter(|step| step.pass == pass).count()
    }

    /// The step that ends each stretch in which the passes of a group run.
    pub fn ends_of(&self, group: &Group) -> Vec<Step> {
        let is_member = |step: &Step| group.members.contains(&step.pass.name);
        let stretches = self.steps.split(|step| !is_member(step));
        stretches.filter_map(|stretch| stretch.last().copied()).collect()
    }

    pub(crate) fn phases(&self) -> impl Iterator<Item = &[Step]> {
        self.steps.chunk_by(|a, b| a.phase == b.phase)
    }
}

/// Whether a pass has a phase to itself.
fn stands_alone(pass: &Pass<Run>) -> bool {
    matches!(pass.run, Run::Module(_))
}

impl Step {
    /// Whether this run has any business with a function.
    pub(crate) fn is_for(&self, func: &Func) -> bool {
        match self.subjects {
            Subjects::All => true,
            Subjects::WithLoops => !func.loops().is_empty(),
            Subjects::WithNestsAndVectors if !func.has_vectors() => false,
            Subjects::WithNests | Subjects::WithNestsAndVectors => {
                let loops = func.loops();
                loops.inner_first().any(|id| loops[id].parent.is_some())
            }
        }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.run {
            1 => f.pad(self.pass.name),
            run => f.pad(&format!("{}:{run}", self.pass.name)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::PASSES;

    /// Any order is correct, but not any order is good: every run of the first pass must be
    /// followed by a run of the second, for the reason given.
    const FOLLOWED_BY: &[(&str, &str, &str)] = &[
        ("mem2reg", "dce", "the values of variables that are never read are left behind"),
        ("unpack", "sroa", "the structures are still in memory on either side of each call"),
        ("sroa", "mem2reg", "the pieces are still slots"),
        ("inline", "global-dce", "a callee may have lost its last call"),
        ("inline", "settle-queries", "a question may have its answer in the caller"),
        ("settle-queries", "fold", "a check of an unknown size checks nothing"),
        ("specialize", "inline", "a call through a pointer may have become direct"),
        ("constant-arguments", "trim-signatures", "a parameter that is constant has no more use"),
        ("drop-signs", "fold", "the divisions are not yet shifts"),
        ("reassociate", "fold", "the constants are only brought together"),
        ("if-convert", "fold", "two tests of a range are only joined"),
        ("fold", "step-late", "folding counts from a variable's old value again"),
        ("rotate", "licm", "only a rotated loop is sure to run its body"),
        ("final-values", "adce", "a loop whose final values are known has no more use"),
        (
            "final-values",
            "strength-reduce",
            "a formula is harder to find once counters are pointers",
        ),
        (
            "tail-recursion",
            "sibling-calls",
            "a loop is better than a jump to the function's own start",
        ),
        ("interchange", "licm", "all the work of the nest is in its innermost loop"),
        ("jam", "load-elim", "each copy of the body still loads what the last one stored"),
        ("jam", "dse", "each copy of the body still stores"),
        ("full-unroll", "sroa", "an array whose indexes are now constants can be split"),
        ("dispatch", "vectorize", "the second version is still like the first"),
        ("vectorize", "strength-reduce", "its addresses are products of a counter"),
        ("vectorize", "simplify-cfg", "the blocks around the new loop are often empty"),
    ];

    fn names(pipeline: &Pipeline) -> Vec<&str> {
        pipeline.steps().iter().map(|step| step.pass.name).collect()
    }

    #[test]
    fn every_level_keeps_the_ordering_constraints() {
        for level in [O1, O2, O3] {
            let pipeline = Pipeline::for_level(level, &[]);
            let last = |name| names(&pipeline).iter().rposition(|&it| it == name);
            for &(first, second, reason) in FOLLOWED_BY {
                assert!(pass_named(first).is_ok() && pass_named(second).is_ok());
                let kept = last(first).is_none() || last(first) < last(second);
                assert!(kept, "at {level:?}, {second} must follow {first}: {reason}");
            }
        }
    }

    #[test]
    fn every_pass_has_a_place_and_names_of_its_own() {
        for pass in PASSES {
            assert!(
                ORDER.iter().any(|row| row.pass == pass.name),
                "{} is not in the order",
                pass.name
            );
            for name in pass.gcc_names.iter().chain([&pass.name]) {
                assert!(std::ptr::eq(pass_named(name).unwrap(), pass), "{name} is ambiguous");
            }
        }
    }

    #[test]
    fn the_level_of_a_pass_is_that_of_its_lowest_row() {
        for pass in PASSES {
            let rows = ORDER.iter().filter(|row| row.pass == pass.name);
            assert_eq!(rows.filter_map(|row| row.level).min(), pass.level, "{}", pass.name);
        }
    }

    #[test]
    fn the_last_switch_wins() {
        let dce = pass_named("tree-dce").unwrap().without_run();
        assert!(!names(&Pipeline::for_level(O2, &[(dce, true), (dce, false)])).contains(&"dce"));
        assert!(names(&Pipeline::for_level(O0, &[(dce, false), (dce, true)])).contains(&"dce"));
    }

    #[test]
    fn turning_off_a_pass_turns_off_its_parts() {
        let inline = pass_named("inline").unwrap().without_run();
        assert!(names(&Pipeline::for_level(O2, &[])).contains(&"inline-recursion"));
        assert!(!names(&Pipeline::for_level(O2, &[(inline, false)])).contains(&"inline-recursion"));
    }

    #[test]
    fn repeated_runs_are_numbered() {
        let pipeline = Pipeline::from_names(["dce", "mem2reg", "dce"]).unwrap();
        let steps: Vec<String> = pipeline.steps().iter().map(Step::to_string).collect();
        assert_eq!(steps, ["dce", "mem2reg", "dce:2"]);
    }

    #[test]
    fn a_group_stands_for_its_passes() {
        let pipeline = Pipeline::from_names(["indvars", "dce"]).unwrap();
        assert_eq!(names(&pipeline), ["final-values", "strength-reduce", "dce"]);
        for group in crate::GROUPS {
            assert_eq!(group.passes().count(), group.members.len());
            assert!(pass_named(group.name).is_err(), "{} is ambiguous", group.name);
        }
    }

    #[test]
    fn a_misspelled_pass_gets_a_suggestion() {
        let error = Pipeline::from_names(["mem2rag"]).unwrap_err();
        assert_eq!(error.to_string(), "there is no pass named `mem2rag`; did you mean `mem2reg`?");
    }
}
