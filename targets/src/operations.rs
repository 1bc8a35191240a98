//! What a machine's instructions can do, and what that costs, as far as an optimizer cares.
//!
//! The back end can compile any operation on scalars somehow. An operation is *legal* if that takes a
//! short run of instructions with no branch or call, and an optimizer brings in only legal ones.

/// What the instructions can do.
#[derive(Debug, PartialEq, Eq)]
pub struct Operations {
    /// How many integers and pointers can be in registers at once.
    pub integer_registers: u32,
    /// The largest power of two by which a load or a store scales its index for nothing.
    pub largest_index_shift: u32,
    /// Whether a comparison of two `float`s or `double`s can choose between two others with no branch.
    pub selects_floats: bool,
    /// Whether an extended number is returned on a stack of registers, from which the caller must
    /// take it even if it is not wanted.
    pub returns_extended_on_stack: bool,
    /// An aggregate of up to so many bytes comes back from a call in registers, if it holds only
    /// aligned scalars of at most eight.
    pub result_bytes: u64,
}

/// About how many cycles things take, where adding two integers takes one.
#[derive(Debug, PartialEq, Eq)]
pub struct Costs {
    /// Multiplying integers.
    pub multiply: u32,
    /// Adding, subtracting or multiplying floating-point numbers.
    pub float_arithmetic: u32,
    /// Any division, or a square root.
    pub divide: u32,
    /// A load that hits the cache.
    pub load: u32,
    /// Combining the lanes of a vector.
    pub reduce: u32,
    /// Counting the ones in an integer.
    pub count_ones: u32,
    /// A call of a short function.
    pub call: u32,
    /// What an average branch wastes by being mispredicted now and then.
    pub branch: u32,
}
