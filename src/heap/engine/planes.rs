//! Finds the common options that far rare heaps give, for 128 heaps at a time.
//!
//! Plane `j` has a byte for each heap, in which bit `i` stands for rank `8 j + i`. XOR with a rare heap's rank permutes
//! the planes, which is free, and the bits of a byte, which is done once for all that permute them alike. Loads are
//! the cost, so the history keeps two planes in one layer of bytes wherever the processor can decode that quickly.

use std::ops::Range;

use super::ranks::{NO_RANK, RANK_LIMIT, Ranks};
use crate::heap::code::Code;
use crate::run::{Control, Result, allocated};
use crate::vector::{Simd, window};

/// Heaps that are served at once. Every distance is at least this, so that none of them depends on another.
pub(super) const SPAN: usize = 64 * VECTORS;
const VECTORS: usize = 2;

/// A byte for each heap of a span. Aligned, as a store across cache lines holds up the next load.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Bytes([[u8; 64]; VECTORS]);

const NOTHING: Bytes = Bytes([[0; 64]; VECTORS]);

/// The distances of `N` moves beside rare heaps of one rank.
///
/// Loops of fixed length spare a mispredicted branch for each rank.
struct Bundle<const N: usize> {
    /// The rank modulo 8.
    permutation: usize,
    distances: [usize; N],
}

impl<const N: usize> Bundle<N> {
    /// Adds what one layer gives to the sums of its planes, which change places if `swap` is 1.
    #[inline(always)]
    fn apply<S: Simd>(&self, simd: S, layer: &[u8], sums: &mut [[Bytes; 8]], swap: usize) {
        let mut planes = [[simd.splat(0); VECTORS]; 2];
        for distance in &self.distances {
            let span: &[u8; SPAN] = window(layer, layer.len().wrapping_sub(*distance));
            for (vector, bytes) in span.as_chunks().0.iter().enumerate() {
                let bytes = simd.load(bytes);
                for (half, plane) in planes.iter_mut().enumerate().take(S::RANKS_PER_BYTE / 8) {
                    plane[vector] = simd.or(plane[vector], simd.decode_ranks(bytes, half));
                }
            }
        }
        for (half, plane) in planes.into_iter().enumerate().take(S::RANKS_PER_BYTE / 8) {
            let sum = &mut sums[(half ^ swap) % (S::RANKS_PER_BYTE / 8)][self.permutation % 8];
            for (bytes, words) in sum.0.iter_mut().zip(plane) {
                *bytes = to_bytes(simd, simd.or(words, simd.load(bytes)));
            }
        }
    }
}

const LONG: usize = 8;
const SHORT: usize = 2;

/// The moves whose ranks differ only modulo 8.
#[derive(Default)]
struct Group {
    long: Vec<Bundle<LONG>>,
    /// A distance is repeated to fill the last of these.
    short: Vec<Bundle<SHORT>>,
    /// By permutation, the distances that are in `short`.
    loose: [Vec<usize>; 8],
}

impl Group {
    fn add(&mut self, permutation: usize, distance: usize) {
        let loose = &mut self.loose[permutation];
        loose.push(distance);
        if let Some(&distances) = loose.as_array() {
            self.long.push(Bundle { permutation, distances });
            loose.clear();
        }
        self.short.clear();
        // One rank after another, so that no bundle waits for the store of the one before.
        for start in (0..LONG).step_by(SHORT) {
            for (permutation, loose) in self.loose.iter().enumerate().filter(|(_, loose)| start < loose.len()) {
                let distances = std::array::from_fn(|i| loose[(start + i).min(loose.len() - 1)]);
                self.short.push(Bundle { permutation, distances });
            }
        }
    }
}

#[derive(Default)]
pub(super) struct Planes {
    /// By rank divided by 8.
    groups: Vec<Group>,
    probes: usize,
    reach: usize,
    /// Each layer starts at heap `origin`. The heaps below `filled` are in them.
    history: Vec<Vec<u8>>,
    origin: usize,
    filled: usize,
    /// The ranks below this have a layer: a multiple of 16, so that it is the same on every back end.
    rank_bound: usize,
    /// For each plane of the result and each of the eight permutations, the bytes that await it.
    unpermuted: Vec<[Bytes; 8]>,
    /// The planes of the options of the present span that are computed so far.
    options: Vec<Bytes>,
    /// If a lane stands for a total: how many lanes after a heap's own each of its other totals is.
    shifts: Vec<usize>,
}

