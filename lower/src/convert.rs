//! Conversions between scalar types (C17 6.3).
//!
//! The *source* decides how an integer widens: `(unsigned long)-1` is all ones, because `-1` is
//! signed. Converting to `_Bool` is no truncation but a comparison with zero: `(_Bool)256` is 1.

use glass_source::Span;
use glass_ssa::{Conversion, Type, Value};
use glass_typeck::hir::Expr;
use glass_typeck::types::{IntegerKind, Type as CType, TypeKind};

use crate::expression::Rvalue;
use crate::function::Lowering;

impl<'a> Lowering<'a, '_> {
    /// `(to)operand`
    pub fn conversion(&mut self, operand: &'a Expr, to: CType, span: Span) -> Rvalue {
        if to.is_void() {
            self.discard(operand);
            return Rvalue::Void;
        }
        if self.is_bool(to) {
            let truth = self.truth(operand);
            return Rvalue::Scalar(self.truth_as(to, truth, span));
        }
        let value = self.value(operand);
        self.convert(value, operand.ty, to, span)
    }

    /// Converts a value that has been computed already.
    pub fn convert(&mut self, value: Rvalue, from: CType, to: CType, span: Span) -> Rvalue {
        let (real_from, real_to) = (self.real_type(from), self.real_type(to));
        let real = |this: &mut Self, part| this.convert_real(part, real_from, real_to, span);
        match value {
            _ if to.is_void() => Rvalue::Void,
            _ if from.same_shape(to) => value,
            _ if self.is_bool(to) => {
                let truth = self.is_nonzero(value, span);
                Rvalue::Scalar(self.truth_as(to, truth, span))
            }
            Rvalue::Complex(parts) if self.types.is_complex(to) => {
                Rvalue::Complex(parts.map(|part| real(self, part)))
            }
            Rvalue::Scalar(value) if self.types.is_complex(to) => {
                Rvalue::Complex([real(self, value), self.func.constant(self.ir_type(real_to), 0)])
            }
            Rvalue::Scalar(value) | Rvalue::Complex([value, _]) => {
                Rvalue::Scalar(real(self, value))
            }
            Rvalue::Void | Rvalue::Aggregate(_) => value,
        }
    }

    fn convert_real(&mut self, value: Value, from: CType, to: CType, span: Span) -> Value {
        let (source, target) = (self.func.ty(value), self.ir_type(to));
        if source != target && (source.is_vector() || target.is_vector()) {
            return self.at(span).convert(Conversion::Bitcast, target, value);
        }
        self.convert_lanes(value, from, to, span)
    }

    /// Converts a real number or a pointer, or each lane of a vector.
    pub fn convert_lanes(&mut self, value: Value, from: CType, to: CType, span: Span) -> Value {
        use Conversion::*;
        let (source, target) = (self.func.ty(value), self.ir_type(to));
        let (from_signed, to_signed) = (self.has_signed_lanes(from), self.has_signed_lanes(to));
        let extend = if from_signed { SignExtend } else { ZeroExtend };
        let mut b = self.at(span);
        match (source.lane().is_float(), target.lane().is_float()) {
            _ if source == target => value,
            (true, true) => b.convert(FloatToFloat, target, value),
            (true, false) if to_signed => b.convert(FloatToSigned, target, value),
            (true, false) => b.convert(FloatToUnsigned, target, value),
            (false, true) if from_signed => b.convert(SignedToFloat, target, value),
            (false, true) => b.convert(UnsignedToFloat, target, value),
            _ if source == Type::Ptr => {
                let address = b.convert(Bitcast, Type::I64, value);
                b.resize(SignExtend, target, address)
            }
            _ if target == Type::Ptr => {
                let address = b.resize(extend, Type::I64, value);
                b.convert(Bitcast, Type::Ptr, address)
            }
            _ if source.bits() > target.bits() => b.convert(Truncate, target, value),
            _ => b.convert(extend, target, value),
        }
    }

    /// The type of each half of a complex number. Any other type is its own.
    pub fn real_type(&self, ty: CType) -> CType {
        if let TypeKind::Complex(kind) = self.types.kind(ty) { CType::float(kind) } else { ty }
    }

    pub fn is_bool(&self, ty: CType) -> bool {
        self.types.as_integer(ty) == Some(IntegerKind::Bool)
    }
}
