//! Chooses a path by the steps that a heap takes on each: those lately counted, or else an estimate.
//!
//! The estimates are fitted to what `timing.rs` measures.

use super::sparse::{self, Sparse};
use super::{Job, ahead};
use crate::heap::values::Values;
use crate::run::EnginePath;

/// A count is trusted until there are this many times the heaps.
const TRUSTED_FOR: usize = 4;

#[derive(Default)]
pub(super) struct Chooser {
    /// The path in use, and the heap from which it has been.
    current: Option<(EnginePath, usize)>,
    /// The steps since then.
    pub steps: u64,
    /// Twice those that the guided path would take for a whole stretch.
    allowance: u64,
    /// By path: the steps that a heap took, and when.
    counted: [Option<(u64, usize)>; 3],
}

impl Chooser {
    /// Whether the sparse path has proved so slow that the choice should be made again at once.
    pub fn is_overspent(&self) -> bool {
        matches!(self.current, Some((EnginePath::Sparse, _))) && self.steps > self.allowance
    }

    /// Ends the count, unless the stretch is too short to say much.
    pub fn end_stretch(&mut self, heap: usize) {
        let is_overspent = self.is_overspent();
        if let Some((path, since)) = self.current.take_if(|&mut (_, since)| heap - since > heap / 8 || is_overspent) {
            self.counted[path as usize] = Some((self.steps / (heap - since).max(1) as u64, heap));
        }
    }

    /// Counts for this path from now on.
    pub fn begin_stretch(&mut self, job: Job<'_>, values: &Values, path: EnginePath, rare: usize) {
        if self.current.is_none_or(|(current, _)| current != path) {
            (self.current, self.steps) = (Some((path, values.len())), 0);
        }
        if path == EnginePath::Sparse {
            self.allowance = (values.len() as u64 / 2).saturating_mul(ahead::cost(job, values, Some(rare)));
        }
    }

    /// The path for the next heaps of a code that has spaces, if the best space has this many rare heaps.
    pub fn path(&self, job: Job<'_>, values: &Values, rare: usize) -> EnginePath {
        let can_be_sparse = Sparse::can_start(job.code, values);
        if let Some(forced) = job.control.tuning.forced {
            return if forced == EnginePath::Sparse && !can_be_sparse { EnginePath::Guided } else { forced };
        }
        let (dense, guided) = (ahead::cost(job, values, None), ahead::cost(job, values, Some(rare)));
        let counted = |path: EnginePath| {
            self.counted[path as usize].filter(|&(_, heap)| values.len() / TRUSTED_FOR < heap).map(|(steps, _)| steps)
        };
        let sparse =
            counted(EnginePath::Sparse).unwrap_or_else(|| sparse::cost(rare, ahead::highest_recent(values) / 2));
        // The steps of the sparse path are all vector work, and take less time.
        let (other, estimate) = if guided < dense { (EnginePath::Guided, guided) } else { (EnginePath::Dense, dense) };
        if can_be_sparse && sparse * 5 / 8 < counted(other).unwrap_or(estimate) { EnginePath::Sparse } else { other }
    }
}
