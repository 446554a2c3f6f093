//! What one call has used of its limits.

use std::cell::Cell;

use crate::run::{Control, CountedMap, Error, Footprint, Held, Limit, Result, allocated, reserve_entry};

const WHAT: &str = "the search, with what earlier calls stored,";

pub(super) struct Budget<'a> {
    pub control: &'a Control,
    pub opened: Cell<u64>,
    met: Cell<u64>,
    /// The bytes of the running search: its memos, and its stacks. Everything in it grows through the methods here.
    in_use: Cell<usize>,
}

impl<'a> Budget<'a> {
    pub fn new(control: &'a Control) -> Self {
        Self { control, opened: Cell::new(0), met: Cell::new(0), in_use: Cell::new(0) }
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
        self.count(&self.opened)
    }

    /// Counts a new position that is stored before its turn comes.
    #[inline]
    pub fn meet_position(&self) -> Result<()> {
        self.count(&self.met)
    }

    /// Runs work that the answer does not need, whose positions are not the search's.
    ///
    /// It is `None` if that meets a limit, a cycle or a fault of the game, which the search itself may never come to. Lack
    /// of memory is passed on, as the solver can make room.
    pub fn looking_ahead<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        let (opened, met) = (self.opened.get(), self.met.get());
        self.control.rules_have_failed.set(false);
        let result = work();
        self.opened.set(opened);
        self.met.set(met);
        match result {
            Ok(_) | Err(Error::Limit { limit: Limit::Memory, .. }) => result.map(Some),
            Err(Error::Limit { .. } | Error::Cycle(_) | Error::Position(_) | Error::Rules(_)) => Ok(None),
            Err(_) if self.control.rules_have_failed.get() => Ok(None),
            Err(error) => Err(error),
        }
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
    pub fn check_reach(&self, name: &str, reach: u128, stored: usize, can_stop_early: bool) -> Result<()> {
        let allowed = u128::from(self.control.limits.positions) * if can_stop_early { 1000 } else { 1 };
        if reach <= allowed + stored as u128 {
            return Ok(());
        }
        let reason = format!("this needs a search, and play from {name} can reach {reach} positions or more");
        Err(self.control.exceeded(Limit::Positions, reason))
    }

    pub fn in_use(&self) -> usize {
        self.in_use.get()
    }

    /// Runs a search that grows a store.
    pub fn growing<S: Footprint, T>(&self, store: S, search: impl FnOnce(&mut S) -> T) -> T {
        self.in_use.set(store.cache_info().memory as usize);
        search(&mut self.control.ledger.reserve(store))
    }

    /// Runs work that checks the limit by itself as a part of the store grows. It is given the bytes of all the rest.
    pub fn lending<S, T>(&self, part: &mut S, bytes: fn(&S) -> usize, work: impl FnOnce(&mut S, usize) -> T) -> T {
        let others = self.in_use() - bytes(part);
        let result = work(part, others);
        self.in_use.set(others + bytes(part));
        result
    }

    /// Counts work space for as long as the result lives.
    pub fn work_space(&self, bytes: usize) -> Result<Held<'a>> {
        self.control.check_memory((self.in_use() + bytes) as u128, WHAT)?;
        Ok(self.control.ledger.hold(bytes))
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
    pub fn reserve_entry(&self, map: &mut impl CountedMap) -> Result<()> {
        let (len, capacity) = map.load();
        if len == capacity {
            let elsewhere = self.in_use().saturating_sub(map.bytes());
            reserve_entry(map, elsewhere, self.control)?;
            self.in_use.set(elsewhere + map.bytes());
        }
        Ok(())
    }
}
