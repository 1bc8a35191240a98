//! Vectors: several numbers of one type in one value.
//!
//! ```text
//! bytes = load i8x16 p                          sixteen lanes, of which lane 0 is at `p`
//! words = zext i8x16 bytes to i16x16            still sixteen, each twice as wide
//! large = sgt i16x16 words, <200, ...>          a mask: all ones in a lane where that holds
//! low   = shuffle (0, 1, 2, 3) i16x16 words, undef
//! ```
//!
//! A vector may be of any length, whatever the machine has. So a pass writes what it means, and one
//! late pass cuts that up to fit the registers.

use std::fmt;

use internment::Intern;

use super::{Op, Type, Value};
use crate::{Builder, Func};

/// The bits of each lane of a value. A scalar has one.
pub type Lanes = Vec<u128>;

/// The types that a lane can have.
const LANE_TYPES: [Type; 6] = [Type::I8, Type::I16, Type::I32, Type::I64, Type::F32, Type::F64];

/// A lane and a count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VectorType {
    /// A position in [`LANE_TYPES`].
    lane: u8,
    /// The count is a power of two.
    log2_count: u8,
}

#[allow(non_upper_case_globals, reason = "they are used like the variants")]
#[allow(missing_docs, reason = "the names say it all")]
impl Type {
    pub const I8x16: Type = Type::Vector(VectorType { lane: 0, log2_count: 4 });
    pub const I16x8: Type = Type::Vector(VectorType { lane: 1, log2_count: 3 });
    pub const I32x4: Type = Type::Vector(VectorType { lane: 2, log2_count: 2 });
    pub const I64x2: Type = Type::Vector(VectorType { lane: 3, log2_count: 1 });
    pub const F32x4: Type = Type::Vector(VectorType { lane: 4, log2_count: 2 });
    pub const F64x2: Type = Type::Vector(VectorType { lane: 5, log2_count: 1 });
}

impl Type {
    /// The most lanes that a vector can have.
    pub const MOST_LANES: u32 = 1024;

    /// The vector of `count` lanes of this type, if there is one. The count is a power of two.
    pub fn vector(self, count: u32) -> Option<Type> {
        let lane = LANE_TYPES.iter().position(|&it| it == self)? as u8;
        if !count.is_power_of_two() || count > Type::MOST_LANES {
            return None;
        }
        Some(Type::Vector(VectorType { lane, log2_count: count.ilog2() as u8 }))
    }

    /// Whether this is a vector.
    #[inline]
    pub fn is_vector(self) -> bool {
        matches!(self, Type::Vector(_))
    }

    /// The type of one lane. A scalar is its own only lane.
    #[inline]
    pub fn lane(self) -> Type {
        match self {
            Type::Vector(vector) => LANE_TYPES[usize::from(vector.lane)],
            scalar => scalar,
        }
    }

    /// The number of lanes.
    #[inline]
    pub fn lanes(self) -> u32 {
        match self {
            Type::Vector(vector) => 1 << vector.log2_count,
            _ => 1,
        }
    }

    /// The vector of `count` lanes like this type's.
    #[track_caller]
    pub fn with_lanes(self, count: u32) -> Type {
        self.lane().vector(count).expect("a vector has a power of two of lanes that hold numbers")
    }

    /// The vector with as many lanes as this one, of another type.
    #[track_caller]
    pub fn with_lane(self, lane: Type) -> Type {
        lane.with_lanes(self.lanes())
    }

    /// The result of comparing two such values: `i1`, or for vectors a *mask*, each lane of which is
    /// all ones or all zeros.
    pub fn truth(self) -> Type {
        match self.lane() {
            _ if !self.is_vector() => Type::I1,
            Type::F32 => self.with_lane(Type::I32),
            Type::F64 => self.with_lane(Type::I64),
            _ => self,
        }
    }

    /// The bytes that hold these lanes in memory.
    pub fn bytes_of(self, lanes: &[u128]) -> Vec<u8> {
        let size = self.lane().bytes() as usize;
        lanes.iter().flat_map(|lane| lane.to_le_bytes().into_iter().take(size)).collect()
    }

    /// The lanes that these bytes hold. Missing bytes count as zero.
    pub fn lanes_in(self, bytes: &[u8]) -> Lanes {
        let number = |bytes: &[u8]| bytes.iter().rfold(0, |sum, &it| sum << 8 | u128::from(it));
        let mut lanes: Lanes = bytes.chunks(self.lane().bytes() as usize).map(number).collect();
        lanes.resize(self.lanes() as usize, 0);
        lanes
    }
}

impl fmt::Display for VectorType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ty = Type::Vector(*self);
        write!(f, "{}x{}", ty.lane(), ty.lanes())
    }
}

