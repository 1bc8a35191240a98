//! Constants, which in Go are exact.
//!
//! `1 << 100 >> 98` is 4, and `0.1 + 0.2 == 0.3` is true. A number is held as a fraction of two
//! integers of any size, and is rounded, or found not to fit, only when it is given a type.

use std::fmt;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Pow, Signed, ToPrimitive, Zero};

use crate::{Basic, Operator, Type};

/// The most bits in a numerator or a denominator.
pub(crate) const PRECISION: u64 = 20_000;

/// The value of a constant expression.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Constant {
    Bool(bool),
    Number(BigRational),
    String(Vec<u8>),
}

impl From<i128> for Constant {
    fn from(number: i128) -> Constant {
        Constant::Number(BigInt::from(number).into())
    }
}

impl Constant {
    /// The value of a numeric literal, and the type that it has by default.
    pub(crate) fn parse(spelling: &str) -> Option<(Constant, Basic)> {
        let text = spelling.replace('_', "").to_lowercase();
        let (radix, text) = match text.split_at_checked(2) {
            Some(("0x", digits)) => (16, digits),
            Some(("0o", digits)) => (8, digits),
            Some(("0b", digits)) => (2, digits),
            _ if text.starts_with('0') && !text.contains(['.', 'e']) => (8, &text[..]),
            _ => (10, &text[..]),
        };
        let (marker, base) = if radix == 16 { ('p', 2) } else { ('e', 10) };
        let (mantissa, exponent) = text.split_once(marker).unwrap_or((text, "0"));
        let exponent =
            exponent.parse::<i32>().ok().filter(|it| u64::from(it.unsigned_abs()) < PRECISION)?;
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let may_have_point = radix == 10 || (radix == 16 && text.contains(marker));
        if mantissa.contains('.') && !may_have_point {
            return None;
        }
        let digits = BigInt::parse_bytes(format!("{whole}{fraction}").as_bytes(), radix)?;
        let power =
            |base: u32, exponent: i32| Pow::pow(BigRational::from(BigInt::from(base)), exponent);
        let number = power(base, exponent) / power(radix, fraction.len() as i32) * digits;
        let basic = if text.contains(['.', marker]) { Basic::Float64 } else { Basic::Int };
        Some((Constant::Number(number), basic))
    }

    /// The number, if it is whole and of moderate size.
    pub fn integer(&self) -> Option<i128> {
        self.whole()?.to_i128()
    }

    /// The nearest `float64` to a number.
    pub fn float(&self) -> Option<f64> {
        if let Constant::Number(number) = self { number.to_f64() } else { None }
    }

    pub(crate) fn whole(&self) -> Option<&BigInt> {
        match self {
            Constant::Number(number) if number.is_integer() => Some(number.numer()),
            _ => None,
        }
    }

    /// The value as one of type `ty`, or else why it is not one.
    pub(crate) fn fit(&self, ty: Type) -> Result<Constant, &'static str> {
        match self {
            Constant::Bool(_) if ty.is_boolean() => {}
            Constant::String(_) if ty.is_string() => {}
            Constant::Number(number) if ty.is_integer() && !number.is_integer() => {
                return Err("it is not a whole number");
            }
            Constant::Number(number) if ty.is_numeric() && ty.is_untyped() => {
                if number.numer().bits().max(number.denom().bits()) > PRECISION {
                    return Err("it has too many digits");
                }
            }
            Constant::Number(number) if ty.is_integer() => {
                let limit = BigInt::one() << (ty.size() * 8 - u64::from(ty.is_signed()));
                let least = if ty.is_signed() { -&limit } else { BigInt::zero() };
                if !(least..limit).contains(number.numer()) {
                    return Err("it overflows");
                }
            }
            Constant::Number(number) if ty.is_float() => {
                let nearest = number.to_f64().unwrap_or(f64::INFINITY);
                let nearest = if ty.size() == 4 { f64::from(nearest as f32) } else { nearest };
                return BigRational::from_float(nearest)
                    .map(Constant::Number)
                    .ok_or("it overflows");
            }
            _ => return Err("it is another kind of value"),
        }
        Ok(self.clone())
    }

    /// `self operator right`, for operands that the checker has accepted. Integers divide with
    /// truncation.
    pub(crate) fn fold(
        &self,
        operator: Operator,
        right: &Constant,
        are_integers: bool,
    ) -> Constant {
        use Constant::{Bool, Number, String};
        use Operator::*;
        match (self, operator, right) {
            (_, Equal, _) => Bool(self == right),
            (_, NotEqual, _) => Bool(self != right),
            (_, Less, _) => Bool(self < right),
            (_, LessEqual, _) => Bool(self <= right),
            (_, Greater, _) => Bool(self > right),
            (_, GreaterEqual, _) => Bool(self >= right),
            (Bool(a), AndThen, Bool(b)) => Bool(*a && *b),
            (Bool(a), OrElse, Bool(b)) => Bool(*a || *b),
            (String(a), Add, String(b)) => String([&a[..], b].concat()),
            (Number(a), Add, Number(b)) => Number(a + b),
            (Number(a), Subtract, Number(b)) => Number(a - b),
            (Number(a), Multiply, Number(b)) => Number(a * b),
            (Number(a), Divide, Number(b)) if are_integers => Number((a / b).trunc()),
            (Number(a), Divide, Number(b)) => Number(a / b),
            (Number(a), Remainder, Number(b)) => Number(a % b),
            (Number(a), _, Number(b)) => Number(fold_bits(a.numer(), operator, b.numer()).into()),
            _ => unreachable!("the checker has matched the operator to its operands"),
        }
    }

    pub(crate) fn is_negative(&self) -> bool {
        matches!(self, Constant::Number(number) if number.is_negative())
    }
}

fn fold_bits(a: &BigInt, operator: Operator, b: &BigInt) -> BigInt {
    let count = || b.to_u64().unwrap_or(u64::MAX).min(PRECISION + 1);
    match operator {
        Operator::And => a & b,
        Operator::Or => a | b,
        Operator::Xor => a ^ b,
        Operator::AndNot => a & !b,
        Operator::ShiftLeft => a << count(),
        _ => a >> count(),
    }
}

impl fmt::Display for Constant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self, self.integer()) {
            (_, Some(integer)) => write!(f, "{integer}"),
            (Constant::Bool(truth), _) => write!(f, "{truth}"),
            (Constant::String(bytes), _) => write!(f, "{:?}", String::from_utf8_lossy(bytes)),
            (Constant::Number(_), _) => write!(f, "{:?}", self.float().unwrap_or(f64::NAN)),
        }
    }
}
