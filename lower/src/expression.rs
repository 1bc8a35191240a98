//! Expressions: lower the operands, then add the instruction that combines them.
//!
//! The tree's shape becomes the order of the instructions, and each inner node gets a name:
//!
//! ```text
//!     +                v1 = load a
//!    / \               v2 = load b
//!   a   *              v3 = load c
//!      / \             v4 = mul v2, v3
//!     b   c            v5 = add v1, v4
//! ```

use glass_source::Span;
use glass_ssa::{Conversion, Op, Value};
use glass_typeck::hir::{Expr, ExprKind, Place, Stmt, UnaryOp, Update, Yields};
use glass_typeck::types::Type as CType;

use crate::function::Lowering;
use crate::lifetime::Kind;
use crate::place::Location;

/// The value of an expression.
#[derive(Clone, Copy)]
pub enum Rvalue {
    Void,
    /// A real number, a pointer or a vector.
    Scalar(Value),
    /// The real and the imaginary part.
    Complex([Value; 2]),
    /// A struct, union or array. It is too big for a value, so this says where to find it.
    Aggregate(Location),
}

impl Rvalue {
    pub fn scalar(self) -> Value {
        let Rvalue::Scalar(value) = self else { panic!("the checker allows only a scalar here") };
        value
    }

    /// The values that it consists of.
    fn parts(&self) -> &[Value] {
        match self {
            Rvalue::Scalar(value) => std::slice::from_ref(value),
            Rvalue::Complex(parts) => parts,
            Rvalue::Void | Rvalue::Aggregate(_) => &[],
        }
    }
}

