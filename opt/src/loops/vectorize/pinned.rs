//! Loads that would leave the loop, if only no store might change what they read.
//!
//! ```text
//! for (x = 0; x < image->width; x++) image->pixels[x] /= 2;
//! ```
//!
//! A store of a byte may hit anything, so `width` and `pixels` are read again in each iteration, and
//! neither the trip count nor the address is known. But the vector loop checks that its stores keep
//! apart from its loads anyway. So it may take both to be fixed, and read them once.

use glass_ssa::{Builder, Comparison, Func, Op, Value};

use crate::analysis::ranges::is_countable;
use crate::analysis::shape::Shape;

/// The values of a loop that are taken to be fixed.
#[derive(Default)]
pub struct Pinned {
    loads: Vec<Value>,
    /// The phis that hand one of those to the next iteration.
    phis: Vec<Value>,
}

impl Pinned {
    pub fn of(func: &Func, shape: &Shape) -> Pinned {
        let stores = shape.instructions(func).any(|it| matches!(func.op(it), Op::Store(_)));
        if !stores || !shape.loops()[shape.id()].children.is_empty() {
            return Pinned::default();
        }
        // The first iteration must be sure to make the load, for that to be done before it.
        let is_pinned = |&load: &Value| {
            matches!(func.op(load), Op::Load(_))
                && is_countable(func.ty(load))
                && is_invariant(func, shape, func.arg(load, 0))
                && shape.is_on_every_iteration(func.home(load))
                && shape.exits.iter().all(|exit| shape.must_pass(func.home(load), exit.from))
        };
        let loads: Vec<Value> = shape.instructions(func).filter(is_pinned).collect();
        let hands_one_on =
            |&phi: &Value| shape.next_value(func, phi).is_some_and(|it| loads.contains(&it));
        let phis = func.phis(shape.header).filter(hands_one_on).collect();
        Pinned { loads, phis }
    }

    pub fn values(&self) -> Vec<Value> {
        [&self.loads[..], &self.phis].concat()
    }

    /// Makes each load before the loop.
    pub fn load_early(&self, builder: &mut Builder, shape: &Shape) -> Vec<Value> {
        self.loads.iter().map(|&load| compute_early(builder, shape, load)).collect()
    }

    /// A phi is fixed only if it starts with what it will be handed.
    pub fn conditions(
        &self,
        builder: &mut Builder,
        shape: &Shape,
        first_values: &[Value],
    ) -> Vec<Value> {
        let phis: Vec<Value> = builder.func.phis(shape.header).collect();
        let mut conditions = Vec::new();
        for (phi, &first) in
            phis.into_iter().zip(first_values).filter(|(it, _)| self.phis.contains(it))
        {
            let next = shape.next_value(builder.func, phi).expect("it hands on a load");
            conditions.push(builder.compare(Comparison::Eq, first, next));
        }
        conditions
    }

    /// Makes all that has been written since the `copies` use those in place of the loads.
    pub fn use_copies(&self, func: &mut Func, copies: &[Value]) {
        for (&load, &copy) in self.loads.iter().zip(copies) {
            for link in func.uses(load).to_vec().into_iter().filter(|link| link.user > copy) {
                func.set_arg(link.user, link.index as usize, copy);
            }
        }
    }
}

/// Whether a value comes from outside the loop, or is one cheap step from there. `licm` leaves such
/// steps where they are, since they cost less than a register.
pub fn is_invariant(func: &Func, shape: &Shape, value: Value) -> bool {
    !shape.defines(func, value)
        || func.can_speculate(value) && func.args(value).iter().all(|&it| !shape.defines(func, it))
}

/// Repeats before the loop an invariant, or a load from an invariant address.
pub fn compute_early(builder: &mut Builder, shape: &Shape, value: Value) -> Value {
    if !shape.defines(builder.func, value) {
        return value;
    }
    let args = builder.func.args(value).to_vec();
    let args: Vec<Value> = args.into_iter().map(|it| compute_early(builder, shape, it)).collect();
    builder.emit(builder.func.op(value), builder.func.ty(value), &args)
}
