//! The arithmetic of the IR. [`eval`](crate::eval()) gives each operator its exact meaning.
//!
//! Integers wrap, floats follow IEEE 754, and vectors work lane by lane.

use super::keywords;

keywords! {
    /// An operator whose two operands and result all have the same type.
    BinaryOp {
        Add = "add",
        Sub = "sub",
        Mul = "mul",
        /// The upper half of the double-width signed product, up to `i64`.
        SMulHigh = "smulhi",
        /// The upper half of the double-width unsigned product, up to `i64`.
        UMulHigh = "umulhi",
        /// Rounds toward zero. Dividing by zero, or the most negative number by -1, is undefined.
        SDiv = "sdiv",
        UDiv = "udiv",
        SRem = "srem",
        URem = "urem",
        And = "and",
        Or = "or",
        Xor = "xor",
        /// Like every shift, takes its count modulo the width.
        Shl = "shl",
        /// Shifts right, bringing in zeros.
        LShr = "lshr",
        /// Shifts right, bringing in copies of the sign.
        AShr = "ashr",
        RotateLeft = "rotl",
        /// From here to `uavg`, for vectors only.
        SMin = "smin",
        SMax = "smax",
        UMin = "umin",
        UMax = "umax",
        /// *Saturates:* a result that does not fit becomes the nearest number that does.
        SAddSat = "saddsat",
        SSubSat = "ssubsat",
        UAddSat = "uaddsat",
        USubSat = "usubsat",
        /// `(a + b + 1) / 2`, with no overflow.
        UAverage = "uavg",
        FAdd = "fadd",
        FSub = "fsub",
        FMul = "fmul",
        FDiv = "fdiv",
        /// `a < b ? a : b`, so `b` if either is a NaN or both are zeros. For vectors only.
        FMin = "fmin",
        /// `a > b ? a : b`, likewise.
        FMax = "fmax",
    }
}

impl BinaryOp {
    /// Whether `a op b` equals `b op a`.
    pub fn is_commutative(self) -> bool {
        use BinaryOp::*;
        self.is_associative()
            || matches!(self, SMulHigh | UMulHigh | SAddSat | UAddSat | UAverage | FAdd | FMul)
    }

    /// Whether `(a op b) op c` equals `a op (b op c)`. Rounding denies this to floats.
    pub fn is_associative(self) -> bool {
        use BinaryOp::*;
        matches!(self, Add | Mul | And | Or | Xor | SMin | SMax | UMin | UMax)
    }

    /// Whether only vectors have this. Scalars say it with a comparison and a `select`.
    pub fn is_for_vectors(self) -> bool {
        (BinaryOp::SMin..=BinaryOp::UAverage).contains(&self) || self >= BinaryOp::FMin
    }

    /// Whether this is an integer division, the only arithmetic that can trap.
    pub fn is_division(self) -> bool {
        (BinaryOp::SDiv..=BinaryOp::URem).contains(&self)
    }

    /// Whether this shifts or rotates.
    pub fn is_shift(self) -> bool {
        (BinaryOp::Shl..=BinaryOp::RotateLeft).contains(&self)
    }

    /// Whether this works on floats.
    pub fn is_float(self) -> bool {
        self >= BinaryOp::FAdd
    }
}

keywords! {
    /// An operator whose operand and result have the same type.
    UnaryOp {
        Neg = "neg",
        Not = "not",
        /// Counts leading zeros. For zero, the result is unspecified.
        LeadingZeros = "clz",
        /// Counts trailing zeros. For zero, the result is unspecified.
        TrailingZeros = "ctz",
        CountOnes = "popcount",
        SwapBytes = "bswap",
        /// For vectors only. The most negative number stays as it is.
        Abs = "abs",
        /// Flips the sign bit.
        FNeg = "fneg",
        /// Clears the sign bit.
        FAbs = "fabs",
        /// For `f32` and `f64`. It sets no `errno`.
        FSqrt = "fsqrt",
    }
}

impl UnaryOp {
    /// Whether this works on floats.
    pub fn is_float(self) -> bool {
        self >= UnaryOp::FNeg
    }
}

keywords! {
    /// A comparison. The integer ones compare pointers too. With a NaN on either side, only
    /// `fne` and `funordered` hold.
    Comparison {
        Eq = "eq",
        Ne = "ne",
        SLt = "slt",
        SLe = "sle",
        SGt = "sgt",
        SGe = "sge",
        ULt = "ult",
        ULe = "ule",
        UGt = "ugt",
        UGe = "uge",
        FEq = "feq",
        FNe = "fne",
        FLt = "flt",
        FLe = "fle",
        FGt = "fgt",
        FGe = "fge",
        FUnordered = "funordered",
    }
}

impl Comparison {
    /// The comparison that gives the same answer with its operands exchanged.
    pub fn swapped(self) -> Comparison {
        use Comparison::*;
        let mirrors = [(SLt, SGt), (SLe, SGe), (ULt, UGt), (ULe, UGe), (FLt, FGt), (FLe, FGe)];
        self.partner(&mirrors).unwrap_or(self)
    }

    /// The comparison that gives the opposite answer. `flt` has none: a NaN fails `fge` as well.
    pub fn negated(self) -> Option<Comparison> {
        use Comparison::*;
        self.partner(&[(Eq, Ne), (SLt, SGe), (SLe, SGt), (ULt, UGe), (ULe, UGt), (FEq, FNe)])
    }

    fn partner(self, pairs: &[(Comparison, Comparison)]) -> Option<Comparison> {
        let &(a, b) = pairs.iter().find(|&&(a, b)| self == a || self == b)?;
        Some(if self == a { b } else { a })
    }

    /// Whether this orders signed integers.
    pub fn is_signed(self) -> bool {
        (Comparison::SLt..=Comparison::SGe).contains(&self)
    }

    /// Whether this orders unsigned integers.
    pub fn is_unsigned(self) -> bool {
        (Comparison::ULt..=Comparison::UGe).contains(&self)
    }

    /// Whether this compares floats.
    pub fn is_float(self) -> bool {
        self >= Comparison::FEq
    }
}

keywords! {
    /// A change of type.
    Conversion {
        /// To a narrower integer, keeping the low bits.
        Truncate = "trunc",
        ZeroExtend = "zext",
        SignExtend = "sext",
        /// From signed lanes to the nearest signed numbers that narrower lanes hold.
        SaturateSigned = "ssat",
        /// From *signed* lanes to the nearest unsigned numbers that narrower lanes hold.
        SaturateUnsigned = "usat",
        /// To a wider or a narrower float.
        FloatToFloat = "fconvert",
        SignedToFloat = "stof",
        UnsignedToFloat = "utof",
        /// Rounds toward zero. Out of range, the result is unspecified.
        FloatToSigned = "ftos",
        FloatToUnsigned = "ftou",
        /// The same bits as another type of the same width, such as `ptr` and `i64`.
        Bitcast = "bitcast",
    }
}

keywords! {
    /// What an atomic read-modify-write stores.
    AtomicOp {
        Exchange = "exchange",
        Add = "add",
        Sub = "sub",
        And = "and",
        Or = "or",
        Xor = "xor",
        Nand = "nand",
    }
}
