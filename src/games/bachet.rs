//! Bachet's game.

use std::ops::Range;

use num_bigint::BigUint;
use num_traits::{CheckedSub, ToPrimitive, Zero};

use crate::game::{ImpartialGame, Internals, Play, Tameness, own_internals};
use crate::heap::{HeapGame, HeapOptions, Period, explain_as_heaps, heaps_from, owned_bytes, push_heaps};
use crate::nimber::Nimber;
use crate::run::{Control, Error, Result, brief};

/// Take from `min_take` to `max_take` counters from one heap. A heap below `min_take` is dead.
///
/// A heap of n is worth `(n mod (min_take + max_take)) div min_take`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Bachet {
    pub(crate) min_take: BigUint,
    pub(crate) max_take: BigUint,
    period: BigUint,
}

impl Bachet {
    /// The game with these bounds on a move.
    ///
    /// # Errors
    ///
    /// [`Error::Rules`] unless `1 <= min_take <= max_take`.
    pub fn new(max_take: impl Into<BigUint>, min_take: impl Into<BigUint>) -> Result<Self> {
        let (max_take, min_take) = (max_take.into(), min_take.into());
        if min_take.is_zero() || min_take > max_take {
            let (most, least) = (brief(max_take), brief(min_take));
            return Err(Error::Rules(format!(
                "max_take is {most} and min_take is {least}, but the rules need 1 <= min_take <= max_take"
            )));
        }
        Ok(Self { period: &min_take + &max_take, min_take, max_take })
    }

    pub(super) fn value(&self, heap: &BigUint) -> BigUint {
        heap % &self.period / &self.min_take
    }

    pub(super) fn period_length(&self) -> &BigUint {
        &self.period
    }

    /// What a move can leave of a heap.
    fn leftovers(&self, heap: &BigUint) -> Range<BigUint> {
        heap.checked_sub(&self.max_take).unwrap_or_default()
            ..(heap + 1u32).checked_sub(&self.min_take).unwrap_or_default()
    }
}

impl ImpartialGame for Bachet {
    type Position = BigUint;
    type Move = ();

    fn options(&self, heap: &BigUint, out: &mut HeapOptions<'_>) -> Result<()> {
        push_heaps(self.leftovers(heap), out)
    }

    fn known_grundy(&self, heap: &BigUint, _: &Control) -> Result<Option<Nimber>> {
        Ok(Some(self.value(heap).into()))
    }

    fn tameness(&self, heap: &BigUint, _: &Control) -> Result<Option<Tameness>> {
        Ok(Some(Tameness::of_nim_heap(&self.value(heap))))
    }

    fn moves_to_value(&self, heap: &BigUint, value: &Nimber, play: Play, out: &mut HeapOptions<'_>) -> Result<bool> {
        let (leftovers, phase) = (self.leftovers(heap), play.nim_heap_worth(value) * &self.min_take);
        let phases = phase.clone()..(phase + &self.min_take).min(self.period.clone());
        // There are fewer leftovers than one period, so they meet at most two periods.
        let first = &leftovers.start - &leftovers.start % &self.period;
        for base in [first.clone(), first + &self.period] {
            let start = (&base + &phases.start).max(leftovers.start.clone());
            push_heaps(start..(base + &phases.end).min(leftovers.end.clone()), out)?;
        }
        Ok(true)
    }

    fn owned_bytes(&self, heap: &BigUint) -> usize {
        owned_bytes(heap)
    }

    own_internals!();
}

impl Internals<BigUint, ()> for Bachet {
    fn rules_key(&self) -> Option<String> {
        let Self { min_take, max_take, .. } = self;
        Some(if min_take == max_take {
            format!("subtraction:{min_take}")
        } else {
            format!("subtraction:{min_take}-{max_take}")
        })
    }
}

impl HeapGame for Bachet {
    fn write_values(&self, start: u64, out: &mut [u64], _: &Control) -> Result<()> {
        // No heap here reaches the largest word, so that serves for any parameter beyond it.
        let [period, min_take] = [&self.period, &self.min_take].map(|number| number.to_u64().unwrap_or(u64::MAX));
        heaps_from(start, out)?.for_each(|(heap, value)| *value = heap % period / min_take);
        Ok(())
    }

    fn period(&self, _: Option<u64>, _: &Control) -> Result<Option<Period>> {
        let too_long = || Error::TooNarrow(format!("the period is {}, which passes 64 bits", brief(&self.period)));
        Ok(Some(Period { preperiod: 0, period: self.period.to_u64().ok_or_else(too_long)?, saltus: 0, proved: true }))
    }

    /// Each period is one run of P-positions and one of N-positions.
    fn outcome_period(&self, max_heaps: Option<u64>, control: &Control) -> Result<Option<Period>> {
        self.period(max_heaps, control)
    }

    fn octal_length(&self) -> Option<u64> {
        self.max_take.to_u64()
    }
}

explain_as_heaps!([] Bachet, |game| {
    let Bachet { min_take, max_take, period } = game;
    let value =
        if *min_take == BigUint::ONE { format!("n mod {period}") } else { format!("(n mod {period}) div {min_take}") };
    Some(format!("With {min_take} to {max_take} taken in a move, the Grundy value of a heap of n is {value}."))
});
