//! Atomic objects that no single instruction can access, such as an `_Atomic long double`.
//!
//! These go through four functions of libatomic, which take a lock where they must. As with gcc,
//! such a program is linked with `-latomic`. An update is built from them:
//!
//! ```text
//! old = load(x);  do new = old op operand; while (!compare_exchange(x, &old, new));
//! ```

use super::atomic::Object;
use crate::checker::Checker;
use crate::hir::{
    AtomicOp, BinaryOp, Block, Expr, ExprKind, Loop, MemoryOrder, Place, Stmt, StmtKind, UnaryOp,
    Update, Yields,
};
use crate::types::Type;

/// `__ATOMIC_SEQ_CST`. Beside a lock, a weaker order would save nothing.
const STRONGEST: i32 = 5;

impl Checker<'_> {
    /// Whether `ty` is `_Atomic`, and of a size that no instruction handles.
    pub fn needs_lock(&self, ty: Type) -> bool {
        ty.is_atomic() && self.bits_type(ty).is_none()
    }

    pub fn locked_load(&mut self, place: Place) -> Expr {
        self.with_prelude(|it| {
            let object = it.object_at(place);
            it.locked(AtomicOp::Load, &object, Vec::new())
        })
    }

    pub fn locked_assignment(&mut self, place: Place, value: Expr) -> Expr {
        self.with_prelude(|it| {
            let (value, object) = (it.share(value), it.object_at(place));
            it.locked(AtomicOp::Store, &object, vec![value.clone()]).then(value)
        })
    }

    pub fn locked_update(&mut self, Update { place, op, operand, yields }: Update) -> Expr {
        self.with_prelude(|it| {
            let (operand, object) = (it.share(operand), it.object_at(place));
            it.retry(&object, yields, |it, old| it.convert(old, operand.ty).binary(op, operand))
        })
    }

    fn object_at(&mut self, place: Place) -> Object {
        let (ty, pointer) = (place.ty.unqualified(), self.address(place));
        Object { pointer: self.share(pointer), ty, order: MemoryOrder::SequentiallyConsistent }
    }

    /// What [`Checker::primitive`] does, through the library.
    pub(super) fn locked(&mut self, op: AtomicOp, object: &Object, values: Vec<Expr>) -> Expr {
        let mut values: Vec<Place> = values.into_iter().map(|value| self.save(value)).collect();
        let name = match op {
            AtomicOp::Store => return self.call_libatomic("__atomic_store", object, values, 1),
            AtomicOp::CompareExchange => {
                let found = values[0].clone().load();
                return self
                    .call_libatomic("__atomic_compare_exchange", object, values, 2)
                    .then(found);
            }
            AtomicOp::Update(op, yields) => {
                return self
                    .retry(object, yields, |_, old| old.binary(op, values.remove(0).load()));
            }
            AtomicOp::Nand(yields) => {
                let nand = |old: Expr, mask: Place| {
                    old.binary(BinaryOp::And, mask.load()).unary(UnaryOp::Complement)
                };
                return self.retry(object, yields, |_, old| nand(old, values.remove(0)));
            }
            AtomicOp::Exchange => "__atomic_exchange",
            _ => "__atomic_load",
        };
        let found = self.temporary(object.ty, object.pointer.span);
        values.push(found.clone());
        self.call_libatomic(name, object, values, 1).then(found.load())
    }

    pub(super) fn locked_exchange(
        &mut self,
        object: &Object,
        expected: Place,
        desired: Expr,
    ) -> Expr {
        let operands = vec![expected, self.save(desired)];
        self.call_libatomic("__atomic_compare_exchange", object, operands, 2)
    }

    /// Replaces the object's value with `change` of it, until no other thread gets in between.
    fn retry(
        &mut self,
        object: &Object,
        yields: Yields,
        change: impl FnOnce(&Self, Expr) -> Expr,
    ) -> Expr {
        let (ty, span) = (object.ty, object.pointer.span);
        let first = self.locked(AtomicOp::Load, object, Vec::new());
        let (old, new) = (self.save(first), self.temporary(ty, span));
        let attempt = new.clone().assign(self.convert(change(self, old.clone().load()), ty));
        let succeeded = self.call_libatomic(
            "__atomic_compare_exchange",
            object,
            vec![old.clone(), new.clone()],
            2,
        );
        let body = Block { statements: vec![attempt.into_statement()], end: span };
        let repeat = Loop {
            tests_first: false,
            condition: Some(succeeded.unary(UnaryOp::Not)),
            body,
            step: None,
        };
        let result = if yields == Yields::Old { old } else { new };
        let statements = vec![Stmt { kind: StmtKind::Loop(Box::new(repeat)), span }];
        Expr::new(ExprKind::Statements(statements, Box::new(result.load())), ty, span)
    }

    /// `name(size, object, &operands…, orders…)`
    fn call_libatomic(
        &mut self,
        name: &str,
        object: &Object,
        operands: Vec<Place>,
        orders: usize,
    ) -> Expr {
        let (pointer, span) = (self.types.void_pointer(), object.pointer.span);
        let mut arguments =
            vec![self.size_of(object.ty, span), self.convert(object.pointer.clone(), pointer)];
        arguments.extend(operands.into_iter().map(|place| self.address_as(place, Type::VOID)));
        arguments.extend(std::iter::repeat_n(Expr::integer(STRONGEST, Type::INT, span), orders));
        self.call_library(name, arguments, span)
    }
}
