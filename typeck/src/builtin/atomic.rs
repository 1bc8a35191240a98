//! The `__atomic` builtins, and the older `__sync` ones.
//!
//! There are about fifty, which differ in how their operands travel: by value or by address, with
//! a memory order or without. All become a few primitives on an unsigned integer of the object's
//! size, and a value of any other type crosses over as its bits.

use glass_source::{Span, Symbol};

use super::Call;
use crate::checker::Checker;
use crate::expression::Purpose;
use crate::hir::{AtomicOp, BinaryOp, Builtin, Comparison, Expr, MemoryOrder, Place, Yields};
use crate::types::{IntegerKind, Type, Typedef};

#[derive(Clone, Copy)]
pub enum Operation {
    /// `op(object, values…, orders…)`
    OnObject(Action, Style),
    Fence(AtomicOp, Style),
    IsLockFree,
}

/// What is done to the object.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Primitive(AtomicOp),
    /// A compare-and-exchange that says whether it succeeded.
    TryExchange,
    TestAndSet,
    Clear,
}

/// How the operands travel.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// `__atomic_store_n(object, value, order)`
    ByValue,
    /// `__atomic_store(object, &value, order)`
    ByAddress,
    /// `__sync_lock_test_and_set(object, value)`
    Sync,
}

pub fn recognize(name: &str) -> Option<Operation> {
    use {Action::*, AtomicOp::*, Style::*};
    let (name, style) = match name.strip_prefix("__sync_") {
        Some(name) => (name, Sync),
        None => (name.strip_prefix("__atomic_")?, ByValue),
    };
    let (action, style) = match (name, style) {
        ("thread_fence", ByValue) | ("synchronize", Sync) => {
            return Some(Operation::Fence(ThreadFence, style));
        }
        ("signal_fence", ByValue) => return Some(Operation::Fence(SignalFence, style)),
        ("always_lock_free" | "is_lock_free", ByValue) => return Some(Operation::IsLockFree),
        ("load", ByValue) => (Primitive(Load), ByAddress),
        ("store", ByValue) => (Primitive(Store), ByAddress),
        ("exchange", ByValue) => (Primitive(Exchange), ByAddress),
        ("compare_exchange", ByValue) => (TryExchange, ByAddress),
        ("load_n", ByValue) => (Primitive(Load), style),
        ("store_n", ByValue) => (Primitive(Store), style),
        ("exchange_n", ByValue) | ("lock_test_and_set", Sync) => (Primitive(Exchange), style),
        ("compare_exchange_n", ByValue) | ("bool_compare_and_swap", Sync) => (TryExchange, style),
        ("val_compare_and_swap", Sync) => (Primitive(CompareExchange), style),
        ("test_and_set", ByValue) => (TestAndSet, style),
        ("clear", ByValue) | ("lock_release", Sync) => (Clear, style),
        _ => (Primitive(update(name, style)?), style),
    };
    Some(Operation::OnObject(action, style))
}

/// `fetch_add` gives the old value, and `add_fetch` the new.
fn update(name: &str, style: Style) -> Option<AtomicOp> {
    let (before, after) =
        if style == Style::Sync { ("fetch_and_", "_and_fetch") } else { ("fetch_", "_fetch") };
    let (operator, yields) = match name.strip_prefix(before) {
        Some(operator) => (operator, Yields::Old),
        None => (name.strip_suffix(after)?, Yields::New),
    };
    Some(match operator {
        "add" => AtomicOp::Update(BinaryOp::Add, yields),
        "sub" => AtomicOp::Update(BinaryOp::Subtract, yields),
        "and" => AtomicOp::Update(BinaryOp::And, yields),
        "or" => AtomicOp::Update(BinaryOp::Or, yields),
        "xor" => AtomicOp::Update(BinaryOp::Xor, yields),
        "nand" => AtomicOp::Nand(yields),
        _ => return None,
    })
}

/// The object of an atomic builtin.
pub(super) struct Object {
    /// Free of effects, so that it can be used twice.
    pub pointer: Expr,
    /// Unqualified.
    pub ty: Type,
    pub order: MemoryOrder,
}

