//! How many values of a take-and-break code must repeat for a period to be proved.

use num_integer::Integer;

use super::{Period, repeats};
use crate::heap::values::{Values, with_cells};
use crate::run::{Control, Result};

/// The theorem of Guy and Smith, or one of the two like it in docs/algorithms.md.
#[derive(Clone, Copy)]
pub(crate) struct Criterion {
    /// The most that the digits that come once take.
    taken: u64,
    /// The most heaps that a move leaves, or 2 if that is less.
    parts: u64,
    /// The theorem is applied to the least multiple of the period that this divides.
    unit: u64,
    /// Whether it needs one period more than that of Guy and Smith.
    is_longer: bool,
}

impl Criterion {
    /// For a code with no conditions, of which `turn` digits repeat.
    pub fn without_conditions(taken: usize, parts: usize, turn: usize) -> Self {
        Self { taken: taken as u64, parts: parts.max(2) as u64, unit: turn.max(1) as u64, is_longer: turn > 0 }
    }

    /// For a finite code that leaves at most two heaps. Whether it can leave only equal ones depends on parity.
    pub fn with_conditions(taken: usize, has_only_equal: bool) -> Self {
        Self { taken: taken as u64, parts: 2, unit: 1 + u64::from(has_only_equal), is_longer: true }
    }

    /// Whether a period that holds for the first `heaps` holds for ever.
    pub fn is_met(self, preperiod: u64, period: u64, heaps: u64) -> bool {
        let period = u128::from(period).lcm(&self.unit.into());
        let needed = u128::from(self.parts) * (u128::from(preperiod.max(1)) + period) + u128::from(self.taken);
        needed + u128::from(self.is_longer) * period <= heaps.into()
    }

    /// The period, if these values prove one.
    ///
    /// Any that meets the criterion has `preperiod + period <= from`, so the values from there on occur earlier too.
    pub fn prove(self, values: &Values, control: &Control) -> Result<Option<Period>> {
        let from = values.len().saturating_sub(self.taken as usize) / self.parts as usize;
        let found = with_cells!(values.cells(), cells => repeats::from(cells, from, control))?;
        Ok(found.filter(|found| self.is_met(found.preperiod, found.period, values.len() as u64)))
    }
}
