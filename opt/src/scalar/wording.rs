//! Phrases that several passes use in their remarks, and their sense of what is news.
//!
//! Most instructions are not what the programmer wrote, but what the language made of it: a
//! conversion, the scaling of an index, a test against zero. Simplifying those is routine.

use glass_ssa::{Conversion, Func, Op, Remark, Type, Value, eval};

/// The source text of an instruction in backquotes, or else its name.
pub fn expression(func: &Func, value: Value) -> String {
    match func.quote(func.span(value)) {
        Some(text) if text.is_empty() => "a value that an earlier pass added".to_string(),
        Some(text) if !matches!(func.op(value), Op::Phi) => format!("`{text}`"),
        _ => func.describe(value),
    }
}

/// Whether an instruction is an operator or a call that can be seen in the source, about
/// something other than literals. What a pass makes up has an empty span, and so is not.
pub fn is_written_out(func: &Func, value: Value) -> bool {
    let span = func.span(value);
    let Some(text) = func.quote(span).filter(|_| !span.is_from_macro()) else { return false };
    let is_operator =
        matches!(func.op(value), Op::Unary(_) | Op::Binary(_) | Op::Compare(_) | Op::Call(_));
    let is_part_of_user = func
        .users(value)
        .any(|user| func.span(user) == span && matches!(func.op(user), Op::PtrAdd | Op::Binary(_)));
    let is_a_name = |word: &str| word.starts_with(char::is_alphabetic) && word != "sizeof";
    let mut words = text.split(|c: char| !c.is_alphanumeric());
    is_operator && !is_part_of_user && words.any(is_a_name)
}

/// A constant as a program would spell it.
pub fn number(ty: Type, bits: u128) -> String {
    match ty {
        Type::I1 => (bits != 0).to_string(),
        Type::Ptr if bits == 0 => "null".to_string(),
        Type::F32 => format!("{:?}", f32::from_bits(bits as u32)),
        _ if ty.is_float() => {
            let double = eval(Op::Convert(Conversion::FloatToFloat), Type::F64, ty, &[bits]);
            format!("{:?}", f64::from_bits(double.unwrap_or_default() as u64))
        }
        _ if ty.is_int() => ty.signed(bits).to_string(),
        _ => format!("{bits:#x}"),
    }
}

/// Says that an instruction has only one result. The first test of a rotated loop often has, and so
/// has each turn of an unrolled one, but that is not true of what the programmer wrote.
pub fn always(func: &Func, value: Value, bits: u128) -> Remark {
    let message = format!("{} is always {}", expression(func, value), number(func.ty(value), bits));
    let remark = match func.copier_of(func.span(value)) {
        None => Remark::new(message),
        Some("inline" | "always-inline") => {
            Remark::new(format!("{message} in a copy that was inlined into `{}`", func.name))
        }
        Some(pass) => Remark::routine(format!("{message} in a copy that {pass} made")),
    };
    Remark { notable: remark.notable && is_written_out(func, value), ..remark }
}
