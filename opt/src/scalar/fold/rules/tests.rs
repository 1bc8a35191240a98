//! Checks every rule against `eval`.
//!
//! A rule's pattern is built in a function, at every type that suits it and with many constants.
//! Wherever the rule then fits, the pattern and the result must agree: on every input at 8 bits,
//! and on the boundary values at the other widths.

use glass_source::{Span, Symbol};
use glass_ssa::{
    BinaryOp, Builder, Conversion, Flags, Func, Globals, Op, Position, Signature, Type, UnaryOp,
    Value, eval, eval_lanes, verify_func,
};
use glass_target::Target;

use rayon::prelude::*;

use super::matching::Match;
use super::syntax::{Apply, LETTERS, Rule, Term, parse_table};
use super::tables::TABLES;

const TYPES: [Type; 8] =
    [Type::I1, Type::I8, Type::I16, Type::I32, Type::I64, Type::I128, Type::Ptr, Type::F64];

#[test]
fn every_rule_fits_something_and_keeps_its_meaning() {
    let rules: Vec<Rule> = TABLES.iter().flat_map(parse_table).collect();
    rules.into_par_iter().for_each(|rule| {
        let mut checks = 0;
        for ty in TYPES {
            for typing in typings(&rule.pattern, ty, Typing::default()) {
                checks += check(&rule, ty, &typing);
            }
        }
        assert!(checks > 0, "`{}` never fits {:?}", rule.text, rule.pattern);
    });
}

#[test]
fn a_lanewise_rule_keeps_its_meaning_in_every_lane() {
    let rules: Vec<Rule> =
        TABLES.iter().flat_map(parse_table).filter(|it| it.is_lanewise).collect();
    let check_rule = |rule: &Rule| -> usize {
        let typings = TYPES.map(|ty| (ty, typings(&rule.pattern, ty, Typing::default())));
        let each = typings.iter().flat_map(|(ty, all)| all.iter().map(move |it| (*ty, it)));
        each.filter_map(|(ty, typing)| check_lanes(rule, ty, typing)).sum()
    };
    let fitting = rules.par_iter().filter(|rule| check_rule(rule) > 0).count();
    // The others ask about known bits, or for a rotation.
    assert!(2 * fitting > rules.len(), "only {fitting} of {} rules fit a vector", rules.len());
}

/// Tries a rule on vectors whose lanes hold different inputs, if there are vectors of those types.
fn check_lanes(rule: &Rule, lane: Type, typing: &Typing) -> Option<usize> {
    const COUNT: u32 = 16;
    let ty = lane.vector(COUNT)?;
    let types: Vec<Type> =
        typing.operands.iter().map(|it| it.vector(COUNT)).collect::<Option<_>>()?;
    let letters = (0..LETTERS.len()).filter_map(|letter| Some((letter, typing.letters[letter]?)));
    let (constants, variables): (Vec<_>, Vec<_>) =
        letters.partition(|&(letter, _)| Term::Variable(letter).is_constant());
    let inputs = combinations(&variables, false, COUNT as usize);

    let mut func = Func::new(Symbol::intern("f"), Signature::of(&[], &[]), Span::NONE);
    let mut builder = func.build(Position::End(func.entry()), Span::NONE);
    let mut values = [None; LETTERS.len()];
    for (index, &(letter, lane)) in variables.iter().enumerate() {
        let lanes: Vec<u128> =
            inputs.iter().cycle().take(COUNT as usize).map(|it| it[index]).collect();
        values[letter] = Some(builder.func.constant_of_lanes(lane.with_lanes(COUNT), &lanes));
    }
    let mut checks = 0;
    for choice in combinations(&constants, false, 40) {
        for (&(letter, lane), bits) in constants.iter().zip(choice) {
            values[letter] = Some(builder.func.uniform(lane.with_lanes(COUNT), bits));
        }
        let before = instantiate(&mut builder, &rule.pattern, ty, &values, &mut &types[..]);
        let Some(found) = Match::find(builder.func, Target::DEFAULT, rule, before) else {
            continue;
        };
        let after = found.build(&mut builder, &rule.result, lane);
        let Some(expected) = evaluate_lanes(builder.func, before) else { continue };
        let actual = evaluate_lanes(builder.func, after);
        assert_eq!(actual, Some(expected), "`{}` for {}", rule.text, show(builder.func, before));
        checks += 1;
    }
    builder.terminate(Op::Return, &[], &[]);
    if let Err(error) = verify_func(&func, &Globals::default()) {
        panic!("`{}` builds bad code: {error}", rule.text);
    }
    Some(checks)
}

/// The lanes of a value that is made of constants, with one NaN standing for any.
fn evaluate_lanes(func: &Func, value: Value) -> Option<Vec<u128>> {
    let ty = func.ty(value);
    let lanes = match func.as_lanes(value) {
        Some(lanes) => lanes.to_vec(),
        None => {
            let args = func.args(value).iter().map(|&arg| evaluate_lanes(func, arg));
            let args: Vec<Vec<u128>> = args.collect::<Option<_>>()?;
            let args: Vec<&[u128]> = args.iter().map(Vec::as_slice).collect();
            eval_lanes(func.op(value), ty, func.ty(func.arg(value, 0)), &args)?
        }
    };
    let is_nan = |bits: u128| ty.lane().is_float() && f64::from_bits(bits as u64).is_nan();
    Some(
        lanes
            .into_iter()
            .map(|it| if is_nan(it) { f64::NAN.to_bits().into() } else { it })
            .collect(),
    )
}

