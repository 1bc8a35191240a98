//! `_Atomic` objects and the atomic builtins.
//!
//! The IR's atomic operations work on integers, so a value of any other type is handled as its
//! bits. A few updates, such as `n += 1`, are single instructions. The rest, such as `x *= 1.5`,
//! compute a new value and store it only if the object still holds the old one:
//!
//! ```text
//! do { old = x; new = old * 1.5; } while (compare_swap(&x, old, new) != old);
//! ```

use glass_source::Span;
use glass_ssa::{
    Access, Align, AtomicOp, BinaryOp, Comparison, Conversion, Op, Ordering, Type, UnaryOp, Value,
};
use glass_typeck::hir::{self, MemoryOrder, Update, Yields};
use glass_typeck::types::Type as CType;

use crate::arithmetic::integer_operator;
use crate::expression::Rvalue;
use crate::function::Lowering;
use crate::place::Location;
use crate::types::{integer_type, scalar_type};

impl Lowering<'_, '_> {
    pub fn read_atomic(&mut self, from: Location) -> Rvalue {
        let bits = self.load_bits(from);
        self.value_of_bits(bits, from.ty, from.span)
    }

    pub fn write_atomic(&mut self, to: Location, value: Rvalue) -> Rvalue {
        let bits = self.bits_of_value(value, to.ty, to.span);
        self.store(to, bits);
        value
    }

    /// `object op= operand`, indivisibly.
    pub fn update_atomic(
        &mut self,
        update: &Update,
        object: Location,
        operand: Rvalue,
        span: Span,
    ) -> Rvalue {
        let are_integers = self.types.is_integer(object.ty)
            && !self.is_bool(object.ty)
            && self.types.is_integer(update.operand.ty);
        if are_integers && single_instruction(update.op).is_some() {
            let operand = self.convert(operand, update.operand.ty, object.ty, span).scalar();
            let op = hir::AtomicOp::Update(update.op, update.yields);
            let operands = [object.address, operand];
            return Rvalue::Scalar(self.read_modify_write(op, object.access, operands, span));
        }

        let [retry, end] = ["atomic.retry", "atomic.end"].map(|label| self.new_block(label));
        self.enter(retry, span);
        let expected = self.load_bits(object);
        let old = self.value_of_bits(expected, object.ty, span);
        let new = self.updated(update, old, operand, span);
        let operands = [object.address, expected, self.bits_of_value(new, object.ty, span)];
        let ty = self.func.ty(expected);
        let found = self.at(span).emit(Op::CompareSwap(object.access), ty, &operands);
        let succeeded = self.at(span).compare(Comparison::Eq, found, expected);
        self.at(span).branch(succeeded, end, retry);
        self.current = Some(end);
        if update.yields == Yields::Old { old } else { new }
    }

    /// One of the `__atomic` and `__sync` builtins, whose result has type `ty`.
    pub fn atomic_builtin(
        &mut self,
        op: hir::AtomicOp,
        order: MemoryOrder,
        operands: &[Value],
        ty: Type,
        span: Span,
    ) -> Value {
        let ordering = ordering(order);
        let object_ty = operands.get(1).map_or(ty, |&value| self.func.ty(value));
        let align = Align::new(object_ty.layout().size);
        let access = Access { ordering: Some(ordering), ..Access::aligned(align) };
        let op = match op {
            hir::AtomicOp::Load => Op::Load(access),
            hir::AtomicOp::Store => Op::Store(access),
            hir::AtomicOp::Exchange => Op::Atomic(AtomicOp::Exchange, access),
            hir::AtomicOp::CompareExchange => Op::CompareSwap(access),
            hir::AtomicOp::ThreadFence => Op::Fence(ordering),
            // A thread sees its own accesses in order, so the total order is not needed.
            hir::AtomicOp::SignalFence => Op::Fence(ordering.min(Ordering::AcquireRelease)),
            hir::AtomicOp::Update(..) | hir::AtomicOp::Nand(_) => {
                return self.read_modify_write(op, access, [operands[0], operands[1]], span);
            }
        };
        self.at(span).emit(op, ty, operands)
    }

    /// The instruction gives the old value. The new one is computed from that a second time.
    fn read_modify_write(
        &mut self,
        op: hir::AtomicOp,
        access: Access,
        [address, operand]: [Value; 2],
        span: Span,
    ) -> Value {
        let (atomic, plain, yields) = match op {
            hir::AtomicOp::Nand(yields) => (AtomicOp::Nand, BinaryOp::And, yields),
            hir::AtomicOp::Update(op, yields) => {
                let atomic = single_instruction(op).expect("the operator has an atomic form");
                (atomic, integer_operator(op, false), yields)
            }
            _ => panic!("{op:?} does not combine two values"),
        };
        let ty = self.func.ty(operand);
        let mut b = self.at(span);
        let old = b.emit(Op::Atomic(atomic, access), ty, &[address, operand]);
        if yields == Yields::Old {
            return old;
        }
        let combined = b.binary(plain, old, operand);
        if atomic == AtomicOp::Nand { b.unary(UnaryOp::Not, combined) } else { combined }
    }

    /// Loads a whole object as one integer.
    pub fn load_bits(&mut self, from: Location) -> Value {
        let ty = integer_type(self.types.fixed_size(from.ty));
        self.at(from.span).load(ty, from.address, from.access)
    }

    fn bits_of_value(&mut self, value: Rvalue, ty: CType, span: Span) -> Value {
        if let Rvalue::Scalar(value) = value {
            let integer = integer_type(self.types.fixed_size(ty));
            return self.at(span).convert(Conversion::Bitcast, integer, value);
        }
        let temporary = self.temporary(ty, span);
        self.write_unshared(temporary, value);
        self.load_bits(temporary)
    }

    fn value_of_bits(&mut self, bits: Value, ty: CType, span: Span) -> Rvalue {
        if let Some(scalar) = scalar_type(self.types, ty) {
            return Rvalue::Scalar(self.at(span).convert(Conversion::Bitcast, scalar, bits));
        }
        let temporary = self.temporary(ty, span);
        self.store(temporary, bits);
        self.read(temporary)
    }
}

fn single_instruction(op: hir::BinaryOp) -> Option<AtomicOp> {
    match op {
        hir::BinaryOp::Add => Some(AtomicOp::Add),
        hir::BinaryOp::Subtract => Some(AtomicOp::Sub),
        hir::BinaryOp::And => Some(AtomicOp::And),
        hir::BinaryOp::Or => Some(AtomicOp::Or),
        hir::BinaryOp::Xor => Some(AtomicOp::Xor),
        _ => None,
    }
}

fn ordering(order: MemoryOrder) -> Ordering {
    match order {
        MemoryOrder::Relaxed => Ordering::Relaxed,
        MemoryOrder::Acquire => Ordering::Acquire,
        MemoryOrder::Release => Ordering::Release,
        MemoryOrder::AcquireRelease => Ordering::AcquireRelease,
        MemoryOrder::SequentiallyConsistent => Ordering::SequentiallyConsistent,
    }
}
