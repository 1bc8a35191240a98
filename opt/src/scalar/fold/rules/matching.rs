//! Fitting a rule's pattern to an instruction, checking its conditions, and building its result.
//!
//! For a vector, the types here are those of one lane.

use glass_ssa::{BinaryOp, Builder, Comparison, Conversion, Func, Op, Type, Value, eval};
use glass_target::Target;
use smallvec::SmallVec;

use super::syntax::{Apply, LETTERS, Literal, Rule, Term};
use crate::analysis::ranges::{is_nonnegative, known_bits};
use crate::target::Abilities;

/// The values that a pattern's letters stand for.
pub struct Match {
    root: Value,
    letters: [Option<Value>; LETTERS.len()],
}

impl Match {
    /// Fits a rule to an instruction.
    pub fn find(func: &Func, target: &Target, rule: &Rule, root: Value) -> Option<Match> {
        if func.ty(root).is_vector() && !rule.is_lanewise {
            return None;
        }
        let mut found = Match { root, letters: [None; LETTERS.len()] };
        if !found.fit(func, &rule.pattern, root) {
            return None;
        }
        for (predicate, args) in &rule.conditions {
            if found.check(func, target, *predicate, args) != Some(true) {
                return None;
            }
        }
        Some(found)
    }

    fn fit(&mut self, func: &Func, pattern: &Term, value: Value) -> bool {
        match pattern {
            &Term::Variable(letter) => {
                if pattern.is_constant() && func.as_uniform(value).is_none() {
                    return false;
                }
                // A new letter stands for this value from now on. An old one must do so already.
                let bound = self.letters[letter].get_or_insert(value);
                *bound == value
            }
            Term::Literal(literal) => func
                .as_uniform(value)
                .is_some_and(|bits| literal.bits(func.ty(value).lane()) == Some(bits)),
            Term::Apply(Apply { op, flags, once, args }) => {
                if func.op(value) != *op || !func.flags(value).contains(*flags) {
                    return false;
                }
                let is_used_once =
                    func.uses(value).len() == 1 && func.block_of(value) == func.block_of(self.root);
                let changes_kind =
                    func.ty(func.arg(value, 0)).is_vector() != func.ty(self.root).is_vector();
                if *once && !is_used_once || changes_kind {
                    return false;
                }
                for (term, &arg) in args.iter().zip(func.args(value)) {
                    if !self.fit(func, term, arg) {
                        return false;
                    }
                }
                true
            }
        }
    }

    /// The value that a letter stands for.
    pub fn value(&self, letter: usize) -> Value {
        self.letters[letter].expect("a rule uses only the letters of its pattern")
    }

    /// Writes the instructions of a result of type `ty`.
    pub fn build(&self, builder: &mut Builder, term: &Term, ty: Type) -> Value {
        let root = builder.func.ty(self.root);
        let whole = if root.is_vector() { root.with_lane(ty) } else { ty };
        if let Some(bits) = self.constant(builder.func, term, ty) {
            return builder.func.uniform(whole, bits);
        }
        let apply = match term {
            &Term::Variable(letter) => return self.value(letter),
            Term::Literal(literal) => panic!("{literal:?} is no {ty}"),
            Term::Apply(apply) => apply,
        };
        let mut args = SmallVec::<[Value; 3]>::new();
        for (index, arg) in apply.args.iter().enumerate() {
            args.push(self.build(builder, arg, self.operand_type(builder.func, apply, index, ty)));
        }
        match apply.op {
            Op::Convert(op @ (Conversion::ZeroExtend | Conversion::SignExtend)) => {
                builder.resize(op, whole, args[0])
            }
            Op::Convert(op) => builder.convert(op, whole, args[0]),
            op => {
                let value = builder.emit(op, whole, &args);
                builder.func.set_flags(value, apply.flags);
                value
            }
        }
    }

    /// The bits of a term of type `ty`, if it is made of constants.
    pub fn constant(&self, func: &Func, term: &Term, ty: Type) -> Option<u128> {
        match term {
            &Term::Variable(letter) => func.as_uniform(self.value(letter)),
            Term::Literal(literal) => literal.bits(ty),
            Term::Apply(apply) => {
                let mut args = SmallVec::<[u128; 3]>::new();
                for (index, arg) in apply.args.iter().enumerate() {
                    let operand_ty = self.operand_type(func, apply, index, ty);
                    args.push(self.constant(func, arg, operand_ty)?);
                }
                eval(apply.op, ty, self.operand_type(func, apply, 0, ty), &args)
            }
        }
    }

    /// Most operands have the type of the result. The others must show their own.
    fn operand_type(&self, func: &Func, apply: &Apply, index: usize, result: Type) -> Type {
        match (apply.op, index) {
            (Op::Compare(_) | Op::Convert(_), _) => self.type_among(func, &apply.args),
            (Op::Select, 0) => Type::I1,
            (Op::PtrAdd, 1) => Type::I64,
            _ => result,
        }
    }

    fn type_among(&self, func: &Func, terms: &[Term]) -> Type {
        let shown = terms.iter().find_map(|term| self.evident_type(func, term));
        shown.expect("a comparison or a conversion in a rule has a letter to give its type")
    }

    fn evident_type(&self, func: &Func, term: &Term) -> Option<Type> {
        match term {
            &Term::Variable(letter) => Some(func.ty(self.value(letter)).lane()),
            Term::Literal(_) | Term::Apply(Apply { op: Op::Convert(_), .. }) => None,
            Term::Apply(Apply { op: Op::Compare(_), .. }) => Some(Type::I1),
            Term::Apply(Apply { op, args, .. }) => {
                let alike = &args[usize::from(*op == Op::Select)..];
                alike.iter().find_map(|arg| self.evident_type(func, arg))
            }
        }
    }

