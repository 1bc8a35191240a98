//! Strip mining: a new loop in front of an old one, to do most of its iterations in groups.
//!
//! ```text
//! preheader:  rounds = repeats / size;  if rounds == 0 goto resume
//! start:      …the new loop runs `rounds` times, doing `size` iterations each time…
//! finish:
//! resume:     i = phi [preheader: its first value] [finish: where the new loop got to]
//! header:     …the old loop does the rest…
//! ```
//!
//! A loop that repeats `n` times has `n + 1` iterations, so the old loop is always left at least
//! one. The code after it therefore needs no change: it still gets its values from the old loop.

use glass_ssa::{Block, Builder, Comparison, Edge, Func, Likelihood, Op, Position, Type, Value};

use crate::analysis::evolution::{Formula, TripCount};
use crate::analysis::shape::Shape;

/// The blocks around a new loop, which the caller puts between `start` and `finish`.
pub struct Strip {
    /// Runs before the new loop. It has no terminator yet.
    pub start: Block,
    /// Runs after it.
    pub finish: Block,
    /// How many times the new loop must run: a 64-bit number that is not zero.
    pub rounds: Value,
    /// For each phi of the old header, in order, the phi that gives it its first value.
    resumed: Vec<Value>,
    /// How often a round of the new loop is followed by another, if a profile says.
    share_going_on: Option<f64>,
}

impl Strip {
    /// How many whole groups of `size` iterations the new loop takes.
    pub fn rounds(count: &TripCount, size: u64) -> Formula {
        count.repeats.resized(Type::I64).divided_by(size)
    }

    /// Makes room for a new loop, which is skipped if it would have no round.
    pub fn open(func: &mut Func, shape: &Shape, count: &TripCount, size: u64) -> Strip {
        // Work out whether the new loop runs at all.
        let mut before = func.build(Position::End(shape.preheader()), shape.span.before());
        let rounds = Strip::rounds(count, size).emit(&mut before);
        let zero = before.int(Type::I64, 0);
        let is_entered = before.compare(Comparison::Ne, rounds, zero);

        let seen = iterations_seen(func, count);
        let preheader = shape.preheader();
        let mut strip = Strip::open_if(func, shape, rounds, is_entered);
        if let Some(seen) = seen {
            let rounds = Strip::weigh_remainder(func, preheader, count, seen, size);
            strip.share_going_on = Some(1.0 - 1.0 / rounds.max(1.0));
        }
        strip
    }

    /// The new loop gets the iterations that a profile has `seen`, but for half a group or so. Gives
    /// how many rounds that is.
    pub fn weigh_remainder(
        func: &mut Func,
        preheader: Block,
        count: &TripCount,
        seen: f64,
        size: u64,
    ) -> f64 {
        let left_over = seen.min((size + 1) as f64 / 2.0);
        let rounds = (seen - left_over) / size as f64;
        func.set_share_of_first_edge(preheader, Some(rounds.min(0.99)));
        let leaves = 1.0 / left_over;
        let share = if count.exit.index == 0 { leaves } else { 1.0 - leaves };
        func.set_share_of_first_edge(count.exit.from, Some(share));
        rounds
    }

    /// The same, for a caller that has worked out the `rounds`, and whether to run them.
    pub fn open_if(func: &mut Func, shape: &Shape, rounds: Value, is_entered: Value) -> Strip {
        let preheader = shape.preheader();
        let span = shape.span;

        // Branch to the new loop or round it. Both ways meet in `resume`.
        let resume = func.split_edge(shape.entry);
        let start = func.add_block(Some("strip.start".into()));
        let finish = func.add_block(Some("strip.finish".into()));
        let branch = Op::Branch(Likelihood::Unknown);
        func.terminate(preheader, branch, &[is_entered], &[start, resume], span);
        func.terminate(finish, Op::Jump, &[], &[resume], span);

        // There, each of the old loop's first values becomes a choice.
        let mut resumed = Vec::new();
        for phi in func.phis(shape.header).collect::<Vec<_>>() {
            let merged = func.add_phi(resume, func.ty(phi), func.span(phi));
            func.set_value_name(merged, func.value_name(phi));
            let first_value = func.phi_arg(phi, Edge::new(resume, 0));
            func.set_phi_arg(merged, Edge::new(preheader, 1), first_value);
            func.set_phi_arg(phi, Edge::new(resume, 0), merged);
            resumed.push(merged);
        }
        func.set_label(shape.header, Some(REMAINDER.into()));
        Strip { start, finish, rounds, resumed, share_going_on: None }
    }

    /// Ends the new loop's last block: it goes back to `header` if `goes_on`, and else is finished.
    pub fn close(&self, latch: &mut Builder, goes_on: Value, header: Block) {
        latch.branch(goes_on, header, self.finish);
        latch.func.set_share_of_first_edge(latch.block(), self.share_going_on);
    }

    /// Says where the new loop got to: a value for each phi of the old header, in order.
    pub fn resume_with(&self, func: &mut Func, values: &[Value]) {
        for (&phi, &value) in self.resumed.iter().zip(values) {
            func.set_phi_arg(phi, Edge::new(self.finish, 0), value);
        }
    }
}

/// How many iterations a loop did on average in a trial run.
pub fn iterations_seen(func: &Func, count: &TripCount) -> Option<f64> {
    Some(1.0 / func.share(count.exit)?.max(1e-6))
}

/// The label of a loop that only finishes the work of another.
pub const REMAINDER: &str = "remainder";

/// The label of a new loop that works on vectors.
pub const VECTOR_BODY: &str = "vector.body";

/// The label of one with fewer lanes, for what that leaves over.
pub const VECTOR_TAIL: &str = "vector.tail";

/// The label of the loop that takes a search from page to page.
pub const VECTOR_PAGE: &str = "vector.page";

/// The label of a plain copy of a loop, which has only its brief runs to do.
pub const BRIEF: &str = "brief";

/// Whether a loop is a vector loop, or has only a few iterations left to it.
pub fn is_strip(func: &Func, shape: &Shape) -> bool {
    let label = func.label(shape.header).map(|label| label.as_str());
    matches!(label, Some(REMAINDER | BRIEF | VECTOR_BODY | VECTOR_TAIL | VECTOR_PAGE))
}

/// Whether a loop has been strip-mined already, and so runs too briefly to gain from it again.
pub fn is_remainder(func: &Func, shape: &Shape) -> bool {
    func.label(shape.header).is_some_and(|label| label.as_str() == REMAINDER)
}

/// Whether a loop has one latch, and its counted exit is there: every iteration runs to the end.
pub fn tests_at_the_end(shape: &Shape, count: &TripCount) -> bool {
    shape.exits.len() == 1 && shape.back_edge().is_some_and(|edge| edge.from == count.exit.from)
}
