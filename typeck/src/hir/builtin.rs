//! The operations that C has no operator for.
//!
//! GNU C has hundreds of builtins, and few reach this list. Some are constants, such as
//! `__builtin_inf`. Some are library functions, such as `__builtin_memcpy`. Many can be said with
//! other operations, as `__builtin_isnan(x)` is `x != x`. The checker rewrites all those.

use glass_source::Symbol;
use glass_target::instructions::Instruction;

use super::{BinaryOp, Comparison, Yields};

/// A primitive operation. Each is shown with its arguments, where `T` is one type throughout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    /// `void (list)`: points the list at the first variadic argument. A list is passed as a
    /// pointer to its 24 bytes.
    VaStart,
    /// `T (list)`: takes the next variadic argument.
    VaArg,
    /// `void (to, from)`: copies a list.
    VaCopy,
    /// `int ()`: as the last argument of a call, all the variadic arguments of this function.
    VaArgPack,
    /// `int ()`: how many those are.
    VaArgPackLength,
    /// `int (T)`: whether the optimizer finds a number to be a constant. It has no side effects,
    /// and need not be evaluated.
    IsConstant,
    /// `size_t (const void *)`: what the optimizer finds of the bytes that are left at a pointer,
    /// which likewise need not be evaluated.
    ObjectSize {
        /// From 0 to 3, as in GNU C.
        kind: u8,
        /// Whether the answer may be worked out at run time.
        is_dynamic: bool,
    },
    /// `void *(size_t)`: stack memory that lasts until the function returns.
    Alloca,
    /// `long (long value, long expected)`: the value, which probably equals the constant.
    Expect,
    /// `void ()`: control never gets here.
    Unreachable,
    /// `void ()`: stops the program.
    Trap,
    /// `void (const void *)`: a hint that the memory will be wanted soon.
    Prefetch,
    /// `void *()`: this function's frame pointer.
    FrameAddress,
    /// `void *()`: where this function will return to.
    ReturnAddress,
    /// `T (T)`: reverses the bytes of an unsigned integer.
    ByteSwap,
    /// `T (T)`: counts the zeros above the highest one. The argument must not be zero.
    LeadingZeros,
    /// `T (T)`: counts the zeros below the lowest one. The argument must not be zero.
    TrailingZeros,
    /// `T (T)`: counts the ones.
    CountOnes,
    /// `_Bool (T, T, T *)`: adds, subtracts or multiplies integers of 4 or 8 bytes, stores the
    /// wrapped result, and says whether it differs from the true one.
    Overflow(BinaryOp),
    /// `T (T)`: a real floating value with its sign bit cleared.
    FloatAbs,
    /// `int (T)`: the sign bit of a real floating value, as 0 or 1.
    SignBit,
    /// `_Complex T (T real, T imaginary)`
    MakeComplex,
    /// `int ()`: whether the processor has the feature of this name, as 0 or 1.
    Supports(Symbol),
    /// An operation on vectors.
    Vector(VectorOp),
    /// One of the machine's own instructions, with its constant byte or 0.
    Machine(Instruction, u8),
    /// An atomic operation. `T` is an integer of 1, 2, 4 or 8 bytes.
    Atomic(AtomicOp, MemoryOrder),
}

/// An operation on vectors of a type `V`. A mask `M` has integer lanes, as many and as wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VectorOp {
    /// `V (lane)`: the number in every lane.
    Splat,
    /// `M (V, V)`: all ones in the lanes where the comparison holds.
    Compare(Comparison),
    /// Converts each lane to the result's type of lane.
    Convert,
    /// `(V, V, constants…)`: the lanes with those numbers, counting on through the second vector.
    Shuffle,
    /// `V (V, M)` or `V (V, V, M)`: likewise by the lanes of `M`, modulo the number of lanes.
    Permute,
    /// `V (M, V if_true, V if_false)`
    Blend,
    /// `V (V a, V b)`: `a < b ? a : b`.
    Min,
    /// `V (V a, V b)`: `a > b ? a : b`.
    Max,
    /// `V (V, V)`: the sum, or the nearest number that a lane can hold.
    AddSaturating,
    /// `V (V, V)`: the difference, likewise.
    SubtractSaturating,
    /// `V (V, V)`: the mean of unsigned lanes, rounded up.
    Average,
    /// `V (V, V)`: the upper half of each product.
    MultiplyHigh,
    /// `V (V)`: the magnitude of signed lanes.
    Abs,
    /// `V (V)`: the square root.
    Sqrt,
    /// `(V)`: the nearest numbers that the result's lanes, which are half as wide, can hold.
    Narrow,
    /// `(V, V)`: adds each two products of `short` lanes into an `int`.
    Dot,
    /// `(V, V)`: adds each eight distances between unsigned bytes into a `long`.
    SumDifferences,
    /// `unsigned long (V)`: the highest bit of each lane.
    SignBits,
    /// `M (const void *, M)`: the lanes that the mask chooses, and zeros.
    LoadMasked,
    /// `void (void *, M value, M mask)`: stores the lanes that the mask chooses.
    StoreMasked,
}

/// What an atomic builtin does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AtomicOp {
    /// `T (T *)`
    Load,
    /// `void (T *, T)`
    Store,
    /// `T (T *, T)`: stores the value, and gives the old one.
    Exchange,
    /// `T (T *, T expected, T desired)`: gives the old value, and replaces it if it was expected.
    CompareExchange,
    /// `T (T *, T)`: combines the object with the value, wrapping. The operator is `Add`,
    /// `Subtract`, `And`, `Or` or `Xor`.
    Update(BinaryOp, Yields),
    /// `T (T *, T)`: replaces the object with `~(object & value)`.
    Nand(Yields),
    /// `void ()`: orders memory operations as other threads see them.
    ThreadFence,
    /// `void ()`: only keeps the compiler from moving memory operations.
    SignalFence,
}

/// How an atomic operation orders the memory operations around it (C17 7.17.3).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemoryOrder {
    /// Not at all.
    Relaxed,
    /// Later ones stay after it. `memory_order_consume` is strengthened to this.
    Acquire,
    /// Earlier ones stay before it.
    Release,
    /// Both.
    AcquireRelease,
    /// Both, and all threads agree on the order of such operations.
    SequentiallyConsistent,
}
