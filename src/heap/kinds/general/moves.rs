//! The splits that have a given value.

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::periodic;
use super::term::{Shape, Term, Visitor, push_split};
use super::tries::count_try;
use super::values::Work;
use crate::heap::HeapOptions;
use crate::heap::sequence::Sequence;
use crate::run::Result;

/// Pushes the splits of `total` whose parts' values have this nim-sum.
pub(super) fn push_worth(
    sequence: &Sequence<Work>,
    term: Term,
    total: &BigUint,
    value: &BigUint,
    tries: &mut u64,
    out: &mut HeapOptions<'_>,
) -> Result<()> {
    if term.shape == Shape::Equal {
        return term.push_equal(total, out, |count, part| {
            if count % 2 == 0 { value.is_zero() } else { sequence.worth(part) == *value }
        });
    }
    if let Some(found) =
        sequence.period.filter(|found| *total >= (term.count as u64 * (found.preperiod + found.period)).into())
    {
        return periodic::push_worth(sequence, found, term.count, total, value, tries, out);
    }
    let (Some(size), Some(value)) = (total.to_usize(), value.to_u32()) else {
        return Ok(());
    };
    let mut search = MoveSearch { sequence, term, total, value, tries, out };
    if term.shape != Shape::Distinct {
        return term.visit(size, &mut search);
    }
    // The tables do not know which parts are taken, so they spare little more than this. Few parts are found soonest.
    if sequence.work.splits.values.len() > size && !sequence.work.splits.may_have(term, term.count, size, value) {
        return Ok(());
    }
    let most = if term.or_more { (2 * size).isqrt() } else { term.count };
    (term.count..=most).try_for_each(|count| Term { or_more: false, count, ..term }.visit(size, &mut search))
}

struct MoveSearch<'a, 'b> {
    sequence: &'a Sequence<Work>,
    term: Term,
    total: &'a BigUint,
    value: u32,
    tries: &'a mut u64,
    out: &'a mut HeapOptions<'b>,
}

impl MoveSearch<'_, '_> {
    /// What the other parts must be worth.
    fn lacking(&self, parts: &[usize]) -> u64 {
        parts.iter().fold(self.value.into(), |lacking, &part| lacking ^ self.sequence.value(part))
    }
}

impl Visitor for MoveSearch<'_, '_> {
    fn may_follow(&mut self, parts: &[usize], rest: usize) -> Result<bool> {
        count_try(self.tries, self.out)?;
        let (splits, count) = (&self.sequence.work.splits, self.term.count.saturating_sub(parts.len()).max(1));
        // The tables go once a period is proved.
        Ok(rest >= splits.values.len() || splits.may_have(self.term, count, rest, self.lacking(parts) as u32))
    }

    fn finish(&mut self, parts: &[usize], rest: usize) -> Result<()> {
        if self.sequence.value(rest) == self.lacking(parts) { push_split(parts, self.total, self.out) } else { Ok(()) }
    }
}
