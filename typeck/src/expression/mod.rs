//! Expressions: check the operands, then apply the operator's rule to their types.
//!
//! An expression gives an [`Operand`]: a place, such as `x` or `*p`, or a value, such as `x + 1`.
//! A few operators want the place itself: `&`, `sizeof`, `.` and the left side of `=`. For all the
//! others it *decays* into a value (C17 6.3.2.1):
//!
//! | The place holds | Its value is |
//! |---|---|
//! | an array | the address of its first element |
//! | a function | its address |
//! | anything else | what is stored there |

mod arithmetic;
mod assignment;
mod call;
mod comparison;
mod conditional;
mod conversion;
mod literal;
mod name;
mod place;
mod query;
mod vector;

pub use conversion::Purpose;

use glass_parser::ast::{self, BinaryOp, ExprKind as Syntax, UnaryOp};
use glass_source::Span;

use crate::checker::Checker;
use crate::hir::{self, ComplexPart, Expr, ExprKind, Place, Yields};
use crate::types::{Type, TypeKind};

/// A checked expression that has not decayed yet.
pub enum Operand {
    Place(Place),
    Value(Expr),
}

impl Operand {
    pub fn ty(&self) -> Type {
        match self {
            Operand::Place(place) => place.ty,
            Operand::Value(value) => value.ty,
        }
    }
}

impl From<Place> for Operand {
    fn from(place: Place) -> Operand {
        Operand::Place(place)
    }
}

impl From<Expr> for Operand {
    fn from(value: Expr) -> Operand {
        Operand::Value(value)
    }
}

impl Checker<'_> {
    /// Checks an expression whose value is wanted.
    pub fn value(&mut self, expr: &ast::Expr) -> Expr {
        let operand = self.operand(expr);
        self.decay(operand)
    }

    /// Checks an expression, which may turn out to be a place.
    pub fn operand(&mut self, expr: &ast::Expr) -> Operand {
        let span = expr.span;
        Operand::Value(match &expr.kind {
            Syntax::Name(name) => return self.name(*name),
            Syntax::String(literal) => return self.string_literal(literal).into(),
            Syntax::Parenthesized(inner) => return self.operand(inner),
            Syntax::Unary(op, operand) => return self.unary(*op, operand, span),
            Syntax::Index(array, index) => return self.index(array, index, span),
            Syntax::Member(record, name) => return self.dot(record, *name, span),
            Syntax::Arrow(pointer, name) => return self.arrow(pointer, *name, span),
            Syntax::CompoundLiteral(ty, list) => return self.compound_literal(ty, list, span),
            Syntax::Generic(control, choices) => return self.generic(control, choices),
            Syntax::Call(callee, arguments) => return self.call(callee, arguments, span),
            Syntax::Number(token) => self.number(token),
            Syntax::Character(token) => self.character(token),
            Syntax::Bool(value) => Expr::integer(*value, Type::BOOL, span),
            Syntax::Nullptr => Expr::integer(0, self.types.void_pointer(), span),
            Syntax::Binary { op, left, right, .. } => self.binary(*op, left, right, span),
            Syntax::Assign { op, target, value, .. } => self.assignment(*op, target, value, span),
            Syntax::Conditional { condition, then, otherwise } => {
                self.conditional(condition, then.as_deref(), otherwise, span)
            }
            Syntax::Comma(first, second) => self.effect(first).then(self.value(second)).at(span),
            Syntax::Cast(ty, operand) => self.cast(ty, operand, span),
            Syntax::Sizeof(operand) => self.size_query(operand, span),
            Syntax::Alignof(operand) => self.alignment_query(operand, span),
            Syntax::Statements(block) => self.statement_expression(block, span),
            Syntax::LabelAddress(name) => self.label_address(*name, span),
            Syntax::VaArg(list, ty) => self.next_argument(list, ty, span),
            Syntax::ConvertVector(vector, ty) => self.convert_vector(vector, ty, span),
            Syntax::Offsetof(ty, path) => self.offset_query(ty, path, span),
            Syntax::TypesCompatible(left, right) => self.compatibility_query(left, right, span),
        })
    }

    /// The value that an operand stands for.
    pub fn decay(&mut self, operand: Operand) -> Expr {
        let place = match operand {
            Operand::Value(value) => return value,
            Operand::Place(place) => place,
        };
        match self.types.kind(place.ty) {
            TypeKind::Array(element, _) => self.address_as(place, element),
            TypeKind::Function(_) => self.address(place),
            TypeKind::Void => place.load(),
            _ if !self.require_complete(place.ty, place.span, "this") => Expr::error(place.span),
            _ if self.needs_lock(place.ty) => self.locked_load(place),
            _ => place.load(),
        }
    }

    /// Checks an expression whose value is dropped.
    pub fn effect(&mut self, expr: &ast::Expr) -> Expr {
        let value = self.value(expr);
        if let ExprKind::Assign(place, _) = &value.kind
            && let Some(local) = place.root_local()
        {
            self.frame.usage[local].assignments += 1;
        }
        self.warn_about_dropped_value(&value);
        value
    }

    /// Checks an expression that is compared with zero.
    pub fn condition(&mut self, expr: &ast::Expr) -> Expr {
        self.warn_about_assignment_as_condition(expr);
        let value = self.value(expr);
        match self.types.is_scalar(value.ty) {
            true => value,
            false => {
                self.wrong_type(expr.span, "a condition must be a number or a pointer", value.ty)
            }
        }
    }

    fn unary(&mut self, op: UnaryOp, operand: &ast::Expr, span: Span) -> Operand {
        use hir::BinaryOp::{Add, Subtract};
        Operand::Value(match op {
            UnaryOp::Dereference => {
                let pointer = self.value(operand);
                return self.dereference(pointer, span);
            }
            UnaryOp::Real => return self.complex_part(operand, ComplexPart::Real, span),
            UnaryOp::Imaginary => return self.complex_part(operand, ComplexPart::Imaginary, span),
            UnaryOp::AddressOf => self.address_of(operand, span),
            UnaryOp::PreIncrement => self.increment(operand, Add, Yields::New, span),
            UnaryOp::PreDecrement => self.increment(operand, Subtract, Yields::New, span),
            UnaryOp::PostIncrement => self.increment(operand, Add, Yields::Old, span),
            UnaryOp::PostDecrement => self.increment(operand, Subtract, Yields::Old, span),
            UnaryOp::Plus | UnaryOp::Negate | UnaryOp::Complement => {
                self.unary_arithmetic(op, operand, span)
            }
            UnaryOp::Not => {
                let negated = self.condition(operand).unary(hir::UnaryOp::Not);
                self.simplified(negated.at(span))
            }
        })
    }

    fn binary(&mut self, op: BinaryOp, left: &ast::Expr, right: &ast::Expr, span: Span) -> Expr {
        self.warn_about_precedence(op, left, right);
        let result = match Operator::from(op) {
            Operator::Logical(op) => {
                let (left, goes_on_if) = (self.condition(left), op == hir::LogicalOp::And);
                let right = self.guarded_by(&left, goes_on_if, |it| it.condition(right));
                left.logical(op, right)
            }
            Operator::Comparison(comparison) => {
                let operands = [self.value(left), self.value(right)];
                match self.has_vector(&operands) {
                    true => self.vector_comparison(comparison, operands, span),
                    false => self.comparison(comparison, operands, span),
                }
            }
            Operator::Arithmetic(op) => {
                let operands = [self.value(left), self.value(right)];
                match self.has_vector(&operands) {
                    true => self.vector_arithmetic(op, operands, span),
                    false => self.arithmetic(op, operands, span),
                }
            }
        };
        self.simplified(result.at(span))
    }

    /// Reports that no rule of a binary operator fits its operands.
    fn wrong_operands(&mut self, rule: &str, operands: [(Type, Span); 2], span: Span) -> Expr {
        if !operands.iter().any(|(ty, _)| ty.is_error()) {
            let error = operands.iter().fold(
                glass_source::Diagnostic::error(span, rule),
                |error, (ty, span)| {
                    error.with_label(*span, format!("this has type {}", self.types.describe(*ty)))
                },
            );
            self.report(error);
        }
        Expr::error(span)
    }

    /// An operation on literals alone is replaced by its value. As this happens from the leaves up,
    /// `sizeof(int) * 8 - 1` reaches the later stages as one number.
    pub fn simplified(&self, expr: Expr) -> Expr {
        let mut is_constant = true;
        hir::Node::Expr(&expr).for_each_child(&mut |child| {
            is_constant &= matches!(
                child,
                hir::Node::Expr(Expr { kind: ExprKind::Integer(_) | ExprKind::Float(_), .. })
            );
        });
        if is_constant { self.folded(expr) } else { expr }
    }
}

