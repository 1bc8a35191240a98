//! Why a loop is not vectorized.

use glass_ssa::Value;

/// What stands in the way.
#[derive(Clone, Copy)]
pub enum Obstacle {
    /// A call, or another effect that is not a plain store.
    Effect(Value),
    TooLarge,
    NoTripCount,
    TooShort,
    NothingToDo,
    /// An access that does not move on by the same amount with each iteration.
    Stride(Value),
    /// An access that only some iterations make, and that cannot be masked.
    Sometimes(Value),
    /// An operation that has no form for vectors.
    Operation(Value),
    /// A phi that needs the iteration before.
    Recurrence(Value),
    /// A sum or a product of floats.
    Rounding(Value),
    /// A minimum or a maximum of floats, beside a store.
    SignOfZero(Value),
    /// An access, and another that gets to the same element a few iterations later.
    Dependence(Value, Value),
    TooManyChecks,
    /// A branch that leaves the loop early, at a level that does not vectorize searches.
    Search(Value),
    /// Work that must not be done for the iterations after an early exit.
    PastExit(Value),
    /// What an inner loop computes, where that is needed before it.
    LateResult(Value),
    /// The test of an inner loop that does not run alike in each iteration of the outer.
    Uneven(Value),
    /// What one iteration would cost with vectors and without, and the dearest thing in it.
    NoGain {
        vector: f64,
        scalar: f64,
        dearest: Dearest,
    },
}

/// What is likely to be why vectors do not pay.
#[derive(Clone, Copy)]
pub enum Dearest {
    MaskedStore(Value),
    /// A masked load, or an access that is made lane by lane.
    Access(Value),
    Unknown,
}
