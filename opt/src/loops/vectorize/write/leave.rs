//! Leaving the old loop out, when the vector loops have done every iteration.
//!
//! The code after the loop must then get its values from them. They have those that the loop's phis
//! would hold next. If it needs any other, the old loop is always left one iteration.

use glass_ssa::{Block, Comparison, Edge, Func, Position, SsaRepair, Use, Value};

use super::super::Study;
use super::join::Join;
use crate::analysis::shape::Shape;
use crate::loops::strip::tests_at_the_end;

/// The loop's exit, if the vector loops may do all the iterations.
pub fn exit_for_all(func: &Func, shape: &Shape, study: &Study) -> Option<Edge> {
    let count = study.form.count.as_ref()?;
    let used_after =
        shape.instructions(func).filter(|&it| shape.uses_outside(func, it).next().is_some());
    let stored_last = study.plan.sunk_stores().map(|store| func.arg(store, 1));
    let has_all = used_after.chain(stored_last).all(|it| phi_that_gets(func, shape, it).is_some());
    (tests_at_the_end(shape, count) && !study.plan.reads_gaps && has_all).then_some(count.exit)
}

/// Branches from the `end` to a new block if all is done. That makes the stores that were left for last.
pub fn branch_off(
    func: &mut Func,
    shape: &Shape,
    study: &Study,
    end: &Join,
    count: Value,
    next_values: &[Value],
) -> Block {
    let span = shape.span.before();
    let resume = Edge::new(end.block, 0);
    let otherwise = func.target(resume);
    let operands = func.phi_args(resume);
    let block = func.add_block(None);
    let mut builder = func.build(Position::End(end.block), span);
    let has_more = builder.compare(Comparison::Ne, end.values[0], count);
    builder.branch(has_more, otherwise, block);
    func.redirect(resume, otherwise, &operands);
    for store in study.plan.sunk_stores() {
        let phi = phi_that_gets(func, shape, func.arg(store, 1)).expect("that has been checked");
        let stream = &study.plan.streams[&store];
        let mut builder = func.build(Position::End(block), func.span(store));
        let address = stream.motion.start.emit(&mut builder);
        builder.store(address, next_values[phi], stream.properties);
    }
    block
}

/// Ends a block by going where the loop's exit does.
pub fn join_exit(func: &mut Func, shape: &Shape, exit: Edge, block: Block, next_values: &[Value]) {
    let operands = func.phi_args(exit);
    let target = func.target(exit);
    func.build(Position::End(block), shape.span.before()).jump(target);
    func.redirect(Edge::new(block, 0), target, &operands);

    // Each result now has two definitions.
    for result in shape.instructions(func).collect::<Vec<_>>() {
        let Some(phi) = phi_that_gets(func, shape, result) else { continue };
        let mut repair = SsaRepair::new(result);
        repair.define(func.home(result), result);
        repair.define(block, next_values[phi]);
        for link in shape.uses_outside(func, result).collect::<Vec<Use>>() {
            repair.repair_use(func, link);
        }
    }
}

/// The position of the phi whose next value this is.
fn phi_that_gets(func: &Func, shape: &Shape, value: Value) -> Option<usize> {
    func.phis(shape.header).position(|phi| shape.next_value(func, phi) == Some(value))
}
