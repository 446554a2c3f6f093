//! The ranks of the recent heaps.

use std::ops::Range;

use crate::run::{Control, Result, allocated};

/// A heap that is rare, or is not computed yet. XOR with any rank leaves it too large to be one.
pub(super) const NO_RANK: u16 = u16::MAX;
/// Ranks stay below this.
pub(super) const RANK_LIMIT: usize = 4096;

/// A sliding window, indexed by heap.
pub(super) struct Ranks {
    ranks: Vec<u16>,
    origin: usize,
}

impl Ranks {
    pub fn starting_at(origin: usize) -> Self {
        Self { ranks: Vec::new(), origin }
    }

    pub fn origin(&self) -> usize {
        self.origin
    }

    pub fn end(&self) -> usize {
        self.origin + self.ranks.len()
    }

    /// The part from heap `first` on, or all of it if that is less.
    pub fn copy_from(&self, first: usize) -> Self {
        let origin = first.max(self.origin);
        Self { ranks: self.get(origin..self.end()).to_vec(), origin }
    }

    pub fn bytes(&self) -> usize {
        allocated(&self.ranks)
    }

    #[inline(always)]
    pub fn get(&self, heaps: Range<usize>) -> &[u16] {
        &self.ranks[heaps.start - self.origin..heaps.end - self.origin]
    }

    #[inline(always)]
    pub fn before(&self, end: usize) -> &[u16] {
        &self.ranks[..end - self.origin]
    }

    #[inline(always)]
    pub fn get_mut(&mut self, heaps: Range<usize>) -> &mut [u16] {
        &mut self.ranks[heaps.start - self.origin..heaps.end - self.origin]
    }

    pub fn push(&mut self, rank: u16) {
        self.ranks.push(rank);
    }

    /// Cuts the window at `end`, or fills it to there with [`NO_RANK`].
    pub fn end_at(&mut self, end: usize, control: &Control) -> Result<()> {
        let (len, more) = (end - self.origin, (end - self.origin).saturating_sub(self.ranks.len()));
        control.reserve(&mut self.ranks, more, 0, "the work space")?;
        self.ranks.resize(len, NO_RANK);
        Ok(())
    }

    /// Keeps at least the last `kept` heaps, and drops others now and then.
    pub fn slide(&mut self, kept: usize) {
        if self.ranks.len() > kept + kept / 8 + (1 << 18) {
            let dropped = self.ranks.len() - kept;
            self.ranks.drain(..dropped);
            self.origin += dropped;
        }
    }
}
