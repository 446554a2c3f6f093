//! One call, from the caller's positions to the planner and back.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::Path;

use super::stores::Stores;
use super::typed::{Extras, Gathered, KeyedStores, List, MoveIn, Typed};
use super::view::{Game, Moves, Sum};
use super::{Budget, Query};
use crate::game::{CacheInfo, ImpartialGame, Play};
use crate::run::{Control, Result};

pub(super) type Work<'a, T> = dyn FnMut(&mut Query<'_>, Sum<'_>) -> Result<T> + 'a;
pub(super) type MoveWork<'a> = dyn FnMut(&mut Query<'_>, Sum<'_>, &mut dyn Moves) -> Result<()> + 'a;

/// All that a solver keeps between calls.
pub(super) struct Memory<P> {
    keyed: KeyedStores<P>,
    stores: Stores,
}

impl<P> Default for Memory<P> {
    fn default() -> Self {
        Self { keyed: KeyedStores::default(), stores: Stores::default() }
    }
}

impl<P> Memory<P> {
    /// With the game's own.
    pub fn cache_info(&self, game: &impl ImpartialGame<Position = P>) -> CacheInfo {
        self.stores.cache_info(&Typed::new(game, Extras::NONE, &self.keyed))
    }

    #[cfg(feature = "python")]
    pub fn with(&mut self, game: &impl ImpartialGame<Position = P>, change: fn(&mut Stores, &dyn Game)) {
        change(&mut self.stores, &Typed::new(game, Extras::NONE, &self.keyed));
    }
}

pub(super) struct Session<'a, G: ImpartialGame> {
    typed: Typed<'a, G>,
    stores: &'a mut Stores,
    control: &'a Control,
    checkpoint: Option<(&'a Path, Play)>,
    /// The bytes that were stored at the start, with the game's own.
    pub stored: u64,
}

impl<'a, G: ImpartialGame> Session<'a, G> {
    /// A call in the middle of another, whose memory counts too.
    pub fn within(game: &'a G, extras: Extras<G>, memory: &'a mut Memory<G::Position>, control: &'a Control) -> Self {
        let (typed, stores) = (Typed::new(game, extras, &memory.keyed), &mut memory.stores);
        Self { stored: stores.begin_call(&typed), typed, stores, control, checkpoint: None }
    }

    pub fn begin(
        game: &'a G,
        extras: Extras<G>,
        memory: &'a mut Memory<G::Position>,
        control: &'a Control,
        checkpoint: Option<(&'a Path, Play)>,
    ) -> Self {
        let session = Self { checkpoint, ..Self::within(game, extras, memory, control) };
        control.ledger.reset(session.stored);
        control.trail.begin_call();
        session
    }

    pub fn ask<T>(self, sum: &[G::Position], work: &mut Work<'_, T>) -> Result<T> {
        let list = List { typed: &self.typed, positions: sum.into() };
        run(&self.typed, self.stores, self.control, self.checkpoint, Sum::of(&list), work)
    }

    pub fn gather(self, sum: &[G::Position], most: Option<usize>, work: &mut MoveWork<'_>) -> Result<Vec<MoveIn<G>>> {
        let (list, mut moves) = (List { typed: &self.typed, positions: sum.into() }, Vec::new());
        run(&self.typed, self.stores, self.control, self.checkpoint, Sum::of(&list), &mut |query, sum| {
            let mut found = Gathered::new(&list, self.control, most);
            work(query, sum, &mut found).map(|()| moves = found.moves)
        })?;
        Ok(moves)
    }
}

/// Runs the work, and again if it can go on once other stores are freed. The checkpoint is saved however it ends.
fn run<T>(
    game: &dyn Game,
    stores: &mut Stores,
    control: &Control,
    checkpoint: Option<(&Path, Play)>,
    sum: Sum<'_>,
    work: &mut Work<'_, T>,
) -> Result<T> {
    let mut query = Query { game, budget: Budget::new(control), stores };
    let Some((path, play)) = checkpoint else { return query.making_room(|query| work(query, sum)) };
    query.making_room(|query| query.open_checkpoint(path, sum, play))?;
    control.ledger.reset(query.stores.begin_call(game));
    // A panic in a user's rules must not leave the file locked.
    let answer =
        catch_unwind(AssertUnwindSafe(|| query.making_room(|query| work(query, sum)))).unwrap_or_else(|panic| {
            query.stores.packed.drop_checkpoint();
            resume_unwind(panic)
        });
    let saved = query.stores.packed.close_checkpoint(control);
    answer.and_then(|answer| saved.map(|()| answer))
}
