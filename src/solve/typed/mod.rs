//! All of the solver that is compiled for each game: what touches positions themselves. The rest sees it through the
//! traits in [`view`](super::view) and [`graph`](super::graph).

mod gather;
pub(super) mod generator;
mod interner;
mod list;
mod pruned;
mod values;

use std::cell::RefCell;

use super::graph::Parts;
use super::view::{Game, GraphKind};
use crate::game::{CacheInfo, FoundPacking, ImpartialGame, Play, Private};
use crate::run::{Control, Footprint, Result};
pub use gather::Move;
pub(super) use gather::{Gathered, MoveIn};
pub(super) use interner::{Interner, Numbering};
pub(super) use list::List;
use pruned::{PrunedMemo, Pruner};

/// The stores whose keys are positions.
pub(super) struct KeyedStores<P> {
    plain: RefCell<Interner<P>>,
    loopy: RefCell<Interner<P>>,
    pruned: RefCell<PrunedMemo<P>>,
}

impl<P> Default for KeyedStores<P> {
    fn default() -> Self {
        Self { plain: RefCell::default(), loopy: RefCell::default(), pruned: RefCell::default() }
    }
}

/// Gives a position to the packed search.
type Packer<G> = for<'a> fn(&'a G, &<G as ImpartialGame>::Position, Play, &Control) -> Result<FoundPacking<'a>>;

/// The searches that not every game has. Each is compiled only where it is named here.
pub(super) struct Extras<G: ImpartialGame> {
    /// How positions are packed, if the game is a user's.
    pub packer: Option<Packer<G>>,
    pruner: Option<Pruner<G>>,
}

impl<G: ImpartialGame> Extras<G> {
    pub const NONE: Self = Self { packer: None, pruner: None };

    pub fn with_pruning(packer: Option<Packer<G>>) -> Self {
        Self { packer, pruner: Some(PrunedMemo::ask) }
    }
}

impl<G: ImpartialGame> Clone for Extras<G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G: ImpartialGame> Copy for Extras<G> {}

pub(super) struct Typed<'a, G: ImpartialGame> {
    game: &'a G,
    extras: Extras<G>,
    plain: Numbering<'a, G>,
    loopy: Numbering<'a, G>,
    pruned: &'a RefCell<PrunedMemo<G::Position>>,
}

impl<'a, G: ImpartialGame> Typed<'a, G> {
    #[inline]
    pub fn new(game: &'a G, extras: Extras<G>, stores: &'a KeyedStores<G::Position>) -> Self {
        let numbering = |interner, splits| Numbering { game, interner, splits };
        Self {
            game,
            extras,
            plain: numbering(&stores.plain, true),
            loopy: numbering(&stores.loopy, false),
            pruned: &stores.pruned,
        }
    }

    fn numbering(&self, graph: GraphKind) -> &Numbering<'a, G> {
        if graph == GraphKind::Plain { &self.plain } else { &self.loopy }
    }
}

impl<G: ImpartialGame> Game for Typed<'_, G> {
    fn parts(&self, graph: GraphKind) -> &dyn Parts {
        self.numbering(graph)
    }

    fn pruned_info(&self) -> CacheInfo {
        self.pruned.borrow().cache_info()
    }

    fn clear_pruned(&self) {
        self.pruned.take();
    }

    fn own_info(&self) -> CacheInfo {
        self.game.cache_info()
    }

    fn clear_own(&self) {
        self.game.clear_cache();
    }

    fn is_built_in(&self) -> bool {
        self.game.internals(Private).rules_key().is_some()
    }
}
