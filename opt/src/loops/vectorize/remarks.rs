//! What `vectorize` says. Some obstacles are in the program, and no compiler could get round them.
//! The others are limits of this one, and their reasons name it.

use glass_ssa::{Func, Op, Remark, Value};

use super::obstacle::{Dearest, Obstacle};
use super::{Stages, Study};
use crate::analysis::shape::Shape;
use crate::loops::naming::LoopName;
use crate::memory::describe_culprit;
use crate::scalar::wording::{expression, variable};

pub fn vectorized(func: &Func, shape: &Shape, study: &Study, stages: &Stages) -> Remark {
    let name = LoopName::of(func, shape);
    let lanes = stages.lanes[0];
    let work = match &study.form.inner[..] {
        _ if study.form.is_search() => {
            format!("it looks ahead for its exit, {lanes} iterations at once")
        }
        [] => format!("it does {lanes} iterations at once"),
        [_] => {
            format!("it does {lanes} iterations at once, which go through the inner loop together")
        }
        _ => {
            format!("it does {lanes} iterations at once, which go through the inner loops together")
        }
    };
    let check = match study.checks.count() {
        0 => "",
        _ => ", after a check that its arrays do not overlap",
    };
    let remark = name.remark(format!("{name} is vectorized: {work}{check}"));
    match stages.lanes[1..] {
        [] => remark,
        [tail] => remark.note(format!("what is left over is done {tail} at a time")),
        [tail, last, ..] => {
            remark.note(format!("what is left over is done {tail} at a time, and then {last}"))
        }
    }
}

/// `outer` is what stops the loop around this one, if that was tried too.
pub fn not_vectorized(
    func: &Func,
    shape: &Shape,
    obstacle: &Obstacle,
    outer: Option<&Obstacle>,
) -> Remark {
    let name = LoopName::of(func, shape);
    let Reason { clause, culprit, advice } = reason(func, obstacle);
    let mut remark = name.while_looping(format!("{name} is not vectorized, because {clause}"));
    // No one expects it of a loop that calls, or that walks no array.
    remark.notable &= !matches!(obstacle, Obstacle::Effect(_) | Obstacle::NothingToDo)
        && walks_an_array(func, shape);
    if let Some(culprit) = culprit {
        remark = remark.because(func.span(culprit), "here");
    }
    if let Some(outer) = outer.filter(|_| !matches!(obstacle, Obstacle::Effect(_))) {
        remark = remark
            .note(format!("nor is the loop around it, because {}", reason(func, outer).clause));
    }
    match advice {
        Some(advice) => remark.advise(advice),
        None => remark,
    }
}

struct Reason {
    clause: String,
    culprit: Option<Value>,
    advice: Option<&'static str>,
}

impl Reason {
    fn new(clause: impl Into<String>) -> Reason {
        Reason { clause: clause.into(), culprit: None, advice: None }
    }

    fn at(culprit: Value, clause: impl Into<String>) -> Reason {
        Reason { culprit: Some(culprit), ..Reason::new(clause) }
    }

    fn unless(self, advice: &'static str) -> Reason {
        Reason { advice: Some(advice), ..self }
    }
}

fn reason(func: &Func, obstacle: &Obstacle) -> Reason {
    let text = |value| expression(func, value);
    let deed = |value| describe_culprit(func, value);
    match *obstacle {
        Obstacle::Effect(it) => {
            Reason::at(it, format!("glasscc has no vector form of {}", deed(it)))
        }
        Obstacle::TooLarge => Reason::new("its body is larger than glasscc will look at"),
        Obstacle::NoTripCount => {
            Reason::new("glasscc cannot count its iterations before it starts")
        }
        Obstacle::TooShort => Reason::new("it has too few iterations to pay for a vector loop"),
        Obstacle::NothingToDo => Reason::new("it neither stores nor sums anything"),
        Obstacle::Stride(it) => Reason::at(
            it,
            format!(
                "glasscc needs each access to move by a steady step, and cannot see that {} does",
                text(it)
            ),
        ),
        Obstacle::Sometimes(it) => Reason::at(
            it,
            format!(
                "only some iterations make {}, and glasscc can mask only consecutive elements",
                deed(it)
            ),
        ),
        Obstacle::Operation(it) => {
            Reason::at(it, format!("glasscc has no vector form of {}", text(it)))
        }
        Obstacle::Recurrence(phi) => {
            Reason::new(format!("each value of {} needs the one before", variable(func, phi)))
        }
        Obstacle::Rounding(phi) => Reason::new(format!(
            "{} would round differently if it were computed in another order",
            variable(func, phi)
        ))
        .unless("if that is harmless, allow it with `-fassociative-math` or `-ffast-math`"),
        Obstacle::SignOfZero(phi) => Reason::new(format!(
            "the order of the iterations decides whether {} is 0 or -0, and glasscc can settle that only in a loop that stores nothing",
            variable(func, phi)
        )),
        Obstacle::Dependence(first, later) => Reason::at(
            later,
            format!("{} must wait for {} in an earlier iteration", deed(later), deed(first)),
        ),
        Obstacle::TooManyChecks => {
            Reason::new("it has more accesses that may overlap than glasscc will check")
        }
        Obstacle::Search(exit) => {
            Reason::at(exit, "it may leave early, which glasscc leaves scalar at this level")
                .unless("if it goes far, and stores nothing, compile with `-O3`")
        }
        Obstacle::PastExit(it) => {
            let work = match func.op(it) {
                Op::Phi => format!("its changes to {}", variable(func, it)),
                Op::Load(_) | Op::Store(_) => deed(it),
                _ => text(it),
            };
            Reason::at(
                it,
                format!("it may leave early, and glasscc cannot run {work} ahead of that"),
            )
        }
        Obstacle::LateResult(it) => Reason::at(
            it,
            format!("glasscc would need {} before the inner loop has made it", text(it)),
        ),
        Obstacle::Uneven(it) => {
            Reason::at(it, "glasscc cannot see that its inner loop runs equally often each time")
        }
        Obstacle::NoGain { vector, scalar, dearest } => no_gain(vector, scalar, dearest),
    }
}

fn no_gain(vector: f64, scalar: f64, dearest: Dearest) -> Reason {
    let clause = format!(
        "that would not pay enough: glasscc reckons an iteration at {vector:.1} instructions with vectors, and {scalar:.1} without"
    );
    match dearest {
        Dearest::MaskedStore(store) => Reason::at(store, clause)
            .unless("if that is harmless, always store, as in `a[i] = test ? new : a[i]`"),
        Dearest::Access(access) => Reason::at(access, clause),
        Dearest::Unknown => Reason::new(clause),
    }
}

fn walks_an_array(func: &Func, shape: &Shape) -> bool {
    let mut accesses = shape.instructions(func).filter(|&it| func.op(it).access().is_some());
    accesses.any(|access| shape.defines(func, func.arg(access, 0)))
}
