//! How the solver's stores and the game's make room for one another.

use super::Query;
use super::stores::StoreKind;
use crate::run::{Error, Result, Shortage};

/// What is freed when memory is short, the least costly loss first.
#[derive(Clone, Copy)]
enum Remedy {
    OtherSearches,
    GameStores,
    /// A pruned search goes on by forgetting what is cheap to find again.
    CheapFacts,
    /// What earlier calls left in the search that failed. It then starts again.
    OwnSearch,
}

impl Query<'_> {
    /// Runs `work`, and again after each remedy for a shortage of memory. It goes on from what it has stored.
    #[inline]
    pub(super) fn making_room<T>(&mut self, mut work: impl FnMut(&mut Self) -> Result<T>) -> Result<T> {
        let mut remedies =
            [Remedy::OtherSearches, Remedy::GameStores, Remedy::CheapFacts, Remedy::OwnSearch].into_iter();
        loop {
            match work(self) {
                Err(Error::Limit { .. }) if self.make_room(&mut remedies) => {}
                result => return result,
            }
        }
    }

    /// Applies the next remedy that frees anything, if the last failure was for lack of memory.
    #[cold]
    fn make_room(&mut self, remedies: &mut impl Iterator<Item = Remedy>) -> bool {
        let (control, failed) = (self.budget.control, self.stores.failed.take());
        let Some(shortage) = control.ledger.take_shortage() else { return false };
        let stored = |query: &Self| query.stores.cache_info(query.game).memory;
        let before = stored(self);
        for remedy in remedies {
            match (remedy, failed) {
                (Remedy::OtherSearches, _) if shortage == Shortage::Crowded => {
                    let others = StoreKind::ALL.into_iter().filter(|&search| Some(search) != failed);
                    others.for_each(|search| self.stores.clear(self.game, search));
                }
                (Remedy::GameStores, _) if shortage == Shortage::Crowded => self.game.clear_own(),
                (Remedy::CheapFacts, Some(StoreKind::Pruned | StoreKind::Packed)) if !self.stores.packed.may_forget => {
                    self.stores.packed.may_forget = true;
                    return true;
                }
                // For a mere sliver of room, starting again would only double the wait for the same error.
                (Remedy::OwnSearch, Some(search))
                    if self.stores.inherited[search as usize] > control.limits.memory / 64 =>
                {
                    self.stores.clear(self.game, search);
                    self.budget.start_again();
                }
                _ => {}
            }
            if stored(self) < before {
                control.ledger.reset(stored(self));
                return true;
            }
        }
        false
    }
}
