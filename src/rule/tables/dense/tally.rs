//! What a position needs to know of its options, for each kind of table.

use smallvec::SmallVec;

use crate::game::Play;
use crate::rule::tables::Cells;

pub(super) const LARGE: u32 = 63;

/// It starts with no options, and does not mind meeting one twice.
pub(super) trait Tally: Clone + Send + 'static {
    /// What a table stores a value in.
    type Cell: bytemuck::Pod + Ord + Into<u32> + TryFrom<u32> + Send;

    /// As bits, the values of an option that makes the others needless.
    const SETTLING: u64 = 0;

    fn clear(&mut self);
    fn is_empty(&self) -> bool;
    /// Takes in the option in this cell.
    fn add(&mut self, cell: usize, value: u32);
    fn merge(&mut self, other: &Self);
    /// Takes in options that have the values in a bit set, unless it [counts cells](Self::counts_cells).
    fn merge_set(&mut self, values: &[u64]);
    /// The value of a position that has these options.
    fn value(&self) -> u32;

    /// Whether a word of [`as_word`](Self::as_word) gives its value, where that is below [`LARGE`].
    fn fits_word(&self) -> bool;

    /// A bit for each value of its options, with one for all from [`LARGE`] up.
    fn as_word(&self) -> u64;

    /// The value of a position that has such a word, which is not 0.
    #[inline(always)]
    fn of_word(values: u64) -> u32 {
        values.trailing_ones()
    }

    /// A table of these values, which are -1 outside the domain.
    fn table(values: impl Iterator<Item = i32>) -> Cells {
        Cells::Numbers(values.collect())
    }

    /// Whether no further option can change the value.
    fn is_settled(&self) -> bool {
        false
    }

    /// Whether it matters how many different cells have a value.
    fn counts_cells(&self) -> bool {
        false
    }

    fn owned_bytes(&self) -> usize {
        0
    }
}

/// For Grundy values: a set. Those below 64 are in `low`. It has all of the next `full` words, and then those of `high`.
#[derive(Clone)]
pub(super) struct Mex {
    low: u64,
    full: u32,
    play: Play,
    /// Never empty once `full` is not 0.
    high: Vec<u64>,
}

impl Mex {
    pub fn new(play: Play) -> Self {
        Self { low: 0, full: 0, play, high: Vec::new() }
    }

    #[inline]
    fn add_large(&mut self, value: u32) {
        let Some(index) = (value / 64 - 1).checked_sub(self.full).map(|index| index as usize) else { return };
        if index >= self.high.len() {
            self.high.resize(index + 1, 0);
        }
        self.high[index] |= 1 << (value % 64);
        if self.high[0] == u64::MAX {
            self.skip_to(self.full + leading_full(&self.high));
        }
    }

    #[inline(never)]
    fn skip_to(&mut self, full: u32) {
        self.high.drain(..((full - self.full) as usize).min(self.high.len()));
        self.high.resize(self.high.len().max(1), 0);
        self.full = full;
    }

    fn merge_large(&mut self, full: u32, high: &[u64]) {
        if full > self.full {
            self.skip_to(full);
        }
        let theirs = high.get((self.full - full) as usize..).unwrap_or_default();
        let shared = theirs.len().min(self.high.len());
        self.high.iter_mut().zip(theirs).for_each(|(word, theirs)| *word |= theirs);
        // They are too few to repay a call.
        theirs[shared..].iter().for_each(|&word| self.high.push(word));
    }
}

fn leading_full(words: &[u64]) -> u32 {
    words.iter().take_while(|&&word| word == u64::MAX).count() as u32
}

impl Tally for Mex {
    type Cell = u32;

    #[inline(always)]
    fn clear(&mut self) {
        (self.low, self.full) = (0, 0);
        self.high.clear();
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.low == 0 && self.high.is_empty()
    }

    #[inline(always)]
    fn add(&mut self, _: usize, value: u32) {
        if value < 64 { self.low |= 1 << value } else { self.add_large(value) }
    }

    #[inline(always)]
    fn merge(&mut self, other: &Self) {
        self.low |= other.low;
        if !other.high.is_empty() {
            self.merge_large(other.full, &other.high);
        }
    }

    #[inline]
    fn merge_set(&mut self, values: &[u64]) {
        let Some((low, high)) = values.split_first() else { return };
        self.low |= low;
        if !high.is_empty() {
            self.merge_large(0, high);
        }
    }

    #[inline(always)]
    fn value(&self) -> u32 {
        match self.low {
            0 => (self.play == Play::Misere && self.high.is_empty()).into(),
            u64::MAX => {
                let full = leading_full(&self.high);
                64 * (1 + self.full + full) + self.high.get(full as usize).map_or(0, |word| word.trailing_ones())
            }
            low => low.trailing_ones(),
        }
    }

