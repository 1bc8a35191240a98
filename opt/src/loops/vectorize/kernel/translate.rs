//! From the loop's instructions to the kernel's nodes.
//!
//! The search starts from what the loop is for, such as its stores, and works back through their
//! operands. Addresses and the loop's test are not reached that way, and stay scalar.

use glass_ssa::{BinaryOp, Comparison, Conversion, Flags, Func, Op, Type, UnaryOp, Value};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::super::Obstacle;
use super::super::form::Motion;
use super::super::paths::Paths;
use super::super::plan::{Plan, Recipe, lane_for};
use super::{Kernel, Kind, Node, Range};
use crate::analysis::evolution::Evolutions;
use crate::analysis::ranges::{Interval, Ranges, Reading};

pub type Translated = Result<Node, Obstacle>;

pub struct Translator<'a, 'e> {
    pub func: &'a Func,
    pub ranges: &'a Ranges,
    pub evolutions: &'a mut Evolutions<'e>,
    pub paths: &'a Paths<'a>,
    pub plan: &'a Plan,
    pub kernel: Kernel,
    /// The node of each value so far.
    pub nodes: IndexMap<Value, Node>,
    /// How each [`Kind::Counter`] moves.
    pub counters: FxHashMap<Value, Motion>,
    /// What an earlier attempt has found out about some phis.
    pub phi_ranges: FxHashMap<Value, Range>,
    /// The floats that every iteration compares.
    pub always_compared: Vec<Node>,
}

impl Translator<'_, '_> {
    /// The node whose low bits are those of a value. The recursion is as deep as the loop is long.
    pub fn node(&mut self, value: Value) -> Translated {
        if let Some(&node) = self.nodes.get(&value) {
            return Ok(node);
        }
        let ty = self.func.ty(value);
        if ty != Type::I1 && lane_for(ty).is_none() {
            return Err(Obstacle::Operation(value));
        }
        let user = self.kernel.origin;
        let node = if self.paths.shape.defines(self.func, value) {
            self.kernel.origin = value;
            self.instruction(value)?
        } else {
            self.outside(value)
        };
        self.kernel.origin = user;
        self.nodes.insert(value, node);
        Ok(node)
    }

    /// The node of the very number that a value is, when it is read in this way.
    pub fn number(&mut self, value: Value, reading: Reading) -> Translated {
        let node = self.node(value)?;
        Ok(match self.func.ty(value) {
            Type::I1 if reading == Reading::Unsigned => self.kernel.negative(node),
            Type::I1 => node,
            ty => self.kernel.read(node, ty.bits(), reading),
        })
    }

    fn outside(&mut self, value: Value) -> Node {
        let ty = self.func.ty(value);
        let bits = self.func.as_bits(value).or((self.func.op(value) == Op::Undef).then_some(0));
        match bits {
            Some(bits) if ty.is_float() => self.kernel.float_constant(ty, bits),
            Some(bits) => self.kernel.constant(ty.signed(bits)),
            None if ty.is_int() => {
                let (low, high) = Interval::of(self.func, value).signed;
                let range = Range { low, high }.met(extended_range(self.func, value));
                self.kernel.integer(Kind::Outside(value), &[], range)
            }
            None => self.kernel.any(Kind::Outside(value), &[], ty),
        }
    }

    fn instruction(&mut self, value: Value) -> Translated {
        let func = self.func;
        match (func.op(value), func.args(value)) {
            (Op::Load(_), _) => self.load(value),
            (Op::Phi, _) if self.paths.shape.loops().headed_by(func.home(value)).is_some() => {
                Ok(self.header_phi(value))
            }
            (Op::Phi, _) => self.merge(value),
            (Op::Select, &[condition, if_true, if_false]) => {
                let mask = self.node(condition)?;
                let if_true = self.node(if_true)?;
                let if_false = self.node(if_false)?;
                Ok(self.select(mask, if_true, if_false, func.ty(value)))
            }
            (op, _) if op.strict().is_some() => self.float_operation(value),
            (Op::Unary(op), &[operand]) => self.unary(op, operand),
            (Op::Binary(op), &[left, right]) => self.binary(op, left, right, value),
            (Op::Compare(comparison), &[left, right]) => self.compare(comparison, left, right),
            (Op::Convert(conversion), &[operand]) => self.convert(conversion, operand, value),
            _ => Err(Obstacle::Operation(value)),
        }
    }

