//! `sccp`: sparse conditional constant propagation.
//!
//! ```text
//! x = 1;
//! while (more())                  while (more())
//!     if (x != 1) x = 2;    =>        ;
//! return x;                       return 1;
//! ```
//!
//! Folding cannot do this: `x` is 1 only if the assignment never runs, which is so only if `x` is 1.
//! Wegman and Zadeck's algorithm breaks the circle by optimism. It supposes that no block runs and
//! no value varies, and gives way only to evidence ([`solver`]). What is left standing is true.

mod solver;

use glass_ssa::{Func, Op, Remark, Value};

use super::simplify_cfg::{decide_branch, edge_taken};
use super::wording;
use crate::Context;
use solver::{Knowledge, Solution};

/// Replaces the values that are constant, and removes the edges that are never taken.
pub fn run(func: &mut Func, _: &Context) {
    let solution = Solution::find(func);
    let order = func.reverse_postorder();
    for block in order.iter().filter(|&block| solution.is_reached(block)) {
        let mut cursor = func.first(block);
        while let Some(value) = cursor {
            cursor = func.next(value);
            if let Knowledge::Constant(bits) = solution.of(func, value)
                && func
                    .begin_rewrite("constants found", func.span(value), |f| explain(f, value, bits))
            {
                let constant = func.constant(func.ty(value), bits);
                func.replace(value, constant);
            }
        }
        if let Some(&selector) = func.args(func.terminator(block)).first()
            && let Some(edge) = edge_taken(func, block, func.op(selector))
        {
            decide_branch(func, edge);
        }
    }
}

fn explain(func: &Func, value: Value, bits: u128) -> Remark {
    let remark = wording::always(func, value, bits);
    match (func.op(value), func.value_name(value)) {
        (Op::Phi, Some(_)) if func.copier_of(func.span(value)).is_none() => {
            Remark::new(remark.message + ": no assignment that can run changes it")
        }
        _ => remark,
    }
}
