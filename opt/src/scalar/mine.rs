//! `mine`: an empty slot for a pass of your own.
//!
//! No level runs it. `-fmine` does, late in the pipeline, where loops have their final shape and a
//! round of cleaning up is still to come. `cargo learn start opt/your-pass` gives you a copy of
//! this file to write in.

use glass_ssa::Func;

use crate::Context;

/// Called once for each function.
pub fn run(func: &mut Func, context: &Context) {
    // Your pass goes here.
    _ = (func, context);
}
