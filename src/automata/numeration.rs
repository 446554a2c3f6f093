//! Ways to write natural numbers.

use std::fmt;

use num_bigint::BigUint;
use num_traits::Zero;

use crate::run::{Control, Result};

/// Digits from 0 to `a`, with the place values U(0) = 1, U(1) = a + 1 and U(i + 2) = a U(i + 1) + c U(i).
///
/// The digit `a`, unless it is last, is followed by a digit below `c`. Then each number has one numeral, apart from
/// leading zeros, and those of `j` digits are the numbers below U(j), in order (Fraenkel, 1985). Base k has a = k - 1 and
/// c = k. Otherwise 1 <= c <= a, so that the place values grow by a Pisot number, and a finite automaton can add.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Numeration {
    a: u8,
    c: u8,
}

impl Numeration {
    pub const BINARY: Self = Self { a: 1, c: 2 };
    pub const MOST_DIGITS: u8 = 16;

    pub fn base(base: u8) -> Option<Self> {
        Self::recurrence(base.checked_sub(1)?, base)
    }

    pub fn recurrence(a: u8, c: u8) -> Option<Self> {
        ((1..Self::MOST_DIGITS).contains(&a) && (1..=a + 1).contains(&c)).then_some(Self { a, c })
    }

    /// The one that prints as this text.
    pub fn named(name: &str) -> Option<Self> {
        let all = (1..Self::MOST_DIGITS).flat_map(|a| (1..=a + 1).map(move |c| Self { a, c }));
        all.into_iter().find(|numeration| numeration.to_string() == name)
    }

    /// `a` and `c`.
    pub fn factors(self) -> (u8, u8) {
        (self.a, self.c)
    }

    /// How many digits there are.
    #[inline]
    pub fn radix(self) -> usize {
        usize::from(self.a) + 1
    }

    /// Whether every string of digits is a numeral.
    pub fn is_base(self) -> bool {
        self.c > self.a
    }

    /// Whether `digit` may follow the largest digit.
    pub fn may_follow_largest(self, digit: usize) -> bool {
        digit < self.c.into()
    }

    /// The third of three consecutive place values. What digits are worth before more and more zeros grows in the same way.
    pub fn third<N>(self, first: N, second: N) -> N
    where
        N: From<u8> + std::ops::Add<Output = N> + std::ops::Mul<Output = N>,
    {
        N::from(self.a) * second + N::from(self.c) * first
    }

    /// The numeral, with no leading zero.
    pub fn digits(self, number: &BigUint, control: &Control) -> Result<Vec<u8>> {
        if number.is_zero() {
            return Ok(Vec::new());
        }
        if self == Self::BINARY {
            return Ok(number.to_radix_be(2));
        }
        let (mut place, mut above, mut len) = (BigUint::from(1u8), BigUint::from(self.radix()), 1);
        while above <= *number {
            control.tick(64 + above.bits() / 8)?;
            (place, above, len) = (above.clone(), self.third(place, above), len + 1);
        }
        let (mut rest, mut digits) = (number.clone(), vec![0; len]);
        for (index, digit) in digits.iter_mut().enumerate() {
            control.tick(64 + above.bits() / 8)?;
            while rest >= place {
                rest -= &place;
                *digit += 1;
            }
            if index + 1 < len {
                (place, above) = ((above - &place * self.a) / self.c, place);
            }
        }
        Ok(digits)
    }

    pub fn value(self, digits: &[u8], control: &Control) -> Result<BigUint> {
        if let Some(number) = self.is_base().then(|| BigUint::from_radix_be(digits, self.c.into())).flatten() {
            return Ok(number);
        }
        let (mut place, mut above, mut total) = (BigUint::from(1u8), BigUint::from(self.radix()), BigUint::ZERO);
        for &digit in digits.iter().rev() {
            control.tick(64 + above.bits() / 8)?;
            total += &place * digit;
            (place, above) = (above.clone(), self.third(place, above));
        }
        Ok(total)
    }
}

impl fmt::Display for Numeration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.factors() {
            (_, base) if self.is_base() => write!(f, "base {base}"),
            (1, 1) => write!(f, "Fibonacci"),
            (a, c) => write!(f, "recurrence ({a}, {c})"),
        }
    }
}
