//! The best sparse space of a survey, and its rare heaps.

use super::{Run, SparseSpace};
use crate::heap::engine::Space;
use crate::heap::sequence::Recurrence;
use crate::run::Result;

/// A game with more is not sparse, and its survey does not list them.
const MOST_LISTED: u64 = 1 << 22;

impl<R: Recurrence> Run<'_, R> {
    pub(super) fn sparse_space(&mut self) -> Option<SparseSpace> {
        let (code, _) = self.rules.engine(&mut self.sequence.work).filter(|(code, _)| code.has_spaces())?;
        let mut counts: Vec<i64> = self.tally.seen.iter().map(|seen| seen.count as i64).collect();
        *counts.first_mut()? -= 1;
        let (space, rare_heaps) = Space::best(code, counts)?;
        let rare = (0..).zip(&self.tally.seen).filter(|(index, _)| !space.is_common(index % 2, (index / 2) as u32));
        Some(SparseSpace {
            mask: space.mask.into(),
            parity: space.flipped_at.map(|parity| parity as u8),
            rare_heaps: rare_heaps as u64,
            last_rare_heap: rare.map(|(_, seen)| seen.last).max()?,
        })
    }

    /// Those of the first period stand for all later ones. Whether a heap is rare repeats after two periods.
    pub(super) fn rare_heaps(&mut self, found: SparseSpace) -> Result<Option<Vec<u64>>> {
        if found.rare_heaps > MOST_LISTED {
            return Ok(None);
        }
        let space = Space { mask: found.mask as u32, flipped_at: found.parity.map(usize::from) };
        let (preperiod, period) = self.sequence.period.map_or((u64::MAX, 0), |found| (found.preperiod, found.period));
        let (end, mut rare) = (found.last_rare_heap + 1, Vec::new());
        self.control.reserve(&mut rare, found.rare_heaps as usize, 0, "the list of rare heaps")?;
        Self::read((self.rules, &mut self.sequence), 0..end.min(preperiod + period), self.control, |heap, value| {
            let (firsts, step) =
                if heap < preperiod { (&[heap][..], end) } else { (&[heap, heap + period][..], 2 * period) };
            for &first in firsts.iter().filter(|&&first| !space.is_common(first as usize, value as u32)) {
                let room = found.rare_heaps as usize - rare.len();
                rare.extend((first..end).step_by(step as usize).filter(|&heap| heap > 0).take(room));
            }
            Ok(())
        })?;
        rare.sort_unstable();
        Ok(Some(rare))
    }
}
