//! Grundy values of Moore's Nim for a few heaps, from a table that never lists an option.
//!
//! For each choice of `m` heaps, keep the set of values at or below a position in those heaps. That set is the
//! position's own value and the sets of the positions with one counter less in one of them.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::choices::Combination;
use crate::game::CacheInfo;
use crate::nimber::sums::least_missing;
use crate::run::{Control, Footprint, Limit, Result, allocated};

const WHAT: &str = "the table of Moore's Nim";
/// With more heaps, the table would mostly hold the same heaps in other orders, and search does better.
const MAX_HEAPS: usize = 6;
/// A position with sets of more words than this counts as several towards the limit.
const WORDS_PER_POSITION: u128 = 16;

/// The values of all positions up to some heaps.
#[derive(Default)]
pub(super) struct MooreTable {
    /// One more than each heap, least first. The first varies fastest.
    sides: [usize; MAX_HEAPS],
    values: Vec<u32>,
}

/// The sets for one choice of heaps, for as many positions back as one counter less can be.
struct Ring {
    axes: Vec<usize>,
    words: Vec<u64>,
    /// Where the present position's set starts.
    at: usize,
}

fn words_in_set(sides: &[usize]) -> usize {
    sides.iter().sum::<usize>() / 64 + 1
}

fn fits(sides: &[usize], control: &Control) -> bool {
    let cells = sides.iter().fold(1, |cells: u128, &side| cells.saturating_mul(side as u128));
    cells.saturating_mul((words_in_set(sides) as u128).div_ceil(WORDS_PER_POSITION)) <= control.limits.positions.into()
}

impl Footprint for MooreTable {
    fn cache_info(&self) -> CacheInfo {
        CacheInfo::new(self.values.len(), allocated(&self.values))
    }
}

impl MooreTable {
    /// The value of more than `m` heaps in increasing order, or `None` if they are left to search.
    pub fn value(&mut self, heaps: &[BigUint], m: usize, control: &Control) -> Result<Option<u64>> {
        let mut sides = [1; MAX_HEAPS];
        for (side, heap) in sides.iter_mut().rev().zip(heaps.iter().rev()) {
            *side = heap.to_u32().map_or(u32::MAX, |heap| heap.saturating_add(1)) as usize;
        }
        let is_stored = sides.iter().zip(self.sides).all(|(&side, stored)| side <= stored);
        // A search of more heaps would come down to this table too, so it is refused before it starts.
        if !is_stored && (!fits(&sides, control) || sides.iter().sum::<usize>() >= u32::MAX as usize) {
            let reason = format!(
                "no formula is known for the value of more than {} heaps in this game, and it needs the values of all \
                 positions below it. Only an outcome outside a sum needs none",
                m + 1
            );
            return Err(control.exceeded(Limit::Positions, reason));
        }
        if heaps.len() > MAX_HEAPS {
            return Ok(None);
        }
        if !is_stored {
            let both: [usize; MAX_HEAPS] = std::array::from_fn(|axis| sides[axis].max(self.sides[axis]));
            *self = Self::new(if fits(&both, control) { both } else { sides }, m, control)?;
        }
        let index = sides.iter().zip(self.sides).rev().fold(0, |index, (side, stored)| index * stored + side - 1);
        Ok(Some(self.values[index].into()))
    }

    fn new(sides: [usize; MAX_HEAPS], m: usize, control: &Control) -> Result<Self> {
        let (cells, words) = (sides.iter().product(), words_in_set(&sides));
        let mut values = Vec::new();
        control.reserve(&mut values, cells, 0, WHAT)?;
        // In words of a ring, how far back the position with one counter less is.
        let back: [usize; MAX_HEAPS] = std::array::from_fn(|axis| words * sides[..axis].iter().product::<usize>());
        let used: Vec<usize> = (0..MAX_HEAPS).filter(|&axis| sides[axis] > 1).collect();
        let (mut rings, mut chosen, mut bytes) = (Vec::new(), Combination::first(m, used.len()), allocated(&values));
        loop {
            let mut ring = Ring { axes: chosen.of(&used).collect(), words: Vec::new(), at: 0 };
            let len = back[ring.axes[m - 1]] + words;
            control.reserve(&mut ring.words, len, bytes, WHAT)?;
            ring.words.resize(len, 0);
            bytes += allocated(&ring.words);
            rings.push(ring);
            if !chosen.advance() {
                break;
            }
        }

        let (mut heaps, mut options) = ([0; MAX_HEAPS], vec![0; words]);
        for cell in 0..cells {
            control.set_progress(cell as u64, Some(cells as u64));
            control.tick((rings.len() * m * (8 + words)) as u64)?;
            options.fill(0);
            for Ring { axes, words: sets, at } in &mut rings {
                sets[*at..][..words].fill(0);
                for &axis in axes.iter().filter(|&&axis| heaps[axis] > 0) {
                    let from = if *at >= back[axis] { *at - back[axis] } else { *at + sets.len() - back[axis] };
                    let [set, earlier] =
                        sets.get_disjoint_mut([*at..*at + words, from..from + words]).expect("they differ");
                    for ((set, options), earlier) in set.iter_mut().zip(&mut options).zip(earlier) {
                        *set |= *earlier;
                        *options |= *earlier;
                    }
                }
            }
            let value = least_missing(options.iter().copied()) as usize;
            values.push(value as u32);
            for Ring { words: sets, at, .. } in &mut rings {
                sets[*at + value / 64] |= 1 << (value % 64);
                *at = if *at + words == sets.len() { 0 } else { *at + words };
            }
            for (heap, side) in heaps.iter_mut().zip(sides) {
                *heap = if *heap + 1 == side { 0 } else { *heap + 1 };
                if *heap > 0 {
                    break;
                }
            }
        }
        Ok(Self { sides, values })
    }
}
