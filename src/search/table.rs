//! The memo that threads share: exact keys of a few words, each with a fact.
//!
//! An entry is its key's words, and one more with 32 bits of the key, its *label*, above the fact. While threads share
//! the table, entries are only added and their facts only narrowed, so no lock is needed: a thread claims a place by its
//! tag, writes the key, and last the fact, which is never zero. Two threads may add the same key; both entries are true.
//! The table grows and forgets only while one thread has it to itself.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use super::values::{CostliestFacts, Fact};
use crate::run::{Control, Result};
use crate::vector::hints;

/// A large table is rebuilt one shard at a time, so that it needs little room beyond its own.
const SHARDS: usize = 16;
/// A smaller table is one shard, which is quicker to make.
const MOST_GROUPS_UNSHARDED: usize = 1 << 12;
/// The places whose tags are the bytes of one word. A tag is 0 for a free place, or seven bits of the hash and a 1.
const GROUP: usize = 8;
const USABLE_PER_GROUP: usize = 7;
const LOW_BITS: u64 = u64::MAX / 0xFF;
const HIGH_BITS: u64 = LOW_BITS << 7;

/// The bits of a label that are the game's. In misère play, those above are the number of the form beside the piece.
pub(super) const GAME_BITS: u32 = 8;
/// The other bits of a label are the number of a form.
pub(super) const MOST_FORMS: usize = 1 << (32 - GAME_BITS);

/// What holds the words of a key. It may hold more, which then takes no part in comparing keys.
pub(crate) trait Words: Copy + PartialEq + AsRef<[u64]> + Send + Sync {
    const WIDTH: usize;
}

impl<const WORDS: usize> Words for [u64; WORDS] {
    const WIDTH: usize = WORDS;
}

/// A key, with its hash.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Key<W> {
    pub hash: u64,
    pub words: W,
    pub label: u32,
}

impl<W: AsRef<[u64]>> Key<W> {
    #[inline(always)]
    pub fn new(words: W, label: u32) -> Self {
        let mix = |hash: u64, word: u64| {
            let product = u128::from(hash ^ word) * 0x9E37_79B9_7F4A_7C15;
            product as u64 ^ (product >> 64) as u64
        };
        let start = u64::from(label).wrapping_add(1).wrapping_mul(0xD6E8_FEB8_6659_FD93);
        let hash = words.as_ref().iter().fold(start, |hash, &word| mix(hash, word));
        Self { hash: mix(hash, 0), words, label }
    }

    #[inline(always)]
    fn tag(&self) -> u64 {
        self.hash & 0x7F | 0x80
    }

    /// The place in a group that is tried first, so that the entry can be fetched before the tags are read.
    #[inline(always)]
    fn first_place(&self) -> usize {
        (self.hash >> 7) as usize % GROUP
    }
}

/// On a cache line of its own, as every new entry writes it.
#[derive(Default)]
#[repr(align(128))]
struct Count(AtomicUsize);

struct Shard {
    tags: Vec<AtomicU64>,
    entries: Vec<AtomicU64>,
    len: Count,
}

fn zeros(len: usize) -> Option<Vec<AtomicU64>> {
    let mut words = Vec::new();
    words.try_reserve_exact(len).ok()?;
    hints::use_huge_pages(words.spare_capacity_mut());
    words.resize_with(len, AtomicU64::default);
    Some(words)
}

impl Shard {
    fn new(groups: usize, width: usize) -> Option<Self> {
        Some(Self { tags: zeros(groups)?, entries: zeros(groups * GROUP * (width + 1))?, len: Count::default() })
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        ((u128::from(hash) * self.tags.len() as u128) >> 64) as usize
    }

    #[inline(always)]
    fn after(&self, group: usize) -> usize {
        if group + 1 == self.tags.len() { 0 } else { group + 1 }
    }

    #[inline(always)]
    fn entry(&self, place: usize, width: usize) -> (&[AtomicU64], &AtomicU64) {
        let entry = &self.entries[place * (width + 1)..][..=width];
        (&entry[..width], &entry[width])
    }

