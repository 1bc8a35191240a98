//! A choice between two loads, made as a choice between their addresses.
//!
//! ```text
//! t = k < key ? t->left : t->right;     =>     t = *(k < key ? &t->left : &t->right);
//! ```
//!
//! Either load might fault if it ran unasked, but an address is harmless to compute. The one load
//! that is left reads just what the program would have read.

use glass_ssa::{Access, Edge, Flags, Func, Op, Value};

/// The loads that a phi chooses between, if each stands in its arm and serves only that phi. The
/// caller must see to it that the arms write no memory.
pub fn chosen_by(func: &Func, phi: Value, arrivals: [Edge; 2]) -> Option<[Value; 2]> {
    let is_private_load = |edge: Edge| {
        let load = func.phi_arg(phi, edge);
        matches!(func.op(load), Op::Load(access) if access.is_plain())
            && !func.flags(load).contains(Flags::READS_AHEAD)
            && func.uses(load).len() == 1
            && func.home(load) == edge.from
            && func.op(func.terminator(edge.from)) == Op::Jump
    };
    arrivals.into_iter().all(is_private_load).then(|| arrivals.map(|edge| func.phi_arg(phi, edge)))
}

/// Writes one load before a branch, to stand for that of whichever side it would take.
pub fn merge(func: &mut Func, branch: Value, loads: [Value; 2]) -> Value {
    let [first, second] = loads.map(|load| func.op(load).access().expect("it is a load"));
    let align = first.align.min(second.align);
    let access = Access { class: first.class.merge(second.class), ..Access::aligned(align) };
    let [if_true, if_false] = loads.map(|load| func.arg(load, 0));
    let condition = func.arg(branch, 0);
    let ty = func.ty(loads[0]);

    let mut builder = func.build_before(branch);
    let address = builder.select(condition, if_true, if_false);
    builder.load(ty, address, access)
}
