//! Conditions: expressions that are wanted only for where they send control.
//!
//! In `if (a && !b)` nobody needs the number 0 or 1. So a condition is lowered with two blocks in
//! hand, one for each answer, and its operators only choose among blocks: `!` exchanges the two,
//! and `&&` sends a true left operand on to the right one.
//!
//! ```text
//!         branch a != 0, and.rhs, if.end
//! and.rhs:
//!         branch b != 0, if.end, if.then
//! ```

use glass_source::Span;
use glass_ssa::{BinaryOp, Block, Comparison, Likelihood, Op, Type, Value};
use glass_typeck::hir::{self, Builtin, Expr, ExprKind, LogicalOp, UnaryOp};

use crate::expression::Rvalue;
use crate::function::Lowering;

impl<'a> Lowering<'a, '_> {
    /// Finishes the current block by going to `yes` if the condition holds, and to `no` if not.
    pub fn branch(&mut self, condition: &'a Expr, yes: Block, no: Block) {
        self.branch_expecting(Likelihood::Unknown, condition, yes, no);
    }

    fn branch_expecting(
        &mut self,
        expected: Likelihood,
        condition: &'a Expr,
        yes: Block,
        no: Block,
    ) {
        let Expr { kind, span, .. } = self.without_widening(condition);
        match kind {
            ExprKind::Unary(UnaryOp::Not, operand) => {
                self.branch_expecting(expected.negated(), operand, no, yes);
            }
            ExprKind::Logical(LogicalOp::And, left, right) => {
                let rest = self.new_block("and.rhs");
                self.branch_expecting(only(Likelihood::Likely, expected), left, rest, no);
                self.enter(rest, *span);
                self.branch_expecting(expected, right, yes, no);
            }
            ExprKind::Logical(LogicalOp::Or, left, right) => {
                let rest = self.new_block("or.rhs");
                self.branch_expecting(only(Likelihood::Unlikely, expected), left, yes, rest);
                self.enter(rest, *span);
                self.branch_expecting(expected, right, yes, no);
            }
            ExprKind::Conditional(test, first, second) => {
                let blocks = ["cond.true", "cond.false"].map(|label| self.new_block(label));
                self.branch(test, blocks[0], blocks[1]);
                for (block, arm) in blocks.into_iter().zip([first, second]) {
                    self.enter(block, *span);
                    self.branch_expecting(expected, arm, yes, no);
                }
            }
            ExprKind::Sequence(first, second) => {
                self.discard(first);
                self.branch_expecting(expected, second, yes, no);
            }
            ExprKind::Builtin(Builtin::Expect, arguments) => {
                self.branch_expecting(self.likelihood(&arguments[1]), &arguments[0], yes, no);
            }
            ExprKind::Compare(op, left, right) if self.retests_condition(*op, left, right) => {
                match op {
                    hir::Comparison::Equal => {
                        self.branch_expecting(expected.negated(), left, no, yes)
                    }
                    _ => self.branch_expecting(expected, left, yes, no),
                }
            }
            _ => self.test(expected, condition, yes, no),
        }
    }

    /// A constant condition leaves no branch, so `if (0) missing();` links at every level.
    fn test(&mut self, expected: Likelihood, condition: &'a Expr, yes: Block, no: Block) {
        let truth = self.truth(condition);
        match self.func.as_bits(truth) {
            Some(0) => self.jump(no, condition.span),
            Some(_) => self.jump(yes, condition.span),
            None => self.terminate(Op::Branch(expected), &[truth], &[yes, no], condition.span),
        }
    }

    /// Whether a condition holds, as an `i1`.
    pub fn truth(&mut self, condition: &'a Expr) -> Value {
        let condition = self.without_widening(condition);
        let span = condition.span;
        match &condition.kind {
            ExprKind::Compare(op, left, right) => {
                let is_signed = self.types.is_signed(left.ty);
                let (left, right) = (self.value(left), self.value(right));
                self.compare(*op, is_signed, left, right, span)
            }
            ExprKind::Unary(UnaryOp::Not, operand) => {
                let truth = self.truth(operand);
                self.at(span).binary_const(BinaryOp::Xor, truth, 1)
            }
            ExprKind::Logical(op, left, right) => self.logical(*op, left, right, span),
            _ => {
                let value = self.value(condition);
                self.is_nonzero(value, span)
            }
        }
    }

    /// The value of `&&` or `||`. Every edge that skips the right operand brings the same answer.
    fn logical(&mut self, op: LogicalOp, left: &'a Expr, right: &'a Expr, span: Span) -> Value {
        let labels =
            if op == LogicalOp::And { ["and.rhs", "and.end"] } else { ["or.rhs", "or.end"] };
        let [rest, end] = labels.map(|label| self.new_block(label));
        match op {
            LogicalOp::And => self.branch(left, rest, end),
            LogicalOp::Or => self.branch(left, end, rest),
        }
        let skipped = self.func.int(Type::I1, op == LogicalOp::Or);
        let mut answers = vec![skipped; self.func.incoming(end).len()];

        self.enter(rest, span);
        answers.push(self.truth(right));
        self.terminate(Op::Jump, &[], &[end], span);
        self.enter(end, span);
        self.phi(&answers, span)
    }

    pub fn is_nonzero(&mut self, value: Rvalue, span: Span) -> Value {
        let mut zero_like = |part| self.func.constant(self.func.ty(part), 0);
        let zero = match value {
            Rvalue::Complex(parts) => Rvalue::Complex(parts.map(zero_like)),
            _ => Rvalue::Scalar(zero_like(value.scalar())),
        };
        self.compare(hir::Comparison::NotEqual, false, value, zero, span)
    }

    fn compare(
        &mut self,
        op: hir::Comparison,
        is_signed: bool,
        left: Rvalue,
        right: Rvalue,
        span: Span,
    ) -> Value {
        if let (Rvalue::Complex(left), Rvalue::Complex(right)) = (left, right) {
            return self.compare_complex(op, left, right, span);
        }
        let (left, right) = (left.scalar(), right.scalar());
        let ty = self.func.ty(left);
        let op = comparison(op, ty, is_signed);
        let bits = self.func.as_bits(left).zip(self.func.as_bits(right));
        // `<` may raise an exception on floats, and then the program must see it happen.
        let is_quiet = !op.is_float() || matches!(op, Comparison::FEq | Comparison::FNe);
        let bits = bits.filter(|_| is_quiet);
        match bits.and_then(|(a, b)| glass_ssa::eval(Op::Compare(op), Type::I1, ty, &[a, b])) {
            Some(answer) => self.func.constant(Type::I1, answer),
            None => self.at(span).compare(op, left, right),
        }
    }

    /// Strips the conversions that cannot change whether an integer is zero.
    fn without_widening(&self, mut expr: &'a Expr) -> &'a Expr {
        while let ExprKind::Convert(operand) = &expr.kind
            && let Some(to) = self.types.as_integer(expr.ty)
            && let Some(from) = self.types.as_integer(operand.ty)
            && (to.width() >= from.width() || self.is_bool(expr.ty))
        {
            expr = operand;
        }
        expr
    }

    /// Whether this is `condition != 0` or `condition == 0`, as macros often write.
    fn retests_condition(&self, op: hir::Comparison, left: &'a Expr, right: &'a Expr) -> bool {
        use ExprKind::{Compare, Integer, Logical, Unary};
        matches!(op, hir::Comparison::Equal | hir::Comparison::NotEqual)
            && matches!(self.without_widening(right).kind, Integer(0))
            && matches!(
                self.without_widening(left).kind,
                Compare(..)
                    | Logical(..)
                    | Unary(UnaryOp::Not, _)
                    | ExprKind::Builtin(Builtin::Expect, _)
            )
    }

    /// What the second argument of `__builtin_expect` says of the first, as a condition.
    fn likelihood(&self, expected: &'a Expr) -> Likelihood {
        match self.without_widening(expected).kind {
            ExprKind::Integer(0) => Likelihood::Unlikely,
            ExprKind::Integer(_) => Likelihood::Likely,
            _ => Likelihood::Unknown,
        }
    }
}

/// If `a && b` is likely then so is `a`, but if it is unlikely then nothing follows for `a`.
fn only(informative: Likelihood, expected: Likelihood) -> Likelihood {
    if expected == informative { expected } else { Likelihood::Unknown }
}

pub fn comparison(op: hir::Comparison, ty: Type, is_signed: bool) -> Comparison {
    use Comparison::*;
    let [float, signed, unsigned] = match op {
        hir::Comparison::Equal => [FEq, Eq, Eq],
        hir::Comparison::NotEqual => [FNe, Ne, Ne],
        hir::Comparison::Less => [FLt, SLt, ULt],
        hir::Comparison::LessEqual => [FLe, SLe, ULe],
        hir::Comparison::Greater => [FGt, SGt, UGt],
        hir::Comparison::GreaterEqual => [FGe, SGe, UGe],
    };
    match is_signed {
        _ if ty.is_float() => float,
        true => signed,
        false => unsigned,
    }
}
