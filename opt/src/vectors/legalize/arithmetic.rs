//! Arithmetic on one register: the machine's instruction if it has one, and
//! otherwise a formula in terms of simpler operations, which may need formulas in their turn.

use glass_ssa::BinaryOp::*;
use glass_ssa::{BinaryOp, Comparison, Op, Type, UnaryOp, Value};
use glass_target::BLOCK;

use super::graph::{Byte, Node, View};
use super::{Legalizer, lane_bytes, recast};

impl Legalizer<'_> {
    /// An instruction whose operands and result are all of one size.
    pub(super) fn arithmetic(&mut self, value: Value) -> View {
        let func = self.func;
        let args = func.args(value);
        let ty = func.ty(args[0]);
        let left = self.view(args[0]);
        let right = self.view(args[args.len() - 1]);
        match func.op(value).without_strictness() {
            Op::Unary(UnaryOp::FSqrt) => self.on_floats(ty, [&left], |this, ty, [operand]| {
                this.instruction(Op::Unary(UnaryOp::FSqrt), ty, &[operand])
            }),
            // Where the upper bytes of each lane are zero, so are their counts.
            Op::Unary(op @ UnaryOp::CountOnes) if self.known(args[0]).unsigned_bits <= 8 => self
                .piecewise(recast(ty, Type::I8), [&left], |this, ty, [it]| this.unary(op, ty, it)),
            Op::Unary(op) => self.piecewise(ty, [&left], |this, ty, [it]| this.unary(op, ty, it)),
            Op::Binary(op) if op.is_division() => self.lane_by_lane(value),
            Op::Binary(SMulHigh | UMulHigh) if ty.lane() == Type::I64 => self.lane_by_lane(value),
            Op::Binary(Mul) => {
                let known = [args[0], args[1]].map(|it| self.known(it));
                self.piecewise(ty, [&left, &right], |this, ty, pair| this.multiply(ty, pair, known))
            }
            Op::Binary(op) => self.binary_on_views(op, ty, &left, &right),
            Op::Compare(op) if op.is_float() => {
                self.on_floats(ty, [&left, &right], |this, ty, [a, b]| this.compare(op, ty, a, b))
            }
            Op::Compare(mut op) => {
                let is_natural = |&it| self.known(it).is_natural(ty.lane().bits());
                if op.is_unsigned() && args.iter().all(is_natural) {
                    op = as_signed(op);
                }
                self.piecewise(ty, [&left, &right], |this, ty, [a, b]| this.compare(op, ty, a, b))
            }
            op => self
                .piecewise(ty, [&left, &right], |this, ty, pair| this.instruction(op, ty, &pair)),
        }
    }

    pub(super) fn binary_on_views(
        &mut self,
        op: BinaryOp,
        ty: Type,
        left: &[Byte],
        right: &[Byte],
    ) -> View {
        let each = |this: &mut Self, ty, [a, b]: [Node; 2]| this.binary(op, ty, a, b);
        if op.is_float() {
            return self.on_floats(ty, [left, right], each);
        }
        self.piecewise(ty, [left, right], each)
    }

    /// Like [`piecewise`](Self::piecewise), but a short vector is repeated until it fills its register.
    /// Other bits might raise an exception, or be denormal numbers, which are slow.
    pub(super) fn on_floats<const N: usize>(
        &mut self,
        ty: Type,
        operands: [&[Byte]; N],
        each: impl FnMut(&mut Self, Type, [Node; N]) -> Node,
    ) -> View {
        let bytes = ty.bytes() as usize;
        if bytes >= BLOCK {
            return self.piecewise(ty, operands, each);
        }
        let repeated = operands.map(|view| view.repeat(BLOCK / bytes));
        let mut view =
            self.piecewise(self.piece_type(ty), repeated.each_ref().map(|it| &it[..]), each);
        if let Byte::Of(result, _) = view[0] {
            self.graph.nodes[result].period.get_or_insert(bytes);
        }
        view.truncate(bytes);
        view
    }

    pub(super) fn has(&self, operation: &str, ty: Type) -> bool {
        self.unit.instruction(operation, ty.lane().bits()).is_some()
    }

    /// An operation that the machine has.
    pub(super) fn instruction(&mut self, op: Op, ty: Type, args: &[Node]) -> Node {
        let instruction = self.unit.instruction(op.keyword(), ty.lane().bits());
        let Some(instruction) = instruction else {
            panic!("the target has no `{}` of {ty}", op.keyword())
        };
        let result = match op {
            Op::Compare(_) => ty.truth(),
            Op::Dot => recast(ty, Type::I32),
            Op::SumDifferences => recast(ty, Type::I64),
            _ => ty,
        };
        if op.strict().is_some() {
            return self.as_written(op, ty, result, args, instruction.cost);
        }
        self.graph.pure(op, ty, result, args, instruction.cost)
    }

    /// `left op right`, where `right` is the same in every lane.
    pub(super) fn with_constant(
        &mut self,
        op: BinaryOp,
        ty: Type,
        left: Node,
        right: u128,
    ) -> Node {
        if op.is_shift() {
            return self.shift_by_constant(op, ty, left, right as u32);
        }
        let right = self.graph.uniform(ty, right);
        self.binary(op, ty, left, right)
    }

    /// Any operator but a shift or a division.
    pub(super) fn binary(&mut self, op: BinaryOp, ty: Type, a: Node, b: Node) -> Node {
        if op == Xor && self.graph.as_uniform(b, ty) == Some(ty.lane().mask()) {
            return self.not(ty, a);
        }
        if op == And
            && let Some(inverted) = self.under_not(b)
        {
            return self.and_not(ty, inverted, a);
        }
        if op == And
            && let Some(inverted) = self.under_not(a)
        {
            return self.and_not(ty, inverted, b);
        }
        if self.has(op.keyword(), ty) {
            return self.instruction(Op::Binary(op), ty, &[a, b]);
        }
        match op {
            Mul => self.multiply_in_parts(ty, a, b),
            SMulHigh | UMulHigh => self.multiply_high(op, ty, a, b),
            SMin | SMax | UMin | UMax => self.extreme(op, ty, a, b),
            // There is room for at most `~a` more.
            UAddSat => {
                let room = self.not(ty, a);
                let addend = self.binary(UMin, ty, b, room);
                self.binary(Add, ty, a, addend)
            }
            USubSat => {
                let larger = self.binary(UMax, ty, a, b);
                self.binary(Sub, ty, larger, b)
            }
            SAddSat | SSubSat => self.saturate_signed(op, ty, a, b),
            // `a + b` is `2 * (a | b) - (a ^ b)`.
            UAverage => {
                let either = self.binary(Or, ty, a, b);
                let different = self.binary(Xor, ty, a, b);
                let half = self.with_constant(LShr, ty, different, 1);
                self.binary(Sub, ty, either, half)
            }
            _ => panic!("the target has no `{op}` of {ty}"),
        }
    }

    fn extreme(&mut self, op: BinaryOp, ty: Type, a: Node, b: Node) -> Node {
        if matches!(op, UMin | UMax) && self.has("usubsat", ty) {
            let excess = self.binary(USubSat, ty, a, b);
            return if op == UMin {
                self.binary(Sub, ty, a, excess)
            } else {
                self.binary(Add, ty, b, excess)
            };
        }
        let comparison = if matches!(op, SMin | SMax) { Comparison::SGt } else { Comparison::UGt };
        let is_greater = self.compare(comparison, ty, a, b);
        if matches!(op, SMax | UMax) {
            self.blend(ty, is_greater, a, b)
        } else {
            self.blend(ty, is_greater, b, a)
        }
    }

    /// A result has overflowed if its sign is not that of `a`, though `b` pushed the same way.
    fn saturate_signed(&mut self, op: BinaryOp, ty: Type, a: Node, b: Node) -> Node {
        let wrapped = self.binary(if op == SAddSat { Add } else { Sub }, ty, a, b);
        let has_turned = self.binary(Xor, ty, a, wrapped);
        let differ = self.binary(Xor, ty, a, b);
        let has_overflowed = if op == SAddSat {
            self.and_not(ty, differ, has_turned)
        } else {
            self.binary(And, ty, differ, has_turned)
        };
        let has_overflowed = self.sign(ty, has_overflowed);
        let sign = self.sign(ty, a);
        let limit = self.with_constant(Xor, ty, sign, ty.lane().signed_max() as u128);
        self.blend(ty, has_overflowed, limit, wrapped)
    }

    pub(super) fn unary(&mut self, op: UnaryOp, ty: Type, operand: Node) -> Node {
        if self.has(op.keyword(), ty) {
            return self.instruction(Op::Unary(op), ty, &[operand]);
        }
        let sign_bit = 1 << (ty.lane().bits() - 1);
        match op {
            UnaryOp::Not => self.not(ty, operand),
            UnaryOp::Neg => {
                let zero = self.graph.uniform(ty, 0);
                self.binary(Sub, ty, zero, operand)
            }
            UnaryOp::FNeg => self.with_constant(Xor, ty.truth(), operand, sign_bit),
            UnaryOp::FAbs => self.with_constant(And, ty.truth(), operand, sign_bit - 1),
            UnaryOp::Abs => self.absolute(ty, operand),
            UnaryOp::SwapBytes => {
                let mut view = self.graph.view(operand, ty.bytes() as usize);
                view.chunks_mut(lane_bytes(ty)).for_each(<[Byte]>::reverse);
                self.gather(&view)
            }
            UnaryOp::CountOnes => self.count_ones(ty, operand),
            UnaryOp::LeadingZeros => self.leading_zeros(ty, operand),
            // Subtracting one sets just the trailing zeros, among the bits that were clear.
            UnaryOp::TrailingZeros => {
                let less = self.with_constant(Add, ty, operand, ty.lane().mask());
                let trailing = self.and_not(ty, operand, less);
                self.count_ones(ty, trailing)
            }
            UnaryOp::FSqrt => panic!("the target has no `{op}` of {ty}"),
        }
    }

    fn absolute(&mut self, ty: Type, operand: Node) -> Node {
        if let Some(op) = [SMax, UMin].into_iter().find(|op| self.has(op.keyword(), ty)) {
            let negated = self.unary(UnaryOp::Neg, ty, operand);
            return self.binary(op, ty, negated, operand);
        }
        let sign = self.sign(ty, operand);
        let flipped = self.binary(Xor, ty, operand, sign);
        self.binary(Sub, ty, flipped, sign)
    }
}

fn as_signed(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::ULt => Comparison::SLt,
        Comparison::ULe => Comparison::SLe,
        Comparison::UGt => Comparison::SGt,
        _ => Comparison::SGe,
    }
}
