//! Complex numbers, as pairs of real ones. The IR never sees a complex type.

use glass_source::Span;
use glass_ssa::{BinaryOp, Comparison, Effects, Likelihood, Op, Type, UnaryOp, Value};
use glass_typeck::hir::{self, Expr, ExprKind};
use glass_typeck::types::Type as CType;

use crate::arithmetic::float_operator;
use crate::expression::Rvalue;
use crate::function::Lowering;
use crate::place::Location;
use crate::types::signature;

/// The real and the imaginary part.
type Pair = [Value; 2];

impl<'a> Lowering<'a, '_> {
    /// Where the two parts of a complex object are.
    pub fn halves(&mut self, number: Location) -> [Location; 2] {
        let real = self.real_type(number.ty);
        [0, self.types.fixed_size(real)].map(|offset| self.part(number, offset, real))
    }

    /// An operand of `+`, `-`, `*` or `/`. A real one stays real beside a complex one (C17 G.5),
    /// or else the zero that it gained would turn `(inf + i) * 2` into `inf + NaN i`.
    pub fn arithmetic_operand(&mut self, operand: &'a Expr) -> Rvalue {
        match &operand.kind {
            ExprKind::Convert(real)
                if self.types.is_complex(operand.ty) && !self.types.is_complex(real.ty) =>
            {
                self.conversion(real, self.real_type(operand.ty), operand.span)
            }
            _ => self.value(operand),
        }
    }

    pub fn complex_arithmetic(
        &mut self,
        op: hir::BinaryOp,
        ty: CType,
        left: Rvalue,
        right: Rvalue,
        span: Span,
    ) -> Pair {
        use hir::BinaryOp::{Add, Divide, Multiply, Subtract};
        let apply = |this: &mut Self, x, y| this.at(span).binary(float_operator(op), x, y);
        match (op, left, right) {
            (Multiply | Divide, Rvalue::Complex(parts), Rvalue::Scalar(x))
            | (Multiply, Rvalue::Scalar(x), Rvalue::Complex(parts)) => {
                parts.map(|part| apply(self, part, x))
            }
            (Add | Subtract, Rvalue::Complex([real, imaginary]), Rvalue::Scalar(x))
            | (Add, Rvalue::Scalar(x), Rvalue::Complex([real, imaginary])) => {
                [apply(self, real, x), imaginary]
            }
            (Subtract, Rvalue::Scalar(x), Rvalue::Complex([real, imaginary])) => {
                [apply(self, x, real), self.at(span).unary(UnaryOp::FNeg, imaginary)]
            }
            _ => match (op, self.pair(left), self.pair(right)) {
                (Multiply, left, right) => self.multiply_complex(ty, left, right, span),
                (Divide, left, right) => self.call_runtime("div", ty, left, right, span),
                (_, left, right) => [0, 1].map(|i| apply(self, left[i], right[i])),
            },
        }
    }

    fn pair(&mut self, number: Rvalue) -> Pair {
        let Rvalue::Complex(parts) = number else {
            return [number.scalar(), self.func.constant(self.func.ty(number.scalar()), 0)];
        };
        parts
    }

    /// `==` or `!=`
    pub fn compare_complex(
        &mut self,
        op: hir::Comparison,
        left: Pair,
        right: Pair,
        span: Span,
    ) -> Value {
        let (compare, combine) = match op {
            hir::Comparison::Equal => (Comparison::FEq, BinaryOp::And),
            _ => (Comparison::FNe, BinaryOp::Or),
        };
        let [real, imaginary] = [0, 1].map(|i| self.at(span).compare(compare, left[i], right[i]));
        self.at(span).binary(combine, real, imaginary)
    }

    /// (a + bi)(c + di) = (ac − bd) + (ad + bc)i. With an infinite operand that can give a NaN
    /// where C17 G.5.1 wants an infinity, so a NaN is computed again by the runtime library.
    fn multiply_complex(&mut self, ty: CType, [a, b]: Pair, [c, d]: Pair, span: Span) -> Pair {
        let [ac, bd, ad, bc] = [(a, c), (b, d), (a, d), (b, c)]
            .map(|(x, y)| self.at(span).binary(BinaryOp::FMul, x, y));
        let real = self.at(span).binary(BinaryOp::FSub, ac, bd);
        let imaginary = self.at(span).binary(BinaryOp::FAdd, ad, bc);

        let [again, end] = ["complex.nan", "complex.end"].map(|label| self.new_block(label));
        let is_nan = self.at(span).compare(Comparison::FUnordered, real, imaginary);
        self.terminate(Op::Branch(Likelihood::Unlikely), &[is_nan], &[again, end], span);
        self.enter(again, span);
        let careful = self.call_runtime("mul", ty, [a, b], [c, d], span);
        self.enter(end, span);
        [[real, careful[0]], [imaginary, careful[1]]].map(|values| self.phi(&values, span))
    }

    /// Calls `__muldc3`, `__divsc3` or one of their kin, which take the four parts one by one.
    fn call_runtime(
        &mut self,
        verb: &str,
        ty: CType,
        [a, b]: Pair,
        [c, d]: Pair,
        span: Span,
    ) -> Pair {
        let mode = match self.func.ty(a) {
            Type::F32 => "sc",
            Type::F64 => "dc",
            _ => "xc",
        };
        let symbol = self.context.library_function(&format!("__{verb}{mode}3"), Effects::None);
        let callee = self.func.global(symbol);
        let parts = [self.real_type(ty); 4].into_iter();
        let signature = signature(self.types, ty, parts, None, self.context.options.features);
        let result = self.temporary(ty, span);
        self.at(span).call(signature, callee, &[result.address, a, b, c, d]);
        self.halves(result).map(|half| self.load(half))
    }
}