    fn check(
        &self,
        func: &Func,
        target: &Target,
        predicate: Predicate,
        args: &[Term],
    ) -> Option<bool> {
        let ty = self.type_among(func, args);
        let lane = |value| func.ty(value).lane();
        let bits = |index: usize| self.constant(func, &args[index], ty);
        let value = |index: usize| match args[index] {
            Term::Variable(letter) => self.value(letter),
            _ => panic!("{predicate:?} is about a letter"),
        };
        Some(match predicate {
            Predicate::Holds(op) => {
                eval(Op::Compare(op), Type::I1, ty, &[bits(0)?, bits(1)?])? == 1
            }
            Predicate::PowerOfTwo => bits(0)?.is_power_of_two(),
            Predicate::Nonnegative => is_nonnegative(func, value(0)),
            Predicate::Clear => known_bits(func, value(0)).largest(ty) & bits(1)? == 0,
            Predicate::FitsUnsigned => bits(0)? <= lane(value(1)).mask(),
            Predicate::FitsSigned => lane(value(1)).signed(bits(0)?) == ty.signed(bits(0)?),
            Predicate::HasResultType => ty == lane(self.root),
            Predicate::SameType => ty == lane(value(1)),
            Predicate::IsWidth => bits(0)? == lane(self.root).bits().into(),
            Predicate::CoversResult => !bits(0)? & lane(self.root).mask() == 0,
            Predicate::Number => ty.is_int() && ty != Type::I1,
            Predicate::CanRotate => {
                target.is_legal(Op::Binary(BinaryOp::RotateLeft), func.ty(value(0)))
            }
            Predicate::SurvivesTruncation => {
                let kept = lane(func.arg(self.root, 0)).mask();
                known_bits(func, value(0)).largest(ty) <= kept
            }
            Predicate::ExactReciprocal => has_exact_reciprocal(bits(0)?, ty),
        })
    }
}

/// What a rule's condition can ask.
#[derive(Clone, Copy, Debug)]
pub enum Predicate {
    /// `ult(A, B)` and the like.
    Holds(Comparison),
    /// `power_of_two(A)`
    PowerOfTwo,
    /// `nonnegative(x)`
    Nonnegative,
    /// `clear(x, A)`: `x` never has any of the bits of `A`.
    Clear,
    /// `fits_unsigned(A, x)`: `A` is the zero extension of something of `x`'s type.
    FitsUnsigned,
    /// `fits_signed(A, x)`: likewise, its sign extension.
    FitsSigned,
    /// `has_result_type(x)`
    HasResultType,
    /// `same_type(x, y)`
    SameType,
    /// `is_width(A)`: it is the number of bits in the result.
    IsWidth,
    /// `covers_result(A)`: it has every bit that the result has room for.
    CoversResult,
    /// `number(x)`: an integer, and not a mere truth value.
    Number,
    /// `can_rotate(x)`: the machine has an instruction for it.
    CanRotate,
    /// `survives_truncation(x)`: it fits, unsigned, in the type of the instruction's first operand.
    SurvivesTruncation,
    /// `exact_reciprocal(A)`: a float such as 4, for which `1 / A` needs no rounding.
    ExactReciprocal,
}

impl Predicate {
    /// The predicate that a rule spells like this.
    pub fn named(word: &str) -> Predicate {
        match word {
            "power_of_two" => Predicate::PowerOfTwo,
            "nonnegative" => Predicate::Nonnegative,
            "clear" => Predicate::Clear,
            "fits_unsigned" => Predicate::FitsUnsigned,
            "fits_signed" => Predicate::FitsSigned,
            "has_result_type" => Predicate::HasResultType,
            "same_type" => Predicate::SameType,
            "is_width" => Predicate::IsWidth,
            "covers_result" => Predicate::CoversResult,
            "number" => Predicate::Number,
            "can_rotate" => Predicate::CanRotate,
            "survives_truncation" => Predicate::SurvivesTruncation,
            "exact_reciprocal" => Predicate::ExactReciprocal,
            _ => Predicate::Holds(Comparison::from_keyword(word).expect("a known predicate")),
        }
    }
}

/// A power of two has no fraction bits, and its reciprocal must not leave the normal range.
fn has_exact_reciprocal(bits: u128, ty: Type) -> bool {
    match ty {
        Type::F32 => bits.trailing_zeros() >= 23 && f32::from_bits(bits as u32).recip().is_normal(),
        Type::F64 => bits.trailing_zeros() >= 52 && f64::from_bits(bits as u64).recip().is_normal(),
        _ => false,
    }
}

impl Literal {
    /// Its bits in a type, if it has a meaning there.
    pub fn bits(self, ty: Type) -> Option<u128> {
        let number = match self {
            Literal::Truth(truth) => return (ty == Type::I1).then_some(truth.into()),
            Literal::Number(number) if ty.is_float() => {
                let convert = Op::Convert(Conversion::SignedToFloat);
                return eval(convert, ty, Type::I64, &[(number as u64).into()]);
            }
            Literal::Number(number) => number.into(),
            Literal::Min => ty.signed_min(),
            Literal::Max => ty.signed_max(),
            Literal::Width => ty.bits().into(),
        };
        Some(number as u128 & ty.mask())
    }
}
