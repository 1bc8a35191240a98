//! Condition codes: the questions that `jcc`, `setcc` and `cmovcc` ask of the flags.
//!
//! `cmp` does not know whether its operands are signed. It sets flags for both readings, and the
//! condition picks one: *less* and *greater* are signed, *below* and *above* unsigned. A
//! floating-point comparison reports like an unsigned one, and sets *parity* if it met a NaN.

/// A test of the flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    /// Equal, or zero.
    Equal,
    /// Not equal, or not zero.
    NotEqual,
    /// Signed `<`.
    Less,
    /// Signed `>=`.
    GreaterEqual,
    /// Signed `>`.
    Greater,
    /// Signed `<=`.
    LessEqual,
    /// Unsigned `<`, or a carry.
    Below,
    /// Unsigned `>=`, or no carry.
    AboveEqual,
    /// Unsigned `>`.
    Above,
    /// Unsigned `<=`.
    BelowEqual,
    /// The result is negative.
    Sign,
    /// The result is not negative.
    NoSign,
    /// Signed overflow.
    Overflow,
    /// No signed overflow.
    NoOverflow,
    /// Unordered: an operand was a NaN.
    Parity,
    /// Ordered.
    NoParity,
    /// Floating-point `==`. It takes two tests, so only a branch may use it.
    OrderedEqual,
    /// Floating-point `!=`. It takes two tests, so only a branch may use it.
    UnorderedOrNotEqual,
}

use Condition::*;

/// Each condition beside its opposite, with their mnemonic suffixes, in declaration order.
const OPPOSITES: [[(Condition, &str); 2]; 9] = [
    [(Equal, "e"), (NotEqual, "ne")],
    [(Less, "l"), (GreaterEqual, "ge")],
    [(Greater, "g"), (LessEqual, "le")],
    [(Below, "b"), (AboveEqual, "ae")],
    [(Above, "a"), (BelowEqual, "be")],
    [(Sign, "s"), (NoSign, "ns")],
    [(Overflow, "o"), (NoOverflow, "no")],
    [(Parity, "p"), (NoParity, "np")],
    [(OrderedEqual, "e_and_np"), (UnorderedOrNotEqual, "ne_or_p")],
];

impl Condition {
    /// The condition that holds exactly when this one does not.
    pub fn negated(self) -> Condition {
        OPPOSITES[self as usize / 2][1 - self as usize % 2].0
    }

    /// The condition to ask when the operands of the comparison change places.
    pub fn swapped(self) -> Condition {
        match self {
            Less => Greater,
            Greater => Less,
            LessEqual => GreaterEqual,
            GreaterEqual => LessEqual,
            Below => Above,
            Above => Below,
            BelowEqual => AboveEqual,
            AboveEqual => BelowEqual,
            symmetric => symmetric,
        }
    }

    /// What follows `j`, `set` or `cmov` in the mnemonic.
    pub fn suffix(self) -> &'static str {
        OPPOSITES[self as usize / 2][self as usize % 2].1
    }

    /// The condition with this mnemonic suffix, under any of the manual's names for it.
    pub fn with_suffix(suffix: &str) -> Option<Condition> {
        let named = OPPOSITES.iter().flatten().find(|(_, name)| *name == suffix);
        match suffix {
            "z" => Some(Equal),
            "c" => Some(Below),
            _ if named.is_some() => named.map(|&(condition, _)| condition),
            _ => Condition::with_suffix(suffix.strip_prefix('n')?).map(Condition::negated),
        }
    }
}
