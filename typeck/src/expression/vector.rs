//! The operators on GNU C's vectors, which work lane by lane.
//!
//! ```text
//! a * 2 < b      =>      compare less (a * splat(2), b)
//! ```
//!
//! Nothing is promoted, so lanes of `char` wrap at eight bits. A number stands for itself in every
//! lane. A comparison gives a *mask*, whose lanes have all their bits set where it holds.

use glass_parser::ast;
use glass_source::Span;

use crate::checker::Checker;
use crate::hir::{
    BinaryOp, Builtin, Comparison, Expr, ExprKind, Place, UnaryOp, Update, VectorOp, Yields,
};
use crate::types::{IntegerKind, Type, TypeKind};

impl Checker<'_> {
    pub(super) fn has_vector(&self, operands: &[Expr]) -> bool {
        operands.iter().any(|operand| self.types.is_vector(operand.ty))
    }

    /// Whether one vector converts to another without a cast: the lanes may differ only in sign.
    pub fn are_alike_vectors(&self, left: Type, right: Type) -> bool {
        let types = &self.types;
        let describe = |ty| {
            Some((types.is_integer(types.lane(ty)?), types.lane_count(ty), types.fixed_size(ty)))
        };
        describe(left).is_some() && describe(left) == describe(right)
    }

    pub(super) fn vector_arithmetic(
        &mut self,
        op: BinaryOp,
        operands: [Expr; 2],
        span: Span,
    ) -> Expr {
        let ty = self.working_vector(Some(op), operands.each_ref().map(|it| it.ty));
        match operands.map(|operand| self.as_vector(operand, ty)) {
            [Some(left), Some(right)] if self.check_operator(op, ty, span) => {
                left.binary(op, right).at(span)
            }
            _ => Expr::error(span),
        }
    }

    pub(super) fn vector_unary(&mut self, op: UnaryOp, operand: Expr, span: Span) -> Expr {
        if op == UnaryOp::Complement && !self.has_integer_lanes(operand.ty) {
            return self.wrong_type(span, "`~` needs integers", operand.ty);
        }
        operand.unary(op).at(span)
    }

    pub(super) fn vector_comparison(
        &mut self,
        comparison: Comparison,
        operands: [Expr; 2],
        span: Span,
    ) -> Expr {
        let ty = self.working_vector(None, operands.each_ref().map(|it| it.ty));
        let [Some(left), Some(right)] = operands.map(|operand| self.as_vector(operand, ty)) else {
            return Expr::error(span);
        };
        let count = self.types.lane_count(ty);
        let mask = self.integer_vector(self.types.fixed_size(ty) / u64::from(count), true, count);
        Expr::builtin(Builtin::Vector(VectorOp::Compare(comparison)), vec![left, right], mask, span)
    }

    /// `place op= value`
    pub(super) fn vector_update(
        &mut self,
        place: Place,
        op: BinaryOp,
        value: Expr,
        yields: Yields,
        span: Span,
    ) -> Expr {
        let ty = place.ty.unqualified();
        let working = self.working_vector(Some(op), [ty, value.ty]);
        let working = if self.are_alike_vectors(working, ty) { working } else { ty };
        match self.as_vector(value, working) {
            Some(operand) if self.check_operator(op, ty, span) => {
                let update = Update { place, op, operand, yields };
                Expr::new(ExprKind::Update(Box::new(update)), ty, span)
            }
            _ => Expr::error(span),
        }
    }

    /// `__builtin_convertvector(vector, type)` converts each lane, where a cast keeps the bits.
    pub(super) fn convert_vector(
        &mut self,
        vector: &ast::Expr,
        to: &ast::TypeName,
        span: Span,
    ) -> Expr {
        let vector = self.value(vector);
        let to = self.type_name(to).unqualified();
        if let Some(&misfit) = [vector.ty, to].iter().find(|&&it| !self.types.is_vector(it)) {
            return self.wrong_type(span, "`__builtin_convertvector` needs vectors", misfit);
        }
        if self.types.lane_count(vector.ty) != self.types.lane_count(to) {
            return self.invalid(span, "these vectors differ in their number of lanes");
        }
        Expr::builtin(Builtin::Vector(VectorOp::Convert), vec![vector], to, span)
    }

    /// The vector of `count` integers of `size` bytes.
    pub fn integer_vector(&mut self, size: u64, is_signed: bool, count: u32) -> Type {
        let kind = IntegerKind::of_size(size, is_signed).expect("a lane has an integer's size");
        self.types.intern(TypeKind::Vector(Type::integer(kind), count))
    }

    pub fn has_integer_lanes(&self, ty: Type) -> bool {
        self.types.lane(ty).is_some_and(|lane| self.types.is_integer(lane))
    }

    /// The type in which an operator works. Unsigned lanes prevail, but a shift's count has no say.
    fn working_vector(&self, op: Option<BinaryOp>, operands: [Type; 2]) -> Type {
        let shifts = matches!(op, Some(BinaryOp::ShiftLeft | BinaryOp::ShiftRight));
        let vectors = operands.into_iter().filter_map(|ty| Some((ty, self.types.lane(ty)?)));
        let chosen = vectors.min_by_key(|&(_, lane)| !shifts && self.types.is_signed(lane));
        chosen.expect("an operand is a vector").0
    }

    fn check_operator(&mut self, op: BinaryOp, ty: Type, span: Span) -> bool {
        use BinaryOp::{Add, Divide, Multiply, Subtract};
        let fits = matches!(op, Add | Subtract | Multiply | Divide) || self.has_integer_lanes(ty);
        if !fits {
            self.wrong_type(span, "this operator needs integers", ty);
        }
        fits
    }

    /// An operand as a value of the type `vector`, if it goes with that.
    fn as_vector(&mut self, operand: Expr, vector: Type) -> Option<Expr> {
        let lane = self.types.lane(vector)?;
        let span = operand.span;
        let is_real_float = |ty| matches!(self.types.kind(ty), TypeKind::Float(_));
        if self.are_alike_vectors(operand.ty, vector) {
            return Some(self.convert(operand, vector));
        }
        if self.types.is_integer(operand.ty) || is_real_float(operand.ty) && is_real_float(lane) {
            let number = self.convert(operand, lane);
            return Some(Expr::builtin(
                Builtin::Vector(VectorOp::Splat),
                vec![number],
                vector,
                span,
            ));
        }
        let rule = format!("this does not go with {}", self.types.describe(vector));
        self.wrong_type(span, &rule, operand.ty);
        None
    }
}
