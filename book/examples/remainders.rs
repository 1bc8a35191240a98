//! `mine`: takes a remainder from a quotient that is already at hand.

use glass_ssa::{BinaryOp, Func, Op, Remark, Value};

use crate::Context;

/// Replaces `a % b` by `a - a / b * b` wherever `a / b` has been computed before it.
pub fn run(func: &mut Func, _: &Context) {
    let pairs: Vec<(Value, Value)> = (func.all_instructions())
        .filter_map(|remainder| Some((remainder, quotient_for(func, remainder)?)))
        .collect();
    for (remainder, quotient) in pairs {
        let explain = |func: &Func| {
            Remark::new("this remainder needs no division of its own")
                .because(func.span(quotient), "the quotient is known from here")
        };
        if func.begin_rewrite("divisions shared", func.span(remainder), explain) {
            let (a, b) = (func.arg(remainder, 0), func.arg(remainder, 1));
            let mut build = func.build_before(remainder);
            let product = build.binary(BinaryOp::Mul, quotient, b);
            let difference = build.binary(BinaryOp::Sub, a, product);
            func.replace(remainder, difference);
        }
    }
}

/// The division that goes with `remainder`, if that is a remainder and there is one before it.
fn quotient_for(func: &Func, remainder: Value) -> Option<Value> {
    let division = match func.op(remainder) {
        Op::Binary(BinaryOp::SRem) => Op::Binary(BinaryOp::SDiv),
        Op::Binary(BinaryOp::URem) => Op::Binary(BinaryOp::UDiv),
        _ => return None,
    };
    // A constant divisor is left to the back end, which multiplies instead.
    let divisor = Some(func.arg(remainder, 1)).filter(|&it| func.as_bits(it).is_none())?;
    func.users(divisor).find(|&user| {
        func.op(user) == division
            && func.args(user) == func.args(remainder)
            && comes_before(func, user, remainder)
    })
}

/// Whether every path to `second` has run `first`.
fn comes_before(func: &Func, first: Value, second: Value) -> bool {
    let (from, to) = (func.home(first), func.home(second));
    if from == to {
        func.instructions(to).take_while(|&it| it != second).any(|it| it == first)
    } else {
        func.dominators().dominates(from, to)
    }
}
