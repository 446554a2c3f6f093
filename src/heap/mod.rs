//! Games whose move touches one heap: their Grundy sequences and periods.

mod by_quotient;
pub(crate) mod code;
mod engine;
mod flags;
mod forward;
pub(crate) mod kinds;
mod moves;
pub(crate) mod notation;
mod outcomes;
pub(crate) mod period;
#[cfg(feature = "python")]
pub(crate) mod rare;
pub(crate) mod reach;
#[cfg(test)]
pub(crate) mod reference;
mod sequence;
mod solver;
pub(crate) mod survey;
mod tabulated;
mod values;

use std::path::Path;

use num_bigint::BigUint;

use crate::game::ImpartialGame;
use crate::misere::{Hunt, Quotient, Unfinished};
use crate::run::{Control, Error, Result};
use by_quotient::HeapGenerators;
pub(crate) use forward::forward_heap_game;
pub(crate) use moves::{HeapOptions, explain_as_heaps, push_heap, push_heaps, push_splits};
pub use period::{Period, guess_period};
pub(crate) use sequence::Recurrence;
pub use survey::{SparseSpace, Survey};
pub(crate) use tabulated::Tabulated;
pub(crate) use values::Values;

/// A game whose positions are sums of heaps. Its [`Solver`](crate::Solver) also offers sequences and periods.
///
/// [`FromMoves`](crate::FromMoves) makes one from a function. Implement this for a game whose values have a formula.
///
/// # Errors
///
/// Each method passes on the errors of its [`Control`], and gives [`Error::Limit`] for work that passes a limit.
#[expect(clippy::missing_errors_doc, reason = "they are the same for every method")]
pub trait HeapGame: ImpartialGame<Position = BigUint> {
    /// Does the work that the values of heaps `0..count` need.
    fn prepare_values(&self, _count: u64, _control: &Control) -> Result<()> {
        Ok(())
    }

    /// Writes the Grundy values of the heaps from `start` on.
    fn write_values(&self, start: u64, out: &mut [u64], control: &Control) -> Result<()>;

    /// The period, if a theorem proves one from the first `max_heaps` values, or with no bound, within the work limit.
    fn period(&self, max_heaps: Option<u64>, control: &Control) -> Result<Option<Period>>;

    /// The same for the outcomes of single heaps in normal play. The default derives it from the period of the values.
    fn outcome_period(&self, max_heaps: Option<u64>, control: &Control) -> Result<Option<Period>> {
        let found = self.period(max_heaps, control)?;
        found
            .map(|found| outcomes::from_period(found, |start, out| self.write_values(start, out, control), control))
            .transpose()
    }

    /// The most that a move takes, if these are the rules of an octal game. Only then can a quotient be complete.
    fn octal_length(&self) -> Option<u64> {
        None
    }

    /// The misère quotient of the heaps through one, or of all. A move must leave only smaller heaps.
    fn misere_quotient(&self, through_heap: Option<u64>, control: &Control) -> Result<Quotient, Unfinished> {
        let options = |heap: &BigUint, out: &mut HeapOptions<'_>| {
            out.map(|out| self.options(heap, out), |out, _, parts| out.push_sum((), parts.drain(..)))
        };
        Hunt::default().quotient(&HeapGenerators { options, most_taken: self.octal_length() }, through_heap, control)
    }

    /// A summary of heaps `0..count`. Another crate's game keeps no checkpoint, as nothing tells it from another's.
    fn survey(&self, count: u64, checkpoint: Option<&Path>, control: &Control) -> Result<Survey> {
        survey::of_formula(self, count, checkpoint, control)
    }
}

/// Heaps of these sizes, as a sum of a heap game or one position of [`Moore`](crate::Moore).
///
/// ```
/// use nimgames::{Nim, Solver, heaps};
///
/// let position = heaps([3, 4, 5]);
/// let found = Solver::new(Nim).winning_move(&position)?.unwrap();
/// assert_eq!(found.apply(&position), Some(heaps([1, 4, 5])));
/// # Ok::<(), nimgames::Error>(())
/// ```
pub fn heaps(sizes: impl IntoIterator<Item = u64>) -> Vec<BigUint> {
    sizes.into_iter().map(BigUint::from).collect()
}

/// The bytes that a heap owns. One word is stored in place.
pub(crate) fn owned_bytes(heap: &BigUint) -> usize {
    if heap.bits() <= 64 { 0 } else { heap.bits() as usize / 8 + 24 }
}

/// The bytes that a list of heaps owns.
pub(crate) fn list_bytes(heaps: &[BigUint]) -> usize {
    16 + size_of_val(heaps) + heaps.iter().map(owned_bytes).sum::<usize>()
}

/// Pairs each place for a value with its heap, counting from `start`. No heap reaches the largest word.
pub(crate) fn heaps_from(start: u64, out: &mut [u64]) -> Result<impl Iterator<Item = (u64, &mut u64)>> {
    Ok((start..end_of(start, out)?).zip(out))
}

pub(crate) fn end_of(start: u64, out: &[u64]) -> Result<u64> {
    let end = start.checked_add(out.len() as u64).filter(|&end| end < u64::MAX);
    end.ok_or_else(|| Error::Position("the heaps pass 64 bits".into()))
}
