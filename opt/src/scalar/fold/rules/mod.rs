//! Algebra, as rules that are data.
//!
//! ```text
//! mul(x, A) => shl(x, ctz(A)) if power_of_two(A)
//! ```
//!
//! The [`tables`] hold the rules, [`syntax`] reads them, and [`matching`] fits one to an
//! instruction and builds its result. Because a rule is data, one test can check them all: it
//! builds the left side, applies the rule, and has `eval` compare the two.
//!
//! A rule that is only arithmetic holds in each lane of a vector too. Its constants then match the
//! vectors whose lanes are all alike.

mod matching;
mod remarks;
mod syntax;
mod tables;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use glass_ssa::{BinaryOp, Comparison, Conversion, Flags, Func, Op, UnaryOp, Value};
use glass_target::Target;

use super::Simpler;
use matching::Match;
use syntax::{Rule, Term};

/// The rules for each kind of instruction, in the order of the tables.
static RULES: LazyLock<Vec<Vec<Indexed>>> = LazyLock::new(|| {
    let mut by_kind: Vec<Vec<Indexed>> = (0..=OTHER).map(|_| Vec::new()).collect();
    for rule in tables::TABLES.iter().flat_map(syntax::parse_table) {
        let Term::Apply(root) = &rule.pattern else {
            panic!("`{}` matches no operation", rule.text)
        };
        let operands = [0, 1].map(|index| root.args.get(index).map_or(u128::MAX, kinds_matching));
        by_kind[kind(root.op)].push(Indexed { operands, rule });
    }
    by_kind
});

struct Indexed {
    /// The kinds that the first two operands may have, as sets. Most rules fail this quick test.
    operands: [u128; 2],
    rule: Rule,
}

/// Applies the first rule that fits.
pub fn apply(func: &mut Func, target: &Target, value: Value) -> Option<Simpler> {
    let (rule, found) = first_fit(func, target, value)?;
    let explain = |func: &Func| remarks::applied(func, value, rule, &found);
    if !func.begin_rewrite(rule.table.topic, func.span(value), explain) {
        return None;
    }
    let ty = func.ty(value).lane();
    let first_new = func.value_limit();
    let result = found.build(&mut func.build_before(value), &rule.result, ty);
    // A sum of floats that could be regrouped still can, however it is now written.
    if func.flags(value).contains(Flags::REGROUP)
        && result.index() >= first_new
        && func.block_of(result).is_some()
    {
        func.set_flags(result, func.flags(value));
    }
    Some(Simpler::Value(result))
}

fn first_fit(func: &Func, target: &Target, value: Value) -> Option<(&'static Rule, Match)> {
    // With only one operand, any kind will do for the second.
    let args = func.args(value);
    let first = 1 << kind(func.op(*args.first()?));
    let second = args.get(1).map_or(first, |&arg| 1 << kind(func.op(arg)));
    for Indexed { operands, rule } in &RULES[kind(func.op(value))] {
        if operands[0] & first == 0 || operands[1] & second == 0 {
            continue;
        }
        if let Some(found) = Match::find(func, target, rule, value) {
            return Some((rule, found));
        }
    }
    None
}

const UNARY: usize = BinaryOp::ALL.len();
const COMPARE: usize = UNARY + UnaryOp::ALL.len();
const CONVERT: usize = COMPARE + Comparison::ALL.len();
const SELECT: usize = CONVERT + Conversion::ALL.len();
const CONSTANT: usize = SELECT + 2;
const OTHER: usize = CONSTANT + 1;
const _: () = assert!(OTHER < 128, "a set of kinds fits in a `u128`");

/// A small number for each operation that a rule can name.
fn kind(op: Op) -> usize {
    match op {
        Op::Binary(op) => op as usize,
        Op::Unary(op) => UNARY + op as usize,
        Op::Compare(op) => COMPARE + op as usize,
        Op::Convert(op) => CONVERT + op as usize,
        Op::Select => SELECT,
        Op::PtrAdd => SELECT + 1,
        Op::Const(_) | Op::Vector(_) => CONSTANT,
        _ => OTHER,
    }
}

fn kinds_matching(term: &Term) -> u128 {
    match term {
        Term::Apply(apply) => 1 << kind(apply.op),
        _ if term.is_constant() => 1 << CONSTANT,
        _ => u128::MAX,
    }
}
