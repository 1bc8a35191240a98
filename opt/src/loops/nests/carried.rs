//! What may pass from one iteration of a nest to the next, besides the counters, and still leave
//! its loops free to change places.

use glass_ssa::{BinaryOp, Block, Edge, Flags, Func, Op, Value};

use crate::analysis::nest::Nest;
use crate::analysis::nest::dependence::Dependences;

/// A total over the whole nest, whose terms may come in any order.
pub struct Sum {
    /// Its phi in the outermost loop.
    pub phi: Value,
    /// The instruction that adds a term.
    pub step: Value,
    /// What it is at the end of an iteration of the outermost loop.
    pub result: Value,
}

/// A phi of the innermost loop that stands for what is at one address. Earlier passes make these of
/// `c[i][j] += …`, and it can as well go back to memory.
pub struct Cell {
    pub phi: Value,
    /// Gives its first value, just before the innermost loop.
    pub load: Value,
    /// Stores its next value, in every iteration or else once after the last.
    pub store: Value,
}

impl Sum {
    /// The sum that a phi of the innermost loop holds, if each loop around it only hands it on. The phis
    /// that do so are added to `phis`.
    pub fn of(func: &Func, nest: &Nest, innermost: Value, phis: &mut Vec<Value>) -> Option<Sum> {
        let step = nest.innermost().next_value(func, innermost)?;
        let may_regroup = match func.op(step) {
            Op::Binary(BinaryOp::FAdd) => func.flags(step).contains(Flags::REGROUP),
            Op::Binary(op) => op.is_associative(),
            _ => false,
        };
        if !may_regroup || !func.users(innermost).eq([step]) {
            return None;
        }

        // Go outward. Where a guard's two ways meet, the sum is either the new one or the old.
        let mut parts = vec![innermost, step];
        let mut phi = innermost;
        let mut result = step;
        for pair in nest.levels.windows(2).rev() {
            let outer = &pair[0].shape;
            phi = pair[1].shape.first_value(func, phi);
            if !outer.carries(func, phi) {
                return None;
            }
            let next = outer.next_value(func, phi)?;
            let is_merge = func.op(next) == Op::Phi
                && outer.owns(func.home(next))
                && func.home(next) != outer.header
                && func.args(next).contains(&result)
                && func.args(next).iter().all(|arg| [result, phi].contains(arg))
                && func.phi_arg(next, arrival(func, pair[1].shape.exits[0], func.home(next))?)
                    == result;
            if next != result && !is_merge {
                return None;
            }
            result = next;
            parts.extend([phi, next]);
        }

        // Nothing else in the nest may look at it.
        let is_private =
            |user: Value| parts.contains(&user) || !nest.outermost().defines(func, user);
        if !parts.iter().all(|&part| func.users(part).all(is_private)) {
            return None;
        }
        phis.extend(parts);
        Some(Sum { phi, step, result })
    }
}

/// The edge by which the straight path that begins with `edge` gets to `goal`.
fn arrival(func: &Func, mut edge: Edge, goal: Block) -> Option<Edge> {
    while func.target(edge) != goal {
        let block = func.target(edge);
        if func.successors(block).len() != 1 {
            return None;
        }
        edge = Edge::new(block, 0);
    }
    Some(edge)
}

impl Cell {
    pub fn of(func: &Func, nest: &Nest, dependences: &Dependences, phi: Value) -> Option<Cell> {
        let shape = nest.innermost();
        let load = shape.first_value(func, phi);
        let next = shape.next_value(func, phi)?;
        let position_of = |access| nest.references.iter().position(|it| it.access == access);
        let is_store = |&user: &Value| {
            matches!(func.op(user), Op::Store(_)) && func.args(user) == [func.arg(load, 0), next]
        };
        let loaded = position_of(load)?;
        let store = func.users(next).find(is_store)?;
        let own = [loaded, position_of(store)?];

        // Each run of the innermost loop must have the load to itself, and must come to the store.
        let is_just_outside =
            |position: usize| nest.references[position].depth + 1 == nest.levels.len();
        let is_sure = if shape.defines(func, store) {
            shape.is_on_every_iteration(func.home(store))
        } else {
            func.home(store) == func.target(shape.exits[0])
                && func.incoming(func.home(store)).len() == 1
        };
        // Nothing else may see the place, since it will now be read and written at other times.
        let is_private =
            dependences.list.iter().all(|it| own.contains(&it.source) == own.contains(&it.sink));
        let is_cell =
            is_just_outside(loaded) && func.uses(load).len() == 1 && is_sure && is_private;
        is_cell.then_some(Cell { phi, load, store })
    }
}