/// The most by which the amounts that splitting moves take may differ, for them to share the work on a total.
const MOST_SPREAD: usize = 16;

pub(super) fn shares_totals(code: &Code) -> bool {
    code.splits().last().is_some_and(|most| most - code.splits()[0] <= MOST_SPREAD)
}

/// About the steps that a heap takes.
pub(super) fn cost(probes: usize, planes: usize) -> u64 {
    (planes * (3 * probes / 2 + 128) / 64) as u64
}

impl Planes {
    pub fn new(code: &Code) -> Self {
        let shifts = code.splits().iter().rev().skip(1).map(|taken| code.splits()[code.splits().len() - 1] - taken);
        Self { shifts: if shares_totals(code) { shifts.collect() } else { Vec::new() }, ..Self::default() }
    }

    /// The heaps that one span serves. The last lanes of a span of totals serve only the heaps before them.
    pub fn heaps_in_span(&self) -> usize {
        if self.shifts.is_empty() || self.is_empty() { SPAN } else { SPAN - MOST_SPREAD }
    }

    pub fn is_empty(&self) -> bool {
        self.probes == 0
    }

    pub fn probes(&self) -> usize {
        self.probes
    }

    pub fn reach(&self) -> usize {
        self.reach
    }

    pub fn bytes(&self) -> usize {
        self.history.iter().map(allocated).sum::<usize>() + allocated(&self.unpermuted) + 16 * self.probes
    }

    /// Adds the moves that split off a rare heap. If lanes are totals, the one that takes most stands for all.
    pub fn add_rare(&mut self, code: &Code, heap: usize, rank: usize) {
        code.splits()[self.shifts.len()..].iter().for_each(|taken| self.add_probe(heap + taken, rank));
    }

    fn add_probe(&mut self, distance: usize, rank: usize) {
        self.groups.resize_with(self.groups.len().max(rank / 8 + 1), Group::default);
        self.probes += 1;
        self.reach = self.reach.max(distance);
        self.groups[rank / 8].add(rank % 8, distance);
    }

    /// Forgets the heaps from `end` on.
    pub fn truncate(&mut self, end: usize) {
        self.filled = self.filled.min(end);
    }

    /// Gets ready for `heaps`, with a layer for every rank below `rank_bound`.
    pub fn prepare<S: Simd>(&mut self, heaps: Range<usize>, rank_bound: usize, control: &Control) -> Result<()> {
        let first = heaps.start - self.reach;
        if first < self.origin || first > self.filled {
            (self.origin, self.filled) = (first, first);
        }
        let dropped = if first - self.origin > self.reach { first - self.origin } else { 0 };
        self.origin += dropped;
        self.rank_bound = self.rank_bound.max(rank_bound.next_multiple_of(16));
        self.history.resize(self.rank_bound / S::RANKS_PER_BYTE, Vec::new());
        let len = heaps.end - self.origin;
        let others = len.saturating_mul(self.history.len());
        for layer in &mut self.history {
            layer.drain(..dropped.min(layer.len()));
            layer.truncate(self.filled - self.origin);
            control.reserve(layer, len - layer.len(), others, "the work space")?;
            control.tick((len - layer.len()) as u64 / 8)?;
            layer.resize(len, S::NO_RANK_BYTE);
        }
        Ok(())
    }

    /// The ranks below this can be taken in.
    pub fn rank_bound(&self) -> usize {
        if self.is_empty() { RANK_LIMIT } else { self.rank_bound }
    }

    /// Starts on the span from `heap`, all ranks before which are known and have a layer.
    #[inline(always)]
    pub fn begin_span<S: Simd>(&mut self, simd: S, ranks: &Ranks, heap: usize) {
        for (index, &rank) in (self.filled - self.origin..).zip(ranks.get(self.filled..heap)) {
            if rank != NO_RANK {
                let rank = usize::from(rank);
                self.history[rank / S::RANKS_PER_BYTE][index] = simd.encode_rank(rank % S::RANKS_PER_BYTE);
            }
        }
        self.filled = heap;
        self.options.clear();
    }

