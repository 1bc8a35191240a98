//! What `dispatch` says.

use glass_ssa::{Func, Remark};
use glass_target::Extension;

use crate::analysis::shape::Shape;
use crate::loops::naming::LoopName;

pub fn dispatched(func: &Func, shape: &Shape, extension: Extension, fewest: Option<u32>) -> Remark {
    let name = LoopName::of(func, shape);
    let length = fewest.map(|it| format!(" and the loop may have {it} iterations or more"));
    name.remark(format!(
        "{name} gets a second version, which runs if {}{}",
        condition(extension),
        length.unwrap_or_default()
    ))
    .note("the program chooses as it runs, and both versions give the same results")
}

/// When the second version runs, as a clause.
pub fn condition(extension: Extension) -> String {
    format!("the processor has {}", extension.name().to_uppercase())
}