    pub fn select(&mut self, mask: Node, if_true: Node, if_false: Node, ty: Type) -> Node {
        match ty {
            Type::I1 => self.kernel.choice(mask, if_true, if_false),
            _ => self.kernel.select(mask, if_true, if_false, ty.bits()),
        }
    }

    fn load(&mut self, load: Value) -> Translated {
        let stream = &self.plan.streams[&load];
        let mask = if stream.is_masked { Some(self.mask(&[self.func.home(load)])?) } else { None };
        let node = self.kernel.any(Kind::Load(load), mask.as_slice(), stream.lane);
        let stays = matches!(self.plan.recipe_of(load), Recipe::Fixed);
        self.kernel.nodes[node].is_fixed = stays && stream.motion.inner_steps.is_empty();
        Ok(node)
    }

    fn header_phi(&mut self, phi: Value) -> Node {
        let func = self.func;
        let ty = func.ty(phi);
        let motion =
            self.paths.form.motion(func, self.ranges, self.evolutions, (phi, func.home(phi)));
        if let Some(motion) = motion.filter(|_| ty.is_int() && ty != Type::I1) {
            self.counters.insert(phi, motion);
            return self.kernel.any(Kind::Counter(phi), &[], ty);
        }
        match self.phi_ranges.get(&phi) {
            Some(&range) => self.kernel.node(Kind::Carried(phi), &[], None, range),
            None => self.kernel.any(Kind::Carried(phi), &[], ty),
        }
    }

    fn unary(&mut self, op: UnaryOp, operand: Value) -> Translated {
        let ty = self.func.ty(operand);
        let node = self.node(operand)?;
        Ok(match op {
            UnaryOp::Neg => self.kernel.negative(node),
            UnaryOp::Not => self.kernel.not(node),
            UnaryOp::CountOnes => {
                let number = self.number(operand, Reading::Unsigned)?;
                let lane =
                    Type::int(self.kernel.width_for(&[number])).expect("it fits its own type");
                let count = self.kernel.typed(Op::Unary(op), (lane, lane), &[number]);
                self.kernel.narrowed(count, Range { low: 0, high: lane.bits().into() })
            }
            _ => self.kernel.typed(Op::Unary(op), (ty, ty), &[node]),
        })
    }

    fn binary(&mut self, op: BinaryOp, left: Value, right: Value, value: Value) -> Translated {
        use BinaryOp::*;
        let ty = self.func.ty(value);
        let reading =
            if matches!(op, LShr | UDiv | URem) { Reading::Unsigned } else { Reading::Signed };
        let constant = self.func.as_bits(right).map(|bits| reading.read(ty, bits));
        let count = constant.map(|count| count as u32 & (ty.bits() - 1));
        match (op, count) {
            (Shl, Some(count)) => {
                let operand = self.node(left)?;
                Ok(self.kernel.shift_left(operand, count))
            }
            (LShr | AShr, Some(count)) => {
                let operand = self.number(left, reading)?;
                Ok(self.kernel.shift_right(operand, count))
            }
            (And, _)
                if constant == Some(1)
                    && let Some(mask) = self.membership(left)? =>
            {
                Ok(self.kernel.negative(mask))
            }
            _ if op.is_division() => {
                let dividend = self.number(left, reading)?;
                let result = constant.filter(|&it| it != 0).and_then(|divisor| match op {
                    SDiv | UDiv => self.kernel.quotient(dividend, divisor),
                    _ => self.kernel.remainder(dividend, divisor),
                });
                result.ok_or(Obstacle::Operation(value))
            }
            _ => {
                let operands = [self.node(left)?, self.node(right)?];
                Ok(match op {
                    Add | Sub | Mul | And | Or | Xor => {
                        self.kernel.ring(op, operands[0], operands[1])
                    }
                    _ => self.kernel.typed(Op::Binary(op), (ty, ty), &operands),
                })
            }
        }
    }

