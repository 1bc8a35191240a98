//! The constant evaluator: an interpreter for the HIR that gives up at the first side effect.
//!
//! Array lengths, `case` labels, enumerators and static initializers all come here. It works on the
//! checked tree, where every conversion is explicit, so it knows none of C's typing rules, and
//! cannot disagree with the code that is generated for the same expression.
//!
//! Besides numbers it knows *addresses*: `&table[2].next` is "wherever the linker puts `table`,
//! plus 40". Such a value can be moved and stored, and little else.

pub mod float;
pub mod integer;
mod memory;
mod operator;

use glass_parser::ast;
use glass_source::{Diagnostic, Span};

use crate::checker::Checker;
use crate::hir::{Expr, ExprKind, LogicalOp, Target, UnaryOp};
use crate::types::{Type, TypeKind};

/// A scalar that is known before the program runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constant {
    /// An integer, or a pointer that was made from one.
    Integer(i128),
    Float(u128),
    Complex([u128; 2]),
    /// So many bytes past a target.
    Address(Target, i64),
}

/// A value, or the first part of the expression that has none yet.
pub type Evaluated<T = Constant> = Result<T, Span>;

/// Which objects an expression may read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reads {
    /// Only those declared `constexpr`, as ISO C has it.
    Constexpr,
    /// Any `const` object whose value is known, as GNU C allows in an initializer.
    ReadOnly,
}

/// Evaluates expressions.
pub struct Evaluator<'e, 'a> {
    checker: &'e Checker<'a>,
    reads: Reads,
}

impl Evaluator<'_, '_> {
    pub fn evaluate(&self, expr: &Expr) -> Evaluated {
        let value = match &expr.kind {
            ExprKind::Integer(value) => Some(Constant::Integer(*value)),
            ExprKind::Float(bits) => Some(Constant::Float(*bits)),
            ExprKind::Convert(from) => self.convert(self.evaluate(from)?, from.ty, expr.ty),
            ExprKind::Unary(UnaryOp::Not, operand) => Some((!self.holds(operand)?).into()),
            ExprKind::Unary(op, operand) => self.unary(*op, self.evaluate(operand)?, expr.ty),
            ExprKind::Binary(op, left, right) => {
                self.binary(*op, self.evaluate(left)?, self.evaluate(right)?, expr.ty)
            }
            ExprKind::Compare(comparison, left, right) => {
                self.compare(*comparison, self.evaluate(left)?, self.evaluate(right)?, left.ty)
            }
            ExprKind::Logical(LogicalOp::And, left, right) => {
                Some((self.holds(left)? && self.holds(right)?).into())
            }
            ExprKind::Logical(LogicalOp::Or, left, right) => {
                Some((self.holds(left)? || self.holds(right)?).into())
            }
            ExprKind::Conditional(condition, then, otherwise) => {
                Some(self.evaluate(if self.holds(condition)? { then } else { otherwise })?)
            }
            ExprKind::Builtin(builtin, arguments) => self.builtin(*builtin, arguments)?,
            _ => self.pointer_operation(expr)?,
        };
        value.ok_or(expr.span)
    }

    fn holds(&self, condition: &Expr) -> Evaluated<bool> {
        self.truth(self.evaluate(condition)?, condition.ty).ok_or(condition.span)
    }
}

impl From<bool> for Constant {
    fn from(holds: bool) -> Constant {
        Constant::Integer(holds.into())
    }
}

impl<'a> Checker<'a> {
    pub fn evaluator(&self, reads: Reads) -> Evaluator<'_, 'a> {
        Evaluator { checker: self, reads }
    }

    /// The value of `expr`, if it is a constant integer or pointer.
    pub fn known_integer(&self, expr: &Expr) -> Option<i128> {
        match self.evaluator(Reads::Constexpr).evaluate(expr) {
            Ok(Constant::Integer(value)) => Some(value),
            _ => None,
        }
    }

    /// `expr` as a literal, if its value is a known number.
    pub fn folded(&self, expr: Expr) -> Expr {
        match self.evaluator(Reads::Constexpr).evaluate(&expr) {
            Ok(Constant::Integer(value)) => Expr::integer(value, expr.ty, expr.span),
            Ok(Constant::Float(bits)) => Expr::new(ExprKind::Float(bits), expr.ty, expr.span),
            _ => expr,
        }
    }

    /// Whether `expr` is a constant integer zero, perhaps cast to `void *` (C17 6.3.2.3).
    pub fn is_null_pointer_constant(&self, expr: &Expr) -> bool {
        let could_be = match self.types.kind(expr.ty) {
            TypeKind::Pointer(pointee) => pointee.is_void() && pointee == pointee.unqualified(),
            _ => self.types.is_integer(expr.ty),
        };
        could_be && self.known_integer(expr) == Some(0)
    }

    /// Checks and evaluates `what`, which C requires to be an integer constant expression.
    pub fn integer_constant(&mut self, expr: &ast::Expr, what: &str) -> Option<(i128, Type)> {
        let errors = self.diagnostics.error_count();
        let value = self.value(expr);
        if !self.types.is_integer(value.ty) {
            self.wrong_type(expr.span, &format!("{what} must be an integer"), value.ty);
            return None;
        }
        match self.evaluator(Reads::Constexpr).evaluate(&value) {
            Ok(Constant::Integer(number)) => return Some((number, value.ty)),
            _ if self.diagnostics.error_count() > errors => {}
            other => self.not_constant(other.err().unwrap_or(expr.span), what),
        }
        None
    }

    pub fn not_constant(&mut self, culprit: Span, what: &str) {
        let error = Diagnostic::error(culprit, format!("{what} must be a constant"));
        self.report(error.with_caption("this has no value while the program is being compiled"));
    }
}