impl Checker<'_> {
    pub(super) fn atomic_builtin(&mut self, operation: Operation, call: Call) -> Option<Expr> {
        let fence = |op, order| {
            Expr::builtin(Builtin::Atomic(op, order), Vec::new(), Type::VOID, call.span)
        };
        match operation {
            Operation::IsLockFree => {
                let [size, _] = self.values(call)?;
                Some(Expr::integer(
                    matches!(self.known_integer(&size), Some(1 | 2 | 4 | 8)),
                    Type::BOOL,
                    call.span,
                ))
            }
            Operation::Fence(op, Style::Sync) => {
                self.values(call).map(|[]| fence(op, MemoryOrder::SequentiallyConsistent))
            }
            Operation::Fence(op, _) => {
                let [order] = self.values(call)?;
                let order = self.memory_order(Action::TryExchange, vec![order]);
                Some(if order == MemoryOrder::Relaxed {
                    Expr::nothing(call.span)
                } else {
                    fence(op, order)
                })
            }
            Operation::OnObject(action, style) => {
                let (object, operands) = self.atomic_arguments(action, style, call)?;
                self.act(action, style, &object, operands)
            }
        }
    }

    /// Checks the arguments, and gives those that come between the object and the orders.
    fn atomic_arguments(
        &mut self,
        action: Action,
        style: Style,
        call: Call,
    ) -> Option<(Object, Vec<Expr>)> {
        let (operands, orders) = match (action, style) {
            (Action::TryExchange, _) | (Action::Primitive(AtomicOp::CompareExchange), _) => (2, 3),
            (Action::Primitive(AtomicOp::Exchange), Style::ByAddress) => (2, 1),
            (Action::Primitive(AtomicOp::Load), Style::ByValue)
            | (Action::TestAndSet | Action::Clear, _) => (0, 1),
            _ => (1, 1),
        };
        let wanted = 1 + operands + if style == Style::Sync { 0 } else { orders };
        // A `__sync` builtin may go on to list the variables that it protects. It protects them all.
        let call = if style == Style::Sync { call.first(wanted) } else { call };
        if call.arguments.len() != wanted {
            self.error(call.span, format!("`{}` takes {wanted} arguments", call.name.symbol));
            return None;
        }
        let mut values: Vec<Expr> = call.arguments.iter().map(|it| self.value(it)).collect();
        let (orders, pointer) = (values.split_off(1 + operands), values.remove(0));
        let is_flag = matches!(action, Action::TestAndSet | Action::Clear) && style != Style::Sync;
        let fits = |&ty: &Type| match style {
            Style::ByAddress => {
                self.types.fixed_size(ty) > 0
                    && self.types.is_complete(ty)
                    && self.types.element(ty).is_none()
            }
            _ => self.types.is_integer(ty) || self.types.is_pointer(ty),
        };
        let ty = self
            .types
            .pointee(pointer.ty)
            .map(|ty| if is_flag { Type::BOOL } else { ty.unqualified() });
        let Some(ty) = ty.filter(fits) else {
            self.wrong_type(
                pointer.span,
                "this does not point to something that can be atomic",
                pointer.ty,
            );
            return None;
        };
        let pointer = self.share(pointer);
        let values = values
            .into_iter()
            .map(|value| if value.ty.is_void() { value } else { self.share(value) })
            .collect();
        Some((Object { pointer, ty, order: self.memory_order(action, orders) }, values))
    }

    /// The order that the arguments ask for. One that is not a constant, or makes no sense for the
    /// action, is taken as the strongest.
    fn memory_order(&mut self, action: Action, mut arguments: Vec<Expr>) -> MemoryOrder {
        arguments = arguments
            .into_iter()
            .map(|it| self.coerce(it, Type::INT, Purpose::Argument(1)))
            .collect();
        let numbers: Vec<Option<i128>> =
            arguments.iter().map(|it| self.known_integer(it)).collect();
        self.prelude
            .extend(arguments.into_iter().zip(&numbers).filter(|it| it.1.is_none()).map(|it| it.0));
        let number = match numbers[..] {
            [order] | [_, order, Some(0)] => order,
            [_, Some(1 | 2), Some(1 | 2)] | [_, Some(0), Some(1 | 2)] => Some(2),
            [_, Some(3 | 4), Some(1 | 2)] => Some(4),
            _ => None,
        };
        let reads = !matches!(action, Action::Primitive(AtomicOp::Store) | Action::Clear);
        let writes = action != Action::Primitive(AtomicOp::Load);
        match number {
            Some(0) => MemoryOrder::Relaxed,
            Some(1 | 2) if reads => MemoryOrder::Acquire,
            Some(3) if writes => MemoryOrder::Release,
            Some(4) if reads && writes => MemoryOrder::AcquireRelease,
            _ => MemoryOrder::SequentiallyConsistent,
        }
    }

    fn act(
        &mut self,
        action: Action,
        style: Style,
        object: &Object,
        mut operands: Vec<Expr>,
    ) -> Option<Expr> {
        let (ty, span) = (object.ty, object.pointer.span);
        let op = match action {
            Action::TestAndSet => {
                return Some(self.primitive(
                    AtomicOp::Exchange,
                    object,
                    vec![Expr::integer(1, ty, span)],
                ));
            }
            Action::Clear => {
                return Some(self.primitive(
                    AtomicOp::Store,
                    object,
                    vec![Expr::integer(0, ty, span)],
                ));
            }
            Action::TryExchange => AtomicOp::CompareExchange,
            Action::Primitive(op) => op,
        };
        // Where the value that is found in the object goes, if it is not the result.
        let found = match (op, style) {
            (AtomicOp::Load | AtomicOp::Exchange, Style::ByAddress) => operands.pop(),
            (AtomicOp::CompareExchange, Style::ByAddress | Style::ByValue) => {
                Some(operands[0].clone())
            }
            _ => None,
        };
        let mut values = Vec::new();
        for (index, operand) in operands.into_iter().enumerate() {
            let is_address = style == Style::ByAddress || (index == 0 && found.is_some());
            values.push(match is_address {
                true => self.operand_at(operand, ty)?.load(),
                false if self.types.is_pointer(ty) && self.types.is_integer(operand.ty) => {
                    self.convert(operand, ty)
                }
                false => self.coerce(operand, ty, Purpose::Argument(index + 2)),
            });
        }
        let found = match found {
            Some(address) => Some(self.operand_at(address, ty)?),
            None => None,
        };
        if action == Action::TryExchange {
            return Some(self.try_exchange(object, values.try_into().ok()?, found));
        }
        let result = self.primitive(op, object, values);
        Some(
            found
                .into_iter()
                .fold(result, |result, place| self.convert(place.assign(result), Type::VOID)),
        )
    }

    fn operand_at(&mut self, address: Expr, ty: Type) -> Option<Place> {
        if !self.types.is_pointer(address.ty) {
            self.wrong_type(address.span, "this operand is passed by its address", address.ty);
            return None;
        }
        let view = self.aliasing(ty, address.span);
        Some(address.pointee(view))
    }

    /// Whether the object held `expected`, and so now holds `desired`. If not, what it holds is
    /// written to `found`.
    fn try_exchange(
        &mut self,
        object: &Object,
        [expected, desired]: [Expr; 2],
        found: Option<Place>,
    ) -> Expr {
        let Some(bits) = self.bits_type(object.ty) else {
            let expected = found.unwrap_or_else(|| self.save(expected));
            return self.locked_exchange(object, expected, desired);
        };
        let expected = self.reinterpret(expected, bits);
        let (expected, desired) = (self.share(expected), self.reinterpret(desired, bits));
        let as_bits = Object { pointer: object.pointer.clone(), ty: bits, ..*object };
        let old =
            self.primitive(AtomicOp::CompareExchange, &as_bits, vec![expected.clone(), desired]);
        let old = self.share(old);
        let mut succeeded = old.clone().compare(Comparison::Equal, expected);
        if let Some(place) = found {
            let (span, view) = (place.span, self.aliasing(bits, place.span));
            let failure = self
                .address_as(place, view)
                .pointee(view)
                .assign(old)
                .then(Expr::integer(0, Type::INT, span));
            succeeded = succeeded.select(Expr::integer(1, Type::INT, span), failure);
        }
        self.convert(succeeded, Type::BOOL)
    }

    /// One atomic operation, on values of the object's own type.
    pub(super) fn primitive(&mut self, op: AtomicOp, object: &Object, values: Vec<Expr>) -> Expr {
        let Some(bits) = self.bits_type(object.ty) else { return self.locked(op, object, values) };
        let (builtin, span) = (Builtin::Atomic(op, object.order), object.pointer.span);
        let mut arguments = vec![object.pointer.clone()];
        arguments.extend(values.into_iter().map(|value| self.reinterpret(value, bits)));
        match op {
            AtomicOp::Store => Expr::builtin(builtin, arguments, Type::VOID, span),
            _ => self.reinterpret(Expr::builtin(builtin, arguments, bits, span), object.ty),
        }
    }

    /// The integer as which one instruction can access a `ty`.
    pub(super) fn bits_type(&self, ty: Type) -> Option<Type> {
        IntegerKind::of_size(self.types.fixed_size(ty), false)
            .filter(|it| it.size() <= 8)
            .map(Type::integer)
    }

    /// The same bits as another type.
    fn reinterpret(&mut self, value: Expr, to: Type) -> Expr {
        if [value.ty, to].iter().all(|&ty| self.types.is_integer(ty) || self.types.is_pointer(ty)) {
            return self.convert(value, to);
        }
        let (view, copy) = (self.aliasing(to, value.span), self.save(value));
        self.address_as(copy, view).pointee(view).load()
    }

    /// `ty`, allowed to access an object of any type and alignment.
    fn aliasing(&mut self, ty: Type, span: Span) -> Type {
        let name = Symbol::intern(&self.types.display(ty));
        self.types.define_typedef(Typedef { name, ty, span, align: Some(1), may_alias: true })
    }
}
