//! What each pure operation means for vectors. Most do to each lane what they do to a scalar.

use super::eval;
use crate::{BinaryOp, Conversion, Lanes, Op, Type};

/// Like [`eval`], for an operation that takes or gives a vector. Each operand is a list of lanes,
/// and a scalar is a list of one.
pub fn eval_lanes(op: Op, ty: Type, operand_ty: Type, args: &[&[u128]]) -> Option<Lanes> {
    let count = ty.lanes() as usize;
    let from = operand_ty.lane();
    let is_negative = |bits: u128| from.signed(bits) < 0;
    Some(match (op, args) {
        (Op::Select, &[condition, if_true, if_false]) => {
            if condition[0] != 0 { if_true } else { if_false }.to_vec()
        }
        (Op::IsConstant, _) => vec![1],
        (Op::Machine(..), _) => return None,
        (Op::Convert(Conversion::Bitcast), &[lanes]) => ty.lanes_in(&operand_ty.bytes_of(lanes)),
        (Op::Splat, &[scalar]) => vec![scalar[0]; count],
        (Op::Shuffle(picks), &[first, second]) => {
            let both = [first, second].concat();
            picks.iter().map(|&pick| both[pick as usize]).collect()
        }
        (Op::Lane(index), &[lanes]) => vec![lanes[index as usize]],
        (Op::SetLane(index), &[lanes, scalar]) => {
            let mut lanes = lanes.to_vec();
            lanes[index as usize] = scalar[0];
            lanes
        }
        (Op::Blend, &[mask, if_true, if_false]) => {
            let choose = |at: usize| if is_negative(mask[at]) { if_true[at] } else { if_false[at] };
            (0..count).map(choose).collect()
        }
        (Op::SignBits, &[lanes]) => {
            vec![lanes.iter().rfold(0, |bits, &lane| bits << 1 | u128::from(is_negative(lane)))]
        }
        (Op::Reduce(op), &[lanes]) => vec![reduce(op, from, lanes)?],
        (Op::Dot, &[left, right]) => {
            sum_in_groups(ty, left, right, |a, b| (from.signed(a) * from.signed(b)) as u128)
        }
        (Op::SumDifferences, &[left, right]) => sum_in_groups(ty, left, right, u128::abs_diff),
        _ => (0..count).map(|at| in_one_lane(op, ty, from, args, at)).collect::<Option<_>>()?,
    })
}

fn in_one_lane(op: Op, ty: Type, from: Type, args: &[&[u128]], at: usize) -> Option<u128> {
    let operands: Vec<u128> = args.iter().map(|lanes| lanes[at]).collect();
    match op {
        Op::Compare(_) => Some(eval(op, Type::I1, from, &operands)? * ty.lane().mask()),
        _ => eval(op, ty.lane(), from, &operands),
    }
}

/// Combines the lower half with the upper until one lane is left. For floats, the order matters.
fn reduce(op: BinaryOp, ty: Type, lanes: &[u128]) -> Option<u128> {
    let mut lanes = lanes.to_vec();
    while lanes.len() > 1 {
        let upper = lanes.split_off(lanes.len() / 2);
        for (lane, other) in lanes.iter_mut().zip(upper) {
            *lane = eval(Op::Binary(op), ty, ty, &[*lane, other])?;
        }
    }
    Some(lanes[0])
}

/// Each lane of the result adds up a `term` for each of several neighbouring lanes of the operands.
fn sum_in_groups(
    ty: Type,
    left: &[u128],
    right: &[u128],
    term: impl Fn(u128, u128) -> u128,
) -> Lanes {
    let terms: Lanes = left.iter().zip(right).map(|(&a, &b)| term(a, b)).collect();
    let sum = |group: &[u128]| group.iter().fold(0, |sum: u128, &it| sum.wrapping_add(it));
    let groups = terms.chunks(terms.len() / ty.lanes() as usize);
    groups.map(|group| sum(group) & ty.lane().mask()).collect()
}
