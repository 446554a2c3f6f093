//! A game with no shortcuts.

use super::{CacheInfo, ImpartialGame, Internals, Options, Private, own_internals};
use crate::run::Result;

/// The rules of a game alone, with none of its structure or theorems. It is slow, and is the oracle for them.
///
/// ```
/// use nimgames::{Nim, Plain, Solver, heaps};
///
/// assert_eq!(Solver::new(Plain(Nim)).grundy(&heaps([3, 4, 5]))?, 2);
/// # Ok::<(), nimgames::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Plain<G>(pub G);

impl<G: ImpartialGame> ImpartialGame for Plain<G> {
    type Position = G::Position;
    type Move = G::Move;

    fn options(&self, position: &G::Position, out: &mut Options<'_, G::Position, G::Move>) -> Result<()> {
        self.0.options(position, out)
    }

    fn name(&self, position: &G::Position) -> String {
        self.0.name(position)
    }

    fn owned_bytes(&self, position: &G::Position) -> usize {
        self.0.owned_bytes(position)
    }

    fn cache_info(&self) -> CacheInfo {
        self.0.cache_info()
    }

    fn clear_cache(&self) {
        self.0.clear_cache();
    }

    own_internals!();
}

impl<G: ImpartialGame> Internals<G::Position, G::Move> for Plain<G> {
    fn has_distinct_moves(&self, position: &G::Position) -> bool {
        self.0.internals(Private).has_distinct_moves(position)
    }
}