/// The type of each letter, and of each operand in the order of a walk.
#[derive(Clone, Default)]
struct Typing {
    letters: [Option<Type>; LETTERS.len()],
    operands: Vec<Type>,
}

/// Every way to extend a typing so that `term` has type `ty`.
fn typings(term: &Term, ty: Type, mut typing: Typing) -> Vec<Typing> {
    let fits = match term {
        &Term::Variable(letter) => *typing.letters[letter].get_or_insert(ty) == ty,
        Term::Literal(literal) => literal.bits(ty).is_some(),
        Term::Apply(apply) => {
            let with_operands = |types: Vec<Type>| {
                apply.args.iter().zip(types).fold(vec![typing.clone()], |so_far, (arg, ty)| {
                    let extend = |mut typing: Typing| {
                        typing.operands.push(ty);
                        typings(arg, ty, typing)
                    };
                    so_far.into_iter().flat_map(extend).collect()
                })
            };
            let choices = TYPES.into_iter().filter_map(|from| operand_types(apply.op, from, ty));
            return choices.flat_map(with_operands).collect();
        }
    };
    if fits { vec![typing] } else { Vec::new() }
}

fn operand_types(op: Op, from: Type, to: Type) -> Option<Vec<Type>> {
    let is_number = |is_float: bool| if is_float { from.is_float() } else { from.is_int() };
    let (is_valid, types) = match op {
        Op::Unary(UnaryOp::SwapBytes) => {
            (from == to && is_number(false) && to > Type::I8, vec![to])
        }
        Op::Unary(op) => (from == to && is_number(op.is_float()), vec![to]),
        Op::Binary(op) => {
            let suits_truth = matches!(op, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor);
            (
                from == to && is_number(op.is_float()) && (to != Type::I1 || suits_truth),
                vec![to, to],
            )
        }
        Op::Compare(op) => (to == Type::I1 && op.is_float() == from.is_float(), vec![from, from]),
        Op::Convert(Conversion::Bitcast) => (from != to && from.bits() == to.bits(), vec![from]),
        Op::Convert(op) => {
            let is_in_order = if op == Conversion::Truncate { to < from } else { from < to };
            (from.is_int() && to.is_int() && is_in_order, vec![from])
        }
        Op::Select => (from == to, vec![Type::I1, to, to]),
        _ => (from == to && to == Type::Ptr, vec![Type::Ptr, Type::I64]),
    };
    let suits_truth = ["and", "or", "xor", "not", "eq", "ne", "zext", "sext", "select"];
    (is_valid && (from != Type::I1 || suits_truth.contains(&op.keyword()))).then_some(types)
}

/// Tries the rule with one typing, and counts the inputs on which it was checked.
fn check(rule: &Rule, ty: Type, typing: &Typing) -> usize {
    let letters = (0..LETTERS.len()).filter_map(|letter| Some((letter, typing.letters[letter]?)));
    let (constants, variables): (Vec<_>, Vec<_>) =
        letters.partition(|&(letter, _)| Term::Variable(letter).is_constant());
    let is_exhaustive = constants.len() + variables.len() <= 2;
    let inputs =
        combinations(&variables, is_exhaustive, if is_exhaustive { usize::MAX } else { 100 });

    let mut checks = 0;
    // Masking the variables gives the conditions on known bits a chance to hold.
    for mask in [u128::MAX, 1].into_iter().take(1 + rule.conditions.len()) {
        let mut func = Func::new(Symbol::intern("f"), Signature::of(&[], &[]), Span::NONE);
        let mut builder = func.build(Position::End(func.entry()), Span::NONE);
        let mut values = [None; LETTERS.len()];
        for (index, &(letter, ty)) in variables.iter().enumerate() {
            let input = builder.emit(Op::Param(index as u32), passed_as(ty), &[]);
            let input = builder.convert(Conversion::Truncate, ty, input);
            let is_masked = ty.is_int() && mask != u128::MAX;
            let masked = is_masked.then(|| builder.binary_const(BinaryOp::And, input, 0x31));
            values[letter] = masked.or(Some(input));
        }
        for choice in combinations(&constants, is_exhaustive, 700) {
            for (&(letter, ty), bits) in constants.iter().zip(choice) {
                values[letter] = Some(builder.func.constant(ty, bits));
            }
            let before =
                instantiate(&mut builder, &rule.pattern, ty, &values, &mut &typing.operands[..]);
            if let Some(found) = Match::find(builder.func, Target::DEFAULT, rule, before) {
                let after = found.build(&mut builder, &rule.result, ty);
                checks += compare(builder.func, rule, before, after, &inputs);
            }
        }
        builder.terminate(Op::Return, &[], &[]);
        let params: Vec<Type> = variables.iter().map(|&(_, ty)| passed_as(ty)).collect();
        func.signature = Signature::of(&params, &[]);
        if let Err(error) = verify_func(&func, &Globals::default()) {
            panic!("`{}` builds bad code: {error}", rule.text);
        }
    }
    checks
}

