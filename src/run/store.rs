//! What a game remembers for itself.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Mutex, MutexGuard};

use super::control::Control;
use super::ledger::{Footprint, Reservation};

/// Values that a game has computed. They are no part of its rules: all stores are equal, and a clone is empty.
#[derive(Default)]
pub(crate) struct Store<T>(Mutex<T>);

impl<T: Default> Store<T> {
    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(|poisoned| {
            // An observer panicked in the middle of an update, so nothing here can be trusted.
            self.0.clear_poison();
            let mut contents = poisoned.into_inner();
            *contents = T::default();
            contents
        })
    }

    /// The contents, which may then grow within the memory limit.
    pub fn open<'a>(&'a self, control: &'a Control) -> Reservation<'a, MutexGuard<'a, T>>
    where
        T: Footprint,
    {
        control.ledger.reserve(self.lock())
    }

    pub fn clear(&self) {
        *self.lock() = T::default();
    }
}

impl<T: Default> Clone for Store<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<T> PartialEq for Store<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> Eq for Store<T> {}

impl<T> Hash for Store<T> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl<T> fmt::Debug for Store<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}
