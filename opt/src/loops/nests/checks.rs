//! Testing, as the program runs, what the dependences of a nest take for granted.
//!
//! ```text
//! if (c + n*n <= a || a + n*n <= c)
//!     …the nest in its new order…
//! else
//!     …a copy of it as it was…
//! ```
//!
//! What has been tested is then written on the accesses as a [`Scope`], just as if the program had
//! said `restrict`. So later passes gain from it, and need not test it again.

use std::ops::Range;

use glass_source::Symbol;
use glass_ssa::{
    Access, BinaryOp, Block, Builder, Comparison, Copies, Edge, Func, Op, Position, Region, Scope,
    Type, Value,
};

use super::perfect::Porch;
use crate::analysis::evolution::Polynomial;
use crate::analysis::nest::dependence::{Assumption, Dependences};
use crate::analysis::nest::{Nest, Walk};

/// The most pairs of arrays that are tested.
const MOST_RIVALS: usize = 8;

/// The label of a nest that keeps the program's order, beside one that does not.
const FALLBACK: &str = "in.order";

/// Whether the tests are few enough to be worth making.
pub fn are_few(dependences: &Dependences) -> bool {
    dependences.rivals.len() <= MOST_RIVALS && dependences.assumptions.len() <= MOST_RIVALS
}

pub fn is_fallback(func: &Func, header: Block) -> bool {
    func.label(header).is_some_and(|label| label.as_str() == FALLBACK)
}

/// Lets the nest run only if its dependences are as they were taken to be, and each of the `wishes`
/// holds too. Otherwise a copy runs, which is returned.
pub fn add_fallback(
    func: &mut Func,
    nest: &Nest,
    dependences: &Dependences,
    porch: &mut Porch,
    wishes: &[Value],
) -> Option<Copies> {
    let builder = &mut porch.builder(func, nest);
    let mut tests = wishes.to_vec();
    for Assumption { reach, stride } in &dependences.assumptions {
        tests.push(is_at_most(builder, reach, stride));
    }
    let mut groups = dependences.rivals.concat();
    groups.sort_unstable();
    groups.dedup();
    tests.extend(signs_of_strides(builder, nest, &groups));
    let ranges: Vec<_> =
        groups.iter().map(|&group| range_of(builder, nest, dependences, group)).collect();
    for pair in &dependences.rivals {
        let [first, second] = pair.map(|group| &ranges[groups.partition_point(|&it| it < group)]);
        let is_below = builder.compare(Comparison::ULe, first.end, second.start);
        let is_above = builder.compare(Comparison::ULe, second.end, first.start);
        tests.push(builder.binary(BinaryOp::Or, is_below, is_above));
    }
    let all = tests.into_iter().reduce(|all, test| builder.binary(BinaryOp::And, all, test))?;

    let shape = nest.outermost();
    let copy = Region::capture(func, shape.blocks()).paste(func);
    let header = copy.block(shape.header);
    let first_values = func.phi_args(porch.entry());
    let otherwise = porch.branch(func, all, 0, header);
    func.redirect(otherwise, header, &first_values);
    func.set_label(header, Some(FALLBACK.into()));
    for level in &nest.levels {
        func.note_version(copy.block(level.shape.header), "the loops keep their order".to_string());
    }
    Some(copy)
}

/// Emits `left <= right`.
pub fn is_at_most(builder: &mut Builder, left: &Polynomial, right: &Polynomial) -> Value {
    let [left, right] = [left, right].map(|side| side.formula().emit(builder));
    builder.compare(Comparison::SLe, left, right)
}

/// Promises that the groups of a nest share no byte, from the porch to the `exit`.
pub fn write_scopes(
    func: &mut Func,
    nest: &Nest,
    dependences: &Dependences,
    porch: &Porch,
    exit: Edge,
) {
    let groups = &dependences.groups;
    let joins_groups = dependences.list.iter().any(|it| groups[it.source] != groups[it.sink]);
    if dependences.rivals.is_empty() || joins_groups {
        return;
    }
    let function = Symbol::intern(&format!("{}.nest{}", func.name, nest.levels.len()));
    for (reference, &group) in nest.references.iter().zip(groups) {
        let op = func.op(reference.access);
        let access = op.access().expect("a reference is a load or a store");
        let scope = Some(Scope { function, pointer: group as u8 + 1 });
        func.set_op(reference.access, op.with_access(Access { scope, ..access }));
    }
    for block in [porch.last, func.split_edge(exit)] {
        let span = nest.outermost().span.before();
        func.insert(Position::End(block), Op::ScopeEdge(function), Type::Void, &[], span);
    }
}

fn walk_of(nest: &Nest, position: usize) -> &Walk {
    nest.references[position].walk.as_ref().expect("only walks are rivals")
}

/// Tests that each stride goes the way that it looks, which a row's length hardly ever fails to do.
fn signs_of_strides(builder: &mut Builder, nest: &Nest, groups: &[usize]) -> Vec<Value> {
    let mut lengths: Vec<Polynomial> = Vec::new();
    for stride in groups.iter().flat_map(|&group| &walk_of(nest, group).strides) {
        if stride.as_constant().is_none() && !lengths.contains(&stride.magnitude()) {
            lengths.push(stride.magnitude());
        }
    }
    lengths.iter().map(|length| is_at_most(builder, &Polynomial::default(), length)).collect()
}

/// The addresses that the accesses of a group lie between.
fn range_of(
    builder: &mut Builder,
    nest: &Nest,
    dependences: &Dependences,
    group: usize,
) -> Range<Value> {
    // Each loop stretches the range one way or the other.
    let mut down = Polynomial::default();
    let mut up = Polynomial::default();
    for (stride, level) in walk_of(nest, group).strides.iter().zip(&nest.levels) {
        let side = if *stride == stride.magnitude() { &mut up } else { &mut down };
        *side = side.plus(&stride.times(&level.repeats));
    }
    let mut starts = Vec::new();
    let mut ends = Vec::new();
    for member in (0..nest.references.len()).filter(|&it| dependences.groups[it] == group) {
        let start = &walk_of(nest, member).start;
        starts.push(start.plus(&down));
        ends.push(start.plus(&up).plus(&Polynomial::constant(nest.references[member].size)));
    }
    let low = extreme(builder, Comparison::SLt, &starts);
    let high = extreme(builder, Comparison::SGt, &ends);
    let base = walk_of(nest, group).base;
    builder.ptr_add(base, low)..builder.ptr_add(base, high)
}

/// Emits the one of some numbers that compares with all the others like this.
fn extreme(builder: &mut Builder, beats: Comparison, numbers: &[Polynomial]) -> Value {
    // Of those that differ by a constant, the best is known now.
    let sign = if beats == Comparison::SGt { 1 } else { -1 };
    let mut finalists: Vec<&Polynomial> = Vec::new();
    for number in numbers {
        let lead =
            |other: &Polynomial| number.minus(other).as_constant().map(|it| it.signum() * sign);
        match finalists.iter_mut().find(|other| lead(other).is_some()) {
            Some(other) if lead(other) == Some(1) => *other = number,
            Some(_) => {}
            None => finalists.push(number),
        }
    }
    let mut best = finalists[0].formula().emit(builder);
    for number in &finalists[1..] {
        let other = number.formula().emit(builder);
        let is_better = builder.compare(beats, other, best);
        best = builder.select(is_better, other, best);
    }
    best
}
