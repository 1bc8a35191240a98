//! `__builtin_vector_min` and its kin: the IR's operations on vectors that C has no operator for.
//!
//! They are glasscc's own, and work on vectors of any length. Most intrinsics are one of them.

use super::Call;
use crate::checker::Checker;
use crate::expression::Purpose;
use crate::hir::{Builtin, Expr, VectorOp};
use crate::types::{Qualifiers, Type};

/// The lanes that an operation works on.
#[derive(Clone, Copy)]
enum Lanes {
    Any,
    Floats,
    Integers,
    Signed,
    Unsigned,
}

/// A builtin: its operation, its lanes, and the number of its vector arguments.
#[derive(Clone, Copy)]
pub(super) struct Operation {
    op: VectorOp,
    lanes: Lanes,
    vectors: usize,
}

pub(super) fn recognize(name: &str) -> Option<Operation> {
    let (op, lanes, vectors) = match name.strip_prefix("vector_")? {
        "splat" => (VectorOp::Splat, Lanes::Any, 1),
        "min" => (VectorOp::Min, Lanes::Any, 2),
        "max" => (VectorOp::Max, Lanes::Any, 2),
        "add_saturating" => (VectorOp::AddSaturating, Lanes::Integers, 2),
        "subtract_saturating" => (VectorOp::SubtractSaturating, Lanes::Integers, 2),
        "average" => (VectorOp::Average, Lanes::Unsigned, 2),
        "multiply_high" => (VectorOp::MultiplyHigh, Lanes::Integers, 2),
        "abs" => (VectorOp::Abs, Lanes::Signed, 1),
        "sqrt" => (VectorOp::Sqrt, Lanes::Floats, 1),
        "narrow_signed" | "narrow_unsigned" => (VectorOp::Narrow, Lanes::Signed, 1),
        "dot" => (VectorOp::Dot, Lanes::Signed, 2),
        "sum_differences" => (VectorOp::SumDifferences, Lanes::Unsigned, 2),
        "sign_bits" => (VectorOp::SignBits, Lanes::Any, 1),
        "blend" => (VectorOp::Blend, Lanes::Integers, 3),
        "load_masked" => (VectorOp::LoadMasked, Lanes::Integers, 1),
        "store_masked" => (VectorOp::StoreMasked, Lanes::Integers, 2),
        _ => return None,
    };
    Some(Operation { op, lanes, vectors })
}

impl Checker<'_> {
    pub(super) fn vector_builtin(&mut self, operation: Operation, call: Call) -> Option<Expr> {
        let Operation { op, lanes, vectors } = operation;
        if op == VectorOp::Splat {
            return self.splat_like(call);
        }
        let pointers = usize::from(matches!(op, VectorOp::LoadMasked | VectorOp::StoreMasked));
        let written = self.counted(call, pointers + vectors)?;
        let values: Vec<Expr> = written.iter().map(|argument| self.value(argument)).collect();

        let Expr { ty: vector, span, .. } = values[pointers];
        let fits = self.has_lanes(vector, lanes);
        let Some(result) = self.vector_result(op, vector, call).filter(|_| fits) else {
            self.wrong_type(span, &format!("`{}` does not work on this", call.name.symbol), vector);
            return None;
        };
        let memory = self.types.qualified(Type::VOID, Qualifiers::CONST);
        let pointer = self.types.pointer_to(memory);
        let mut arguments = Vec::new();
        for (position, value) in values.into_iter().enumerate() {
            let ty = if position < pointers { pointer } else { vector };
            arguments.push(self.coerce(value, ty, Purpose::Argument(position + 1)));
        }
        Some(Expr::builtin(Builtin::Vector(op), arguments, result, call.span))
    }

    /// `__builtin_vector_splat(vector, number)` takes only the type of its first argument.
    fn splat_like(&mut self, call: Call) -> Option<Expr> {
        let [model, number] = self.values(call)?;
        let Some(lane) = self.types.lane(model.ty) else {
            self.wrong_type(model.span, "this must be a vector", model.ty);
            return None;
        };
        let number = self.coerce(number, lane, Purpose::Argument(2));
        Some(Expr::builtin(Builtin::Vector(VectorOp::Splat), vec![number], model.ty, call.span))
    }

    fn has_lanes(&self, vector: Type, lanes: Lanes) -> bool {
        let types = &self.types;
        types.lane(vector).is_some_and(|lane| match lanes {
            Lanes::Any => true,
            Lanes::Floats => !types.is_integer(lane),
            Lanes::Integers => types.is_integer(lane),
            Lanes::Signed => types.is_integer(lane) && types.is_signed(lane),
            Lanes::Unsigned => types.is_integer(lane) && !types.is_signed(lane),
        })
    }

    /// The type of the result, unless the lanes are of the wrong size or number.
    fn vector_result(&mut self, op: VectorOp, vector: Type, call: Call) -> Option<Type> {
        let size = self.types.fixed_size(self.types.lane(vector)?);
        let count = self.types.lane_count(vector);
        Some(match op {
            VectorOp::Narrow if size > 1 => {
                let is_signed = call.name.symbol.as_str().ends_with("_signed");
                self.integer_vector(size / 2, is_signed, count)
            }
            VectorOp::Dot if size == 2 && count >= 2 => self.integer_vector(4, true, count / 2),
            VectorOp::SumDifferences if size == 1 && count >= 8 => {
                self.integer_vector(8, true, count / 8)
            }
            VectorOp::SignBits if count <= 64 => Type::SIZE,
            VectorOp::Narrow | VectorOp::Dot | VectorOp::SumDifferences | VectorOp::SignBits => {
                return None;
            }
            VectorOp::StoreMasked => Type::VOID,
            _ => vector,
        })
    }
}
