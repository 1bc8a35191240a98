//! The types of values. A type says how wide a value is and which kind of register suits it.
//! Signedness belongs to operations, and structures and arrays exist only as bytes in memory.

use std::fmt;

use super::VectorType;

/// The type of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs, reason = "the names of the numbers say it all")]
pub enum Type {
    /// Of an instruction that has no result.
    Void,
    /// Of a call or `asm` with several results, which [`Op::Extract`](super::Op) picks apart.
    Tuple,
    /// A truth value. It is never in memory and never crosses a call: extend it first.
    I1,
    I8,
    I16,
    I32,
    I64,
    I128,
    /// A 64-bit address, which remembers the object that it was derived from.
    Ptr,
    F32,
    F64,
    /// The x87 extended format.
    F80,
    /// Several numbers of one type, such as `i16x8`.
    Vector(VectorType),
}

/// Each type that is no vector, with its spelling in the text format.
const SCALARS: [(Type, &str); 12] = [
    (Type::Void, "void"),
    (Type::Tuple, "tuple"),
    (Type::I1, "i1"),
    (Type::I8, "i8"),
    (Type::I16, "i16"),
    (Type::I32, "i32"),
    (Type::I64, "i64"),
    (Type::I128, "i128"),
    (Type::Ptr, "ptr"),
    (Type::F32, "f32"),
    (Type::F64, "f64"),
    (Type::F80, "f80"),
];

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Type::Vector(vector) = self {
            return vector.fmt(f);
        }
        let (_, word) = SCALARS.iter().find(|(ty, _)| ty == self).expect("every scalar is listed");
        f.write_str(word)
    }
}

impl Type {
    /// Every type that is no vector.
    pub fn scalars() -> impl Iterator<Item = Type> + Clone {
        SCALARS.into_iter().map(|(ty, _)| ty)
    }

    /// The type that the text format spells `word`.
    pub fn from_keyword(word: &str) -> Option<Type> {
        match word.split_once('x') {
            Some((lane, count)) => Type::from_keyword(lane)?.vector(count.parse().ok()?),
            None => SCALARS.into_iter().find(|&(_, it)| it == word).map(|(ty, _)| ty),
        }
    }

    /// The width in bits.
    #[inline]
    pub fn bits(self) -> u32 {
        match self {
            Type::Void | Type::Tuple => 0,
            Type::I1 => 1,
            Type::I8 => 8,
            Type::I16 => 16,
            Type::I32 | Type::F32 => 32,
            Type::I64 | Type::Ptr | Type::F64 => 64,
            Type::F80 => 80,
            Type::I128 => 128,
            Type::Vector(_) => self.vector_bits(),
        }
    }

    fn vector_bits(self) -> u32 {
        self.lane().bits() * self.lanes()
    }

    /// How many bytes a load or a store of this type touches.
    #[inline]
    pub fn bytes(self) -> u64 {
        self.bits().div_ceil(8).into()
    }

    /// The natural size and alignment of an object that holds one such value.
    pub fn layout(self) -> Layout {
        let size = self.bytes().next_power_of_two();
        Layout::new(size, size)
    }

    /// The integer type of exactly this width.
    pub fn int(bits: u32) -> Option<Type> {
        Type::scalars().find(|ty| ty.is_int() && ty.bits() == bits)
    }

    /// Whether this is a scalar integer, `i1` included. A pointer is not.
    #[inline]
    pub fn is_int(self) -> bool {
        matches!(self, Type::I1 | Type::I8 | Type::I16 | Type::I32 | Type::I64 | Type::I128)
    }

    /// Whether this is a scalar floating-point type.
    #[inline]
    pub fn is_float(self) -> bool {
        matches!(self, Type::F32 | Type::F64 | Type::F80)
    }

    /// The value with every bit set, as far as 128 bits can hold it.
    #[inline]
    pub fn mask(self) -> u128 {
        u128::MAX.checked_shr(128u32.saturating_sub(self.bits())).unwrap_or(0)
    }

    /// Reads the bits of a value of this type as a two's complement number.
    #[inline]
    pub fn signed(self, bits: u128) -> i128 {
        let unused = 128 - self.bits().clamp(1, 128);
        ((bits << unused) as i128) >> unused
    }

    /// The largest signed number of this width.
    pub fn signed_max(self) -> i128 {
        (self.mask() >> 1) as i128
    }

    /// The smallest signed number of this width.
    pub fn signed_min(self) -> i128 {
        !self.signed_max()
    }
}

/// An alignment: a power of two that divides an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Align {
    log2: u8,
}

impl Align {
    /// Promises nothing.
    pub const BYTE: Align = Align { log2: 0 };

    /// The alignment to a multiple of `bytes`, which must be a power of two.
    pub fn new(bytes: u64) -> Align {
        assert!(bytes.is_power_of_two(), "an alignment is a power of two, and {bytes} is not");
        Align { log2: bytes.trailing_zeros() as u8 }
    }

    /// The alignment in bytes.
    pub fn bytes(self) -> u64 {
        1 << self.log2
    }

    /// What is still known `offset` bytes past an address that is aligned like this.
    pub fn at_offset(self, offset: u64) -> Align {
        Align { log2: self.log2.min(offset.trailing_zeros() as u8) }
    }
}

/// The size and alignment of an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    /// In bytes.
    pub size: u64,
    /// Of its first byte.
    pub align: Align,
}

impl Layout {
    /// A layout from its size and alignment in bytes.
    pub fn new(size: u64, align: u64) -> Layout {
        Layout { size, align: Align::new(align) }
    }
}