    fn compare(&mut self, comparison: Comparison, left: Value, right: Value) -> Translated {
        use Comparison::*;
        let signed = match comparison {
            ULt => SLt,
            ULe => SLe,
            UGt => SGt,
            UGe => SGe,
            other => other,
        };
        // Either reading will do for equality, so take the one that the operand has already.
        let first = self.node(left)?;
        let is_natural = self.kernel[first].range.low >= 0 && self.func.ty(left) != Type::I1;
        let is_unsigned = comparison.is_unsigned() || matches!(comparison, Eq | Ne) && is_natural;
        let reading = if is_unsigned { Reading::Unsigned } else { Reading::Signed };
        let left = self.number(left, reading)?;
        let right = self.number(right, reading)?;

        let kernel = &mut self.kernel;
        for (x, limit, comparison) in [(left, right, signed), (right, left, signed.swapped())] {
            let is_limit = kernel[limit].is_fixed && kernel.as_constant(limit).is_none();
            let is_narrower = kernel.width_for(&[x]) < kernel.width_for(&[x, limit]);
            if is_limit && is_narrower && !kernel[x].is_fixed {
                return Ok(kernel.compare_with_limit(comparison, x, limit));
            }
        }
        Ok(kernel.compare(signed, left, right))
    }

    fn convert(&mut self, conversion: Conversion, operand: Value, value: Value) -> Translated {
        let [from, to] = [operand, value].map(|it| self.func.ty(it));
        match conversion {
            Conversion::ZeroExtend => self.number(operand, Reading::Unsigned),
            Conversion::SignExtend => self.number(operand, Reading::Signed),
            Conversion::Truncate if to == Type::I1 => {
                let node = self.node(operand)?;
                let lowest = self.kernel.ring_constant(BinaryOp::And, node, 1);
                Ok(self.kernel.negative(lowest))
            }
            Conversion::Bitcast if from.is_float() != to.is_float() => {
                let node = self.node(operand)?;
                Ok(self.kernel.typed(Op::Convert(conversion), (from, to), &[node]))
            }
            _ => self.node(operand),
        }
    }

    /// What uses the floating-point environment keeps its types. Integers go in and out as `i32` if
    /// they can, since all machines convert those.
    fn float_operation(&mut self, value: Value) -> Translated {
        use Conversion::*;
        let func = self.func;
        let mut op = func.op(value);
        let mut from = func.ty(func.arg(value, 0));
        let mut to = func.ty(value);
        let mut operands = Vec::new();
        for &arg in func.args(value) {
            operands.push(match op {
                Op::Convert(SignedToFloat) => self.number(arg, Reading::Signed)?,
                Op::Convert(UnsignedToFloat) => self.number(arg, Reading::Unsigned)?,
                _ => self.node(arg)?,
            });
        }
        match op {
            Op::Convert(SignedToFloat | UnsignedToFloat)
                if self.kernel[operands[0]].range.fits(32, Reading::Signed) =>
            {
                (op, from) = (Op::Convert(SignedToFloat), Type::I32);
            }
            Op::Convert(FloatToSigned | FloatToUnsigned) if to < Type::I32 => {
                (op, to) = (Op::Convert(FloatToSigned), Type::I32);
            }
            _ => {}
        }
        if func.may_raise(value) {
            self.disarm(value, &mut operands)?;
        }

        let flags = func.flags(value) & (Flags::NO_TRAP | Flags::REGROUP);
        if let Op::Compare(_) = op {
            let to =
                Type::int(from.bits()).expect("a float that fits a lane is as wide as an integer");
            return Ok(self.kernel.integer(
                Kind::Typed { op, from, to, flags },
                &operands,
                Range::MASK,
            ));
        }
        Ok(self.kernel.any(Kind::Typed { op, from, to, flags }, &operands, to))
    }
}

/// What is known of a number from its having been extended.
fn extended_range(func: &Func, value: Value) -> Range {
    let narrow = if func.op(value) == Op::Convert(Conversion::SignExtend) {
        func.arg(value, 0)
    } else {
        value
    };
    Range::of(func.ty(narrow).bits(), Reading::Signed)
}