fn passed_as(ty: Type) -> Type {
    ty.max(Type::I8)
}

fn compare(func: &Func, rule: &Rule, before: Value, after: Value, inputs: &[Vec<u128>]) -> usize {
    assert_eq!(func.ty(before), func.ty(after), "`{}` changes the type", rule.text);
    let is_nan = |bits: u128| func.ty(before).is_float() && f64::from_bits(bits as u64).is_nan();
    let mut checks = 0;
    for input in inputs {
        let Some(expected) = evaluate(func, before, input) else { continue };
        let actual = evaluate(func, after, input);
        let agree = actual.is_some_and(|bits| bits == expected || is_nan(bits) && is_nan(expected));
        assert!(agree, "`{}` is wrong on {input:?} for {}", rule.text, show(func, before));
        checks += 1;
    }
    checks
}

fn show(func: &Func, value: Value) -> String {
    let operands: Vec<_> = func.args(value).iter().map(|&arg| show(func, arg)).collect();
    match operands[..] {
        [] => func.display_operand(value).to_string(),
        _ => format!("{} {}({})", func.op(value).keyword(), func.ty(value), operands.join(", ")),
    }
}

fn instantiate(
    builder: &mut Builder,
    term: &Term,
    ty: Type,
    letters: &[Option<Value>],
    types: &mut &[Type],
) -> Value {
    match term {
        &Term::Variable(letter) => letters[letter].unwrap(),
        Term::Literal(literal) => builder.func.uniform(ty, literal.bits(ty.lane()).unwrap()),
        Term::Apply(Apply { op, flags, args, .. }) => {
            let operand = |arg| {
                let ty = *types.split_off_first().unwrap();
                instantiate(builder, arg, ty, letters, types)
            };
            let args: Vec<Value> = args.iter().map(operand).collect();
            let value = builder.emit(*op, ty, &args);
            builder.func.set_flags(value, *flags);
            value
        }
    }
}

/// Gives `None` where the result is undefined or a flag's promise is broken.
fn evaluate(func: &Func, value: Value, input: &[u128]) -> Option<u128> {
    let (op, ty) = (func.op(value), func.ty(value));
    match op {
        Op::Param(index) => return Some(input[index as usize]),
        Op::Const(bits) => return Some(bits.get()),
        _ => {}
    }
    let mut args = [0; 3];
    for (bits, &arg) in args.iter_mut().zip(func.args(value)) {
        *bits = evaluate(func, arg, input)?;
    }
    let bits = eval(op, ty, func.ty(func.arg(value, 0)), &args[..func.args(value).len()])?;
    let (a, b, result) = (ty.signed(args[0]), ty.signed(args[1]), ty.signed(bits));
    let count = args[1] as u32 % ty.bits();
    let keeps_promise = match op {
        _ if func.flags(value) == Flags::NONE => true,
        Op::Binary(BinaryOp::Add) => a.checked_add(b) == Some(result),
        Op::Binary(BinaryOp::Sub) => a.checked_sub(b) == Some(result),
        Op::Binary(BinaryOp::Mul) => a.checked_mul(b) == Some(result),
        Op::Unary(UnaryOp::Neg) => a.checked_neg() == Some(result),
        Op::Binary(BinaryOp::Shl) => result >> count == a,
        Op::Binary(BinaryOp::SDiv) => result * b == a,
        _ => result << count == a,
    };
    keeps_promise.then_some(bits)
}

/// Every combination of samples for the letters, or about `limit` of them, evenly spread.
fn combinations(letters: &[(usize, Type)], is_exhaustive: bool, limit: usize) -> Vec<Vec<u128>> {
    let mut lists = vec![Vec::new()];
    for &(_, ty) in letters {
        let samples =
            if ty == Type::I8 && is_exhaustive { (0..256).collect() } else { boundaries(ty) };
        let extend =
            |list: Vec<u128>| samples.iter().map(move |&bits| [&list[..], &[bits]].concat());
        lists = lists.into_iter().flat_map(extend).collect();
    }
    let stride = (lists.len() / limit) | 1;
    lists.into_iter().step_by(stride).collect()
}

fn boundaries(ty: Type) -> Vec<u128> {
    if ty.is_float() {
        let floats = [0.0, -0.0, 1.0, -3.5, 4.0, 1e-310, f64::MAX, f64::INFINITY, f64::NAN];
        return floats.map(|float| float.to_bits().into()).to_vec();
    }
    let (width, max) = (i128::from(ty.bits()), ty.signed_max());
    let numbers = [0, 1, 2, 3, 8, 31, 32, 63, 64, 255, -1, -2, width - 1, width, max, !max];
    let mut samples = numbers.map(|number| number as u128 & ty.mask()).to_vec();
    samples.sort_unstable();
    samples.dedup();
    samples
}
