//! A solver within a game, for a theorem that needs answers about the game's own parts.

use num_bigint::BigUint;

use super::session::{Memory, Session};
use super::typed::{Extras, MoveIn};
use crate::game::{CacheInfo, ImpartialGame, Outcome, Play};
use crate::nimber::Nimber;
use crate::run::{Control, Result, Store};

/// It works under the control of the running call. Like every store, it is empty in a clone.
pub(crate) struct SubSolver<G: ImpartialGame> {
    pub game: G,
    memory: Store<Memory<G::Position>>,
}

impl<G: ImpartialGame> SubSolver<G> {
    pub fn new(game: G) -> Self {
        Self { game, memory: Store::default() }
    }

    fn session<T>(&self, control: &Control, work: impl FnOnce(Session<'_, G>) -> Result<T>) -> Result<T> {
        let memory = &mut *self.memory.lock();
        let session = Session::within(&self.game, Extras::with_pruning(None), memory, control);
        let (call, outside) = (control.ledger.call(), control.ledger.total().saturating_sub(session.stored));
        let result = work(session);
        if control.ledger.call() != call {
            // To make room it has counted afresh, and knew only of its own stores.
            control.ledger.resize(0, outside);
        }
        result
    }

    pub fn value(&self, sum: &[G::Position], play: Play, control: &Control) -> Result<Nimber> {
        self.session(control, |session| session.ask(sum, &mut |query, sum| query.value(sum, play)))
    }

    pub fn is_p(&self, sum: &[G::Position], play: Play, control: &Control) -> Result<bool> {
        Ok(self.session(control, |session| session.ask(sum, &mut |query, sum| query.outcome(sum, play)))? == Outcome::P)
    }

    pub fn remoteness(&self, sum: &[G::Position], play: Play, control: &Control) -> Result<BigUint> {
        self.session(control, |session| session.ask(sum, &mut |query, sum| query.remoteness(sum, play)))
    }

    pub fn options(&self, sum: &[G::Position], control: &Control) -> Result<Vec<MoveIn<G>>> {
        self.session(control, |session| session.gather(sum, None, &mut |query, sum, found| query.options(sum, found)))
    }

    pub fn winning_moves(&self, sum: &[G::Position], play: Play, control: &Control) -> Result<Vec<MoveIn<G>>> {
        self.session(control, |session| {
            session.gather(sum, None, &mut |query, sum, found| query.winning_moves(sum, play, found))
        })
    }

    pub fn cache_info(&self) -> CacheInfo {
        self.memory.lock().cache_info(&self.game)
    }

    pub fn clear_cache(&self) {
        self.memory.clear();
        self.game.clear_cache();
    }
}
