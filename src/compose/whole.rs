//! A sum as one position.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use crate::explain::{Explain, words};
use crate::game::{CacheInfo, Counted, ImpartialGame, Internals, Options, Private, own_internals};
use crate::run::{Control, Result};

/// The same game, but with a whole sum as one position that never splits, and with no theorem.
///
/// A change of the rules that acts on a whole sum, such as a pass, breaks the sum of values. So it wraps this.
///
/// ```
/// use nimgames::{Nim, Solver, Whole, heaps};
///
/// let found = Solver::new(Whole(Nim)).winning_move(&[heaps([3, 4, 5])])?.unwrap();
/// assert_eq!(found.leaves(), [heaps([1, 4, 5])]);
/// # Ok::<(), nimgames::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Whole<G>(pub G);

impl<G: ImpartialGame> ImpartialGame for Whole<G> {
    type Position = Vec<G::Position>;
    /// The index of the part that is moved in, and the game's own label.
    type Move = (usize, G::Move);

    fn options(&self, sum: &Self::Position, out: &mut Options<'_, Self::Position, Self::Move>) -> Result<()> {
        sum.iter().enumerate().try_for_each(|(index, part)| {
            out.map(
                |out| self.0.options(part, out),
                |out, label, leaves| {
                    out.control().tick(16 * sum.len() as u64)?;
                    out.push((index, label), [&sum[..index], leaves, &sum[index + 1..]].concat())
                },
            )
        })
    }

    /// The canonical components, in an order that does not depend on the one given.
    fn canonical(&self, sum: Self::Position) -> Self::Position {
        let mut parts = Vec::new();
        for position in sum {
            if !self.0.components(&position, &mut parts) {
                parts.push(position);
            }
        }
        let mut parts: Vec<_> = parts.into_iter().map(|part| self.0.canonical(part)).collect();
        parts.sort_by_cached_key(|part| FixedState::default().hash_one(part));
        parts
    }

    fn name(&self, sum: &Self::Position) -> String {
        words::list(sum.iter().map(|part| self.0.name(part)))
    }

    fn owned_bytes(&self, sum: &Self::Position) -> usize {
        16 + sum.capacity() * size_of::<G::Position>() + sum.iter().map(|part| self.0.owned_bytes(part)).sum::<usize>()
    }

    fn cache_info(&self) -> CacheInfo {
        self.0.cache_info()
    }

    fn clear_cache(&self) {
        self.0.clear_cache();
    }

    own_internals!();
}

impl<G: ImpartialGame> Internals<Vec<G::Position>, (usize, G::Move)> for Whole<G> {
    fn least_reach(&self, sum: &Vec<G::Position>, _: Counted, control: &Control) -> Result<u128> {
        let reach = |part| self.0.internals(Private).least_reach(part, Counted::Sums, control);
        sum.iter().take(4).try_fold(0, |most, part| Ok(reach(part)?.max(most)))
    }
}

impl<G: Explain> Explain for Whole<G> {
    fn part(&self) -> String {
        "position".into()
    }

    fn describe(&self, sum: &Self::Position, (index, label): &Self::Move, leaves: &[Self::Position]) -> String {
        let own_words = || {
            let (part, after) = (sum.get(*index)?, leaves.first()?);
            let left = after.get(*index..(after.len() + index + 1).checked_sub(sum.len())?)?;
            Some(words::locate(&self.0.part(), *index, sum.len(), self.0.describe(part, label, left)))
        };
        own_words().unwrap_or_else(|| "move".into())
    }
}
