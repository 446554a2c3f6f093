//! Gathers the options of one cell of a dense array, a line of cells at a time.
//!
//! Many positions share the start of a line, as all those in a row of Nim do. The tally of the longest such start is kept,
//! so a cell costs its number of lines, and not of options.

use foldhash::HashMap;

use super::tally::Tally;
use crate::run::{CountedMap, allocated};

/// A cell holds its value plus this. Anything less says that it has none.
pub(super) const FIRST_VALUE: u32 = 3;
/// A shorter line is quicker to read than to look up.
const SHORTEST_KEPT: usize = 6;

/// Cells of a table in a straight line.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub start: usize,
    pub stride: isize,
    pub count: usize,
    /// Whether other positions are likely to have a line with this start and stride.
    pub is_shared: bool,
    /// Whether it counts only if an earlier line has a move.
    pub needs_move: bool,
}

impl Line {
    #[inline]
    pub fn cell(self, index: usize) -> usize {
        self.start.wrapping_add_signed(self.stride * index as isize)
    }

    /// Adds the cells from `first` on to a tally, and returns the index of the first that has no value, or else `count`.
    #[inline(always)]
    fn read<T: Tally>(self, first: usize, cells: &[T::Cell], tally: &mut T) -> usize {
        for index in first..self.count {
            if tally.is_settled() {
                break;
            }
            let Some(value) = cells[self.cell(index)].into().checked_sub(FIRST_VALUE) else { return index };
            tally.add(self.cell(index), value);
        }
        self.count
    }
}

/// What is known of the start of a line.
struct Start<T> {
    line: (usize, isize),
    read: usize,
    tally: T,
}

pub(super) struct Gathering<T> {
    pub tally: T,
    pub has_move: bool,
    steps: u64,
    empty: T,
    starts: Vec<Start<T>>,
    places: HashMap<(usize, isize), usize>,
    /// The memory is checked again once this many more cells have been read.
    steps_to_check: u64,
}

impl<T: Tally> Gathering<T> {
    pub fn new(empty: T) -> Self {
        Self {
            tally: empty.clone(),
            has_move: false,
            steps: 0,
            empty,
            starts: Vec::new(),
            places: HashMap::default(),
            steps_to_check: 0,
        }
    }

    #[inline]
    pub fn begin(&mut self) {
        self.tally.clear();
        self.has_move = false;
    }

    /// Adds a line of options, apart from the position's `own` cell, or returns its rest from a cell that has no value.
    ///
    /// `hint` is where the start of the last such line is kept. This one's is often there, or next to it.
    #[inline(always)]
    pub fn add(&mut self, line: Line, hint: &mut usize, own: usize, cells: &[T::Cell]) -> Result<(), Line> {
        if line.needs_move && !self.has_move {
            return Ok(());
        }
        self.has_move |= line.count > 1 || line.start != own;
        let mut done = 0;
        if line.is_shared && line.count >= SHORTEST_KEPT {
            let key = (line.start, line.stride);
            let is_at = |place: &usize| self.starts.get(*place).is_some_and(|start| start.line == key);
            *hint = [*hint, *hint + 1].into_iter().find(is_at).unwrap_or_else(|| self.place_of(key));
            let start = &mut self.starts[*hint];
            if start.read <= line.count {
                done = line.read(start.read, cells, &mut start.tally);
                self.steps += (done - std::mem::replace(&mut start.read, done)) as u64;
                self.tally.merge(&start.tally);
            }
        }
        self.steps += 16 + (line.count - done) as u64;
        while done < line.count {
            done = line.read(done, cells, &mut self.tally);
            if done < line.count && line.cell(done) != own {
                return Err(Line { start: line.cell(done), count: line.count - done, ..line });
            }
            done += 1;
        }
        Ok(())
    }

    fn place_of(&mut self, line: (usize, isize)) -> usize {
        *self.places.entry(line).or_insert_with(|| {
            self.starts.push(Start { line, read: 0, tally: self.empty.clone() });
            self.starts.len() - 1
        })
    }

    /// Without what the tallies own.
    pub fn bytes(&self) -> usize {
        allocated(&self.starts) + self.places.bytes()
    }

    pub fn forget(&mut self) {
        (self.starts, self.places) = Default::default();
    }

    /// Returns the steps since the last call. Now and then, it forgets the starts if they take more than `most_bytes`.
    #[inline]
    pub fn take_steps(&mut self, most_bytes: impl FnOnce() -> usize) -> u64 {
        self.steps_to_check = self.steps_to_check.saturating_sub(self.steps);
        if self.steps_to_check == 0 {
            if self.bytes() + self.starts.iter().map(|start| start.tally.owned_bytes()).sum::<usize>() > most_bytes() {
                self.forget();
            }
            self.steps_to_check = 16 * (1024 + self.starts.len() as u64 / 2);
        }
        std::mem::take(&mut self.steps)
    }
}
