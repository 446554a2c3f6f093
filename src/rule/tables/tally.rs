//! What a position needs to know of its options, for each kind of table.

use smallvec::SmallVec;

use super::Cells;
use crate::game::Play;

/// It starts with no options, and does not mind meeting one twice.
pub(super) trait Tally: Clone + Send + 'static {
    /// What a table stores a value in.
    type Cell: bytemuck::Pod + Into<u32> + TryFrom<u32> + Send;

    fn clear(&mut self);
    /// Takes in the option in this cell.
    fn add(&mut self, cell: usize, value: u32);
    fn merge(&mut self, other: &Self);
    /// The value of a position that has these options, or has none.
    fn value(&self, has_move: bool) -> u32;

    /// A table of these values, which are -1 outside the domain.
    fn table(values: impl Iterator<Item = i32>) -> Cells {
        Cells::Numbers(values.collect())
    }

    /// Whether no further option can change the value.
    fn is_settled(&self) -> bool {
        false
    }

    fn owned_bytes(&self) -> usize {
        0
    }
}

/// For Grundy values: a set. It has all that are below word `full`, and the bits of `words` from there on.
#[derive(Clone)]
pub(super) struct Mex {
    play: Play,
    full: usize,
    words: SmallVec<[u64; 2]>,
}

impl Mex {
    pub fn new(play: Play) -> Self {
        Self { play, full: 0, words: SmallVec::from_buf([0, 0]) }
    }

    #[inline(always)]
    fn drop_full_words(&mut self) {
        if self.words[0] == u64::MAX {
            self.skip_to(self.full + self.words.iter().take_while(|&&word| word == u64::MAX).count());
        }
    }

    /// There is always a first word.
    fn skip_to(&mut self, full: usize) {
        self.words.drain(..(full - self.full).min(self.words.len()));
        self.words.resize(self.words.len().max(1), 0);
        self.full = full;
    }
}

impl Tally for Mex {
    type Cell = u32;

    #[inline(always)]
    fn clear(&mut self) {
        self.full = 0;
        self.words.truncate(1);
        self.words[0] = 0;
    }

    #[inline(always)]
    fn add(&mut self, _: usize, value: u32) {
        let Some(index) = (value as usize / 64).checked_sub(self.full) else { return };
        if index >= self.words.len() {
            self.words.resize(index + 1, 0);
        }
        self.words[index] |= 1 << (value % 64);
        self.drop_full_words();
    }

    #[inline(always)]
    fn merge(&mut self, other: &Self) {
        if other.full > self.full {
            self.skip_to(other.full);
        }
        let theirs = other.words.get(self.full - other.full..).unwrap_or_default();
        if theirs.len() > self.words.len() {
            self.words.resize(theirs.len(), 0);
        }
        self.words.iter_mut().zip(theirs).for_each(|(word, theirs)| *word |= theirs);
        self.drop_full_words();
    }

    #[inline(always)]
    fn value(&self, has_move: bool) -> u32 {
        if has_move {
            64 * self.full as u32 + self.words[0].trailing_ones()
        } else {
            (self.play == Play::Misere).into()
        }
    }

    fn owned_bytes(&self) -> usize {
        8 * self.words.capacity()
    }
}

/// For outcomes, as 0 for P and 1 for N: the cells of the options that are P, until they are more than can be blocked.
#[derive(Clone)]
pub(super) struct Winners {
    play: Play,
    blocked: usize,
    cells: SmallVec<[usize; 2]>,
}

impl Winners {
    pub fn new(play: Play, blocked: usize) -> Self {
        Self { play, blocked, cells: SmallVec::new() }
    }
}

impl Tally for Winners {
    type Cell = u8;

    fn table(values: impl Iterator<Item = i32>) -> Cells {
        Cells::IsP(values.map(|value| value == 0).collect())
    }

    fn clear(&mut self) {
        self.cells.clear();
    }

    #[inline(always)]
    fn add(&mut self, cell: usize, value: u32) {
        if value == 0
            && let Err(place) = self.cells.binary_search(&cell)
        {
            self.cells.insert(place, cell);
        }
    }

    #[inline(always)]
    fn merge(&mut self, other: &Self) {
        other.cells.iter().for_each(|&cell| self.add(cell, 0));
    }

    fn value(&self, has_move: bool) -> u32 {
        if has_move { self.is_settled() } else { self.play == Play::Misere }.into()
    }

    #[inline(always)]
    fn is_settled(&self) -> bool {
        self.cells.len() > self.blocked
    }

    fn owned_bytes(&self) -> usize {
        8 * self.cells.capacity()
    }
}

/// For remoteness, which is even at the P-positions of normal play and odd at those of misère play.
#[derive(Clone)]
pub(super) struct Lengths {
    parity_of_p: u32,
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

    #[inline(always)]
    fn add(&mut self, _: usize, value: u32) {
        self.shortest_win = self.shortest_win.min(if value % 2 == self.parity_of_p { value } else { u32::MAX });
        self.longest = self.longest.max(value);
    }

    fn merge(&mut self, other: &Self) {
        (self.shortest_win, self.longest) =
            (self.shortest_win.min(other.shortest_win), self.longest.max(other.longest));
    }

    fn value(&self, has_move: bool) -> u32 {
        if has_move { 1 + self.shortest_win.min(self.longest) } else { 0 }
    }
}