/// The binary operators, sorted by the kind of rule that they follow.
enum Operator {
    Arithmetic(hir::BinaryOp),
    Comparison(hir::Comparison),
    Logical(hir::LogicalOp),
}

impl From<BinaryOp> for Operator {
    fn from(op: BinaryOp) -> Operator {
        use Operator::{Arithmetic, Comparison, Logical};
        match op {
            BinaryOp::Multiply => Arithmetic(hir::BinaryOp::Multiply),
            BinaryOp::Divide => Arithmetic(hir::BinaryOp::Divide),
            BinaryOp::Remainder => Arithmetic(hir::BinaryOp::Remainder),
            BinaryOp::Add => Arithmetic(hir::BinaryOp::Add),
            BinaryOp::Subtract => Arithmetic(hir::BinaryOp::Subtract),
            BinaryOp::ShiftLeft => Arithmetic(hir::BinaryOp::ShiftLeft),
            BinaryOp::ShiftRight => Arithmetic(hir::BinaryOp::ShiftRight),
            BinaryOp::BitAnd => Arithmetic(hir::BinaryOp::And),
            BinaryOp::BitXor => Arithmetic(hir::BinaryOp::Xor),
            BinaryOp::BitOr => Arithmetic(hir::BinaryOp::Or),
            BinaryOp::Less => Comparison(hir::Comparison::Less),
            BinaryOp::Greater => Comparison(hir::Comparison::Greater),
            BinaryOp::LessEqual => Comparison(hir::Comparison::LessEqual),
            BinaryOp::GreaterEqual => Comparison(hir::Comparison::GreaterEqual),
            BinaryOp::Equal => Comparison(hir::Comparison::Equal),
            BinaryOp::NotEqual => Comparison(hir::Comparison::NotEqual),
            BinaryOp::LogicalAnd => Logical(hir::LogicalOp::And),
            BinaryOp::LogicalOr => Logical(hir::LogicalOp::Or),
        }
    }
}
