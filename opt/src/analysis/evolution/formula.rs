//! Symbolic arithmetic. A formula is a sum of constant multiples of *atoms*, in a normal form, so
//! that `(n - 1) + 1` is `n` and two addresses can be subtracted. Like the IR's integers, it wraps
//! at the width of its type, which is what makes the usual laws of algebra hold.

use std::rc::Rc;

use glass_ssa::{BinaryOp, Builder, Comparison, Conversion, Op, Type, Value, eval};
use smallvec::SmallVec;

use crate::analysis::ranges::{Number, Reading};

/// `base + factor * atom + … + constant`
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Formula {
    /// An integer type. For an address it is `i64`.
    pub ty: Type,
    /// For an address, the pointer that it is derived from.
    pub base: Option<Value>,
    /// Sorted, and with no factor of zero.
    pub terms: SmallVec<[(Atom, i64); 2]>,
    pub constant: i64,
}

/// What algebra cannot take apart.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Atom {
    /// A value of the IR, extended or truncated to the formula's type.
    Number(Number),
    /// An operation on two formulas.
    Binary(BinaryOp, Rc<[Formula; 2]>),
    /// An unsigned formula of another width.
    Resized(Rc<Formula>),
    /// The third formula if the first two compare like this, and otherwise zero.
    Provided(Comparison, Rc<[Formula; 3]>),
}

impl Formula {
    pub fn constant(ty: Type, constant: i128) -> Formula {
        Formula { ty, base: None, terms: SmallVec::new(), constant: wrap(ty, constant) }
    }

    pub fn atom(ty: Type, atom: Atom) -> Formula {
        Formula { terms: SmallVec::from_iter([(atom, 1)]), ..Formula::constant(ty, 0) }
    }

    /// A value of the IR, taken as it is.
    pub fn of_value(value: Value, ty: Type, reading: Reading) -> Formula {
        Formula::atom(ty, Atom::Number(Number { value, reading }))
    }

    pub fn pointer(base: Value) -> Formula {
        Formula { base: Some(base), ..Formula::constant(Type::I64, 0) }
    }

    pub fn as_constant(&self) -> Option<i64> {
        (self.base.is_none() && self.terms.is_empty()).then_some(self.constant)
    }

    /// Its value as an unsigned number, if it is a constant.
    pub fn as_count(&self) -> Option<u64> {
        self.as_constant().map(|constant| constant as u64 & self.ty.mask() as u64)
    }

    pub fn is_zero(&self) -> bool {
        self.as_constant() == Some(0)
    }

    /// The same, less its constant.
    pub fn variable_part(&self) -> Formula {
        Formula { constant: 0, ..self.clone() }
    }

    /// How many values and operations it mentions.
    pub fn size(&self) -> usize {
        let size = |(atom, _): &(Atom, i64)| match atom {
            Atom::Number(_) => 1,
            Atom::Binary(_, operands) => 1 + operands.iter().map(Formula::size).sum::<usize>(),
            Atom::Resized(operand) => operand.size(),
            Atom::Provided(_, operands) => 2 + operands.iter().map(Formula::size).sum::<usize>(),
        };
        usize::from(self.base.is_some()) + self.terms.iter().map(size).sum::<usize>()
    }

    /// Whether any value that it mentions passes a test.
    pub fn mentions(&self, test: &impl Fn(Value) -> bool) -> bool {
        let mentions = |(atom, _): &(Atom, i64)| match atom {
            Atom::Number(number) => test(number.value),
            Atom::Binary(_, operands) => operands.iter().any(|it| it.mentions(test)),
            Atom::Resized(operand) => operand.mentions(test),
            Atom::Provided(_, operands) => operands.iter().any(|it| it.mentions(test)),
        };
        self.base.is_some_and(test) || self.terms.iter().any(mentions)
    }

    /// The sum. At most one of the two is an address.
    pub fn plus(&self, other: &Formula) -> Formula {
        let mut sum = self.plus_constant(other.constant.into());
        sum.base = self.base.or(other.base);
        for (atom, factor) in &other.terms {
            match sum.terms.binary_search_by(|(known, _)| known.cmp(atom)) {
                Ok(at) => {
                    sum.terms[at].1 = wrap(self.ty, sum.terms[at].1.wrapping_add(*factor).into())
                }
                Err(at) => sum.terms.insert(at, (atom.clone(), *factor)),
            }
        }
        sum.terms.retain(|(_, factor)| *factor != 0);
        sum
    }

    pub fn plus_constant(&self, constant: i128) -> Formula {
        Formula { constant: wrap(self.ty, i128::from(self.constant) + constant), ..self.clone() }
    }

    /// The difference. That of two addresses is an integer.
    pub fn minus(&self, other: &Formula) -> Formula {
        let left = if other.base.is_some() { &self.as_integer() } else { self };
        left.plus(&other.as_integer().scaled(-1))
    }

    /// A constant multiple of an integer.
    pub fn scaled(&self, by: i64) -> Formula {
        let scale = |factor: i64| wrap(self.ty, factor.wrapping_mul(by).into());
        let terms = self.terms.iter().map(|(atom, factor)| (atom.clone(), scale(*factor)));
        let terms = terms.filter(|(_, factor)| *factor != 0).collect();
        Formula { terms, constant: scale(self.constant), ..*self }
    }