/// Constant vectors.
impl Func {
    /// Whether it has a vector, constant or not, or has had one since it was last renumbered.
    pub fn has_vectors(&self) -> bool {
        (0..self.value_limit()).any(|id| self.ty(Value::new(id)).is_vector())
    }

    /// The constant with these lanes, less any bits that do not fit them. It may be a scalar.
    pub fn constant_of_lanes(&mut self, ty: Type, lanes: &[u128]) -> Value {
        assert_eq!(lanes.len(), ty.lanes() as usize, "a constant has bits for each lane");
        if !ty.is_vector() {
            return self.constant(ty, lanes[0]);
        }
        let lanes = lanes.iter().map(|lane| lane & ty.lane().mask()).collect();
        self.immediate(Op::Vector(Intern::new(lanes)), ty)
    }

    /// The constant with the same bits in every lane. It may be a scalar.
    pub fn uniform(&mut self, ty: Type, bits: u128) -> Value {
        if !ty.is_vector() {
            return self.constant(ty, bits);
        }
        self.constant_of_lanes(ty, &vec![bits; ty.lanes() as usize])
    }

    /// Its lanes, if it is a constant vector.
    pub fn as_lanes(&self, value: Value) -> Option<&'static [u128]> {
        match self.op(value) {
            Op::Vector(lanes) => Some(lanes.as_ref()),
            _ => None,
        }
    }

    /// The bits of every lane, if it is a constant whose lanes are all alike. It may be a scalar.
    pub fn as_uniform(&self, value: Value) -> Option<u128> {
        let Some(lanes) = self.as_lanes(value) else { return self.as_bits(value) };
        lanes.iter().all(|&lane| lane == lanes[0]).then_some(lanes[0])
    }
}

/// The operations that only vectors have.
impl Builder<'_> {
    /// A vector with `scalar` in each of `count` lanes.
    pub fn splat(&mut self, scalar: Value, count: u32) -> Value {
        let ty = self.func.ty(scalar).with_lanes(count);
        match self.func.as_bits(scalar) {
            Some(bits) => self.func.uniform(ty, bits),
            None => self.emit(Op::Splat, ty, &[scalar]),
        }
    }

    /// Some lanes of two vectors. Those of `second` are numbered after those of `first`.
    pub fn shuffle(
        &mut self,
        first: Value,
        second: Value,
        picks: impl IntoIterator<Item = u32>,
    ) -> Value {
        let picks: Vec<u32> = picks.into_iter().collect();
        let ty = self.func.ty(first).with_lanes(picks.len() as u32);
        self.emit(Op::Shuffle(Intern::new(picks)), ty, &[first, second])
    }

    /// Some lanes of one vector.
    pub fn pick(&mut self, vector: Value, picks: impl IntoIterator<Item = u32>) -> Value {
        let nothing = self.func.undef(self.func.ty(vector));
        self.shuffle(vector, nothing, picks)
    }

    /// One vector after another.
    pub fn concatenate(&mut self, low: Value, high: Value) -> Value {
        self.shuffle(low, high, 0..2 * self.func.ty(low).lanes())
    }

    /// The lower and the upper half of a vector.
    pub fn halves(&mut self, vector: Value) -> [Value; 2] {
        let half = self.func.ty(vector).lanes() / 2;
        [self.pick(vector, 0..half), self.pick(vector, half..2 * half)]
    }

    /// One lane, as a scalar.
    pub fn lane(&mut self, vector: Value, index: u32) -> Value {
        self.emit(Op::Lane(index), self.func.ty(vector).lane(), &[vector])
    }

    /// The vector with one lane replaced.
    pub fn set_lane(&mut self, vector: Value, index: u32, scalar: Value) -> Value {
        self.emit(Op::SetLane(index), self.func.ty(vector), &[vector, scalar])
    }

    /// The vector of these scalars.
    pub fn vector_of(&mut self, scalars: &[Value]) -> Value {
        let mut vector = self.func.undef(self.func.ty(scalars[0]).with_lanes(scalars.len() as u32));
        for (index, &scalar) in (0..).zip(scalars) {
            vector = self.set_lane(vector, index, scalar);
        }
        vector
    }

    /// `mask ? if_true : if_false` in each lane.
    pub fn blend(&mut self, mask: Value, if_true: Value, if_false: Value) -> Value {
        self.emit(Op::Blend, self.func.ty(if_true), &[mask, if_true, if_false])
    }

    /// An operation whose result's type follows from that of its first operand, such as a `dot`.
    pub fn derive(&mut self, op: Op, args: &[Value]) -> Value {
        self.emit(op, op.result_type(self.func.ty(args[0])), args)
    }
}
