//! The operators on GNU C's vectors, which are written out lane by lane.
//!
//! ```text
//! a + b      =>      (vector){ a[0] + b[0], a[1] + b[1], … }
//! ```
//!
//! So later stages only ever move a vector about. A program that wants the machine's own vector
//! instructions gets them from `<emmintrin.h>`.

use glass_source::Span;

use crate::checker::Checker;
use crate::hir::{BinaryOp, Comparison, Expr, Initializer, Place, PlaceKind, Store, UnaryOp};
use crate::types::{IntegerKind, Type, TypeKind, VECTOR_SIZE};

impl Checker<'_> {
    pub(super) fn has_vector(&self, operands: &[Expr]) -> bool {
        operands.iter().any(|operand| self.types.is_vector(operand.ty))
    }

    /// Whether one vector converts to another without a cast: the lanes may differ only in sign.
    pub(super) fn are_alike_vectors(&self, left: Type, right: Type) -> bool {
        let describe = |ty| {
            self.types
                .lane(ty)
                .map(|lane| (self.types.is_integer(lane), self.types.fixed_size(lane)))
        };
        describe(left).is_some() && describe(left) == describe(right)
    }

    /// Lanes wrap around, as they do in the machine.
    pub(super) fn vector_arithmetic(
        &mut self,
        op: BinaryOp,
        operands: [Expr; 2],
        span: Span,
    ) -> Expr {
        use BinaryOp::{Add, Multiply, ShiftLeft, Subtract};
        self.lane_by_lane(operands, span, |it, [left, right]| {
            let (lane, may_overflow) =
                (left.ty, matches!(op, Add | Subtract | Multiply | ShiftLeft));
            let working = if may_overflow && it.types.is_integer(lane) { Type::SIZE } else { lane };
            let result = it.arithmetic(op, [it.convert(left, working), right], span);
            it.convert(result, lane)
        })
    }

    pub(super) fn vector_unary(&mut self, op: UnaryOp, operand: Expr, span: Span) -> Expr {
        self.lane_by_lane([operand], span, |it, [value]| {
            let lane = value.ty;
            match it.types.is_integer(lane) {
                true => it.convert(it.convert(value, Type::SIZE).unary(op), lane),
                false if op == UnaryOp::Negate => value.unary(op),
                false => it.wrong_type(span, "`~` needs integers", lane),
            }
        })
    }

    /// A lane of the result has all its bits set where the comparison holds.
    pub(super) fn vector_comparison(
        &mut self,
        comparison: Comparison,
        operands: [Expr; 2],
        span: Span,
    ) -> Expr {
        self.lane_by_lane(operands, span, |it, [left, right]| {
            let mask = IntegerKind::of_size(it.types.fixed_size(left.ty), true);
            let [left, right] = it.balance([left, right]);
            it.convert(
                left.compare(comparison, right).unary(UnaryOp::Negate),
                mask.map_or(Type::ERROR, Type::integer),
            )
        })
    }

    /// `place op= value`
    pub(super) fn vector_update(
        &mut self,
        place: Place,
        op: BinaryOp,
        value: Expr,
        span: Span,
    ) -> Expr {
        self.with_prelude(|it| {
            let (ty, address) = (place.ty, it.address(place));
            let place = it.share(address).pointee(ty);
            let new = it.vector_arithmetic(op, [place.clone().load(), value], span);
            place.assign(it.convert(new, ty))
        })
    }

    /// The vector of what `compute` gives for each lane. A number stands for itself in every lane.
    fn lane_by_lane<const N: usize>(
        &mut self,
        operands: [Expr; N],
        span: Span,
        compute: impl Fn(&mut Self, [Expr; N]) -> Expr,
    ) -> Expr {
        let vectors = operands.iter().filter_map(|it| Some((it.ty, self.types.lane(it.ty)?)));
        let (vector, lane) = vectors
            .min_by_key(|&(_, lane)| self.types.is_signed(lane))
            .expect("an operand is a vector");
        if let Some(misfit) = operands.iter().find(|it| !self.goes_with_vector(it.ty, vector, lane))
        {
            let rule = format!("this does not go with {}", self.types.describe(vector));
            return self.wrong_type(misfit.span, &rule, misfit.ty);
        }
        self.with_prelude(|it| {
            let saved = operands.map(|operand| {
                let ty = if it.types.is_vector(operand.ty) { vector } else { lane };
                it.save(it.convert(operand, ty))
            });
            let size = it.types.fixed_size(lane);
            let store = |index| {
                let lanes = saved.clone().map(|place| it.lane_of(place, index));
                Store { offset: index * size, bits: None, value: compute(it, lanes) }
            };
            let stores = (0..VECTOR_SIZE / size).map(store).collect();
            it.vector_literal(stores, span)
        })
    }

    fn goes_with_vector(&self, ty: Type, vector: Type, lane: Type) -> bool {
        let is_real_float = |ty| matches!(self.types.kind(ty), TypeKind::Float(_));
        self.are_alike_vectors(ty, vector)
            || self.types.is_integer(ty)
            || (is_real_float(ty) && is_real_float(lane))
    }

    fn lane_of(&self, operand: Place, index: u64) -> Expr {
        let Some(ty) = self.types.lane(operand.ty) else { return operand.load() };
        let span = operand.span;
        let index = Box::new(Expr::integer(index, Type::LONG, span));
        Place { kind: PlaceKind::Element(Box::new(operand), index), ty, span }.load()
    }

    fn vector_literal(&mut self, stores: Vec<Store>, span: Span) -> Expr {
        let lane = stores[0].value.ty;
        if lane.is_error() {
            return Expr::error(span);
        }
        let ty = self.types.intern(TypeKind::Vector(lane));
        let initializer = Box::new(Initializer { clears: false, stores });
        Place { kind: PlaceKind::Literal(self.add_local(None, ty, span), initializer), ty, span }
            .load()
    }
}