    /// The product of two integers.
    pub fn times(&self, other: &Formula) -> Formula {
        match (self.as_constant(), other.as_constant()) {
            (Some(constant), _) => other.scaled(constant),
            (_, Some(constant)) => self.scaled(constant),
            _ => self.min(other).apply(BinaryOp::Mul, self.max(other)),
        }
    }

    /// The unsigned quotient, rounded down.
    pub fn divided_by(&self, divisor: u64) -> Formula {
        let constant = |number: u64| Formula::constant(self.ty, number.into());
        if divisor == 1 {
            self.clone()
        } else if divisor.is_power_of_two() {
            self.apply(BinaryOp::LShr, &constant(divisor.ilog2().into()))
        } else {
            self.apply(BinaryOp::UDiv, &constant(divisor))
        }
    }

    /// Any other operation.
    pub fn apply(&self, op: BinaryOp, right: &Formula) -> Formula {
        match self.evaluate(Op::Binary(op), self.ty, right) {
            Some(bits) => Formula::constant(self.ty, bits as i128),
            None => {
                Formula::atom(self.ty, Atom::Binary(op, Rc::new([self.clone(), right.clone()])))
            }
        }
    }

    /// This unsigned number at another width.
    pub fn resized(&self, ty: Type) -> Formula {
        match self.as_count() {
            _ if ty == self.ty => self.clone(),
            Some(count) => Formula::constant(ty, count.into()),
            None => Formula::atom(ty, Atom::Resized(Rc::new(self.clone()))),
        }
    }

    /// This if `left` and `right` compare like that, and otherwise zero.
    pub fn provided(self, left: &Formula, comparison: Comparison, right: &Formula) -> Formula {
        match left.evaluate(Op::Compare(comparison), Type::I1, right) {
            Some(0) => Formula::constant(self.ty, 0),
            Some(_) => self,
            None => {
                let ty = self.ty;
                let operands = Rc::new([left.clone(), right.clone(), self]);
                Formula::atom(ty, Atom::Provided(comparison, operands))
            }
        }
    }

    fn evaluate(&self, op: Op, ty: Type, right: &Formula) -> Option<u128> {
        eval(op, ty, self.ty, &[self.as_count()?.into(), right.as_count()?.into()])
    }

    /// An address as a plain number.
    fn as_integer(&self) -> Formula {
        let Some(value) = self.base else { return self.clone() };
        let base = Formula::atom(self.ty, Atom::Number(Number { value, reading: Reading::Signed }));
        Formula { base: None, ..self.clone() }.plus(&base)
    }
}

/// From formulas back to instructions.
impl Formula {
    /// Computes the formula.
    pub fn emit(&self, builder: &mut Builder) -> Value {
        // With the positive terms first, the others can be subtracted and need no negation.
        let added = self.terms.iter().filter(|(_, factor)| *factor > 0);
        let subtracted = self.terms.iter().filter(|(_, factor)| *factor < 0);
        let mut sum = None;
        for (atom, factor) in added.chain(subtracted) {
            let atom = atom.emit(builder, self.ty);
            let term = multiply(builder, atom, factor.unsigned_abs());
            sum = Some(match sum {
                None if *factor > 0 => term,
                Some(sum) if *factor > 0 => builder.binary(BinaryOp::Add, sum, term),
                _ => {
                    let sum = sum.unwrap_or_else(|| builder.int(self.ty, 0));
                    builder.binary(BinaryOp::Sub, sum, term)
                }
            });
        }

        // The constant comes last, where an access can add it for nothing.
        match (self.base, sum) {
            (Some(base), _) => {
                let address = sum.map_or(base, |bytes| builder.ptr_add(base, bytes));
                builder.offset(address, self.constant)
            }
            (None, Some(sum)) if self.constant == 0 => sum,
            (None, Some(sum)) => builder.binary_const(BinaryOp::Add, sum, self.constant),
            (None, None) => builder.int(self.ty, self.constant),
        }
    }
}

impl Atom {
    fn emit(&self, builder: &mut Builder, ty: Type) -> Value {
        match self {
            &Atom::Number(Number { value, .. }) if builder.func.ty(value) == Type::Ptr => {
                builder.convert(Conversion::Bitcast, ty, value)
            }
            Atom::Number(number) => builder.resize(number.reading.extension(), ty, number.value),
            Atom::Binary(op, operands) => {
                let [left, right] = operands.each_ref().map(|operand| operand.emit(builder));
                builder.binary(*op, left, right)
            }
            Atom::Resized(operand) => {
                let operand = operand.emit(builder);
                builder.resize(Conversion::ZeroExtend, ty, operand)
            }
            Atom::Provided(comparison, operands) => {
                let [left, right, then] =
                    operands.each_ref().map(|it| it.as_integer().emit(builder));
                let holds = builder.compare(*comparison, left, right);
                let zero = builder.int(ty, 0);
                builder.select(holds, then, zero)
            }
        }
    }
}

fn multiply(builder: &mut Builder, value: Value, factor: u64) -> Value {
    if factor == 1 {
        value
    } else if factor.is_power_of_two() {
        builder.binary_const(BinaryOp::Shl, value, factor.ilog2())
    } else {
        builder.binary_const(BinaryOp::Mul, value, factor)
    }
}

fn wrap(ty: Type, number: i128) -> i64 {
    ty.signed(number as u128) as i64
}
