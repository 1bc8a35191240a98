//! Checking the types of an instruction's operands and result.

use rustc_hash::FxHashSet;

use super::{Check, require};
use crate::{
    AsmOperand, BinaryOp, Case, Comparison, Conversion, Func, InlineAsm, Op, Param, Part, Portion,
    Shape, Signature, Type, UnaryOp, Value,
};

pub(super) fn check(func: &Func, value: Value) -> Check {
    let op = func.op(value).without_strictness();
    let ty = func.ty(value);
    let subject = func.subject_type(value);
    let args = func.args(value);
    let expected = match op {
        Op::Phi => vec![ty; args.len()],
        Op::Return => func.signature.results.clone(),
        Op::Asm(asm) => asm_operand_types(func, &asm, args),
        _ => op.operand_types(subject),
    };
    require!(args.len() == expected.len(), "it needs {} operands", expected.len());
    for (&arg, expected) in args.iter().zip(expected) {
        let name = func.display_operand(arg);
        let found = func.ty(arg);
        require!(found == expected, "`{name}` has type {found}, where {expected} is needed");
    }
    if let Op::Convert(conversion) = op {
        require!(can_convert(conversion, subject, ty), "it cannot turn {subject} into {ty}");
        return Ok(());
    }
    require!(ty == op.result_type(subject), "its result cannot have type {ty}");
    require!(accepts(op, subject), "`{}` does not work on {subject}", op.keyword());
    check_details(func, value)
}

/// An input of an `asm` may have any type that fits in memory.
fn asm_operand_types(func: &Func, asm: &InlineAsm, args: &[Value]) -> Vec<Type> {
    let mut given = args.iter().map(|&arg| func.ty(arg));
    let mut expected = Vec::new();
    for operand in &asm.operands {
        if matches!(operand, AsmOperand::Output(..)) {
            continue;
        }
        expected.push(match (operand, given.next()) {
            (AsmOperand::Input(_), Some(ty)) if is_data(ty) => ty,
            (AsmOperand::Input(_), _) => Type::I64,
            _ => Type::Ptr,
        });
    }
    expected
}

/// Whether values of a type can be stored and passed.
fn is_data(ty: Type) -> bool {
    ty >= Type::I8
}

/// Whether an operation works on a subject type.
fn accepts(op: Op, ty: Type) -> bool {
    let is_number = ty.lane().is_int() && ty != Type::I1;
    match op {
        Op::Binary(op) if op.is_for_vectors() && !ty.is_vector() => false,
        Op::Unary(UnaryOp::Abs) => ty.is_vector() && is_number,
        Op::Unary(UnaryOp::FSqrt) => matches!(ty.lane(), Type::F32 | Type::F64),
        Op::Unary(op) if op.is_float() => ty.lane().is_float(),
        Op::Binary(op) if op.is_float() => ty.lane().is_float(),
        Op::Compare(op) if op.is_float() => ty.lane().is_float(),
        Op::Unary(UnaryOp::Not) | Op::Binary(BinaryOp::And | BinaryOp::Or | BinaryOp::Xor) => {
            ty.lane().is_int()
        }
        Op::Binary(BinaryOp::SMulHigh | BinaryOp::UMulHigh) => is_number && ty != Type::I128,
        Op::Unary(_) | Op::Binary(_) => is_number,
        Op::Compare(Comparison::Eq | Comparison::Ne) => ty.lane().is_int() || ty == Type::Ptr,
        Op::Compare(_) => is_number || ty == Type::Ptr,
        Op::Phi | Op::Select => ty.bits() > 0,
        Op::Splat | Op::Blend | Op::LoadMasked | Op::StoreMasked => ty.is_vector(),
        Op::Shuffle(picks) => {
            let has_lanes = picks.iter().all(|&pick| pick < 2 * ty.lanes());
            ty.is_vector() && has_lanes && ty.lane().vector(picks.len() as u32).is_some()
        }
        Op::Lane(index) | Op::SetLane(index) => ty.is_vector() && index < ty.lanes(),
        Op::SignBits => ty.is_vector() && ty.lanes() <= 64,
        Op::Reduce(op) if op.is_float() => {
            ty.is_vector() && !is_number && !matches!(op, BinaryOp::FSub | BinaryOp::FDiv)
        }
        Op::Reduce(op) => ty.is_vector() && is_number && op.is_associative(),
        Op::Dot => ty.lane() == Type::I16 && ty.lanes() >= 2,
        Op::SumDifferences => ty.lane() == Type::I8 && ty.lanes() >= 8,
        Op::Machine(instruction, _) => {
            (ty.is_vector() || is_number) && instruction.accepts(ty.is_vector(), ty.bytes())
        }
        Op::Load(_) | Op::Store(_) | Op::VaArg => is_data(ty),
        Op::Atomic(..) | Op::CompareSwap(_) => ty.is_int() && is_number || ty == Type::Ptr,
        Op::Switch(_) => ty.is_int() && is_number,
        _ => true,
    }
}

fn can_convert(conversion: Conversion, from: Type, to: Type) -> bool {
    use Conversion::*;
    let same_lanes = from.lanes() == to.lanes() && from.is_vector() == to.is_vector();
    let a = from.lane();
    let b = to.lane();
    match conversion {
        Bitcast => is_data(from) && from.bits() == to.bits(),
        _ if !same_lanes => false,
        Truncate => a.is_int() && b.is_int() && a > b,
        SaturateSigned | SaturateUnsigned => to.is_vector() && can_convert(Truncate, from, to),
        ZeroExtend | SignExtend => a.is_int() && b.is_int() && a < b,
        FloatToFloat => a.is_float() && b.is_float() && a != b,
        SignedToFloat | UnsignedToFloat => a.is_int() && is_data(a) && b.is_float(),
        FloatToSigned | FloatToUnsigned => a.is_float() && b.is_int() && is_data(b),
    }
}

