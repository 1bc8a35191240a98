//! Arithmetic on numbers and pointers.
//!
//! In C the type says whether an operation is signed, and in the IR the operator does: `/` becomes
//! `sdiv`, `udiv` or `fdiv`. Signed overflow is undefined in C while the IR's integers wrap, so a
//! signed operation carries the flag `nsw`, the promise that it does not.

use glass_source::Span;
use glass_ssa::{BinaryOp, Conversion, Flags, Type, UnaryOp, Value};
use glass_typeck::hir::{self, Expr};
use glass_typeck::types::Type as CType;

use crate::expression::Rvalue;
use crate::function::Lowering;

impl<'a> Lowering<'a, '_> {
    /// `left op right`, all of type `ty`.
    pub fn arithmetic(
        &mut self,
        op: hir::BinaryOp,
        ty: CType,
        left: Rvalue,
        right: Rvalue,
        span: Span,
    ) -> Rvalue {
        if self.types.is_complex(ty) {
            return Rvalue::Complex(self.complex_arithmetic(op, ty, left, right, span));
        }
        let op = match self.types.as_integer(self.types.lane(ty).unwrap_or(ty)) {
            Some(kind) => integer_operator(op, kind.is_signed()),
            None => float_operator(op),
        };
        let can_overflow = matches!(op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul);
        let flags = if can_overflow { self.overflow_promise(ty) } else { Flags::NONE };
        Rvalue::Scalar(self.at(span).binary_with(op, flags, left.scalar(), right.scalar()))
    }

    /// `-operand` or `~operand`.
    pub fn unary(&mut self, op: hir::UnaryOp, operand: &'a Expr, span: Span) -> Rvalue {
        let negates = op == hir::UnaryOp::Negate;
        let value = match self.value(operand) {
            Rvalue::Complex([real, imaginary]) => {
                let real = if negates { self.at(span).unary(UnaryOp::FNeg, real) } else { real };
                return Rvalue::Complex([real, self.at(span).unary(UnaryOp::FNeg, imaginary)]);
            }
            value => value.scalar(),
        };
        let (op, flags) = match negates {
            false => (UnaryOp::Not, Flags::NONE),
            true if self.func.ty(value).lane().is_float() => (UnaryOp::FNeg, Flags::NONE),
            true => (UnaryOp::Neg, self.overflow_promise(operand.ty)),
        };
        let result = self.at(span).unary(op, value);
        self.func.set_flags(result, flags);
        Rvalue::Scalar(result)
    }

    /// The address `count` elements past `pointer`.
    pub fn step(&mut self, pointer: Value, count: Value, element: CType, span: Span) -> Value {
        let size = self.size_of(element, span);
        let flags = self.overflow_promise(CType::LONG);
        let bytes = match (self.func.as_int(count), self.func.as_int(size)) {
            (Some(count), Some(size)) => return self.at(span).offset(pointer, count * size),
            (_, Some(1)) => count,
            _ => self.at(span).binary_with(BinaryOp::Mul, flags, count, size),
        };
        self.at(span).ptr_add(pointer, bytes)
    }

    /// `end - start`. Both point into one array, so the division leaves no remainder.
    pub fn distance(&mut self, end: &'a Expr, start: &'a Expr, span: Span) -> Value {
        let [high, low] = [end, start].map(|pointer| {
            let pointer = self.scalar(pointer);
            self.at(span).convert(Conversion::Bitcast, Type::I64, pointer)
        });
        let bytes = self.at(span).binary(BinaryOp::Sub, high, low);
        let size = self.size_of(self.pointee(end.ty), span);
        match self.func.as_int(size) {
            Some(0 | 1) => bytes,
            _ => self.at(span).binary_with(BinaryOp::SDiv, Flags::EXACT, bytes, size),
        }
    }

    pub fn pointee(&self, pointer: CType) -> CType {
        self.types.pointee(pointer).expect("the checker allows only a pointer here")
    }

    fn overflow_promise(&self, ty: CType) -> Flags {
        let is_undefined = self.types.is_signed(ty) && !self.context.options.signed_wraps;
        if is_undefined { Flags::NO_SIGNED_WRAP } else { Flags::NONE }
    }
}

pub fn integer_operator(op: hir::BinaryOp, is_signed: bool) -> BinaryOp {
    let by_sign = |signed, unsigned| if is_signed { signed } else { unsigned };
    match op {
        hir::BinaryOp::Add => BinaryOp::Add,
        hir::BinaryOp::Subtract => BinaryOp::Sub,
        hir::BinaryOp::Multiply => BinaryOp::Mul,
        hir::BinaryOp::Divide => by_sign(BinaryOp::SDiv, BinaryOp::UDiv),
        hir::BinaryOp::Remainder => by_sign(BinaryOp::SRem, BinaryOp::URem),
        hir::BinaryOp::ShiftLeft => BinaryOp::Shl,
        hir::BinaryOp::ShiftRight => by_sign(BinaryOp::AShr, BinaryOp::LShr),
        hir::BinaryOp::And => BinaryOp::And,
        hir::BinaryOp::Or => BinaryOp::Or,
        hir::BinaryOp::Xor => BinaryOp::Xor,
    }
}

pub fn float_operator(op: hir::BinaryOp) -> BinaryOp {
    match op {
        hir::BinaryOp::Add => BinaryOp::FAdd,
        hir::BinaryOp::Subtract => BinaryOp::FSub,
        hir::BinaryOp::Multiply => BinaryOp::FMul,
        hir::BinaryOp::Divide => BinaryOp::FDiv,
        _ => panic!("the checker allows {op:?} only on integers"),
    }
}
