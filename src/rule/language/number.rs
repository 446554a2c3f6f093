//! Exact integers of two widths. An operation whose result does not fit says so, and never wraps.

use std::fmt::Debug;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

/// The most bits of a product or a power.
pub(crate) const MAX_BITS: u64 = 1 << 20;

/// Why an expression has no value. Where there are several reasons, the last of these counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fault {
    DivisionByZero,
    NegativeExponent,
    /// The result is further from 0 than [`Number::huge`].
    Overflow,
}

impl Fault {
    pub fn words(self) -> String {
        match self {
            Self::DivisionByZero => "a division by zero".into(),
            Self::NegativeExponent => "an exponent that is not a natural number".into(),
            Self::Overflow => format!("a number of more than {MAX_BITS} bits"),
        }
    }
}

pub(crate) type Value<N> = Result<N, Fault>;

/// Division and remainder round down, as Python's do.
pub(crate) trait Number: Clone + Ord + Debug + Zero + One + Signed + From<i64> + Into<BigInt> {
    /// About how many times as long as a machine word it takes, while it is short.
    const SLOWNESS: u64;

    fn from_big(number: &BigInt) -> Option<Self>;
    fn huge() -> Self;
    /// A choice that may be this large, beside these numbers, is taken to have no bound.
    fn beyond(numbers: &[Self], literal_bits: u64) -> Self;
    fn plus(&self, other: &Self) -> Value<Self>;
    fn minus(&self, other: &Self) -> Value<Self>;
    fn times(&self, other: &Self) -> Value<Self>;
    fn quotient(&self, other: &Self) -> Value<Self>;
    fn remainder(&self, other: &Self) -> Value<Self>;
    fn power(&self, exponent: &Self) -> Value<Self>;
    fn and(&self, other: &Self) -> Self;
    fn or(&self, other: &Self) -> Self;
    fn xor(&self, other: &Self) -> Self;
}

/// An exponent that gives the same power. Those of 0, 1 and -1 need only be zero, odd or even.
fn small_exponent<N: Integer + Signed + ToPrimitive>(base: &N, exponent: &N) -> Value<u32> {
    if exponent.is_negative() {
        return Err(Fault::NegativeExponent);
    }
    let is_unit = base.to_i8().is_some_and(|base| (-1..=1).contains(&base));
    exponent.to_u32().or(is_unit.then(|| 2 + u32::from(exponent.is_odd()))).ok_or(Fault::Overflow)
}

impl Number for i64 {
    const SLOWNESS: u64 = 1;

    fn from_big(number: &BigInt) -> Option<Self> {
        number.to_i64()
    }

    fn huge() -> Self {
        Self::MAX
    }

    fn beyond(_: &[Self], _: u64) -> Self {
        1 << 60
    }

    #[inline]
    fn plus(&self, other: &Self) -> Value<Self> {
        self.checked_add(*other).ok_or(Fault::Overflow)
    }

    #[inline]
    fn minus(&self, other: &Self) -> Value<Self> {
        self.checked_sub(*other).ok_or(Fault::Overflow)
    }

    #[inline]
    fn times(&self, other: &Self) -> Value<Self> {
        self.checked_mul(*other).ok_or(Fault::Overflow)
    }

    #[inline]
    fn quotient(&self, other: &Self) -> Value<Self> {
        match other {
            1 => Ok(*self),
            2 => Ok(self >> 1),
            0 => Err(Fault::DivisionByZero),
            -1 => 0.minus(self),
            _ => Ok(Integer::div_floor(self, other)),
        }
    }

    #[inline]
    fn remainder(&self, other: &Self) -> Value<Self> {
        match other {
            0 => Err(Fault::DivisionByZero),
            -1 => Ok(0),
            _ => Ok(self.mod_floor(other)),
        }
    }

    fn power(&self, exponent: &Self) -> Value<Self> {
        self.checked_pow(small_exponent(self, exponent)?).ok_or(Fault::Overflow)
    }

    fn and(&self, other: &Self) -> Self {
        self & other
    }

    fn or(&self, other: &Self) -> Self {
        self | other
    }

    fn xor(&self, other: &Self) -> Self {
        self ^ other
    }
}

impl Number for BigInt {
    const SLOWNESS: u64 = 8;

    fn from_big(number: &BigInt) -> Option<Self> {
        Some(number.clone())
    }

    fn huge() -> Self {
        Self::one() << MAX_BITS
    }

    fn beyond(numbers: &[Self], literal_bits: u64) -> Self {
        Self::one() << (64 + 8 * numbers.iter().map(Self::bits).fold(literal_bits, u64::max))
    }

    fn plus(&self, other: &Self) -> Value<Self> {
        Ok(self + other)
    }

    fn minus(&self, other: &Self) -> Value<Self> {
        Ok(self - other)
    }

    fn times(&self, other: &Self) -> Value<Self> {
        let fits = self.bits().min(other.bits()) <= 1 || self.bits() + other.bits() - 2 < MAX_BITS;
        fits.then(|| self * other).ok_or(Fault::Overflow)
    }

    fn quotient(&self, other: &Self) -> Value<Self> {
        (!other.is_zero()).then(|| self.div_floor(other)).ok_or(Fault::DivisionByZero)
    }

    fn remainder(&self, other: &Self) -> Value<Self> {
        (!other.is_zero()).then(|| self.mod_floor(other)).ok_or(Fault::DivisionByZero)
    }

    fn power(&self, exponent: &Self) -> Value<Self> {
        let exponent = small_exponent(self, exponent)?;
        let fits = self.bits().saturating_sub(1).saturating_mul(exponent.into()) < MAX_BITS;
        fits.then(|| self.pow(exponent)).ok_or(Fault::Overflow)
    }

    fn and(&self, other: &Self) -> Self {
        self & other
    }

    fn or(&self, other: &Self) -> Self {
        self | other
    }

    fn xor(&self, other: &Self) -> Self {
        self ^ other
    }
}
