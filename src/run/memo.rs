//! Hash maps that grow within the memory limit.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash};

use indexmap::IndexMap;

use super::control::Control;
use super::error::Result;

/// A hash map whose growth is counted.
pub(crate) trait CountedMap {
    /// The bytes for each entry that there is room for.
    const ENTRY_BYTES: usize;

    /// The entries, and how many there is room for.
    fn load(&self) -> (usize, usize);
    fn grow(&mut self, more: usize) -> bool;

    fn bytes(&self) -> usize {
        self.load().1 * Self::ENTRY_BYTES
    }
}

impl<K, V, S> CountedMap for IndexMap<K, V, S> {
    /// An entry holds its hash, and has a slot of a little over a word in the index.
    const ENTRY_BYTES: usize = size_of::<(K, V)>() + 2 * size_of::<usize>() + 3;

    fn load(&self) -> (usize, usize) {
        (self.len(), self.capacity())
    }

    fn grow(&mut self, more: usize) -> bool {
        self.try_reserve(more).is_ok()
    }
}

impl<K: Eq + Hash, V, S: BuildHasher> CountedMap for HashMap<K, V, S> {
    /// One slot in eight stays free, and each has a byte of its own.
    const ENTRY_BYTES: usize = (8 * (size_of::<(K, V)>() + 1)).div_ceil(7);

    fn load(&self) -> (usize, usize) {
        (self.len(), self.capacity())
    }

    fn grow(&mut self, more: usize) -> bool {
        self.try_reserve(more).is_ok()
    }
}

/// Makes room for one more entry, while `other_bytes` are in use elsewhere. Never aborts.
#[inline]
pub(crate) fn reserve_entry<M: CountedMap>(map: &mut M, other_bytes: usize, control: &Control) -> Result<()> {
    let (len, capacity) = map.load();
    let more = if len == capacity { len.max(8) } else { 0 };
    let bytes = (capacity + more) * M::ENTRY_BYTES + other_bytes;
    control.check_memory(bytes as u128, "the search, with what earlier calls stored,")?;
    if map.grow(more) { Ok(()) } else { Err(control.out_of_memory("the search")) }
}
