//! Finite codes that leave at most two heaps, on the vector engine.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

use crate::heap::HeapOptions;
use crate::heap::code::Code;
use crate::heap::engine::{Engine, Job};
use crate::heap::period::{Criterion, Period};
use crate::heap::sequence::{HeapRules, Recurrence, Sequence};
use crate::heap::values::Values;
use crate::run::{Control, Result};
use crate::vector::Backend;

/// What is left of `heap` after taking each of `amounts`, while that is at least `least`.
fn leftovers(heap: &BigUint, amounts: &[usize], least: usize) -> impl Iterator<Item = BigUint> {
    amounts.iter().take_while(move |&&taken| *heap >= BigUint::from(taken + least)).map(move |&taken| heap - taken)
}

/// Pushes the splits of `total` into unequal heaps that `wanted` accepts. Its answer repeats with the period, if any.
fn push_unequal(
    total: &BigUint,
    period: Option<(u64, u64)>,
    out: &mut HeapOptions<'_>,
    wanted: impl Fn(&[BigUint]) -> bool,
) -> Result<()> {
    let half = (total - 1u32) / 2u32;
    // Once the smaller part is in the periodic range, so is the larger, and the pair repeats with the period.
    let (repeats_from, period) = period.map_or((u64::MAX, 0), |(preperiod, period)| (preperiod.max(1), period));
    let last = half.to_u64().unwrap_or(u64::MAX).min(repeats_from + period - 1);
    // Far enough into the periodic range that taking any smaller part leaves it there.
    let stand_in = total.to_u64().unwrap_or_else(|| {
        (total % period).to_u64().expect("a remainder is below its divisor")
            + (repeats_from + last).next_multiple_of(period)
    });
    for small in 1..=last {
        out.control().tick(16)?;
        if !wanted(&[small.into(), (stand_in - small).into()]) {
            continue;
        }
        if small < repeats_from {
            out.push_sum((), [small.into(), total - small])?;
            continue;
        }
        out.announce(&((&half - small) / period + 1u32))?;
        let mut part = BigUint::from(small);
        while part <= half {
            out.push_sum((), [part.clone(), total - &part])?;
            part += period;
        }
    }
    Ok(())
}

impl Code {
    /// Pushes the moves that leave what `wanted` accepts. It takes heaps a period apart alike, from the preperiod on.
    pub(in crate::heap) fn push_wanted(
        &self,
        heap: &BigUint,
        period: Option<(u64, u64)>,
        out: &mut HeapOptions<'_>,
        wanted: impl Fn(&[BigUint]) -> bool,
    ) -> Result<()> {
        if heap.to_usize().is_some_and(|heap| self.empties(heap)) && wanted(&[]) {
            out.push_sum((), [])?;
        }
        for left in leftovers(heap, self.shortens(), 1).map(|left| [left]).filter(|left| wanted(left)) {
            out.push_sum((), left)?;
        }
        let mut amounts = [self.splits(), self.halves()].concat();
        amounts.sort_unstable();
        amounts.dedup();
        for (taken, total) in amounts.iter().zip(leftovers(heap, &amounts, 2)) {
            if self.splits().binary_search(taken).is_ok() {
                push_unequal(&total, period, out, &wanted)?;
            }
            let halves = [&total / 2u32, &total / 2u32];
            if total.is_even() && self.halves().binary_search(taken).is_ok() && wanted(&halves) {
                out.push_sum((), halves)?;
            }
        }
        Ok(())
    }
}

impl Recurrence for Code {
    type Work = Engine;

    fn advance(&self, engine: &mut Engine, values: &mut Values, target: usize, control: &Control) -> Result<u64> {
        engine.advance(Job { code: self, backend: Backend::chosen()?, control }, values, target)
    }

    fn prove(&self, values: &Values, control: &Control) -> Result<Option<Period>> {
        self.criterion().map_or(Ok(None), |criterion| criterion.prove(values, control))
    }

    fn criterion(&self) -> Option<Criterion> {
        let has_only_equal = self.halves().iter().any(|taken| self.splits().binary_search(taken).is_err());
        Some(match self.is_octal() {
            true => Criterion::without_conditions(self.most_taken(), 2, 0),
            false => Criterion::with_conditions(self.most_taken(), has_only_equal),
        })
    }

    fn bytes(engine: &Engine) -> usize {
        engine.bytes()
    }

    fn identity(&self, _: u64, _: &Control) -> Result<String> {
        Ok(self.to_string())
    }

    fn engine<'a>(&'a self, engine: &'a mut Engine) -> Option<(&'a Code, &'a mut Engine)> {
        Some((self, engine))
    }
}

impl HeapRules for Code {
    fn options(&self, heap: &BigUint, out: &mut HeapOptions<'_>) -> Result<()> {
        out.announce(
            &leftovers(heap, self.splits(), 2).map(|total| (total - u8::from(!self.is_octal())) / 2u32).sum(),
        )?;
        // Every heap is taken alike, which is a period of 1.
        self.push_wanted(heap, Some((0, 1)), out, |_| true)
    }

    fn moves_worth(
        &self,
        sequence: &Sequence<Engine>,
        heap: &BigUint,
        value: &BigUint,
        out: &mut HeapOptions<'_>,
    ) -> Result<()> {
        let Some(value) = value.to_u64() else { return Ok(()) };
        let worth = |part: &BigUint| sequence.value(part.to_usize().unwrap_or_else(|| sequence.fold_large(part).0));
        let period = sequence.period.map(|found| (found.preperiod, found.period));
        self.push_wanted(heap, period, out, |parts| parts.iter().fold(0, |all, part| all ^ worth(part)) == value)
    }

    fn octal(&self) -> Option<&Code> {
        Some(self)
    }
}
