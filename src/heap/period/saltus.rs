//! Periods with a saltus, which are plain periods of the differences.

use super::{Period, repeats};
use crate::heap::values::Values;
use crate::run::{Control, Result};

/// The least period, if the differences from `from` on occur earlier too and the values rise.
fn candidate(values: &Values, from: usize, control: &Control) -> Result<Option<Period>> {
    let (mut differences, mut last) = (Vec::new(), 0);
    control.reserve(&mut differences, values.len(), values.bytes(), "the search for a period")?;
    values.for_each(1..values.len(), control, |_, value| {
        differences.push(value.wrapping_sub(last));
        last = value;
    })?;
    Ok(repeats::from(&differences, from, control)?.and_then(|found| {
        let [first, next] = [found.preperiod, found.preperiod + found.period].map(|heap| values.get(heap as usize));
        Some(Period { saltus: next.checked_sub(first)?.into(), ..found })
    }))
}

/// Angela Siegel's test, where a move takes any amount but some of at most `largest`: 2 `largest` + 1 values repeat.
pub(in crate::heap) fn prove_all_but(values: &Values, largest: usize, control: &Control) -> Result<Option<Period>> {
    candidate(values, values.len().saturating_sub(largest.saturating_mul(2).max(1).saturating_add(1)), control)
}

/// Austin's Theorem 6.8, for a finite code that leaves at most three heaps and takes at most `taken`.
///
/// `triples` says whether an even amount, and whether an odd one, may be taken to leave three.
pub(in crate::heap) fn prove_hexadecimal(
    values: &Values,
    taken: usize,
    triples: [bool; 2],
    control: &Control,
) -> Result<Option<Period>> {
    let found = candidate(values, values.len() / 2, control)?;
    let Some(found) = found.filter(|found| found.saltus.is_power_of_two() && triples.contains(&true)) else {
        return Ok(None);
    };
    // The theorem needs a move that takes something. One that takes a heap of 3 whole changes no value, as that heap
    // can already become three of 1, which have no move.
    let taken = if taken == 0 { 3 } else { taken };
    let last_irregular = found.preperiod.max(1) as usize - 1;
    let all_below = |end: usize, bound: usize| (0..=end).all(|heap| (values.get(heap) as usize) < bound);
    let (mut period, mut saltus) = (found.period as usize, found.saltus as usize);
    // The conditions may hold only for a multiple.
    while last_irregular + 8 * period + taken < values.len() {
        if period >= taken + 2 && all_below(last_irregular, saltus) && all_below(last_irregular + period, 2 * saltus) {
            let mut parities = vec![0u8; 2 * saltus.min(values.len())];
            values.for_each(1..values.len(), control, |heap, value| {
                parities.get_mut(value as usize).into_iter().for_each(|seen| *seen |= 1 << (heap % 2));
            })?;
            if parities.iter().all(|&seen| seen == 3 || (seen != 0 && triples == [true; 2])) {
                return Ok(Some(found));
            }
        }
        (period, saltus) = (2 * period, 2 * saltus);
    }
    Ok(None)
}