    /// The last word of a key's entry. Some place is always free, which ends the walk.
    #[inline(always)]
    fn find(&self, key: &Key<impl AsRef<[u64]>>) -> Option<&AtomicU64> {
        let (words, mut group) = (key.words.as_ref(), self.home(key.hash));
        loop {
            let tags = self.tags[group].load(Relaxed);
            let differences = tags ^ (key.tag() * LOW_BITS);
            // Every equal byte is marked, and now and then another.
            let mut alike = differences.wrapping_sub(LOW_BITS) & !differences & HIGH_BITS;
            while alike != 0 {
                let (stored, last) = self.entry(group * GROUP + alike.trailing_zeros() as usize / 8, words.len());
                let seen = last.load(Acquire);
                let differs = (0..words.len()).fold(0, |any, index| any | stored[index].load(Relaxed) ^ words[index]);
                if seen != 0 && differs | (seen >> 32 ^ u64::from(key.label)) == 0 {
                    return Some(last);
                }
                alike &= alike - 1;
            }
            if !tags & HIGH_BITS != 0 {
                return None;
            }
            group = self.after(group);
        }
    }

    /// `claim` swaps a group's tags for others, unless they have changed.
    #[inline(always)]
    fn add(&self, key: &Key<impl AsRef<[u64]>>, fact: Fact, claim: impl Fn(&AtomicU64, u64, u64) -> bool) {
        let (words, mut group) = (key.words.as_ref(), self.home(key.hash));
        loop {
            let tags = self.tags[group].load(Relaxed);
            let free = (!tags & HIGH_BITS).rotate_right(8 * key.first_place() as u32);
            let place = (key.first_place() + free.trailing_zeros() as usize / 8) % GROUP;
            if free == 0 {
                group = self.after(group);
            } else if claim(&self.tags[group], tags, tags | key.tag() << (8 * place)) {
                let (stored, last) = self.entry(group * GROUP + place, words.len());
                stored.iter().zip(words).for_each(|(its, &word)| its.store(word, Relaxed));
                return last.store(u64::from(key.label) << 32 | u64::from(fact.0), Release);
            }
        }
    }

    fn facts(&self, width: usize) -> impl Iterator<Item = Fact> {
        let all = self.entries.chunks_exact(width + 1).map(move |entry| Fact(entry[width].load(Relaxed) as u32));
        all.filter(|fact| fact.0 != 0)
    }

    /// Shows `visit` the words, the label and the fact of the `most` entries that cost most.
    fn each_dearest(&self, width: usize, most: usize, mut visit: impl FnMut(&[u64], u32, Fact)) {
        let mut dearest = (most < self.len.0.load(Relaxed)).then(|| CostliestFacts::new(self.facts(width), most));
        let mut words = vec![0; width];
        for entry in self.entries.chunks_exact(width + 1) {
            let last = entry[width].load(Relaxed);
            if last != 0 && dearest.as_mut().is_none_or(|dearest| dearest.keeps(Fact(last as u32))) {
                words.iter_mut().zip(entry).for_each(|(word, its)| *word = its.load(Relaxed));
                visit(&words, (last >> 32) as u32, Fact(last as u32));
            }
        }
    }

    /// Adds an entry while no other thread has the table.
    fn add_alone(&mut self, key: &Key<&[u64]>, fact: Fact) {
        *self.len.0.get_mut() += 1;
        self.add(key, fact, |tags, _, new| {
            tags.store(new, Relaxed);
            true
        });
    }
}

pub(crate) struct Table {
    /// The words of a key.
    width: usize,
    /// One, or [`SHARDS`].
    shards: Vec<Shard>,
}

