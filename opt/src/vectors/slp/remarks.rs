//! What `slp` says.

use glass_ssa::{Func, Op, Remark, Value};

use super::Obstacle;
use super::seeds::Root;
use super::tree::Tree;
use crate::scalar::wording::expression;

pub fn packed(func: &Func, tree: &Tree, gain: i64) -> Remark {
    let subject = group(func, tree.root, &tree.members);
    let top = &tree.packs[tree.packs.len() - 1];
    let lanes = top.lanes.len();
    Remark::new(format!("{subject} are done together, in one vector of {lanes} lanes"))
        .about(tree.members[0])
        .note(format!("that saves about {gain} instructions"))
}

pub fn refused(func: &Func, root: Root, members: &[Value], obstacle: &Obstacle) -> Remark {
    let subject = group(func, root, members);
    let (reason, culprit, label) = match *obstacle {
        Obstacle::Order(access, later) => {
            let reason = format!(
                "{} cannot be put off until after {}",
                name(func, access),
                name(func, later)
            );
            (reason, later, "their order may matter")
        }
        Obstacle::Stall(load, store) => {
            let reason = format!(
                "a wide load from {} would have to wait for {}",
                func.describe(load),
                name(func, store)
            );
            (reason, store, "this may write only a part of it")
        }
    };
    Remark::new(format!("{subject} are not done together, because {reason}"))
        .about(members[0])
        .because(func.span(culprit), label)
}

fn group(func: &Func, root: Root, members: &[Value]) -> String {
    let count = members.len();
    match root {
        Root::Stores => {
            format!("{count} adjacent stores, starting with that to {},", func.describe(members[0]))
        }
        Root::Sum(last) => format!("{count} terms of {}", expression(func, last)),
    }
}

fn name(func: &Func, value: Value) -> String {
    match func.op(value) {
        Op::Load(_) => format!("the load of {}", func.describe(value)),
        Op::Store(_) => format!("the store to {}", func.describe(value)),
        _ => expression(func, value),
    }
}
