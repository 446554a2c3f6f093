//! For each rank, a bitmap of the recent heaps that have it.

use std::ops::Range;

use super::ranks::{NO_RANK, Ranks};
use crate::run::allocated;
use crate::vector::Simd;

/// Heaps in a tile. Tiles start at multiples of this.
pub(super) const TILE: usize = 2048;
/// The most heaps that are proved at once.
pub(super) const MAX_BATCH: usize = 1 << 15;
/// The least room ahead of the reach, in heaps. The bitmaps slide when it is used up.
const ROOM: usize = 1 << 17;
/// With more ranks than this, setting a bit for each heap is cheaper than a comparison for each rank.
const MOST_COMPARED: usize = 64;

/// A bit for each heap of a tile.
pub(super) type Lanes = [u64; TILE / 64];

/// One row of bits for each rank, after a first row of zeros.
pub(super) struct Bitmaps {
    bytes: Vec<u8>,
    /// The bytes in a row.
    stride: usize,
    /// How many heaps before the newest tile are kept: a multiple of [`TILE`].
    reach: usize,
    /// The tile whose reach starts at each row's first bit. Heaps that would be below 1 are in no row.
    first_tile: usize,
    /// The bits of the heaps below this are set.
    filled: usize,
}

impl Bitmaps {
    /// For tiles from `start` on.
    pub fn new(reach: usize, start: usize) -> Self {
        // An odd number of cache lines keeps the rows from competing for the same few sets of the cache.
        let stride = (((reach + ROOM.max(reach)) / 512) | 1) * 64;
        let first_tile = start / TILE * TILE;
        Self { bytes: vec![0; stride], stride, reach, first_tile, filled: first_tile.saturating_sub(reach).max(1) }
    }

    pub fn bytes(&self) -> usize {
        allocated(&self.bytes)
    }

    /// The ranks below this have a row.
    pub fn ranks(&self) -> usize {
        self.bytes.len() / self.stride - 1
    }

    /// The bytes to which [`Self::offset`] refers, for a tile of the newest batch.
    #[inline(always)]
    pub fn window(&self, tile: usize) -> &[u8] {
        &self.bytes[(tile - self.first_tile) / 8..]
    }

    /// Where a row has the byte that lies `back` bytes before a tile. Offset 0 has only zeros.
    #[inline(always)]
    pub fn offset(&self, rank: usize, back: usize) -> usize {
        (rank + 1) * self.stride + self.reach / 8 - back
    }

    /// Takes in the heaps that are new in `ranks`, up to the end of a batch.
    #[inline(always)]
    pub fn catch_up<S: Simd>(&mut self, simd: S, ranks: &Ranks, batch: Range<usize>) {
        while self.filled < batch.end {
            let tile = self.filled / TILE * TILE;
            if tile + TILE + self.reach > self.first_tile + 8 * self.stride {
                self.slide_to(tile.min(batch.start / TILE * TILE));
            }
            let stop = batch.end.min(tile + TILE);
            let new = ranks.get(self.filled..stop);
            let rows = self.make_rows(new);
            match new.as_array().filter(|_| S::HAS_SHUFFLE && rows <= MOST_COMPARED) {
                Some(whole_tile) => self.compare(simd, tile, whole_tile, rows),
                None => self.flip(self.filled, new),
            }
            self.filled = stop;
        }
    }

    /// Forgets the heaps from `end` on, all of which are in the newest batch.
    pub fn truncate(&mut self, ranks: &Ranks, end: usize) {
        self.flip(end, ranks.get(end..self.filled));
        self.filled = end;
    }

    /// Makes sure that these ranks have rows, and returns one more than the highest.
    #[inline(always)]
    fn make_rows(&mut self, ranks: &[u16]) -> usize {
        // NO_RANK wraps to zero, and so needs no row.
        let rows = usize::from(ranks.iter().map(|rank| rank.wrapping_add(1)).fold(0, u16::max));
        self.bytes.resize(self.bytes.len().max((rows + 1) * self.stride), 0);
        rows
    }

    /// Sets the bits of a tile whose ranks are below `rows`, by comparing 64 of them with each rank.
    #[inline(always)]
    fn compare<S: Simd>(&mut self, simd: S, tile: usize, ranks: &[u16; TILE], rows: usize) {
        let mut low_bytes = [0; TILE];
        low_bytes.iter_mut().zip(ranks).for_each(|(byte, &rank)| *byte = rank as u8);
        for rank in 0..rows {
            let start = self.offset(rank, 0) + tile / 8 - self.first_tile / 8;
            for (word, bytes) in
                self.bytes[start..][..TILE / 8].as_chunks_mut().0.iter_mut().zip(low_bytes.as_chunks::<64>().0)
            {
                let mut is_equal = [0; 64];
                for i in 0..64 {
                    is_equal[i] = u8::from(bytes[i] == rank as u8);
                }
                *word = simd.flagged(&is_equal).to_le_bytes();
            }
        }
    }

    /// Flips the bits of the heaps from `first` on, whose ranks these are and have rows.
    fn flip(&mut self, first: usize, ranks: &[u16]) {
        let (stride, bytes) = (self.stride, &mut self.bytes[..]);
        let mut flip = |byte: usize, bit: usize, rank: u16| {
            if rank != NO_RANK {
                bytes[stride + byte + usize::from(rank) * stride] ^= 1 << bit;
            }
        };
        let first = first + self.reach - self.first_tile;
        let (head, rest) = ranks.split_at((first.next_multiple_of(8) - first).min(ranks.len()));
        let (body, tail) = rest.as_chunks::<8>();
        // Whole bytes apart, so that their shifts are constants.
        for (byte, &ranks) in (first.div_ceil(8)..).zip(body) {
            (0..8).for_each(|bit| flip(byte, bit, ranks[bit]));
        }
        (first % 8..).zip(head).for_each(|(bit, &rank)| flip(first / 8, bit, rank));
        (0..).zip(tail).for_each(|(bit, &rank)| flip(first.div_ceil(8) + body.len(), bit, rank));
    }

    fn slide_to(&mut self, tile: usize) {
        let dropped = (tile - self.first_tile) / 8;
        for row in self.bytes.chunks_exact_mut(self.stride) {
            row.copy_within(dropped.., 0);
            row[self.stride - dropped..].fill(0);
        }
        self.first_tile = tile;
    }
}
