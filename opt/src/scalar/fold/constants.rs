//! Results that are known while compiling: because the operands are, or because enough is known
//! about them.

use glass_ssa::{BinaryOp, Comparison, Conversion, Func, GlobalKind, Globals, Linkage, Op, Value};
use smallvec::SmallVec;

use super::memory::base_and_offset;
use super::{Simpler, announce};
use crate::analysis::ranges::{Interval, known_bits};
use crate::scalar::wording;

/// Does the arithmetic now, if every operand is a constant. `undef` may as well be zero.
pub fn evaluate(func: &mut Func, value: Value) -> Option<Simpler> {
    let mut operands = SmallVec::<[u128; 3]>::new();
    for &arg in func.args(value) {
        match func.op(arg) {
            Op::Const(bits) => operands.push(bits.get()),
            Op::Undef => operands.push(0),
            _ => return None,
        }
    }
    let bits = func.fold(value, &operands)?;
    become_constant(func, value, bits)
}

/// The same for an instruction that takes or gives a vector.
pub fn evaluate_lanes(func: &mut Func, value: Value) -> Option<Simpler> {
    let mut operands = Vec::new();
    for &arg in func.args(value) {
        operands.push(match func.op(arg) {
            Op::Const(bits) => vec![bits.get()],
            Op::Vector(lanes) => lanes.to_vec(),
            Op::Undef => vec![0; func.ty(arg).lanes() as usize],
            _ => return None,
        });
    }
    let operands: Vec<&[u128]> = operands.iter().map(Vec::as_slice).collect();
    let lanes = func.fold_lanes(value, &operands)?;
    if !announce(func, value, "constants folded", "every lane of its operands is known") {
        return None;
    }
    Some(Simpler::Value(func.constant_of_lanes(func.ty(value), &lanes)))
}

/// Announces that an instruction always gives these bits.
pub fn become_constant(func: &mut Func, value: Value, bits: u128) -> Option<Simpler> {
    let explain = |func: &Func| wording::always(func, value, bits);
    if !func.begin_rewrite("constants folded", func.span(value), explain) {
        return None;
    }
    Some(Simpler::Value(func.constant(func.ty(value), bits)))
}

/// Turns `1 + x` into `x + 1`, and `1 < x` into `x > 1`.
pub fn move_right(func: &mut Func, value: Value) -> Option<Simpler> {
    let &[left, right] = func.args(value) else { return None };
    let is_constant = |operand| matches!(func.op(operand), Op::Const(_) | Op::Vector(_));
    if !is_constant(left) || is_constant(right) {
        return None;
    }
    let op = match func.op(value) {
        Op::Binary(op) if op.is_commutative() => Op::Binary(op),
        Op::Compare(op) if !func.ty(left).is_vector() => Op::Compare(op.swapped()),
        _ => return None,
    };
    if !announce(func, value, "operands exchanged", "a constant goes on the right") {
        return None;
    }
    let flags = func.flags(value);
    func.rewrite(value, op, &[right, left]);
    func.set_flags(value, flags);
    Some(Simpler::Changed)
}

/// Finds a result from what is known of the operands' bits, or of the objects they point into.
pub fn deduce(func: &mut Func, globals: &Globals, value: Value) -> Option<Simpler> {
    let bits = match (func.op(value), func.args(value)) {
        _ if !func.ty(value).is_int() => return None,
        (Op::Compare(op), &[left, right]) if !op.is_float() => {
            compare(func, globals, op, left, right)?.into()
        }
        (Op::Binary(BinaryOp::And | BinaryOp::LShr) | Op::Convert(Conversion::Truncate), _) => {
            known_bits(func, value).constant(func.ty(value))?
        }
        _ => return None,
    };
    become_constant(func, value, bits)
}

fn compare(
    func: &Func,
    globals: &Globals,
    op: Comparison,
    left: Value,
    right: Value,
) -> Option<bool> {
    let is_equality = matches!(op, Comparison::Eq | Comparison::Ne);
    if is_equality && are_different_objects(func, globals, left, right) {
        return Some(op == Comparison::Ne);
    }
    let right = Interval::exactly(func.as_bits(right)?, func.ty(right));
    Interval::of(func, left).decide(op, right)
}

/// An address within an object is not null, and not within another object. One just past the
/// end may be.
fn are_different_objects(func: &Func, globals: &Globals, left: Value, right: Value) -> bool {
    let object = |pointer| {
        let (base, offset) = base_and_offset(func, pointer);
        let size = match func.op(base) {
            Op::Slot(layout) => layout.size,
            Op::Global(name) => {
                let global = globals.get(&name)?;
                if global.linkage == Linkage::Weak || global.may_be_null {
                    return None;
                }
                match &global.kind {
                    GlobalKind::Variable(variable) => variable.layout.size,
                    _ => 1,
                }
            }
            _ => return None,
        };
        u64::try_from(offset).is_ok_and(|offset| offset < size).then_some(base)
    };
    // Two symbols may be names for one object, so at least one of the two must be a slot.
    let is_slot = |base| matches!(func.op(base), Op::Slot(_));
    object(left).is_some_and(|a| {
        func.as_bits(right) == Some(0)
            || object(right).is_some_and(|b| a != b && (is_slot(a) || is_slot(b)))
    })
}
