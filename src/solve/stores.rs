//! The solver's stores, one for each kind of search.

use super::loopy::LoopyMemo;
use super::plain::PlainMemos;
use super::view::{Game, GraphKind};
use crate::game::CacheInfo;
use crate::run::Footprint;
use crate::search::Memos;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum StoreKind {
    Plain,
    Pruned,
    Packed,
    Loopy,
}

impl StoreKind {
    pub const ALL: [Self; 4] = [Self::Plain, Self::Pruned, Self::Packed, Self::Loopy];
}

/// All of them but what holds positions themselves, which the [`Game`] has.
#[derive(Default)]
pub(super) struct Stores {
    pub plain: PlainMemos,
    pub packed: Memos,
    pub loopy: LoopyMemo,
    /// The store whose search has just failed.
    pub failed: Option<StoreKind>,
    /// The bytes that each has from earlier calls.
    pub inherited: [u64; 4],
}

impl Stores {
    fn each_info(&self, game: &dyn Game) -> [CacheInfo; 4] {
        let (plain, loopy) = (game.parts(GraphKind::Plain), game.parts(GraphKind::Loopy));
        [self.plain.cache_info(plain), game.pruned_info(), self.packed.cache_info(), self.loopy.cache_info(loopy)]
    }

    /// Returns the bytes that are stored, with the game's own.
    pub fn begin_call(&mut self, game: &dyn Game) -> u64 {
        (self.failed, self.packed.may_forget) = (None, false);
        self.inherited = self.each_info(game).map(|info| info.memory);
        self.inherited.iter().sum::<u64>() + game.own_info().memory
    }

    /// With the game's own.
    pub fn cache_info(&self, game: &dyn Game) -> CacheInfo {
        self.each_info(game).into_iter().fold(game.own_info(), |total, info| total + info)
    }

    #[cfg(feature = "python")]
    pub fn mark(&mut self, game: &dyn Game) {
        self.plain.mark(game.parts(GraphKind::Plain));
        self.loopy.mark();
    }

    #[cfg(feature = "python")]
    pub fn roll_back(&mut self, game: &dyn Game) {
        self.plain.roll_back(game.parts(GraphKind::Plain));
        self.loopy.roll_back(game.parts(GraphKind::Loopy));
    }

    pub fn clear(&mut self, game: &dyn Game, kind: StoreKind) {
        match kind {
            StoreKind::Plain => {
                self.plain = PlainMemos::default();
                game.parts(GraphKind::Plain).truncate(0);
            }
            StoreKind::Pruned => game.clear_pruned(),
            StoreKind::Packed => self.packed.clear(),
            StoreKind::Loopy => {
                self.loopy = LoopyMemo::default();
                game.parts(GraphKind::Loopy).truncate(0);
            }
        }
        self.inherited[kind as usize] = 0;
    }
}
