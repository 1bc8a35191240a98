//! Splitting and widening: between views, the registers that hold them, and single lanes.

use glass_ssa::{BinaryOp, Conversion, Flags, Intern, Op, Type, Value};
use glass_target::{BLOCK, Pick};

use super::graph::{Byte, Kind, Node, Operation, View};
use super::{Legalizer, lane_bytes, resized};

/// Views and registers.
impl Legalizer<'_> {
    /// The registers that hold a view, in order.
    pub(super) fn registers(&mut self, view: &[Byte]) -> Vec<Node> {
        view.chunks(self.piece_bytes(view.len())).map(|bytes| self.gather(bytes)).collect()
    }

    /// The same, decided on one by one, so that each may build on those before it.
    pub(super) fn settle(&mut self, view: &[Byte]) -> Vec<Node> {
        let mut registers = Vec::new();
        for bytes in view.chunks(self.piece_bytes(view.len())) {
            let register = self.gather(bytes);
            self.graph.commit(register);
            registers.push(register);
        }
        registers
    }

    /// The view of so many bytes, of which each register holds an equal share.
    pub(super) fn view_of_registers(&self, registers: &[Node], bytes: usize) -> View {
        registers.iter().flat_map(|&it| self.graph.view(it, bytes / registers.len())).collect()
    }

    /// Does the same to each register of some vectors that are of one size, as the result is too.
    pub(super) fn piecewise<const N: usize>(
        &mut self,
        ty: Type,
        operands: [&[Byte]; N],
        mut each: impl FnMut(&mut Self, Type, [Node; N]) -> Node,
    ) -> View {
        let piece = self.piece_type(ty);
        let operands = operands.map(|view| self.registers(view));
        let results: Vec<Node> = (0..operands[0].len())
            .map(|index| each(self, piece, operands.each_ref().map(|registers| registers[index])))
            .collect();
        self.view_of_registers(&results, ty.bytes() as usize)
    }

    /// A view as one value, even if no register is that large.
    pub(super) fn whole(&mut self, view: &[Byte]) -> Node {
        if view.len() <= 2 * BLOCK {
            return self.gather(view);
        }
        let (low, high) = view.split_at(view.len() / 2);
        let halves = [self.whole(low), self.whole(high)];
        self.concatenate(halves, low.len())
    }

    /// One node after another, each of so many bytes.
    pub(super) fn concatenate(&mut self, halves: [Node; 2], bytes: usize) -> Node {
        let half = resized(Type::I64, bytes);
        let op = Op::Shuffle(Intern::new((0..2 * half.lanes()).collect()));
        self.graph.pure(op, half, resized(half, 2 * bytes), &halves, 1)
    }

    /// The view of such a value.
    pub(super) fn view_of_whole(&mut self, whole: Node, ty: Type) -> View {
        let bytes = ty.bytes() as usize;
        let upper_block: Vec<Pick> = (BLOCK..2 * BLOCK).map(Pick::First).collect();
        if bytes <= BLOCK || bytes == 2 * BLOCK && self.unit.shuffle(&upper_block).is_some() {
            return self.graph.view(whole, bytes);
        }
        let block = resized(ty, BLOCK);
        let args = [whole, self.graph.undefined()];
        let mut blocks = Vec::new();
        for first in (0..ty.lanes()).step_by(block.lanes() as usize) {
            let op = Op::Shuffle(Intern::new((first..first + block.lanes()).collect()));
            blocks.push(self.graph.verbatim(op, ty, block, &args, 1));
        }
        self.view_of_registers(&blocks, bytes)
    }
}

