//! Finds where a period starts among dropped heaps, a piece at a time, so that a survey can go on and save meanwhile.

use crate::heap::engine::Recall;
use crate::heap::values::Window;
use crate::run::{Error, Result};

/// Compares each heap with the one a period later, until a whole window agrees: all later heaps then do.
pub(super) struct PreperiodSearch {
    pub period: usize,
    /// The next heap to compare.
    pub next: usize,
    /// One more than the last heap that is known to differ, or 0.
    pub preperiod: usize,
    /// Where the earlier heaps and the later ones go on from.
    pub cursors: [Option<Window>; 2],
}

impl PreperiodSearch {
    /// `from` is 0, or the start of a window that does not recur.
    pub fn new(period: usize, from: usize) -> Self {
        Self { period, next: from, preperiod: 0, cursors: [None, None] }
    }

    /// Generates about two `piece`s of the first `heaps`. Returns whether the preperiod is now known.
    ///
    /// `len` values decide the next one, and `piece` is no less. An error leaves the search as it was.
    pub fn step<'a>(
        &mut self,
        recall: impl Fn() -> Recall<'a>,
        heaps: usize,
        len: usize,
        piece: usize,
    ) -> Result<bool> {
        let (start, period) = (self.next, self.period);
        let [mut early, mut late] = self.cursors.each_ref().map(|cursor| recall().with(cursor.as_ref()));
        let nearer = late.restart_for(start + period) + piece;
        if nearer < start + period {
            self.cursors[1] = Some(Window { end: nearer, values: late.read(nearer - len..nearer)? });
            return Ok(false);
        }
        let end = (start + piece).min(heaps - period);
        let (early, late) = (early.read(start..end)?, late.read(start + period..end + period)?);
        match early.iter().zip(&late).rposition(|(early, late)| early != late) {
            Some(index) => self.preperiod = start + index + 1,
            // Nothing has differed yet, which says nothing of the heaps that were skipped.
            None if self.preperiod == 0 && self.cursors[0].is_none() && start > 0 => {
                *self = Self::new(period, 0);
                return Ok(false);
            }
            None => {}
        }
        // The window must lie after the rare heaps, which are all among the first `len`.
        if end > 2 * len && end >= self.preperiod + len {
            return Ok(true);
        }
        if end < start + piece {
            return Err(Error::foreign_values());
        }
        let cursor = |end, values: &[u16]| Some(Window { end, values: values[piece - len..].to_vec() });
        (self.next, self.cursors) = (end, [cursor(end, &early), cursor(end + period, &late)]);
        Ok(false)
    }
}
