//! Dividing by a constant with a multiplication, after Granlund and Montgomery.
//!
//! `x / d` is `x * (1/d)`. In fixed point, `1/d` is about `m / 2^k` with `m = ceil(2^k / d)`, so
//! the quotient is `x * m >> k`. For 32 bits, `x / 10` is `x * 0xcccccccd >> 35`.
//!
//! Rounding `m` up adds `x * e / (d * 2^k)` to the true quotient, where `e = m * d - 2^k`. The true
//! quotient is at least `1/d` short of the next whole number, so the answer is right whenever
//! `x * e < 2^k`. We take the least `k` for which that holds of every `x`.

/// `x / d == x * multiplier >> shift`
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Reciprocal {
    /// It has at most one bit more than `x`.
    pub multiplier: u128,
    pub shift: u32,
}

/// The reciprocal of `divisor`, which is no power of two, for every `x` below `2^bits`, and with a
/// shift of at least `least_shift`. The divisor is below `2^63`, so that nothing overflows.
pub(super) fn reciprocal(divisor: u64, bits: u32, least_shift: u32) -> Reciprocal {
    let candidate = |shift: u32| {
        let multiplier = (1u128 << shift).div_ceil(divisor.into());
        let error = multiplier * u128::from(divisor) - (1 << shift);
        (error <= 1 << (shift - bits)).then_some(Reciprocal { multiplier, shift })
    };
    (least_shift.max(bits)..).find_map(candidate).expect("the error stays below the divisor")
}

#[cfg(test)]
mod tests {
    use super::reciprocal;

    #[test]
    fn every_ten_bit_quotient_is_exact() {
        for divisor in (3..1024u64).filter(|divisor| !divisor.is_power_of_two()) {
            let found = reciprocal(divisor, 10, 10);
            assert!(found.multiplier < 1 << 11);
            for x in 0..1024 {
                assert_eq!((x * found.multiplier) >> found.shift, x / u128::from(divisor));
            }
        }
    }
}