/// What only rearranges.
impl Legalizer<'_> {
    pub(super) fn phi(&mut self, phi: Value) -> View {
        let ty = self.func.ty(phi);
        let piece = self.piece_type(ty);
        let kind = Kind::Operation(Operation::new(Op::Phi, piece, &[]));
        let count = ty.bytes().div_ceil(piece.bytes());
        let pieces: Vec<Node> =
            (0..count).map(|_| self.graph.add(kind.clone(), piece, 0)).collect();
        let view = self.view_of_registers(&pieces, ty.bytes() as usize);
        self.phis.insert(phi, pieces);
        view
    }

    pub(super) fn shuffle(&mut self, first: Value, second: Value, picks: &[u32]) -> View {
        let width = lane_bytes(self.func.ty(first));
        let both = [self.view(first), self.view(second)].concat();
        picks.iter().flat_map(|&pick| &both[pick as usize * width..][..width]).copied().collect()
    }

    /// Even a short one fills its register, since that takes no longer.
    pub(super) fn splat(&mut self, scalar: Value, ty: Type) -> View {
        let node = self.scalar(scalar);
        let lane = self.in_first_lane(node, ty.lane());
        let piece = self.piece_type(ty);
        let register = self.gather(&lane.repeat(piece.lanes() as usize));
        self.graph.nodes[register].period = Some(lane.len());
        let view = self.graph.view(register, piece.bytes() as usize);
        view.into_iter().cycle().take(ty.bytes() as usize).collect()
    }

    pub(super) fn set_lane(&mut self, vector: Value, index: u32, scalar: Value) -> View {
        let ty = self.func.ty(scalar);
        let scalar = self.scalar(scalar);
        let lane = self.in_first_lane(scalar, ty);
        let mut view = self.view(vector);
        view[index as usize * lane.len()..][..lane.len()].copy_from_slice(&lane);
        view
    }

    /// The bytes of a scalar, once it has been moved to a vector register.
    pub(super) fn in_first_lane(&mut self, scalar: Node, ty: Type) -> View {
        if self.graph.as_constant(scalar).is_some() {
            return self.graph.view(scalar, lane_bytes(ty));
        }
        let vector = resized(ty, BLOCK);
        let args = [self.graph.undefined(), scalar];
        let node =
            self.graph.verbatim(Op::SetLane(0), vector, vector, &args, u32::from(ty.is_int()));
        self.graph.view(node, lane_bytes(ty))
    }

    /// The scalar that [`in_first_lane`](Self::in_first_lane) made a node of, with its type.
    pub(super) fn lone_scalar(&self, node: Node) -> Option<(Node, Type)> {
        let operation = self.graph.operation(node).filter(|it| it.op == Op::SetLane(0))?;
        let is_alone = self.graph.nodes[operation.args[0]].kind == Kind::Undefined;
        is_alone.then(|| (operation.args[1], operation.subject.lane()))
    }

    /// The view of a vector, or of a scalar that is cast to one.
    pub(super) fn bytes_of_any(&mut self, value: Value) -> View {
        let ty = self.func.ty(value);
        if ty.is_vector() {
            return self.view(value);
        }
        let scalar = self.scalar(value);
        match ty {
            Type::Ptr => {
                let bits = self.scalar_convert(Conversion::Bitcast, ty, Type::I64, scalar);
                self.in_first_lane(bits, Type::I64)
            }
            Type::I128 => {
                let upper = self.scalar_binary(BinaryOp::LShr, ty, scalar, 64);
                let halves = [scalar, upper].map(|half| {
                    let half = self.scalar_convert(Conversion::Truncate, ty, Type::I64, half);
                    self.in_first_lane(half, Type::I64)
                });
                halves.concat()
            }
            _ => self.in_first_lane(scalar, ty),
        }
    }

    /// A choice between vectors, by a mask or by one condition.
    pub(super) fn choice(&mut self, value: Value) -> View {
        let func = self.func;
        let ty = func.ty(value);
        let condition = func.arg(value, 0);
        let if_true = self.view(func.arg(value, 1));
        let if_false = self.view(func.arg(value, 2));
        if func.op(value) == Op::Blend {
            let mask = self.view(condition);
            return self.piecewise(ty, [&mask, &if_true, &if_false], |this, ty, [mask, a, b]| {
                this.blend(ty, mask, a, b)
            });
        }
        let condition = self.scalar(condition);
        self.piecewise(ty, [&if_true, &if_false], |this, ty, [a, b]| {
            this.graph.verbatim(Op::Select, ty, ty, &[condition, a, b], 3)
        })
    }
}