fn check_details(func: &Func, value: Value) -> Check {
    let ty = Some(func.ty(value));
    match func.op(value) {
        Op::Param(index) => {
            let declared = func.signature.params.get(index as usize).map(|param| param.ty());
            require!(declared == ty, "the function has no such parameter");
        }
        Op::Extract(index) => {
            let declared = match func.op(func.arg(value, 0)) {
                Op::Call(signature) if signature.exception_index() == Some(index) => {
                    Some(Type::Ptr)
                }
                Op::Call(signature) => signature.results.get(index as usize).copied(),
                Op::Asm(asm) => asm.results().nth(index as usize),
                _ => None,
            };
            require!(declared == ty, "the tuple has no such result");
        }
        Op::Atomic(_, access) | Op::CompareSwap(access) => {
            require!(access.ordering.is_some(), "it needs an ordering");
        }
        Op::Lifetime(_) => {
            require!(matches!(func.op(func.arg(value, 0)), Op::Slot(_)), "it needs a slot");
        }
        Op::VaStart => {
            require!(func.signature.variadic.is_some(), "the function is not variadic");
        }
        Op::VaArgCopy(shape) => check_shape(&shape)?,
        Op::Call(signature) => check_signature(&signature)?,
        Op::Asm(asm) => {
            require!(asm.results().all(is_data), "an output has a type that no register holds");
        }
        Op::Switch(cases) => check_cases(&cases, func.subject_type(value))?,
        _ => {}
    }
    Ok(())
}

pub(super) fn check_signature(signature: &Signature) -> Check {
    let types = signature.params.iter().map(|param| param.ty());
    for ty in types.chain(signature.results.iter().copied()) {
        require!(is_data(ty), "{ty} cannot cross a call");
    }
    let named = signature.variadic.unwrap_or(0);
    require!(named <= signature.params.len(), "`...` stands past the last parameter");
    for (position, param) in signature.params.iter().enumerate() {
        if let Param::Result(_) = param {
            require!(position == 0, "only the first parameter can be room for the result");
            require!(signature.results.is_empty(), "an aggregate result must be the only one");
        }
        if let Param::Copy(shape) | Param::Result(shape) = param {
            check_shape(shape)?;
        }
        if let Param::Field(portion) = *param {
            let previous = match signature.params[..position].last() {
                Some(&Param::Field(previous)) if !portion.is_first() => Some(previous),
                _ => None,
            };
            check_portion(portion, previous)?;
            let is_named = signature.variadic.is_none_or(|named| position < named);
            require!(is_named, "an aggregate after `...` must be passed as a copy");
        }
    }
    if !signature.result_fields.is_empty() {
        let types = signature.result_fields.iter().map(|portion| &portion.ty);
        require!(types.eq(&signature.results), "an aggregate result must be the only one");
    }
    let mut previous = None;
    for &portion in &signature.result_fields {
        check_portion(portion, previous)?;
        previous = Some(portion);
    }
    Ok(())
}

/// `previous` is the portion before this one, if they are to be of one aggregate.
fn check_portion(portion: Portion, previous: Option<Portion>) -> Check {
    let Portion { whole, offset, ty } = portion;
    let is_in_order = match previous {
        Some(previous) => previous.whole == whole && previous.end() <= offset,
        None => portion.is_first(),
    };
    require!(is_in_order, "an aggregate's portions must start at 0, and follow one another");
    let fits = ty.bits() <= 64 && portion.end() <= whole.layout.size;
    let is_aligned = offset.is_multiple_of(ty.bytes());
    require!(fits && is_aligned, "{ty} cannot be the portion at offset {offset}");
    check_shape(&whole)
}

fn check_shape(whole: &Shape) -> Check {
    let mut waiting = vec![whole];
    let mut seen = FxHashSet::default();
    while let Some(shape) = waiting.pop() {
        for field in &shape.fields {
            // Shapes are shared, so each is checked only once.
            if let Part::Nested(inner, _) = field.part
                && !seen.contains(&inner)
            {
                seen.insert(inner);
                waiting.push(inner.as_ref());
            }
            let bytes = match field.part {
                Part::Scalar(ty) if !is_data(ty) => 0,
                // An integer may stand for a bit-field, and overhang.
                Part::Scalar(ty) if ty.is_int() => 1,
                Part::Scalar(ty) => ty.bytes(),
                Part::Nested(inner, count) => inner.layout.size.saturating_mul(count),
            };
            let fits = bytes > 0 && bytes.saturating_add(field.offset) <= shape.layout.size;
            require!(fits, "the field at offset {} does not fit its aggregate", field.offset);
        }
    }
    Ok(())
}

fn check_cases(cases: &[Case], ty: Type) -> Check {
    let mut sorted = cases.to_vec();
    sorted.sort_unstable_by_key(|case| case.low);
    for case in &sorted {
        let in_range = ty.signed_min() <= case.low && case.high <= ty.signed_max();
        require!(in_range && case.low <= case.high, "case {case} is not a signed range of {ty}");
    }
    for pair in sorted.windows(2) {
        require!(pair[0].high < pair[1].low, "cases {} and {} overlap", pair[0], pair[1]);
    }
    Ok(())
}
