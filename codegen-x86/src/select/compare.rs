//! Conditions: comparisons, and the choices that depend on them.
//!
//! A comparison leaves its answer in the flags, which nearly every other instruction overwrites.
//! So each branch or select makes its comparison itself, right before it needs the answer. Only a
//! truth value that is wanted as a number is ever put in a register.

use glass_ssa::{BinaryOp, Comparison, Conversion, Op, Type, UnaryOp, Value};
use glass_target::cpuid;
use smallvec::smallvec;

use super::{Parts, Selector, part_sizes, size_of};
use crate::lir::{Class, Condition, Opcode, Operand, Reg, Size};

impl Selector<'_> {
    /// Sets the flags, and gives the condition that then stands for a truth value.
    pub fn flags(&mut self, truth: Value) -> Condition {
        let func = self.func;
        match func.op(truth) {
            Op::Compare(comparison) => {
                self.compare(comparison, func.arg(truth, 0), func.arg(truth, 1))
            }
            Op::Supports(feature) if let Some(report) = cpuid::report_of(feature.as_str()) => {
                self.test_feature(report)
            }
            Op::Unary(UnaryOp::Not) if matches!(func.op(func.arg(truth, 0)), Op::Compare(_)) => {
                self.flags(func.arg(truth, 0)).negated()
            }
            _ => {
                let byte = self.reg(truth);
                self.emit(Opcode::Cmp, Size::Byte, &[byte.into(), 0.into()]);
                Condition::NotEqual
            }
        }
    }

    fn compare(&mut self, comparison: Comparison, left: Value, right: Value) -> Condition {
        if comparison.is_float() {
            return self.compare_floats(comparison, left, right);
        }
        let condition = integer_condition(comparison);
        if self.func.ty(left) == Type::I128 {
            let [left, right] = [left, right].map(|value| self.pair(value));
            return self.compare_pairs(condition, left, right);
        }
        if self.immediate(left).is_some() && self.immediate(right).is_none() {
            return self.compare(comparison.swapped(), right, left);
        }
        let is_zero_test = matches!(comparison, Comparison::Eq | Comparison::Ne)
            && self.immediate(right) == Some(0);
        if is_zero_test && let Some((a, b)) = self.private_operands(left, Op::Binary(BinaryOp::And))
        {
            let any_set = self.test_bits(a, b);
            return if comparison == Comparison::Ne { any_set } else { any_set.negated() };
        }
        let size = size_of(self.func.ty(left));
        let operands = self.one_in_memory(left, right, size);
        self.emit(Opcode::Cmp, size, &operands);
        condition
    }

    fn one_in_memory(&mut self, left: Value, right: Value, size: Size) -> [Operand; 2] {
        match self.operand(right, size) {
            right @ Operand::Mem(_) => [self.reg(left).into(), right],
            right => [self.reg_or_memory(left, size), right],
        }
    }

    /// Gives the condition that two values have a set bit in common.
    fn test_bits(&mut self, left: Value, right: Value) -> Condition {
        let (func, ty) = (self.func, self.func.ty(left));
        let (left, right) = self.commuted(left, right);
        if let Some((bits, position)) =
            self.single_bit(left, right).or(self.single_bit(right, left))
        {
            let operands = [self.reg(bits).into(), self.reg(position).into()];
            self.emit(Opcode::Bt, size_of(ty), &operands);
            return Condition::Below;
        }
        // The mask can have no bits where an extension made them up.
        let source =
            matches!(func.op(left), Op::Convert(Conversion::ZeroExtend | Conversion::SignExtend))
                .then(|| func.arg(left, 0))
                .filter(|&source| self.is_private(left) && func.ty(source) != Type::I1)
                .filter(|&source| {
                    self.immediate(right).is_some_and(|mask| mask as u128 <= func.ty(source).mask())
                });
        let size = size_of(func.ty(source.unwrap_or(left)));
        let operands = self.one_in_memory(source.unwrap_or(left), right, size);
        self.emit(Opcode::Test, size, &operands);
        Condition::NotEqual
    }

    /// Reads `(bits >> position) & 1` or `(1 << position) & bits`.
    fn single_bit(&self, shifted: Value, other: Value) -> Option<(Value, Value)> {
        let is_one = |value| self.immediate(value) == Some(1);
        let shift = |op| self.private_operands(shifted, Op::Binary(op));
        let right = shift(BinaryOp::LShr).or(shift(BinaryOp::AShr)).filter(|_| is_one(other));
        let left = shift(BinaryOp::Shl)
            .filter(|&(one, _)| is_one(one))
            .map(|(_, position)| (other, position));
        right.or(left).filter(|&(_, position)| {
            self.func.ty(position).bits() >= 32 && self.immediate(position).is_none()
        })
    }

    /// A NaN sets the flags for *below* and *equal* at once. Asking only *above* excludes it.
    pub fn compare_floats(
        &mut self,
        comparison: Comparison,
        left: Value,
        right: Value,
    ) -> Condition {
        let condition = match comparison {
            Comparison::FLt | Comparison::FLe => {
                return self.compare_floats(comparison.swapped(), right, left);
            }
            Comparison::FGt => Condition::Above,
            Comparison::FGe => Condition::AboveEqual,
            Comparison::FEq => Condition::OrderedEqual,
            Comparison::FNe => Condition::UnorderedOrNotEqual,
            _ => Condition::Parity,
        };
        // IEEE 754 wants `<` to raise *invalid* for a NaN, and `==` to be quiet.
        let is_ordering = matches!(comparison, Comparison::FGt | Comparison::FGe);
        if self.func.ty(left) == Type::F80 {
            let opcode = if is_ordering { Opcode::Fcomip } else { Opcode::Fucomip };
            self.compare_x87(opcode, left, right);
        } else {
            let size = size_of(self.func.ty(left));
            let operands = [self.reg(left).into(), self.reg_or_memory(right, size)];
            self.emit(if is_ordering { Opcode::Comi } else { Opcode::Ucomi }, size, &operands);
        }
        condition
    }

    pub fn select_compare(&mut self, value: Value) -> Reg {
        let condition = self.flags(value);
        self.truth_value(condition)
    }

    /// The condition as a byte that is 0 or 1.
    pub fn truth_value(&mut self, condition: Condition) -> Reg {
        let (opcode, both) = match condition {
            Condition::OrderedEqual => (Opcode::And, [Condition::Equal, Condition::NoParity]),
            Condition::UnorderedOrNotEqual => {
                (Opcode::Or, [Condition::NotEqual, Condition::Parity])
            }
            _ => {
                let result = self.compute(Size::Long, Opcode::Set, Size::Byte, &[]);
                self.last_inst().condition = Some(condition);
                return result;
            }
        };
        let [first, second] = both.map(|condition| self.truth_value(condition));
        self.binary(opcode, Size::Byte, first, second)
    }

    /// `select`, without a branch.
    pub fn select_choice(&mut self, value: Value) -> Parts {
        let (func, ty) = (self.func, self.func.ty(value));
        let [truth, if_true, if_false] = [0, 1, 2].map(|index| func.arg(value, index));
        if let Some(result) = self.choice_of_floats(value).or_else(|| self.absolute_value(value)) {
            return smallvec![result];
        }
        let (chosen, others) = (self.parts(if_true), self.parts_in_place(if_false));
        let mut condition = self.flags(truth);
        if matches!(condition, Condition::OrderedEqual | Condition::UnorderedOrNotEqual) {
            self.truth_value(condition);
            condition = Condition::NotEqual;
        }
        let parts = part_sizes(ty).zip(chosen).zip(others);
        parts
            .map(|((size, chosen), other)| {
                self.choose(condition, size.max(Size::Long), chosen.into(), other)
            })
            .collect()
    }

    /// `condition ? chosen : other`, for flags that are already set.
    pub fn choose(&mut self, condition: Condition, size: Size, chosen: Operand, other: Reg) -> Reg {
        let opcode = if size.class() == Class::Int { Opcode::Cmov } else { Opcode::Fcmov };
        let result = self.binary(opcode, size, other, chosen);
        self.last_inst().condition = Some(condition);
        result
    }
}

fn integer_condition(comparison: Comparison) -> Condition {
    match comparison {
        Comparison::Eq => Condition::Equal,
        Comparison::Ne => Condition::NotEqual,
        Comparison::SLt => Condition::Less,
        Comparison::SLe => Condition::LessEqual,
        Comparison::SGt => Condition::Greater,
        Comparison::SGe => Condition::GreaterEqual,
        Comparison::ULt => Condition::Below,
        Comparison::ULe => Condition::BelowEqual,
        Comparison::UGt => Condition::Above,
        Comparison::UGe => Condition::AboveEqual,
        _ => unreachable!("`{comparison}` compares floats"),
    }
}
