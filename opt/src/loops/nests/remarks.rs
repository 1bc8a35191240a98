//! What the passes on nests say.

use glass_ssa::{Func, Remark, Value};

use crate::analysis::nest::Nest;
use crate::analysis::nest::dependence::{Dependence, Dependences};
use crate::analysis::nest::direction::{Direction, spell};
use crate::loops::naming::LoopName;

pub fn interchanged(
    func: &Func,
    nest: &Nest,
    dependences: &Dependences,
    moved: usize,
    shortest: i64,
) -> Remark {
    let inner = LoopName::of(func, nest.innermost());
    let outer = name(func, nest, moved);
    let message = format!("{outer} is moved inside {inner}, because {}", gain(func, nest, moved));
    let remark = with_provisos(func, nest, dependences, inner.remark(message));
    match nest.levels[moved].count().as_constant() {
        Some(_) => remark,
        None => remark.note(format!("the old order is kept for fewer than {shortest} iterations")),
    }
}

pub fn forbidden(func: &Func, nest: &Nest, moved: usize, culprit: &Dependence) -> Remark {
    let [source, sink] = [culprit.source, culprit.sink].map(|it| nest.references[it].access);
    let verb = if culprit.directions.contains(&Direction::Any) { "might" } else { "would" };
    let [first, second] = [culprit.source, culprit.sink].map(|it| access(func, nest, it));
    let reason = match source == sink {
        true => format!("{first} {verb} then reach one place in another order"),
        false => format!("{second} {verb} then come before {first} at the same place"),
    };
    let note = format!("the dependence has the direction {}", spell(&culprit.directions));
    not_moved(func, nest, moved, &reason)
        .because(func.span(source), "this must come first")
        .note(note)
}

pub fn imperfect(func: &Func, nest: &Nest, moved: usize) -> Remark {
    let reason =
        "there is work between the loops, or a value that passes from one iteration to the next";
    not_moved(func, nest, moved, reason)
}

pub fn jammed(func: &Func, nest: &Nest, dependences: &Dependences, factor: i64) -> Remark {
    let outer = LoopName::of(func, nest.outermost());
    let store = nest.references.iter().find(|it| it.is_write).expect("a jammed nest has a store");
    let place = func.describe(store.access);
    let message = format!(
        "{outer} does {factor} iterations in each run of its inner loop, so that they can share one store to {place}"
    );
    with_provisos(func, nest, dependences, outer.remark(message))
}

pub fn tiled(
    func: &Func,
    nest: &Nest,
    dependences: &Dependences,
    crossing: Value,
    width: i64,
) -> Remark {
    let inner = LoopName::of(func, nest.innermost());
    let place = func.describe(crossing);
    let message = format!(
        "{inner} is cut into strips of {width} iterations when it is long, so that {place} stays in the cache"
    );
    with_provisos(func, nest, dependences, inner.remark(message))
}

fn not_moved(func: &Func, nest: &Nest, moved: usize, reason: &str) -> Remark {
    let inner = LoopName::of(func, nest.innermost());
    let outer = name(func, nest, moved);
    inner.while_looping(format!("{outer} is not moved inside {inner}, because {reason}"))
}

/// What is better with this loop innermost.
fn gain(func: &Func, nest: &Nest, moved: usize) -> String {
    let innermost = nest.levels.len() - 1;
    for reference in &nest.references {
        let Some(walk) = &reference.walk else { continue };
        let bytes =
            |level: usize| walk.strides[level].as_constant().map_or(u64::MAX, i64::unsigned_abs);
        if (1..bytes(innermost)).contains(&bytes(moved)) {
            let unit = if bytes(moved) == 1 { "byte" } else { "bytes" };
            return format!(
                "{} then moves by only {} {unit} at a time",
                func.describe(reference.access),
                bytes(moved)
            );
        }
    }
    "its iterations then wait less for memory".to_string()
}

fn with_provisos(
    func: &Func,
    nest: &Nest,
    dependences: &Dependences,
    mut remark: Remark,
) -> Remark {
    for pair in &dependences.rivals {
        let [first, second] = pair.map(|it| func.describe(nest.references[it].access));
        remark =
            remark.note(format!("it is first checked that {first} and {second} do not overlap"));
    }
    if !dependences.assumptions.is_empty() {
        remark = remark.note("it is first checked that each row ends before the next begins");
    }
    remark
}

fn name(func: &Func, nest: &Nest, level: usize) -> LoopName {
    LoopName::seen_from(func, &nest.levels[level].shape, nest.innermost().span)
}

fn access(func: &Func, nest: &Nest, position: usize) -> String {
    let reference = &nest.references[position];
    let noun = if reference.is_write { "store to" } else { "load of" };
    format!("the {noun} {}", func.describe(reference.access))
}
