//! What reads a variable, and what may give it a value.
//!
//! An array or a struct counts as one variable, which has a value once any part of it has. And so does
//! a variable whose address goes anywhere, for we cannot see what is done with that.

use glass_ssa::{Func, Op, Value};
use rustc_hash::FxHashSet;

/// The instructions that matter to one variable.
#[derive(Default)]
pub struct Accesses {
    pub reads: Vec<Value>,
    pub assignments: Vec<Value>,
}

impl Accesses {
    /// Follows the pointers into `slot`. The loads in `merges` are only steps toward a store.
    pub fn of(func: &Func, slot: Value, merges: &FxHashSet<Value>) -> Accesses {
        let (mut accesses, mut pointers) = (Accesses::default(), vec![slot]);
        while let Some(pointer) = pointers.pop() {
            for user in func.users(pointer) {
                match func.op(user) {
                    Op::PtrAdd => pointers.push(user),
                    Op::Load(access) if !access.volatile => {
                        let counts = is_used(func, user) && !merges.contains(&user);
                        accesses.reads.extend(counts.then_some(user));
                    }
                    _ => accesses.assignments.push(user),
                }
            }
        }
        accesses
    }

    /// Each access, and whether it is an assignment.
    pub fn all(&self) -> impl Iterator<Item = (Value, bool)> {
        let reads = self.reads.iter().map(|&read| (read, false));
        reads.chain(self.assignments.iter().map(|&assignment| (assignment, true)))
    }
}

/// `(void) x` does not use the value. Nor does `int x = x;`, which is how a programmer tells gcc
/// that `x` needs no warning.
fn is_used(func: &Func, load: Value) -> bool {
    let puts_it_back =
        |user| matches!(func.op(user), Op::Store(_)) && func.arg(user, 0) == func.arg(load, 0);
    !func.users(load).all(puts_it_back)
}