impl Table {
    /// A table with no room yet.
    pub fn new(width: usize) -> Self {
        let entries = (0..GROUP * (width + 1)).map(|_| AtomicU64::default()).collect();
        Self { width, shards: vec![Shard { tags: vec![AtomicU64::default()], entries, len: Count::default() }] }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn len(&self) -> usize {
        self.shards.iter().map(|shard| shard.len.0.load(Relaxed)).sum()
    }

    pub fn bytes(&self) -> usize {
        self.shards.iter().map(|shard| shard.tags.len()).sum::<usize>() * self.group_bytes()
    }

    fn group_bytes(&self) -> usize {
        size_of::<u64>() * (1 + GROUP * (self.width + 1))
    }

    /// The size of a table that holds this many entries with room to spare.
    pub fn bytes_for(&self, entries: usize) -> usize {
        (entries / (GROUP / 2) + 1) * self.group_bytes()
    }

    #[inline(always)]
    fn shard_of(&self, hash: u64) -> usize {
        (hash >> 10) as usize & (self.shards.len() - 1)
    }

    #[inline(always)]
    pub fn prefetch(&self, key: &Key<impl AsRef<[u64]>>) {
        let shard = &self.shards[self.shard_of(key.hash)];
        let group = shard.home(key.hash);
        hints::prefetch(&shard.tags[group]);
        hints::prefetch(&shard.entries[(group * GROUP + key.first_place()) * (key.words.as_ref().len() + 1) + 1]);
    }

    #[inline(always)]
    pub fn get(&self, key: &Key<impl AsRef<[u64]>>) -> Option<Fact> {
        self.shards[self.shard_of(key.hash)].find(key).map(|last| Fact(last.load(Relaxed) as u32))
    }

    /// Stores a fact, which `merge` joins to any that is there. Returns whether there is room for more; if there is
    /// none, this one may be lost.
    #[inline(always)]
    pub fn put(&self, key: &Key<impl AsRef<[u64]>>, fact: Fact, merge: impl Fn(Fact, Fact) -> Fact) -> bool {
        let shard = &self.shards[self.shard_of(key.hash)];
        if let Some(last) = shard.find(key) {
            // If two threads race here, one true fact replaces another.
            let known = merge(Fact(last.load(Relaxed) as u32), fact);
            last.store(u64::from(key.label) << 32 | u64::from(known.0), Release);
            return true;
        }
        let (before, room) = (shard.len.0.fetch_add(1, Relaxed), shard.tags.len() * USABLE_PER_GROUP);
        if before < room {
            shard.add(key, fact, |tags, old, new| tags.compare_exchange(old, new, Relaxed, Relaxed).is_ok());
        } else {
            shard.len.0.fetch_sub(1, Relaxed);
        }
        before + 1 < room
    }

    pub fn is_full(&self) -> bool {
        self.shards.iter().any(|shard| shard.len.0.load(Relaxed) >= shard.tags.len() * USABLE_PER_GROUP)
    }

    /// Shows `visit` the words, the label and the fact of up to `most` entries, those that cost most.
    pub fn each_dearest(&self, most: usize, mut visit: impl FnMut(&[u64], u32, Fact)) {
        let each = if most >= self.len() { most } else { most / self.shards.len() };
        self.shards.iter().for_each(|shard| shard.each_dearest(self.width, each, &mut visit));
    }

    /// Takes about this many bytes from now on, which are at least half as many again. Nothing is forgotten.
    pub fn grow(&mut self, bytes: usize, control: &Control) -> Result<()> {
        debug_assert!(bytes >= self.bytes() / 2 * 3);
        self.resize(bytes, control)
    }

    /// Takes about this many bytes from now on. Unless that leaves it room, it keeps the dearest half of what would fit.
    ///
    /// After an error, each shard has its old size or its new one.
    pub fn resize(&mut self, bytes: usize, control: &Control) -> Result<()> {
        let (width, groups) = (self.width, bytes / self.group_bytes());
        let new_shard =
            |groups: usize| Shard::new(groups.max(1), width).ok_or_else(|| control.out_of_memory("the search"));
        if self.shards.len() == 1 && groups > MOST_GROUPS_UNSHARDED {
            let shards = (0..SHARDS).map(|_| new_shard(groups / SHARDS)).collect::<Result<_>>()?;
            let old = std::mem::replace(self, Self { width, shards });
            old.each_dearest(usize::MAX, |words, label, fact| {
                _ = self.put(&Key::new(words, label), fact, |old, _| old)
            });
            return Ok(());
        }
        let groups = groups / self.shards.len();
        for old in &mut self.shards {
            let mut new = new_shard(groups)?;
            let (len, room) = (*old.len.0.get_mut(), new.tags.len() * USABLE_PER_GROUP);
            let most = if len < room / 8 * 7 { len } else { room / 2 };
            old.each_dearest(width, most, |words, label, fact| new.add_alone(&Key::new(words, label), fact));
            *old = new;
            control.tick(32 * len as u64)?;
        }
        Ok(())
    }
}
