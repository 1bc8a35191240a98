//! Loads and stores. However a vector is split or widened, they touch its own bytes and no others.

use glass_ssa::{Access, Align, BinaryOp, Comparison, Layout, Op, Type, Value};

use super::graph::{Byte, Kind, Node, Operation, View, ZERO};
use super::{Legalizer, integer, lane_bytes, resized};

/// A vector that is shorter than this goes by way of a general register.
const LEAST_BYTES: usize = 4;

impl Legalizer<'_> {
    pub(super) fn load(&mut self, load: Value, access: Access) -> View {
        let ty = self.func.ty(load);
        let pointer = self.scalar(self.func.arg(load, 0));
        let part = self.part_in_memory(ty);
        let mut view = View::new();
        for offset in (0..ty.bytes() as usize).step_by(part.bytes() as usize) {
            let op = Op::Load(at_offset(access, offset));
            let flags = self.func.flags(load);
            let operation = Operation { offset, flags, ..Operation::new(op, part, &[pointer]) };
            let node = if access.is_plain() {
                self.graph.add(Kind::Operation(operation), part, 1)
            } else {
                self.graph.add_effect(operation, part, 1)
            };
            if part.is_vector() {
                view.extend(self.graph.view(node, part.bytes() as usize));
            } else {
                view.extend(self.in_first_lane(node, part));
            }
        }
        view
    }

    /// If a node is a load, another for just a part of it. That is as good as a shuffle, and the
    /// instruction that wants the part can often load it itself.
    pub(super) fn load_part(&mut self, node: Node, start: usize, ty: Type) -> Option<Node> {
        let mut operation = self.graph.operation(node)?.clone();
        let Op::Load(access) = operation.op else { return None };
        if !access.is_plain() || start + ty.bytes() as usize > self.graph.bytes(node) {
            return None;
        }
        if ty.is_vector() && ty.bytes() as usize == self.graph.bytes(node) {
            return Some(node);
        }
        operation.op = Op::Load(at_offset(access, start));
        operation.subject = ty;
        operation.offset += start;
        // It must stand where the whole does, since memory may have changed since.
        let anchor = self.graph.nodes[node].anchor;
        let earlier = self.parts_of_loads.get(&(node, start, ty)).copied();
        let part = earlier.unwrap_or_else(|| self.graph.add(Kind::Operation(operation), ty, 0));
        self.graph.nodes[part].anchor = anchor;
        self.parts_of_loads.insert((node, start, ty), part);
        Some(part)
    }

    pub(super) fn store(&mut self, store: Value, access: Access) {
        let pointer = self.scalar(self.func.arg(store, 0));
        let vector = self.func.arg(store, 1);
        let part = self.part_in_memory(self.func.ty(vector));
        let size = part.bytes() as usize;
        for (index, bytes) in self.view(vector).chunks(size).enumerate() {
            let source =
                if part.is_vector() { self.gather(bytes) } else { self.extract(bytes, part) };
            let offset = index * size;
            let op = Op::Store(at_offset(access, offset));
            let operation = Operation { offset, ..Operation::new(op, part, &[pointer, source]) };
            self.graph.add_effect(operation, Type::Void, 1);
        }
    }

    /// The type of each access that a vector is split into.
    fn part_in_memory(&self, ty: Type) -> Type {
        match ty.bytes() as usize {
            bytes @ ..LEAST_BYTES => integer(bytes),
            bytes => resized(ty, bytes.min(self.unit.bytes as usize)),
        }
    }

    pub(super) fn load_masked(&mut self, load: Value) -> View {
        let ty = self.func.ty(load);
        let pointer = self.scalar(self.func.arg(load, 0));
        let mask = self.view(self.func.arg(load, 1));
        let Some(instruction) = self.unit.instruction("load_masked", ty.lane().bits()) else {
            let mut view = View::new();
            for address in self.addresses_or_spare(load, pointer, ty, &mask) {
                let op = Op::Load(Access::aligned(Align::BYTE));
                let operation = Operation::new(op, ty.lane(), &[address]);
                let lane = self.graph.add(Kind::Operation(operation), ty.lane(), 1);
                view.extend(self.in_first_lane(lane, ty.lane()));
            }
            return self.binary_on_views(BinaryOp::And, ty.truth(), &view, &mask);
        };
        let piece = self.piece_type(ty);
        let mut registers = Vec::new();
        for (offset, mask) in self.mask_registers(mask) {
            let operation = Operation::new(Op::LoadMasked, piece, &[pointer, mask]);
            let kind = Kind::Operation(Operation { offset, ..operation });
            registers.push(self.graph.add(kind, piece, instruction.cost));
        }
        self.view_of_registers(&registers, ty.bytes() as usize)
    }

    pub(super) fn store_masked(&mut self, store: Value) {
        let ty = self.func.ty(self.func.arg(store, 1));
        let pointer = self.scalar(self.func.arg(store, 0));
        let view = self.view(self.func.arg(store, 1));
        let mask = self.view(self.func.arg(store, 2));
        let Some(instruction) = self.unit.instruction("store_masked", ty.lane().bits()) else {
            let addresses = self.addresses_or_spare(store, pointer, ty, &mask);
            for (address, bytes) in addresses.into_iter().zip(view.chunks(lane_bytes(ty))) {
                let args = [address, self.extract(bytes, ty.lane())];
                let op = Op::Store(Access::aligned(Align::BYTE));
                self.graph.add_effect(Operation::new(op, ty.lane(), &args), Type::Void, 1);
            }
            return;
        };
        let piece = self.piece_type(ty);
        for ((offset, mask), source) in
            self.mask_registers(mask).into_iter().zip(self.registers(&view))
        {
            let operation = Operation::new(Op::StoreMasked, piece, &[pointer, source, mask]);
            self.graph.add_effect(Operation { offset, ..operation }, Type::Void, instruction.cost);
        }
    }

    /// The registers of a mask, each with its offset. The lanes that widening adds are not chosen.
    fn mask_registers(&mut self, mut mask: View) -> Vec<(usize, Node)> {
        let size = self.piece_bytes(mask.len());
        mask.resize(mask.len().max(size), ZERO);
        (0..).step_by(size).zip(self.registers(&mask)).collect()
    }

    /// For each lane, its address if the mask chooses it, and otherwise a spare place on the stack.
    /// A branch would be mispredicted as often as the mask changes.
    fn addresses_or_spare(
        &mut self,
        access: Value,
        pointer: Node,
        ty: Type,
        mask: &[Byte],
    ) -> Vec<Node> {
        self.by_lanes.insert(access);
        let layout = Layout::new(ty.bytes(), ty.lane().bytes());
        let operation = Operation::new(Op::Slot(layout), Type::Void, &[]);
        let spare = self.graph.share(Kind::Operation(operation), Type::Ptr, 0);
        let zero = self.graph.uniform(Type::I64, 0);
        let group = ty.truth().with_lanes(ty.lanes().min(16));
        let mut addresses = Vec::new();
        for bytes in mask.chunks(group.bytes() as usize) {
            let bits = self.sign_bits(group, bytes.to_vec());
            for lane in 0..group.lanes() {
                let bit = self.scalar_binary(BinaryOp::And, Type::I64, bits, 1 << lane);
                let is_chosen = self.graph.pure(
                    Op::Compare(Comparison::Ne),
                    Type::I64,
                    Type::I1,
                    &[bit, zero],
                    0,
                );
                let base = self.graph.pure(
                    Op::Select,
                    Type::Ptr,
                    Type::Ptr,
                    &[is_chosen, pointer, spare],
                    2,
                );
                let offset =
                    self.graph.uniform(Type::I64, (addresses.len() * lane_bytes(ty)) as u128);
                addresses.push(self.graph.pure(
                    Op::PtrAdd,
                    Type::Void,
                    Type::Ptr,
                    &[base, offset],
                    0,
                ));
            }
        }
        addresses
    }
}

fn at_offset(access: Access, offset: usize) -> Access {
    Access { align: access.align.at_offset(offset as u64), ..access }
}
