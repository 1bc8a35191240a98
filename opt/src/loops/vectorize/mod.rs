//! `vectorize`: several iterations with one instruction.
//!
//! ```text
//!                                   for (i = 0; i + 4 < n; i += 4)
//! for (i = 0; i < n; i++)     =>        y[i..i+4] = {a,a,a,a} * x[i..i+4] + y[i..i+4];
//!     y[i] = a*x[i] + y[i];         for (; i < n; i++)
//!                                       y[i] = a*x[i] + y[i];
//! ```
//!
//! Each lane of a vector does one iteration. [`plan`] finds a vector form for every instruction that
//! matters, [`dependence`] makes sure that no iteration needs the result of one in another lane, and
//! [`emit`] writes the new loop [in front of](super::strip) the old one. Whatever stands in the way
//! is an [`Obstacle`], which names the culprit.
//!
//! The loop must be one block with a trip count, and work on elements of one size. Only a
//! [sum](wide_sum) may be wider than that.

mod dependence;
mod emit;
mod obstacle;
mod plan;
mod remarks;
mod wide_sum;

use std::cell::OnceCell;

use glass_ssa::{Func, features_of};

use super::canonical::innermost_loops;
use super::strip::is_remainder;
use crate::Context;
use obstacle::Obstacle;
use plan::Plan;

/// Vectorizes the innermost loops.
pub fn run(func: &mut Func, context: &Context) {
    let has_vectors = context.options.target.operations.vector_bytes >= 16
        && features_of(func.name, context.globals).vectors;
    if context.options.for_size || !has_vectors {
        return;
    }
    let mut loops = innermost_loops(func);
    loops.retain(|shape| !is_remainder(func, shape));
    let ranges = context.analyses.ranges(func);
    let aliases = OnceCell::new();
    let study = |shape| -> Result<_, Obstacle> {
        let plan = Plan::new(func, context.options.target, &ranges, shape)?;
        let aliases = aliases.get_or_init(|| context.analyses.aliases(func));
        Ok((dependence::distances_to_check(func, aliases, &plan)?, plan))
    };
    let verdicts: Vec<_> = loops.iter().map(study).collect();

    for (shape, verdict) in loops.iter().zip(verdicts) {
        match verdict {
            Ok((distances, plan)) => {
                let explain = |func: &Func| remarks::vectorized(func, shape, &plan, &distances);
                if func.begin_rewrite("loops vectorized", shape.span, explain) {
                    emit::vectorize(func, shape, &plan, &distances);
                }
            }
            Err(obstacle) => {
                let explain = |func: &Func| remarks::not_vectorized(func, shape, &obstacle);
                func.decline("loops not vectorized", shape.span, explain);
            }
        }
    }
}