    fn fits_word(&self) -> bool {
        true
    }

    #[inline(always)]
    fn as_word(&self) -> u64 {
        self.low | u64::from(!self.high.is_empty()) << LARGE
    }

    fn owned_bytes(&self) -> usize {
        8 * self.high.capacity()
    }
}

/// For outcomes, as 0 for P and 1 for N: the options that are P, until they are more than can be blocked.
#[derive(Clone)]
pub(super) struct Winners {
    play: Play,
    /// A bit for each of the two outcomes.
    seen: u8,
    blocked: usize,
    /// Only where some can be blocked.
    cells: SmallVec<[usize; 2]>,
}

impl Winners {
    pub fn new(play: Play, blocked: usize) -> Self {
        Self { play, seen: 0, blocked, cells: SmallVec::new() }
    }

    fn count(&mut self, cell: usize) {
        if let Err(place) = self.cells.binary_search(&cell) {
            self.cells.insert(place, cell);
        }
    }
}

impl Tally for Winners {
    type Cell = u8;
    const SETTLING: u64 = 1;

    fn fits_word(&self) -> bool {
        !self.counts_cells()
    }

    #[inline(always)]
    fn as_word(&self) -> u64 {
        self.seen.into()
    }

    #[inline(always)]
    fn of_word(values: u64) -> u32 {
        (values & 1) as u32
    }

    fn table(values: impl Iterator<Item = i32>) -> Cells {
        Cells::IsP(values.map(|value| value == 0).collect())
    }

    #[inline(always)]
    fn clear(&mut self) {
        self.seen = 0;
        if self.counts_cells() {
            self.cells.clear();
        }
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.seen == 0
    }

    #[inline(always)]
    fn add(&mut self, cell: usize, value: u32) {
        self.seen |= 1 << value;
        if self.counts_cells() && value == 0 {
            self.count(cell);
        }
    }

    #[inline(always)]
    fn merge(&mut self, other: &Self) {
        self.seen |= other.seen;
        if self.counts_cells() {
            other.cells.iter().for_each(|&cell| self.count(cell));
        }
    }

    #[inline(always)]
    fn merge_set(&mut self, values: &[u64]) {
        self.seen |= values.first().map_or(0, |&low| low as u8);
    }

    #[inline(always)]
    fn value(&self) -> u32 {
        if self.is_empty() { self.play == Play::Misere } else { self.is_settled() }.into()
    }

    #[inline(always)]
    fn is_settled(&self) -> bool {
        if self.counts_cells() { self.cells.len() > self.blocked } else { self.seen & 1 == 1 }
    }

    #[inline(always)]
    fn counts_cells(&self) -> bool {
        self.blocked > 0
    }

    fn owned_bytes(&self) -> usize {
        8 * self.cells.capacity()
    }
}

/// For remoteness, which is even at the P-positions of normal play and odd at those of misère play.
#[derive(Clone)]
pub(super) struct Lengths {
    parity_of_p: u32,
    /// With the move to the option. The longest is 0 if there is none.
    shortest_win: u32,
    longest: u32,
}

impl Lengths {
    pub fn new(play: Play) -> Self {
        Self { parity_of_p: (play == Play::Misere).into(), shortest_win: u32::MAX, longest: 0 }
    }
}

impl Tally for Lengths {
    type Cell = u32;

    fn clear(&mut self) {
        (self.shortest_win, self.longest) = (u32::MAX, 0);
    }

    fn fits_word(&self) -> bool {
        false
    }

    fn as_word(&self) -> u64 {
        0
    }

    fn is_empty(&self) -> bool {
        self.longest == 0
    }

    #[inline(always)]
    fn add(&mut self, _: usize, value: u32) {
        self.shortest_win = self.shortest_win.min(if value % 2 == self.parity_of_p { value + 1 } else { u32::MAX });
        self.longest = self.longest.max(value + 1);
    }

    fn merge(&mut self, other: &Self) {
        (self.shortest_win, self.longest) =
            (self.shortest_win.min(other.shortest_win), self.longest.max(other.longest));
    }

    fn merge_set(&mut self, values: &[u64]) {
        let wins = (u64::MAX / 3) << self.parity_of_p;
        if let Some(index) = values.iter().position(|word| word & wins != 0) {
            self.add(0, 64 * index as u32 + (values[index] & wins).trailing_zeros());
        }
        if let Some(index) = values.iter().rposition(|&word| word != 0) {
            self.add(0, 64 * index as u32 + values[index].ilog2());
        }
    }

    fn value(&self) -> u32 {
        self.shortest_win.min(self.longest)
    }
}
