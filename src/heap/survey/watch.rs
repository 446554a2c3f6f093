//! Finds the period of a sparse game whose old values are gone.
//!
//! While no heap is rare, a window of values decides all that follow. So a window that recurs shows a period, which
//! holds up to the last heap computed. Windows are kept from all along the sequence. The first to recur is the first in
//! the periodic part, so the preperiod lies between it and the one before.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use smallvec::SmallVec;

use super::preperiod::PreperiodSearch;
use crate::heap::engine::{Job, Recall, Space};
use crate::heap::period::Period;
use crate::heap::values::{Values, Window};
use crate::run::{Control, Result};

/// The values are sampled this often, and a sample is looked up in each window at every offset.
pub(super) const STRIDE: usize = 256;
const SAMPLE: usize = 32;
/// With this many, no two are half the heaps apart, so a period is found before there are heaps enough to prove it.
const FEWEST_WINDOWS: usize = 6;
pub(super) const MOST_WINDOWS: usize = 64;
/// Within those bounds, the windows hold this many values in all.
const VALUES_IN_WINDOWS: usize = 1 << 22;

/// What is known of the period that holds for the heaps so far.
pub(super) enum Finding {
    Nothing,
    Recurs(PreperiodSearch),
    Seen(Period),
}

pub(super) struct Watch {
    /// The length of a window.
    pub len: usize,
    /// The next heap at which a sample ends: a multiple of [`STRIDE`].
    pub next: usize,
    pub finding: Finding,
    /// The number of heaps at which the search for the preperiod takes its next step.
    step_at: usize,
    /// By the hash of a sample: the end of a window, and how far before that the sample ends.
    samples: HashMap<u64, SmallVec<[(usize, u8); 1]>>,
    hasher: RandomState,
}

impl Watch {
    /// `state_len` values decide the next one.
    pub fn window_len(state_len: usize) -> usize {
        state_len.max(STRIDE + SAMPLE)
    }

    /// For values that have no windows, and have not proved a period.
    pub fn starting(state_len: usize, values: &Values) -> Self {
        let len = Self::window_len(state_len);
        let first = if values.gap().is_empty() { values.len() / 16 } else { values.gap().end + len };
        Self::new(len, first.max(2 * len + 1).next_multiple_of(STRIDE), &[], Finding::Nothing)
    }

    pub fn new(len: usize, next: usize, windows: &[Window], finding: Finding) -> Self {
        let mut watch =
            Self { len, next, finding, step_at: 0, samples: HashMap::default(), hasher: RandomState::default() };
        windows.iter().for_each(|window| watch.index(window));
        watch
    }

    fn index(&mut self, window: &Window) {
        for offset in 0..STRIDE {
            let sample = self.hasher.hash_one(&window.values[self.len - offset - SAMPLE..self.len - offset]);
            self.samples.entry(sample).or_default().push((window.end, offset as u8));
        }
    }

    /// Looks through the new values, and keeps windows of them.
    pub fn catch_up(&mut self, values: &mut Values, control: &Control) -> Result<()> {
        let most = (VALUES_IN_WINDOWS / self.len).clamp(FEWEST_WINDOWS, MOST_WINDOWS);
        while matches!(self.finding, Finding::Nothing) && self.next + STRIDE <= values.len() {
            if values.windows.last().is_none_or(|last| self.next >= last.end + (2 * last.end / most).max(self.len)) {
                self.keep_window(values, most, control)?;
            }
            if let Some((index, period)) = self.recurrence(values, control)? {
                let from = index.checked_sub(1).map_or(0, |before| values.windows[before].start());
                self.finding = Finding::Recurs(PreperiodSearch::new(period, from));
            }
            self.next += STRIDE;
        }
        Ok(())
    }

    /// Keeps the window before `next`. If there are then too many, it drops the one that leaves the shortest stretch.
    fn keep_window(&mut self, values: &mut Values, most: usize, control: &Control) -> Result<()> {
        let mut window = Window { end: self.next, values: Vec::new() };
        control.reserve(&mut window.values, self.len, values.bytes(), "the search for a period")?;
        values.for_each(self.next - self.len..self.next, control, |_, value| window.values.push(value as u16))?;
        self.index(&window);
        let windows = &mut values.windows;
        windows.push(window);
        let stretch =
            |&index: &usize| windows[index + 1].end - index.checked_sub(1).map_or(0, |before| windows[before].end);
        if let Some(index) = (0..windows.len() - 1).min_by_key(stretch).filter(|_| windows.len() > most) {
            let dropped = windows.remove(index).end;
            self.samples.retain(|_, places| {
                places.retain(|place| place.0 != dropped);
                !places.is_empty()
            });
        }
        Ok(())
    }

    /// The index of a window that occurs again within the next stride, and the least distance at which it does.
    fn recurrence(&self, values: &Values, control: &Control) -> Result<Option<(usize, usize)>> {
        control.tick(2 * SAMPLE as u64)?;
        let sample: [u16; SAMPLE] = std::array::from_fn(|index| values.get(self.next - SAMPLE + index) as u16);
        for &(end, offset) in self.samples.get(&self.hasher.hash_one(&sample[..])).into_iter().flatten() {
            let (index, again) =
                (values.windows.partition_point(|window| window.end < end), self.next + usize::from(offset));
            let pairs = values.windows[index].values.iter().rev().zip((0..again).rev());
            let agreeing = pairs.take_while(|&(&kept, heap)| u32::from(kept) == values.get(heap)).count();
            control.tick(2 * agreeing as u64)?;
            if agreeing == self.len && again > end {
                return Ok(Some((index, again - end)));
            }
        }
        Ok(None)
    }

    /// Takes a step of the search for the preperiod, if it `is_awaited` or the survey has gone on for a while.
    pub fn search(&mut self, job: Job<'_>, values: &Values, space: Space, is_awaited: bool) -> Result<()> {
        let Finding::Recurs(search) = &mut self.finding else { return Ok(()) };
        if is_awaited || values.len() >= self.step_at {
            // A step begins with a look at all values before the gap.
            let piece = values.gap().start.max(self.len);
            if search.step(|| Recall::new(job, values, space), values.len(), self.len, piece)? {
                let (preperiod, period) = (search.preperiod as u64, search.period as u64);
                self.finding = Finding::Seen(Period { preperiod, period, saltus: 0, proved: true });
            }
            self.step_at = values.len() + piece;
        }
        Ok(())
    }
}
