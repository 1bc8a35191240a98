//! Masks: the comparisons that make them, and the choices that they steer.
//!
//! A machine has only a few comparisons. The others have their operands exchanged, or a `not` after them,
//! which is kept in view because a choice can swallow it.

use glass_ssa::BinaryOp::*;
use glass_ssa::{BinaryOp, Comparison, Op, Type, UnaryOp};

use super::graph::Node;
use super::{Legalizer, recast};

impl Legalizer<'_> {
    pub(super) fn not(&mut self, ty: Type, operand: Node) -> Node {
        let ty = ty.truth();
        self.under_not(operand)
            .unwrap_or_else(|| self.graph.pure(Op::Unary(UnaryOp::Not), ty, ty, &[operand], 1))
    }

    /// The operand of a `not`.
    pub(super) fn under_not(&self, node: Node) -> Option<Node> {
        let operation = self.graph.operation(node)?;
        (operation.op == Op::Unary(UnaryOp::Not)).then(|| operation.args[0])
    }

    /// `~inverted & other`. Where that is one instruction, the `not` comes for nothing.
    pub(super) fn and_not(&mut self, ty: Type, inverted: Node, other: Node) -> Node {
        let ty = ty.truth();
        let cost = u32::from(!self.has("and_not", ty));
        let opposite = match self.under_not(inverted) {
            Some(opposite) => opposite,
            None => self.graph.pure(Op::Unary(UnaryOp::Not), ty, ty, &[inverted], cost),
        };
        self.instruction(Op::Binary(And), ty, &[opposite, other])
    }

    pub(super) fn blend(&mut self, ty: Type, mask: Node, if_true: Node, if_false: Node) -> Node {
        if let Some(opposite) = self.under_not(mask) {
            return self.blend(ty, opposite, if_false, if_true);
        }
        if let Some(node) = self.blend_operands(ty, mask, if_true, if_false) {
            return node;
        }
        let bits = ty.truth();
        let ones = Some(bits.lane().mask());
        let arms = (self.graph.as_uniform(if_true, bits), self.graph.as_uniform(if_false, bits));
        match arms {
            (_, Some(0)) if arms.0 == ones => mask,
            (Some(0), _) if arms.1 == ones => self.not(bits, mask),
            (_, Some(0)) => self.binary(And, bits, mask, if_true),
            (Some(0), _) => self.and_not(bits, mask, if_false),
            _ if arms.0 == ones => self.binary(Or, bits, mask, if_false),
            _ if self.has("blend", ty) => {
                self.instruction(Op::Blend, ty, &[self.signs_of(ty, mask), if_true, if_false])
            }
            (Some(_), Some(_)) => {
                let different = self.binary(Xor, bits, if_true, if_false);
                let change = self.binary(And, bits, mask, different);
                self.binary(Xor, bits, change, if_false)
            }
            _ => {
                let chosen = self.binary(And, bits, mask, if_true);
                let others = self.and_not(bits, mask, if_false);
                self.binary(Or, bits, chosen, others)
            }
        }
    }

    /// `mask ? x + a : x` is `x + (mask ? a : 0)`, which is cheaper, and so is a choice between
    /// constants to add.
    fn blend_operands(
        &mut self,
        ty: Type,
        mask: Node,
        if_true: Node,
        if_false: Node,
    ) -> Option<Node> {
        for op in [Add, Sub, Or, Xor] {
            let is_constant = |node| self.graph.as_constant(node).is_some();
            let (x, a, b) = match [if_true, if_false].map(|arm| self.operands_of(op, ty, arm)) {
                [Some([x, a]), _] if x == if_false => (x, a, self.graph.uniform(ty, 0)),
                [_, Some([x, b])] if x == if_true => (x, self.graph.uniform(ty, 0), b),
                [Some([x, a]), Some([y, b])] if x == y && is_constant(a) && is_constant(b) => {
                    (x, a, b)
                }
                _ => continue,
            };
            let chosen = self.blend(ty, mask, a, b);
            return Some(self.binary(op, ty, x, chosen));
        }
        None
    }

    /// The operands of a node, if it is this operation on this type.
    fn operands_of(&self, op: BinaryOp, ty: Type, node: Node) -> Option<[Node; 2]> {
        let operation = self.graph.operation(node)?;
        (operation.op == Op::Binary(op) && operation.subject == ty)
            .then(|| [operation.args[0], operation.args[1]])
    }

    /// Flips the sign of each lane. That is an addition too, and so can join one.
    fn flip_signs(&mut self, ty: Type, node: Node) -> Node {
        let sign_bit = ty.lane().signed_min() as u128;
        match self.operands_of(Add, ty, node) {
            Some([x, addend]) if self.graph.as_constant(addend).is_some() => {
                let addend = self.with_constant(Xor, ty, addend, sign_bit);
                self.binary(Add, ty, x, addend)
            }
            _ => self.with_constant(Xor, ty, node, sign_bit),
        }
    }

    /// A register whose lanes have the same signs as those of a mask. The machine's blend reads no more,
    /// except that for words it has to be one of bytes.
    fn signs_of(&self, ty: Type, mask: Node) -> Node {
        let Some(operation) = self.graph.operation(mask) else { return mask };
        let tests_sign = operation.op == Op::Compare(Comparison::SGt)
            && operation.subject == ty.truth()
            && self.graph.as_uniform(operation.args[0], operation.subject) == Some(0);
        if tests_sign && ty.lane() != Type::I16 { operation.args[1] } else { mask }
    }

    pub(super) fn compare(&mut self, op: Comparison, ty: Type, a: Node, b: Node) -> Node {
        use Comparison::*;
        if self.has(op.keyword(), ty) {
            return self.instruction(Op::Compare(op), ty, &[a, b]);
        }
        let has_constant = [a, b].iter().any(|&it| self.graph.as_constant(it).is_some());
        match op {
            SLt | ULt | FGt | FGe | SGe | UGe => self.compare(op.swapped(), ty, b, a),
            // Both halves must be equal.
            Eq => {
                let halves = self.compare(Eq, recast(ty, Type::I32), a, b);
                let swapped = self.rotate_bytes(ty, halves, 4);
                self.binary(And, ty, halves, swapped)
            }
            // `b - a` is negative, unless it has overflowed, which takes operands of unlike signs.
            SGt => {
                let difference = self.binary(Sub, ty, b, a);
                let unlike = self.binary(Xor, ty, a, b);
                let has_turned = self.binary(Xor, ty, difference, b);
                let has_overflowed = self.binary(And, ty, unlike, has_turned);
                let corrected = self.binary(Xor, ty, difference, has_overflowed);
                self.sign(ty, corrected)
            }
            ULe if self.has("umin", ty) => {
                let smaller = self.binary(UMin, ty, a, b);
                self.compare(Eq, ty, smaller, a)
            }
            ULe if self.has("usubsat", ty) => {
                let excess = self.binary(USubSat, ty, a, b);
                let zero = self.graph.uniform(ty, 0);
                self.compare(Eq, ty, excess, zero)
            }
            // Flipping both signs turns the unsigned order into the signed one.
            UGt if has_constant || !self.has("umin", ty) => {
                let [a, b] = [a, b].map(|it| self.flip_signs(ty, it));
                self.compare(SGt, ty, a, b)
            }
            _ => {
                let opposite = op.negated().filter(|_| !op.is_float());
                let opposite =
                    opposite.unwrap_or_else(|| panic!("the target has no `{op}` of {ty}"));
                let mask = self.compare(opposite, ty, a, b);
                self.not(ty, mask)
            }
        }
    }
}
