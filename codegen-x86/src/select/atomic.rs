//! Atomic operations.
//!
//! x86 keeps loads and stores in order, with one exception: a load may overtake an earlier store.
//! So only a sequentially consistent store or fence costs anything. An update that has no locked
//! instruction of its own computes its result and tries to swap it in, until nobody has interfered.

use glass_ssa::{AtomicOp, BinaryOp, Ordering, Value};
use smallvec::smallvec;

use super::wide::half_opcodes;
use super::{Parts, Selector, part_sizes, size_of};
use crate::lir::{Address, Condition, Opcode, Operand, RAX, RBX, RCX, RDX, Reg, Size};

impl Selector<'_> {
    pub fn select_fence(&mut self, ordering: Ordering) {
        let is_full = ordering == Ordering::SequentiallyConsistent;
        self.emit(if is_full { Opcode::Mfence } else { Opcode::Barrier }, Size::Quad, &[]);
    }

    pub fn select_atomic(&mut self, op: AtomicOp, pointer: Value, value: Value) -> Parts {
        let (address, size) = (self.address(pointer), size_of(self.func.ty(value)));
        let operand = self.parts(value);
        let is_unused = self.func.uses(self.root).is_empty();
        let locked = match (op, &operand[..]) {
            (AtomicOp::Exchange, &[new]) => {
                return smallvec![self.binary(Opcode::Xchg, size, new, address)];
            }
            (AtomicOp::Add, &[addend]) => {
                return smallvec![self.binary(Opcode::Xadd, size, addend, address)];
            }
            (AtomicOp::Sub, &[subtrahend]) => {
                let addend = self.unary(Opcode::Neg, size.max(Size::Long), subtrahend);
                return smallvec![self.binary(Opcode::Xadd, size, addend, address)];
            }
            (AtomicOp::And, [_]) if is_unused => Opcode::LockAnd,
            (AtomicOp::Or, [_]) if is_unused => Opcode::LockOr,
            (AtomicOp::Xor, [_]) if is_unused => Opcode::LockXor,
            _ => return self.retry_until_swapped(op, address, value, &operand),
        };
        self.emit(locked, size, &[address.into(), operand[0].into()]);
        Parts::new()
    }

    fn retry_until_swapped(
        &mut self,
        op: AtomicOp,
        address: Address,
        value: Value,
        operand: &[Reg],
    ) -> Parts {
        let ty = self.func.ty(value);
        let (attempt, done) = (self.new_block(1.1), self.new_block(1.0));
        let guess = self.load_parts(address, part_sizes(ty));
        self.jump_from(done, attempt, &guess);

        self.label(attempt);
        let old = self.add_parameters(attempt, part_sizes(ty));
        let new = self.combine(op, size_of(ty).max(Size::Long), &old, operand);
        let found = self.compare_swap(size_of(ty), address, &old, &new);
        let mut again = self.edge_to(attempt, &found);
        again.frequency *= 0.1;
        self.branch(Condition::Equal, self.edge_to(done, &[]), again);
        self.label(done);
        found
    }

    fn combine(&mut self, op: AtomicOp, size: Size, old: &[Reg], operand: &[Reg]) -> Parts {
        let opcodes = half_opcodes(match op {
            AtomicOp::Exchange => return operand.into(),
            AtomicOp::Add => BinaryOp::Add,
            AtomicOp::Sub => BinaryOp::Sub,
            AtomicOp::And | AtomicOp::Nand => BinaryOp::And,
            AtomicOp::Or => BinaryOp::Or,
            AtomicOp::Xor => BinaryOp::Xor,
        });
        let part = |index: usize| {
            let result = self.binary(opcodes[index], size, old[index], operand[index]);
            if op == AtomicOp::Nand { self.unary(Opcode::Not, size, result) } else { result }
        };
        (0..old.len()).map(part).collect()
    }

    pub fn select_compare_swap(&mut self, pointer: Value, expected: Value, new: Value) -> Parts {
        let (address, size) = (self.address(pointer), size_of(self.func.ty(new)));
        let (expected, new) = (self.parts(expected), self.parts(new));
        self.compare_swap(size, address, &expected, &new)
    }

    /// Gives what memory held, and sets the zero flag if that was as expected.
    fn compare_swap(
        &mut self,
        size: Size,
        address: Address,
        expected: &[Reg],
        new: &[Reg],
    ) -> Parts {
        let found: Parts = expected.iter().map(|_| self.fresh(size)).collect();
        let inst = match *new {
            [low, high] => {
                let operands =
                    [address.into(), Operand::Input(low, RBX), Operand::Input(high, RCX)];
                self.emit(Opcode::Cmpxchg16, size, &operands)
            }
            _ => self.emit(Opcode::Cmpxchg, size, &[address.into(), new[0].into()]),
        };
        for ((&expected, &found), register) in expected.iter().zip(&found).zip([RAX, RDX]) {
            inst.operands
                .extend([Operand::Input(expected, register), Operand::Output(found, register)]);
        }
        found
    }

    /// The only indivisible way to read 16 bytes is to offer to replace zero with zero.
    pub fn load_pair_atomically(&mut self, address: Address) -> Parts {
        let zero = [self.constant(Size::Quad, 0); 2];
        self.compare_swap(Size::Quad, address, &zero, &zero)
    }
}
