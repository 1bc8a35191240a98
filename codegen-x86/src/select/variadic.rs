//! Variable arguments.
//!
//! They are passed like any others, so the first few are in registers. A variadic function stores
//! those in a *register save area*, and a `va_list` is two cursors into that and one into the stack:
//!
//! ```text
//!   va_list:    general offset | vector offset | next on the stack | save area
//!   save area:  %rdi %rsi %rdx %rcx %r8 %r9 | %xmm0 ... %xmm7
//!               0                             48              176
//! ```
//!
//! `va_arg` repeats the caller's decision: the value is in registers if enough of them were left.
//! An unnamed argument travels as it would without AVX, since the save area has no room for more.

use glass_ssa::{Extension, Layout, Shape, Type, Value};
use glass_target::Features;

use super::{Parts, Selector, part_sizes};
use crate::abi::{ARGUMENT_REGISTERS, Passing, Piece, VECTOR_ARGUMENTS, classify, classify_scalar};
use crate::lir::{Address, Anchor, BlockId, Class, Condition, Opcode, Operand, Reg, Size, xmm};

const STACK_FIELD: i32 = 8;
const AREA_FIELD: i32 = 16;

/// The part of the save area for one class of registers.
struct Bank {
    /// Where the `va_list` has the cursor.
    field: i32,
    start: i32,
    stride: i32,
    end: i32,
}

const GENERAL: Bank = Bank { field: 0, start: 0, stride: 8, end: 48 };
const VECTOR: Bank = Bank { field: 4, start: 48, stride: 16, end: 176 };

impl Bank {
    fn of(class: Class) -> Bank {
        if class == Class::Int { GENERAL } else { VECTOR }
    }

    fn offset(&self, register: usize) -> i32 {
        self.start + self.stride * register as i32
    }
}

impl Selector<'_> {
    /// The registers that may hold unnamed arguments, each with its offset in the save area.
    pub fn receive_unnamed(&mut self, operands: &mut Vec<Operand>) -> Vec<(Reg, Size, i32)> {
        if self.register_save_area.is_none() {
            return Vec::new();
        }
        let named = self.convention.used;
        let general = (named.general..ARGUMENT_REGISTERS.len())
            .map(|number| (ARGUMENT_REGISTERS[number], Size::Quad, GENERAL.offset(number)));
        let vector_count = if self.features.vectors { VECTOR_ARGUMENTS } else { 0 };
        let vector = (named.vector..vector_count)
            .map(|number| (xmm(number), Size::Floats, VECTOR.offset(number)));
        let receive = |(register, size, offset)| {
            let reg = self.fresh(size);
            operands.push(Operand::Output(reg, register));
            (reg, size, offset)
        };
        general.chain(vector).map(receive).collect()
    }

    pub fn save_unnamed(&mut self, unnamed: &[(Reg, Size, i32)]) {
        let Some(area) = self.register_save_area else { return };
        unnamed.iter().for_each(|&(reg, size, offset)| self.store(size, area.plus(offset), reg));
    }

    pub fn select_va_start(&mut self, list: Value) {
        let (list, named) = (self.address(list), self.convention.used);
        let area = self
            .register_save_area
            .unwrap_or_else(|| self.new_slot(Layout::new(VECTOR.end as u64, 16)));
        self.register_save_area = Some(area);
        self.store(Size::Long, list.plus(GENERAL.field), i64::from(GENERAL.offset(named.general)));
        self.store(Size::Long, list.plus(VECTOR.field), i64::from(VECTOR.offset(named.vector)));
        let stack = Address::of(Anchor::Incoming).plus(self.convention.stack.size as i32);
        for (field, address) in [(STACK_FIELD, stack), (AREA_FIELD, area)] {
            let pointer = self.address_in_register(address);
            self.store(Size::Quad, list.plus(field), pointer);
        }
    }

    pub fn select_va_arg(&mut self, list: Value, ty: Type) -> Parts {
        let list = self.address(list);
        match classify_scalar(ty, Features::BASELINE) {
            Passing::Registers(pieces) => self.next_pieces(list, &pieces, ty.layout()),
            _ => {
                let from = self.next_on_stack(list, ty.layout());
                self.load_parts(from, part_sizes(ty))
            }
        }
    }

    pub fn select_va_arg_copy(&mut self, list: Value, to: Value, shape: &Shape) {
        let (list, to) = (self.address(list), self.address(to));
        match classify(shape, Features::BASELINE) {
            Passing::Registers(pieces) if pieces.is_empty() => {}
            Passing::Registers(pieces) => {
                let parts = self.next_pieces(list, &pieces, shape.layout);
                pieces
                    .iter()
                    .zip(parts)
                    .for_each(|(&piece, part)| self.store_piece(to, piece, part));
            }
            _ => {
                let from = self.next_on_stack(list, shape.layout);
                self.copy(to, from, shape.layout.size);
            }
        }
    }

    /// Takes an argument that may have travelled in registers.
    fn next_pieces(&mut self, list: Address, pieces: &[Piece], layout: Layout) -> Parts {
        let (on_stack, done) = (self.new_block(0.2), self.new_block(1.0));
        let result = self.add_parameters(done, pieces.iter().map(|piece| piece.size()));
        let mut in_registers = on_stack;
        for class in [Class::Int, Class::Float] {
            let count = pieces.iter().filter(|piece| piece.class == class).count() as i32;
            if count > 0 {
                in_registers = self.require_room(list, Bank::of(class), count, on_stack);
            }
        }
        let parts: Parts = pieces.iter().map(|&piece| self.next_in_register(list, piece)).collect();
        self.jump_from(in_registers, done, &parts);

        self.label(on_stack);
        let from = self.next_on_stack(list, layout);
        let parts: Parts =
            pieces.iter().map(|piece| self.load(piece.size(), from.plus(piece.offset))).collect();
        self.jump_from(on_stack, done, &parts);
        self.label(done);
        result
    }

    /// Goes on in a new block if `count` registers are left in the bank.
    fn require_room(
        &mut self,
        list: Address,
        bank: Bank,
        count: i32,
        otherwise: BlockId,
    ) -> BlockId {
        let (enough, last) = (self.new_block(0.8), bank.end - count * bank.stride);
        self.emit(Opcode::Cmp, Size::Long, &[list.plus(bank.field).into(), i64::from(last).into()]);
        self.branch(Condition::BelowEqual, self.edge_to(enough, &[]), self.edge_to(otherwise, &[]));
        self.label(enough);
        enough
    }

    fn next_in_register(&mut self, list: Address, piece: Piece) -> Reg {
        let bank = Bank::of(piece.class);
        let offset =
            self.extend(list.plus(bank.field).into(), Size::Long, Extension::Zero, Size::Quad);
        let area = self.load(Size::Quad, list.plus(AREA_FIELD));
        let part = self.load(piece.size(), Address::at(area).indexed(offset, 1));
        let next = self.binary(Opcode::Add, Size::Long, offset, i64::from(bank.stride));
        self.store(Size::Long, list.plus(bank.field), next);
        part
    }

    /// Steps over the next argument on the stack, and gives its address.
    fn next_on_stack(&mut self, list: Address, layout: Layout) -> Address {
        let mut start = Address::at(self.load(Size::Quad, list.plus(STACK_FIELD)));
        if layout.align.bytes() > 8 {
            start = Address::at(self.rounded_up(start, layout.align));
        }
        let next =
            self.unary(Opcode::Lea, Size::Quad, start.plus(layout.size.next_multiple_of(8) as i32));
        self.store(Size::Quad, list.plus(STACK_FIELD), next);
        start
    }
}