    /// The options of the present span are known for the ranks below this.
    pub fn computed(&self) -> usize {
        if self.is_empty() { RANK_LIMIT } else { 8 * self.options.len() }
    }

    /// Computes the options of the present span, up to `planes` planes.
    #[inline(always)]
    pub fn compute<S: Simd>(&mut self, simd: S, planes: usize) {
        let (first, each) = (self.options.len(), S::RANKS_PER_BYTE / 8);
        self.unpermuted.clear();
        self.unpermuted.resize(planes.next_multiple_of(2) - first, [NOTHING; 8]);
        // One layer at a time, as that much stays in the first cache.
        for (index, layer) in self.history.iter().enumerate() {
            let layer = &layer[..self.filled - self.origin];
            for (high, group) in self.groups.iter().enumerate() {
                let plane = ((index ^ (high / each)) * each).wrapping_sub(first);
                let Some(sums) = self.unpermuted.get_mut(plane..plane.wrapping_add(each)) else {
                    continue;
                };
                for bundle in &group.long {
                    bundle.apply(simd, layer, sums, high);
                }
                for bundle in &group.short {
                    bundle.apply(simd, layer, sums, high);
                }
            }
        }
        for sums in &self.unpermuted {
            let mut plane = NOTHING;
            for (vector, bytes) in plane.0.iter_mut().enumerate() {
                let mut pairs = [simd.splat(0); 4];
                for (pair, [even, odd]) in pairs.iter_mut().zip(sums.as_chunks().0) {
                    *pair = simd.or(simd.load(&even.0[vector]), swap_bits(simd, simd.load(&odd.0[vector]), 1, 0x55));
                }
                let low = simd.or(pairs[0], swap_bits(simd, pairs[1], 2, 0x33));
                let high = simd.or(pairs[2], swap_bits(simd, pairs[3], 2, 0x33));
                *bytes = to_bytes(simd, simd.or(low, swap_bits(simd, high, 4, 0x0F)));
            }
            self.options.push(plane);
        }
        if !self.shifts.is_empty() {
            for plane in &mut self.options[first..] {
                let mut totals = [0; SPAN + MOST_SPREAD];
                totals[..SPAN].copy_from_slice(plane.0.as_flattened());
                for &shift in &self.shifts {
                    for (bytes, later) in plane.0.iter_mut().zip(window::<_, SPAN>(&totals, shift).as_chunks().0) {
                        *bytes = to_bytes(simd, simd.or(simd.load(bytes), simd.load(later)));
                    }
                }
            }
        }
    }

    /// Word `word` of the computed options of eight heaps, from `offset` in the span.
    #[inline(always)]
    pub fn word<S: Simd>(&self, simd: S, offset: usize, word: usize) -> S::Words {
        let mut sets = simd.splat(0);
        for (plane, byte) in self.options.iter().skip(8 * word).zip(0..8) {
            let bytes = simd.widen_bytes(&plane.0.as_flattened().as_chunks().0[offset / 8 % (SPAN / 8)]);
            sets = simd.or(sets, simd.shift_left(bytes, simd.splat(8 * byte)));
        }
        sets
    }
}

#[inline(always)]
fn to_bytes<S: Simd>(simd: S, words: S::Words) -> [u8; 64] {
    let words = simd.to_array(words);
    bytemuck::cast(if cfg!(target_endian = "big") { words.map(u64::to_le) } else { words })
}

/// Moves bit `i` of each byte to bit `i ^ width`. `low` has the bits that move up.
#[inline(always)]
fn swap_bits<S: Simd>(simd: S, words: S::Words, width: u64, low: u8) -> S::Words {
    let (low, width) = (simd.splat(u64::from_le_bytes([low; 8])), simd.splat(width));
    simd.or(simd.shift_left(simd.and(words, low), width), simd.and(simd.shift_right(words, width), low))
}
