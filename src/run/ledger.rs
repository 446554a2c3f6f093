//! Counts the memory of all of a game's stores towards one limit.
//!
//! A *store* is a memo, a table or a sequence. While one grows, it has a [`Reservation`], and claims its whole size with
//! each step. The ledger adds what all the others hold. Reservations nest, as a search can make a game's table grow, and
//! each settles itself when it is dropped.

use std::cell::Cell;
use std::ops::{Deref, DerefMut};
use std::sync::MutexGuard;

/// The size of what is remembered between calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct CacheInfo {
    /// Positions or heaps whose values are stored.
    pub positions: u64,
    /// The memory that they take, in bytes.
    pub memory: u64,
}

impl CacheInfo {
    /// A count of positions and the bytes that they take.
    pub fn new(positions: usize, memory: usize) -> Self {
        Self { positions: positions as u64, memory: memory as u64 }
    }
}

impl std::ops::Add for CacheInfo {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { positions: self.positions + other.positions, memory: self.memory + other.memory }
    }
}

/// A store that knows its own size.
pub(crate) trait Footprint {
    fn cache_info(&self) -> CacheInfo;
}

/// Work space, of which nothing is kept.
impl Footprint for () {
    fn cache_info(&self) -> CacheInfo {
        CacheInfo::default()
    }
}

impl<S: Footprint> Footprint for &mut S {
    fn cache_info(&self) -> CacheInfo {
        S::cache_info(self)
    }
}

impl<S: Footprint> Footprint for MutexGuard<'_, S> {
    fn cache_info(&self) -> CacheInfo {
        S::cache_info(self)
    }
}

impl<S: Footprint> Footprint for Option<S> {
    fn cache_info(&self) -> CacheInfo {
        self.as_ref().map(S::cache_info).unwrap_or_default()
    }
}

/// A store that may grow. Once this is dropped, it counts for the size that it has, and what else it claimed is free.
pub(crate) struct Reservation<'a, S: Footprint> {
    store: S,
    ledger: &'a Ledger,
    outer_claim: u64,
}

impl<S: Footprint> Drop for Reservation<'_, S> {
    #[inline]
    fn drop(&mut self) {
        self.ledger.resize(self.outer_claim, self.store.cache_info().memory);
        self.ledger.claimed.set(self.outer_claim);
    }
}

impl<S: Footprint> Deref for Reservation<'_, S> {
    type Target = S;

    fn deref(&self) -> &S {
        &self.store
    }
}

impl<S: Footprint> DerefMut for Reservation<'_, S> {
    fn deref_mut(&mut self) -> &mut S {
        &mut self.store
    }
}

/// Bytes that count beside every claim, until this is dropped.
pub(crate) struct Held<'a>(&'a Ledger, u64);

impl Drop for Held<'_> {
    fn drop(&mut self) {
        self.0.resize(self.1, 0);
    }
}

/// Why a claim was refused.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shortage {
    /// It would fit if the other stores were freed.
    Crowded,
    /// It passes the limit on its own.
    TooLarge,
}

#[derive(Default)]
pub(crate) struct Ledger {
    /// The bytes outside the growing store.
    elsewhere: Cell<u64>,
    /// The most that the growing store has claimed.
    claimed: Cell<u64>,
    shortage: Cell<Option<Shortage>>,
    calls: Cell<u64>,
}

impl Ledger {
    /// Starts a call, at which the stores hold this many bytes.
    #[inline]
    pub fn reset(&self, stored: u64) {
        self.elsewhere.set(stored);
        self.claimed.set(0);
        self.shortage.set(None);
        self.calls.set(self.calls.get() + 1);
    }

    /// A number that tells this call from the solver's others.
    pub fn call(&self) -> u64 {
        self.calls.get()
    }

    /// Notes that stores outside the growing store have changed from one size to another.
    pub fn resize(&self, before: u64, after: u64) {
        self.elsewhere.set(self.elsewhere.get().saturating_add(after).saturating_sub(before));
    }

    /// Makes this the store that claims are for.
    #[inline]
    pub fn reserve<S: Footprint>(&self, store: S) -> Reservation<'_, S> {
        let size = store.cache_info().memory;
        let outer_claim = self.claimed.replace(size);
        self.resize(size, outer_claim);
        Reservation { store, ledger: self, outer_claim }
    }

    /// Counts some bytes that the next claims leave out.
    pub fn hold(&self, bytes: usize) -> Held<'_> {
        self.resize(0, bytes as u64);
        Held(self, bytes as u64)
    }

    /// Whether the growing store may take this many bytes in all.
    #[inline]
    pub fn claim(&self, bytes: u128, limit: u64) -> bool {
        let fits = bytes.saturating_add(self.elsewhere().into()) <= limit.into();
        if fits {
            self.claimed.set(self.claimed.get().max(bytes as u64));
        } else {
            self.shortage.set(Some(if bytes <= limit.into() { Shortage::Crowded } else { Shortage::TooLarge }));
        }
        fits
    }

    #[inline]
    pub fn elsewhere(&self) -> u64 {
        self.elsewhere.get()
    }

    pub fn total(&self) -> u64 {
        self.elsewhere().saturating_add(self.claimed.get())
    }

    /// Notes an allocation that the limit allowed and the system did not.
    pub fn note_failure(&self) {
        self.shortage.set(Some(Shortage::Crowded));
    }

    /// Why the last claim was refused, if one was since this was last asked.
    pub fn take_shortage(&self) -> Option<Shortage> {
        self.shortage.take()
    }
}
