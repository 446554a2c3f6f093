//! The notation for take-and-break games that CGSuite uses.

pub(crate) mod digit;
mod parse;

use std::fmt;

use super::code::{self, Code};
use digit::{ANY, DISTINCT, Digit, EQUAL};

/// A valid code in normal form. Digit `t` says what may be left when `t` counters are taken.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Notation {
    /// From the digit before the point.
    pub first: Vec<Digit>,
    /// These follow for ever. There are none in a finite code.
    pub repeating: Vec<Digit>,
}

impl Notation {
    /// The first has the digit before the point, which must not allow one heap or none.
    pub fn new(mut first: Vec<Digit>, mut repeating: Vec<Digit>) -> Self {
        if repeating.is_empty() {
            repeating.push(Digit::default());
        }
        let len = repeating.len();
        let repeats = |&step: &usize| len.is_multiple_of(step) && repeating[step..] == repeating[..len - step];
        repeating.truncate((1..len).find(repeats).unwrap_or(len));
        while first.len() > 1 && first.last() == repeating.last() {
            first.pop();
            repeating.rotate_right(1);
        }
        if repeating.iter().all(Digit::is_zero) {
            repeating.clear();
        }
        Self { first, repeating }
    }

    pub fn digits(&self) -> impl Iterator<Item = &Digit> + Clone {
        self.first.iter().chain(&self.repeating)
    }

    /// The most heaps that a move leaves, unless there is no bound.
    pub fn most_heaps(&self) -> Option<usize> {
        self.digits().try_fold(0, |most, digit| Some(digit.most_heaps()?.max(most)))
    }

    /// The same rules for the vector engine, if it takes them.
    pub fn as_code(&self) -> Option<Code> {
        let bits = |digit: &Digit| {
            let allows = |count: usize, shape: u8| u8::from(digit.allows(count) & shape != 0);
            allows(0, ANY)
                | allows(1, ANY) << 1
                | (allows(2, DISTINCT) * code::UNEQUAL)
                | (allows(2, EQUAL) * code::EQUAL)
        };
        let [first, repeating] = [&self.first, &self.repeating].map(|digits| digits.iter().map(bits).collect());
        (self.most_heaps()? <= 2).then(|| Code::new(first, repeating))
    }

    pub fn is_subtraction(&self) -> bool {
        self.digits().all(|digit| digit.is_zero() || (digit.most_heaps() == Some(1) && digit.allows(0) != 0))
    }

    /// The amounts before the digits that repeat, for which a digit is zero, or for which it is not.
    pub fn amounts_where(&self, is_zero: bool) -> Vec<u64> {
        (0..).zip(&self.first).skip(1).filter(|(_, digit)| digit.is_zero() == is_zero).map(|(taken, _)| taken).collect()
    }
}

impl fmt::Display for Notation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spell = |digits: &[Digit]| digits.iter().map(Digit::to_string).collect::<String>();
        write!(f, "{}.{}", self.first[0], spell(&self.first[1..]))?;
        match (self.first.len(), self.repeating.len()) {
            (1, 0) => f.write_str("0"),
            (_, 0) => Ok(()),
            _ => write!(f, "[{}]", spell(&self.repeating)),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::run::Error;
    use crate::testing::seeded;

    const DIGIT: &str = r"([0-9A-Va-v*]|&[0-9]{1,3};|\{[0-6]\+?[!?=]?(,[0-6]\+?[!?=]?){0,3}\})[!?=]?";

    fn codes() -> impl Strategy<Value = String> {
        let valid = format!(r"(0|4|C|\{{2\+\}})[!?=]?\.({DIGIT}){{0,3}}(\[({DIGIT}){{1,3}}\])?");
        prop_oneof![prop::string::string_regex(&valid).unwrap(), r"[0-9A-Z.,·&;*{}+!?=\[\] ]{0,12}", ".{0,40}"]
    }

    proptest! {
        #![proptest_config(seeded(20_000))]

        #[test]
        fn any_text_is_an_error_or_a_code_that_its_spelling_gives_back(text in codes()) {
            match text.parse::<Notation>() {
                Ok(notation) => {
                    prop_assert_eq!(&notation.to_string().parse::<Notation>().unwrap(), &notation);
                    prop_assert!(notation.as_code().is_none_or(|code| code.to_string() == notation.to_string()));
                    prop_assert!(Notation::octal(&text).is_err() || notation.as_code().is_some_and(|code| code.is_octal()));
                }
                Err(error) => {
                    prop_assert!(matches!(error, Error::Rules(_)) && error.to_string().len() < 900);
                    prop_assert!(Notation::octal(&text).is_err());
                }
            }
        }
    }
}
