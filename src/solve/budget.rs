//! What one call has used of its limits.

use std::cell::Cell;

use crate::game::{Counted, ImpartialGame, Private};
use crate::run::{Control, Error, Limit, Memo, Result, allocated, brief, reserve_entry};

const WHAT: &str = "the search, with what earlier calls stored,";

/// How some work that looks ahead has ended.
pub(super) enum Ahead<T> {
    Done(T),
    /// It needs more time.
    Paused,
    /// It met a limit, a cycle or a fault of the game, which the search itself may never come to.
    Failed,
}

pub(super) struct Budget<'a> {
    pub control: &'a Control,
    pub opened: Cell<u64>,
    met: Cell<u64>,
    /// The count of opened positions at which a search is to pause.
    pause_at: Cell<u64>,
    options_left: Cell<u64>,
    /// The bytes of the running search: its memos, and its stacks. Everything in it grows through the methods here.
    in_use: Cell<usize>,
}

impl<'a> Budget<'a> {
    pub fn new(control: &'a Control) -> Self {
        Self {
            control,
            opened: Cell::new(0),
            met: Cell::new(0),
            pause_at: Cell::new(u64::MAX),
            options_left: Cell::new(u64::MAX),
            in_use: Cell::new(0),
        }
    }

    /// Forgets the positions so far, as the search that met them is given up.
    pub fn start_again(&self) {
        self.opened.set(0);
        self.met.set(0);
    }

    /// Counts a position whose options are about to be searched.
    #[inline]
    pub fn open_position(&self) -> Result<()> {
        self.control.set_progress(self.opened.get(), None);
        if self.opened.get() >= self.pause_at.get() { Err(Error::SeenEnough) } else { self.count(&self.opened) }
    }

    /// Counts a new position that is stored before its turn comes.
    #[inline]
    pub fn meet_position(&self) -> Result<()> {
        self.count(&self.met)
    }

    /// Runs work that the answer does not need, whose positions are not the search's. It may list only so many options.
    pub fn looking_ahead<T>(&self, options: u64, work: impl FnOnce() -> Result<T>) -> Result<Ahead<T>> {
        let (opened, met) = (self.opened.get(), self.met.get());
        self.options_left.set(options);
        self.control.rules_have_failed.set(false);
        let result = work();
        self.options_left.set(u64::MAX);
        self.opened.set(opened);
        self.met.set(met);
        match result {
            Ok(found) => Ok(Ahead::Done(found)),
            Err(Error::SeenEnough) => Ok(Ahead::Paused),
            Err(Error::Limit { limit: Limit::Memory, .. }) => result.map(Ahead::Done),
            Err(Error::Limit { .. } | Error::Cycle(_) | Error::Position(_) | Error::Rules(_)) => Ok(Ahead::Failed),
            Err(_) if self.control.rules_have_failed.get() => Ok(Ahead::Failed),
            Err(error) => Err(error),
        }
    }

    /// Counts an option that is being stored.
    #[inline]
    pub fn list_option(&self) -> Result<()> {
        self.options_left.get().checked_sub(1).map(|left| self.options_left.set(left)).ok_or(Error::SeenEnough)
    }

    /// Runs a plain search for some more positions. `None` says that it needs more, and can go on from what it has stored.
    pub fn for_a_while<T>(&self, positions: u64, search: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        self.pause_at.set(self.opened.get().saturating_add(positions));
        let result = search();
        self.pause_at.set(u64::MAX);
        if matches!(result, Err(Error::SeenEnough)) { Ok(None) } else { result.map(Some) }
    }

    #[inline]
    fn count(&self, counter: &Cell<u64>) -> Result<()> {
        if counter.get() >= self.control.limits.positions {
            return Err(self.control.too_many_positions());
        }
        counter.set(counter.get() + 1);
        Ok(())
    }

    /// Refuses a search from a part that can reach far more than the limit allows, beyond what is `stored`.
    ///
    /// One that `can_stop_early` leaves out most of what play can reach, so it is refused only a thousand times past that.
    pub fn check_reach<G: ImpartialGame>(
        &self,
        game: &G,
        part: &G::Position,
        counted: Counted,
        stored: usize,
        can_stop_early: bool,
    ) -> Result<()> {
        let reach = game.internals(Private).least_reach(part, counted, self.control)?;
        let allowed = u128::from(self.control.limits.positions) * if can_stop_early { 1000 } else { 1 };
        if reach <= allowed + stored as u128 {
            return Ok(());
        }
        let name = brief(game.name(part));
        let reason = format!("this needs a search, and play from {name} can reach {reach} positions or more");
        Err(self.control.exceeded(Limit::Positions, reason))
    }

    pub fn in_use(&self) -> usize {
        self.in_use.get()
    }

    pub fn set_in_use(&self, bytes: usize) {
        self.in_use.set(bytes);
    }

    /// Counts some more bytes, unless they pass the limit.
    #[inline]
    pub fn take(&self, bytes: usize) -> Result<()> {
        self.in_use.set(self.in_use() + bytes);
        if bytes == 0 { Ok(()) } else { self.control.check_memory(self.in_use() as u128, WHAT) }
    }

    pub fn release(&self, bytes: usize) {
        self.in_use.set(self.in_use() - bytes);
    }

    #[inline]
    pub fn push<T>(&self, items: &mut Vec<T>, item: T) -> Result<()> {
        self.reserve(items, 1).map(|()| items.push(item))
    }

    #[inline]
    pub fn reserve<T>(&self, items: &mut Vec<T>, more: usize) -> Result<()> {
        if items.capacity() - items.len() < more {
            let elsewhere = self.in_use() - allocated(items);
            self.control.reserve(items, more, elsewhere, WHAT)?;
            self.in_use.set(elsewhere + allocated(items));
        }
        Ok(())
    }

    #[inline]
    pub fn reserve_entry(&self, map: &mut impl Memo) -> Result<()> {
        let (len, capacity) = map.load();
        if len == capacity {
            let elsewhere = self.in_use().saturating_sub(map.bytes());
            reserve_entry(map, elsewhere, self.control)?;
            self.in_use.set(elsewhere + map.bytes());
        }
        Ok(())
    }
}
