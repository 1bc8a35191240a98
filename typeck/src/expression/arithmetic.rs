//! Arithmetic, and the type in which it happens (C17 6.3.1).
//!
//! A machine adds two numbers of one type, so C first brings the operands to a *common type*.
//! Anything narrower than `int` is *promoted* to `int`, and then the higher rank wins:
//!
//! ```text
//! char + char       int             unsigned + long    long, which holds every unsigned
//! int + unsigned    unsigned        long + float       float
//! ```
//!
//! The second line is why `-1 < 1u` is false.

use glass_parser::ast;
use glass_source::Span;

use crate::checker::Checker;
use crate::hir::{BinaryOp, Expr, ExprKind, UnaryOp};
use crate::types::{BitField, IntegerKind, Type, TypeKind};

impl Checker<'_> {
    /// `left op right`
    pub fn arithmetic(&mut self, op: BinaryOp, [left, right]: [Expr; 2], span: Span) -> Expr {
        match (op, self.types.is_pointer(left.ty), self.types.is_pointer(right.ty)) {
            (BinaryOp::Add | BinaryOp::Subtract, true, false) => self.offset(left, op, right),
            (BinaryOp::Add, false, true) => self.offset(right, op, left),
            (BinaryOp::Subtract, true, true) => self.distance(left, right, span),
            _ => {
                let left_type = self.promoted_type(&left);
                let right = self.right_operand(op, (left_type, left.span), right, span);
                let left = self.convert(left, right.ty);
                self.warn_about_overflow(op, &left, &right, span);
                left.binary(op, right)
            }
        }
    }

    /// Converts `right` to the type in which `left op right` is computed.
    pub(super) fn right_operand(
        &mut self,
        op: BinaryOp,
        left: (Type, Span),
        right: Expr,
        span: Span,
    ) -> Expr {
        use BinaryOp::*;
        let (left_type, right_type) = (left.0, self.promoted_type(&right));
        let (fits, rule): (fn(_, _) -> _, _) = match op {
            Add | Subtract | Multiply | Divide => {
                (crate::types::Types::is_arithmetic, "this operator needs two numbers")
            }
            _ => (crate::types::Types::is_integer, "this operator needs two integers"),
        };
        if !fits(&self.types, left_type) || !fits(&self.types, right_type) {
            return self.wrong_operands(rule, [left, (right.ty, right.span)], span);
        }
        let ty = match op {
            ShiftLeft | ShiftRight => left_type,
            _ => self.common_type(left_type, right_type),
        };
        self.warn_about_right_operand(op, ty, &right);
        self.convert(right, ty)
    }

    /// The *usual arithmetic conversions*, for two promoted types.
    pub fn common_type(&mut self, left: Type, right: Type) -> Type {
        let is_complex = self.types.is_complex(left) || self.types.is_complex(right);
        if let Some(kind) = self.types.as_floating(left).max(self.types.as_floating(right)) {
            return if is_complex {
                self.types.intern(TypeKind::Complex(kind))
            } else {
                Type::float(kind)
            };
        }
        let (Some(a), Some(b)) = (self.types.as_integer(left), self.types.as_integer(right)) else {
            return Type::ERROR;
        };
        let (lower, higher) = (a.min(b), a.max(b));
        let holds_lower = lower.is_signed() || higher.size() > lower.size();
        match holds_lower {
            true if higher == a => left,
            true => right,
            false => Type::integer(higher.to_unsigned()),
        }
    }

    /// The *integer promotions*. A bit-field goes by its width: `unsigned x : 3` becomes an `int`.
    pub fn promotion(&self, ty: Type, bits: Option<BitField>) -> Type {
        let Some(kind) = self.types.as_integer(ty) else { return ty.unqualified() };
        match bits.map_or(kind.width(), |bits| bits.width.into()) {
            ..32 => Type::INT,
            32 if kind.size() > 4 && kind.is_signed() => Type::INT,
            32 if kind.size() > 4 => Type::UNSIGNED,
            _ if matches!(self.types.kind(ty), TypeKind::Enum(_)) => Type::integer(kind),
            _ => ty.unqualified(),
        }
    }

    pub fn promoted_type(&self, value: &Expr) -> Type {
        self.promotion(value.ty, value.bit_field())
    }

    pub fn promote(&mut self, value: Expr) -> Expr {
        let ty = self.promoted_type(&value);
        self.convert(value, ty)
    }

    /// Converts two numbers to their common type.
    pub fn balance(&mut self, [left, right]: [Expr; 2]) -> [Expr; 2] {
        let ty = self.common_type(self.promoted_type(&left), self.promoted_type(&right));
        [self.convert(left, ty), self.convert(right, ty)]
    }

    /// `+x`, `-x` or `~x`
    pub(super) fn unary_arithmetic(
        &mut self,
        op: ast::UnaryOp,
        operand: &ast::Expr,
        span: Span,
    ) -> Expr {
        let value = self.value(operand);
        let value = self.promote(value);
        let is_vector = self.types.is_vector(value.ty);
        let result = match op {
            ast::UnaryOp::Plus if is_vector => value,
            ast::UnaryOp::Negate if is_vector => self.vector_unary(UnaryOp::Negate, value, span),
            _ if is_vector => self.vector_unary(UnaryOp::Complement, value, span),
            ast::UnaryOp::Complement
                if self.types.is_integer(value.ty) || self.types.is_complex(value.ty) =>
            {
                value.unary(UnaryOp::Complement)
            }
            ast::UnaryOp::Complement => {
                self.wrong_type(operand.span, "`~` needs an integer", value.ty)
            }
            _ if !self.types.is_arithmetic(value.ty) => self.wrong_type(
                operand.span,
                &format!("`{}` needs a number", op.spelling()),
                value.ty,
            ),
            ast::UnaryOp::Negate => value.unary(UnaryOp::Negate),
            _ => value,
        };
        self.simplified(result.at(span))
    }

    /// `pointer + count` or `pointer - count`
    pub(super) fn offset(&mut self, pointer: Expr, op: BinaryOp, count: Expr) -> Expr {
        let (ty, span) = (pointer.ty, pointer.span);
        let count = self.step_count((ty, span), op, count);
        match count.ty.is_error() {
            true => count,
            false => Expr::new(ExprKind::Offset(Box::new(pointer), Box::new(count)), ty, span),
        }
    }

    /// How many elements forward `pointer op count` moves, as a `long`.
    pub(super) fn step_count(&mut self, pointer: (Type, Span), op: BinaryOp, count: Expr) -> Expr {
        if !self.types.is_integer(count.ty) {
            return self.wrong_type(
                count.span,
                "a pointer or an index moves by an integer",
                count.ty,
            );
        }
        self.require_stride(pointer.0, pointer.1);
        let count = self.convert(count, Type::integer(IntegerKind::Long));
        if op == BinaryOp::Subtract { self.simplified(count.unary(UnaryOp::Negate)) } else { count }
    }

    /// `end - start`
    fn distance(&mut self, end: Expr, start: Expr, span: Span) -> Expr {
        if !self.have_compatible_targets(end.ty, start.ty) {
            let operands = [(end.ty, end.span), (start.ty, start.span)];
            return self.wrong_operands(
                "only pointers to the same type can be subtracted",
                operands,
                span,
            );
        }
        self.require_stride(end.ty, end.span);
        Expr::new(ExprKind::Distance(Box::new(end), Box::new(start)), Type::LONG, span)
    }

    /// Arithmetic on a pointer needs the size of what it points to.
    fn require_stride(&mut self, pointer: Type, span: Span) {
        match self.types.pointee(pointer) {
            Some(target) if target.is_void() || self.types.is_function(target) => {
                self.extension(span, "arithmetic on a pointer to `void` or to a function");
            }
            Some(target) => _ = self.require_complete(target, span, "what this points to"),
            None => {}
        }
    }
}
