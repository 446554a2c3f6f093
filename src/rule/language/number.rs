//! Exact integers of two widths. An operation whose result does not fit says so, and never wraps.

use std::fmt::Debug;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

/// The most bits of a product or a power.
pub(crate) const MAX_BITS: u64 = 1 << 20;

/// The most bits of the smaller number of a gcd, whose time grows with their square.
const MAX_GCD_BITS: u64 = 1 << 15;

/// Why an expression has no value. Where there are several reasons, the last of these counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fault {
    DivisionByZero,
    NegativeExponent,
    NegativeShift,
    NegativeRoot,
    ValuationOfZero,
    LongGcd,
    /// The result is further from 0 than [`Number::huge`].
    Overflow,
}

impl Fault {
    pub fn words(self) -> String {
        match self {
            Self::DivisionByZero => "a division by zero".into(),
            Self::NegativeExponent => "an exponent that is not a natural number".into(),
            Self::NegativeShift => "a shift by a negative number".into(),
            Self::NegativeRoot => "the root of a negative number".into(),
            Self::ValuationOfZero => "the valuation of zero".into(),
            Self::LongGcd => format!("the gcd of two numbers of more than {MAX_GCD_BITS} bits"),
            Self::Overflow => format!("a number of more than {MAX_BITS} bits"),
        }
    }
}

pub(crate) type Value<N> = Result<N, Fault>;

/// Division and remainder round down, as Python's do.
pub(crate) trait Number:
    Clone + Ord + Debug + Zero + One + Signed + ToPrimitive + From<i64> + Into<BigInt>
{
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
    fn shifted_left(&self, by: &Self) -> Value<Self>;
    fn shifted_right(&self, by: &Self) -> Value<Self>;
    fn common_divisor(&self, other: &Self) -> Value<Self>;
    /// The exponent in this number of a base, which is at least 2.
    fn valuation(&self, base: &Self) -> Value<Self>;
    /// The floor of this number times the square root of a natural one.
    fn times_root(&self, radicand: &Self) -> Value<Self>;
    fn root(&self) -> Value<Self>;
    /// Of the absolute value, as in Python.
    fn bit_count(&self) -> Self;
    fn bit_length(&self) -> Self;
}

/// An exponent that gives the same power. Those of 0, 1 and -1 need only be zero, odd or even.
fn small_exponent<N: Integer + Signed + ToPrimitive>(base: &N, exponent: &N) -> Value<u32> {
    if exponent.is_negative() {
        return Err(Fault::NegativeExponent);
    }
    let is_unit = base.to_i8().is_some_and(|base| (-1..=1).contains(&base));
    exponent.to_u32().or(is_unit.then(|| 2 + u32::from(exponent.is_odd()))).ok_or(Fault::Overflow)
}

/// The places of a shift, or the largest number if they are more.
fn places(by: &(impl Signed + ToPrimitive)) -> Value<u64> {
    if by.is_negative() { Err(Fault::NegativeShift) } else { Ok(by.to_u64().unwrap_or(u64::MAX)) }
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

    fn shifted_left(&self, by: &Self) -> Value<Self> {
        (i128::from(*self) << places(by)?.min(64)).try_into().or(Err(Fault::Overflow))
    }

    fn shifted_right(&self, by: &Self) -> Value<Self> {
        Ok(self >> places(by)?.min(63))
    }

    fn common_divisor(&self, other: &Self) -> Value<Self> {
        self.unsigned_abs().gcd(&other.unsigned_abs()).try_into().or(Err(Fault::Overflow))
    }

    fn valuation(&self, base: &Self) -> Value<Self> {
        let quotients = std::iter::successors(Some(*self), |left| (left % base == 0).then(|| left / base));
        match (self, base) {
            (0, _) => Err(Fault::ValuationOfZero),
            (_, 2) => Ok(self.trailing_zeros().into()),
            _ => Ok(quotients.count() as Self - 1),
        }
    }

    fn times_root(&self, radicand: &Self) -> Value<Self> {
        let square = u128::from(self.unsigned_abs()).pow(2).checked_mul(*radicand as u128).ok_or(Fault::Overflow)?;
        let floor = if *self < 0 && square > 0 { !((square - 1).isqrt() as i128) } else { square.isqrt() as i128 };
        floor.try_into().or(Err(Fault::Overflow))
    }

    fn root(&self) -> Value<Self> {
        self.checked_isqrt().ok_or(Fault::NegativeRoot)
    }

    fn bit_count(&self) -> Self {
        self.unsigned_abs().count_ones().into()
    }

    fn bit_length(&self) -> Self {
        (64 - self.unsigned_abs().leading_zeros()).into()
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

    fn shifted_left(&self, by: &Self) -> Value<Self> {
        match places(by)? {
            _ if self.is_zero() => Ok(Self::ZERO),
            places if places == 0 || (self.bits() - 1).saturating_add(places) < MAX_BITS => Ok(self << places),
            _ => Err(Fault::Overflow),
        }
    }

    fn shifted_right(&self, by: &Self) -> Value<Self> {
        Ok(self >> places(by)?.min(self.bits()))
    }

    fn common_divisor(&self, other: &Self) -> Value<Self> {
        let (less, more) = if self.bits() < other.bits() { (self, other) } else { (other, self) };
        match less.bits() {
            0 => Ok(more.abs()),
            // The binary algorithm would take a step for each bit of the larger.
            1..=MAX_GCD_BITS => Ok(less.gcd(&(more % less))),
            _ => Err(Fault::LongGcd),
        }
    }

    /// It divides by the base, its square, its fourth power and so on while it can, and then by the same in reverse.
    fn valuation(&self, base: &Self) -> Value<Self> {
        let zeros = self.trailing_zeros().ok_or(Fault::ValuationOfZero)?;
        if base.magnitude().count_ones() == 1 {
            return Ok((zeros / (base.bits() - 1)).into());
        }
        let (mut left, mut powers, mut exponent) = (self.clone(), vec![base.clone()], 0u64);
        let mut divide = |power: &Self, level: usize| {
            let (quotient, remainder) = left.div_rem(power);
            remainder.is_zero().then(|| (left, exponent) = (quotient, exponent + (1 << level))).is_some()
        };
        while let Some(last) = powers.last().filter(|last| divide(last, powers.len() - 1)) {
            powers.push(last * last);
        }
        powers.iter().enumerate().rev().for_each(|(level, power)| _ = divide(power, level));
        Ok(exponent.into())
    }

    fn times_root(&self, radicand: &Self) -> Value<Self> {
        let fits = self.is_zero() || self.bits() + radicand.bits() / 2 < MAX_BITS + 3;
        let square = fits.then(|| self * self * radicand).ok_or(Fault::Overflow)?;
        Ok(if self.is_negative() && !square.is_zero() { !(square - 1u8).sqrt() } else { square.sqrt() })
    }

    fn root(&self) -> Value<Self> {
        (!self.is_negative()).then(|| self.sqrt()).ok_or(Fault::NegativeRoot)
    }

    fn bit_count(&self) -> Self {
        self.magnitude().count_ones().into()
    }

    fn bit_length(&self) -> Self {
        self.bits().into()
    }
}