impl<'a> Lowering<'a, '_> {
    /// Emits the code that computes an expression.
    pub fn value(&mut self, expr: &'a Expr) -> Rvalue {
        let Expr { ty, span, .. } = *expr;
        match &expr.kind {
            ExprKind::Nothing => Rvalue::Void,
            ExprKind::Integer(number) => self.constant(ty, *number as u128),
            ExprKind::Float(bits) => self.constant(ty, *bits),
            ExprKind::Load(place) => self.fetch(place),
            ExprKind::Address(place) => Rvalue::Scalar(self.address(place)),
            ExprKind::LabelAddress(label) => Rvalue::Scalar(self.label_address(*label)),
            ExprKind::Compare(..) | ExprKind::Logical(..) | ExprKind::Unary(UnaryOp::Not, _) => {
                let truth = self.truth(expr);
                Rvalue::Scalar(self.truth_as(ty, truth, span))
            }
            ExprKind::Convert(operand) => self.conversion(operand, ty, span),
            ExprKind::Unary(op, operand) => self.unary(*op, operand, span),
            ExprKind::Binary(op, left, right) => {
                let left = self.arithmetic_operand(left);
                let right = self.arithmetic_operand(right);
                self.arithmetic(*op, ty, left, right, span)
            }
            ExprKind::Offset(pointer, count) => {
                let pointer = self.scalar(pointer);
                let count = self.scalar(count);
                Rvalue::Scalar(self.step(pointer, count, self.pointee(ty), span))
            }
            ExprKind::Distance(end, start) => Rvalue::Scalar(self.distance(end, start, span)),
            ExprKind::Conditional(condition, yes, no) => self.conditional(condition, yes, no, span),
            ExprKind::Sequence(first, second) => {
                self.discard(first);
                self.value(second)
            }
            ExprKind::Assign(place, value) => self.assign(place, value),
            ExprKind::Update(update) => self.update(update, span),
            ExprKind::Call(callee, arguments) => self.call(callee, arguments, expr),
            ExprKind::Builtin(builtin, arguments) => self.builtin(*builtin, arguments, expr),
            ExprKind::Statements(statements, last) => self.statement_expression(statements, last),
        }
    }

    /// Emits the code of an expression whose value is not wanted. An aggregate is otherwise read only
    /// when it is copied, so a volatile one is copied for nothing.
    pub fn discard(&mut self, expr: &'a Expr) {
        match &expr.kind {
            ExprKind::Sequence(first, second) => {
                self.discard(first);
                self.discard(second);
            }
            ExprKind::Load(place)
                if self.types.is_aggregate(expr.ty) && self.types.has_volatile_part(place.ty) =>
            {
                self.in_temporary(expr);
            }
            _ => _ = self.value(expr),
        }
    }

    /// The value of an expression whose type is real or a pointer.
    pub fn scalar(&mut self, expr: &'a Expr) -> Value {
        self.value(expr).scalar()
    }

    /// Computes the first value of an object. Nothing else uses it yet, so a call can fill it.
    pub fn evaluate_into(&mut self, expr: &'a Expr, object: Location) {
        let is_aligned = object.access.align.bytes() >= self.types.own_align(expr.ty);
        let call_can_fill =
            self.types.is_aggregate(expr.ty) && is_aligned && !object.access.volatile;
        match &expr.kind {
            ExprKind::Call(callee, arguments) if call_can_fill => {
                self.call_into(callee, arguments, expr, Some(object.address));
            }
            _ => {
                let value = self.value(expr);
                self.write_unshared(object, value);
            }
        }
    }

    /// Computes a value into memory of its own, where nothing that happens later can change it.
    pub fn in_temporary(&mut self, expr: &'a Expr) -> Location {
        let temporary = self.temporary(expr.ty, expr.span);
        self.evaluate_into(expr, temporary);
        temporary
    }

    /// A truth value as the number 0 or 1.
    pub fn truth_as(&mut self, ty: CType, truth: Value, span: Span) -> Value {
        let ty = self.ir_type(ty);
        self.at(span).convert(Conversion::ZeroExtend, ty, truth)
    }

    fn constant(&mut self, ty: CType, bits: u128) -> Rvalue {
        Rvalue::Scalar(self.func.constant(self.ir_type(ty), bits))
    }

    pub fn fetch(&mut self, place: &'a Place) -> Rvalue {
        if let Some(value) = self.fetch_without_memory(place) {
            return Rvalue::Scalar(value);
        }
        let location = self.place(place);
        self.read(location)
    }

    /// C leaves the order open. With the value first, the address need not survive a call in it.
    fn assign(&mut self, place: &'a Place, value: &'a Expr) -> Rvalue {
        let value = self.value(value);
        if let Some((vector, index)) = self.local_lane(place) {
            let vector = self.place(vector);
            self.write_lane(vector, index, value.scalar());
            return value;
        }
        let location = self.place(place);
        self.write(location, value)
    }

    /// `place op= operand`, which finds the place only once.
    fn update(&mut self, update: &'a Update, span: Span) -> Rvalue {
        let operand = self.arithmetic_operand(&update.operand);
        if let Some((vector, index)) = self.local_lane(&update.place) {
            return self.update_lane(update, vector, index, operand, span);
        }
        let location = self.place(&update.place);
        if location.access.ordering.is_some() {
            return self.update_atomic(update, location, operand, span);
        }
        let old = self.read(location);
        let new = self.updated(update, old, operand, span);
        let stored = self.write(location, new);
        if update.yields == Yields::Old { old } else { stored }
    }

    /// The value that an update stores, given the one that it found.
    pub fn updated(&mut self, update: &Update, old: Rvalue, operand: Rvalue, span: Span) -> Rvalue {
        let (ty, working_ty) = (update.place.ty, update.operand.ty);
        if let Some(pointee) = self.types.pointee(ty) {
            return Rvalue::Scalar(self.step(old.scalar(), operand.scalar(), pointee, span));
        }
        let widened = self.convert(old, ty, working_ty, span);
        let result = self.arithmetic(update.op, working_ty, widened, operand, span);
        self.convert(result, working_ty, ty, span)
    }

    /// `condition ? yes : no`. Only one arm runs, so each has a block, and a phi picks the result.
    fn conditional(
        &mut self,
        condition: &'a Expr,
        yes: &'a Expr,
        no: &'a Expr,
        span: Span,
    ) -> Rvalue {
        let [if_yes, if_no, end] =
            ["cond.true", "cond.false", "cond.end"].map(|label| self.new_block(label));
        let shared = self.types.is_aggregate(yes.ty).then(|| self.temporary(yes.ty, span));
        self.branch(condition, if_yes, if_no);

        let [first, second] = [(if_yes, yes), (if_no, no)].map(|(block, arm)| {
            self.enter(block, span);
            let value = match shared {
                Some(temporary) => {
                    self.evaluate_into(arm, temporary);
                    Rvalue::Aggregate(temporary)
                }
                None => self.value(arm),
            };
            self.terminate(Op::Jump, &[], &[end], arm.span);
            value
        });
        self.enter(end, span);
        match (first.parts(), second.parts()) {
            (&[a], &[b]) => Rvalue::Scalar(self.phi(&[a, b], span)),
            (&[a, b], &[c, d]) => {
                Rvalue::Complex([[a, c], [b, d]].map(|pair| self.phi(&pair, span)))
            }
            _ => first,
        }
    }

    /// `({ statements; last; })`. The value outlives the variables that it was computed from.
    fn statement_expression(&mut self, statements: &'a [Stmt], last: &'a Expr) -> Rvalue {
        let outer = self.scopes.current();
        self.in_extent(Kind::StatementExpression, |this| {
            this.statements(statements);
            let value = match this.types.is_aggregate(last.ty) {
                true => Rvalue::Aggregate(this.in_temporary(last)),
                false => this.value(last),
            };
            this.close_scope(outer);
            value
        })
    }
}