/// From vectors to scalars.
impl Legalizer<'_> {
    pub(super) fn scalar_result(&mut self, value: Value) -> Node {
        let func = self.func;
        let ty = func.ty(value);
        let vector = func.arg(value, 0);
        let view = self.view(vector);
        match (func.op(value), ty) {
            (Op::Lane(index), _) => {
                self.extract(&view[index as usize * lane_bytes(ty)..][..lane_bytes(ty)], ty)
            }
            (Op::Reduce(op), _) => self.reduce(op, func.ty(vector), view),
            (Op::SignBits, _) => self.sign_bits(func.ty(vector), view),
            (_, Type::Ptr) => {
                let bits = self.extract(&view, Type::I64);
                self.scalar_convert(Conversion::Bitcast, Type::I64, ty, bits)
            }
            (_, Type::I128) => {
                let [low, high] = [&view[..8], &view[8..]].map(|half| {
                    let half = self.extract(half, Type::I64);
                    self.scalar_convert(Conversion::ZeroExtend, Type::I64, ty, half)
                });
                let high = self.scalar_binary(BinaryOp::Shl, ty, high, 64);
                self.graph.pure(Op::Binary(BinaryOp::Or), ty, ty, &[low, high], 0)
            }
            _ => self.extract(&view, ty),
        }
    }

    /// The scalar that has these bytes.
    pub(super) fn extract(&mut self, bytes: &[Byte], ty: Type) -> Node {
        let vector = resized(ty, BLOCK);
        if let Some((source, start)) = as_run(bytes) {
            if let Some((scalar, _)) =
                self.lone_scalar(source).filter(|it| start == 0 && it.1 == ty)
            {
                return scalar;
            }
            if let Some(load) = self.load_part(source, start, ty) {
                return load;
            }
            let index = start % BLOCK / bytes.len();
            if let Some(instruction) = self.unit.instruction("lane", ty.bits())
                && ty.is_int()
                && index > 0
                && start % bytes.len() == 0
            {
                let block = self.block(source, start / BLOCK);
                return self.graph.pure(
                    Op::Lane(index as u32),
                    vector,
                    ty,
                    &[block],
                    instruction.cost,
                );
            }
        }
        let register = self.gather(bytes);
        if self.graph.as_constant(register).is_some() {
            return register;
        }
        self.graph.pure(Op::Lane(0), vector, ty, &[register], u32::from(ty.is_int()))
    }

    /// Combines the lower half with the upper, again and again, until one lane is left.
    fn reduce(&mut self, op: BinaryOp, mut ty: Type, mut view: View) -> Node {
        while ty.lanes() > 1 {
            ty = ty.with_lanes(ty.lanes() / 2);
            let (low, high) = view.split_at(view.len() / 2);
            view = self.binary_on_views(op, ty, low, high);
        }
        self.extract(&view, ty.lane())
    }

    pub(super) fn sign_bits(&mut self, mut ty: Type, mut view: View) -> Node {
        // Saturating keeps each sign, and may leave fewer registers to ask.
        let is_many = view.len() > 2 * self.unit.bytes as usize && ty.lane().bits() == 32;
        if is_many || self.unit.instruction("sign_bits", ty.lane().bits()).is_none() {
            view = self.pack(Conversion::SaturateSigned, ty.truth(), Type::I8, &view);
            ty = ty.with_lane(Type::I8);
        }
        let piece = self.piece_type(ty);
        let mut all: Option<Node> = None;
        for (index, register) in (0..).zip(self.registers(&view)) {
            let mut bits = self.graph.pure(Op::SignBits, piece, Type::I64, &[register], 1);
            if let Some(lower) = all {
                bits = self.scalar_binary(
                    BinaryOp::Shl,
                    Type::I64,
                    bits,
                    (index * piece.lanes()).into(),
                );
                bits = self.graph.pure(
                    Op::Binary(BinaryOp::Or),
                    Type::I64,
                    Type::I64,
                    &[lower, bits],
                    1,
                );
            }
            all = Some(bits);
        }
        let all = all.expect("a vector has a register");
        if ty.lanes() < piece.lanes() {
            return self.scalar_binary(BinaryOp::And, Type::I64, all, (1 << ty.lanes()) - 1);
        }
        all
    }

    /// The last resort: the current instruction, as one on scalars for each lane.
    pub(super) fn lane_by_lane(&mut self, value: Value) -> View {
        let func = self.func;
        let op = func.op(value);
        let from = func.ty(func.arg(value, 0)).lane();
        let to = func.ty(value).lane();
        let cost = match op.without_strictness() {
            Op::Binary(op) if op.is_division() => 12,
            Op::Convert(Conversion::UnsignedToFloat | Conversion::FloatToUnsigned) => 6,
            _ => 2,
        };
        self.by_lanes.insert(value);
        let operands: Vec<View> = func.args(value).iter().map(|&it| self.view(it)).collect();
        let width = lane_bytes(from);
        let mut view = View::new();
        for start in (0..operands[0].len()).step_by(width) {
            let args: Vec<Node> =
                operands.iter().map(|it| self.extract(&it[start..][..width], from)).collect();
            let result = self.as_written(op, from, to, &args, cost);
            view.extend(self.in_first_lane(result, to));
        }
        view
    }

    /// An operation that is as strict as the current instruction, and no more likely to trap.
    pub(super) fn as_written(
        &mut self,
        op: Op,
        subject: Type,
        ty: Type,
        args: &[Node],
        cost: u32,
    ) -> Node {
        let current = self.graph.anchor.expect("an instruction is being legalized");
        if let (Op::Strict(_), Some(strict)) =
            (self.func.op(current), op.without_strictness().strict())
        {
            return self.graph.add_effect(Operation::new(strict, subject, args), ty, cost);
        }
        let flags = self.func.flags(current) & Flags::NO_TRAP;
        self.graph.share(
            Kind::Operation(Operation { flags, ..Operation::new(op, subject, args) }),
            ty,
            cost,
        )
    }

    pub(super) fn scalar_binary(
        &mut self,
        op: BinaryOp,
        ty: Type,
        left: Node,
        right: u128,
    ) -> Node {
        let right = self.graph.uniform(ty, right);
        self.graph.pure(Op::Binary(op), ty, ty, &[left, right], 1)
    }

    pub(super) fn scalar_convert(
        &mut self,
        op: Conversion,
        from: Type,
        to: Type,
        it: Node,
    ) -> Node {
        self.graph.pure(Op::Convert(op), from, to, &[it], 0)
    }
}

/// The node and the first position, if these bytes lie side by side in one.
pub(super) fn as_run(bytes: &[Byte]) -> Option<(Node, usize)> {
    let Byte::Of(node, start) = bytes[0] else { return None };
    let is_run = bytes.iter().zip(start..).all(|(&byte, at)| byte == Byte::Of(node, at));
    is_run.then_some((node, start.into()))
}
