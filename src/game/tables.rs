//! For games that can fill a whole table faster than one value at a time.

use super::Play;
use crate::nimber::Nimber;
use crate::run::{Control, Result};

pub(crate) trait FillsTables {
    /// Writes the values over the product of the axes to `out`, the last axis fastest, and stores nothing.
    ///
    /// Returns false if the values must be asked for one by one instead. None passes `i32::MAX` if it returns true.
    #[cfg_attr(not(feature = "python"), expect(dead_code))]
    fn fill_table(&self, axes: &[&[u32]], play: Play, out: &mut [u32], control: &Control) -> Result<bool>;
}

/// What a table has in its cells. No other crate can name this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tabulation {
    Value(Play),
    /// 0 for P, and 1 for N.
    Outcome(Play),
    Remoteness(Play),
    /// Outcomes in normal play, where this many options may be forbidden before each move.
    Blocking(usize),
}

impl Tabulation {
    /// For the log.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Value(_) => "the value",
            Self::Outcome(_) | Self::Blocking(_) => "the outcome",
            Self::Remoteness(_) => "the remoteness",
        }
    }

    /// What a table of values or of outcomes has for a position with this value.
    pub(crate) fn of_value(self, value: Nimber) -> Nimber {
        if matches!(self, Self::Value(_)) { value } else { u64::from(!value.is_zero()).into() }
    }
}
