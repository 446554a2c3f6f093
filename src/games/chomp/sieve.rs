//! The P-positions of Chomp within one shape, found without the values of the others.
//!
//! The *tail* of a position is all its rows but the first. A tail has at most one first row that makes a P-position, as a
//! longer one can move to it. That row is the shortest that no option of the tail has, unless a cut through the first row
//! and the tail leaves a P-position: then the tail is *dead*, and has none.
//!
//! Tails are taken in lexicographic order. For each of their rows, the sieve keeps a set of first rows for every way to
//! fill the rows below: those of the tails that a cut in that row leaves. When the row grows by a square, each set gains
//! one member. So a tail costs a step for each row, and not one for each square.

use super::shape::{Shape, check_steps};
use crate::game::{CacheInfo, Play};
use crate::run::{Control, Footprint, Result, allocated};

const WHAT: &str = "the P-positions of Chomp";

#[derive(Default)]
pub(super) struct Sieve {
    pub shape: Shape,
    /// Each P-position as the place of its tail, times one more than the width, plus its first row. They are in order.
    found: Vec<u64>,
}

impl Footprint for Sieve {
    fn cache_info(&self) -> CacheInfo {
        CacheInfo::new(self.found.len(), allocated(&self.found))
    }
}

impl Sieve {
    /// Of a position within the shape, in the poisoned game.
    pub fn is_p(&self, rows: &[u32]) -> bool {
        self.found.binary_search(&number(&self.shape, self.shape.place_from(1, rows), rows[0] as usize)).is_ok()
    }

    /// Takes in a board that is not within the shape.
    pub fn grow(&mut self, rows: &[u32], play: Play, control: &Control) -> Result<()> {
        let plan = |rows: Vec<u32>| {
            let steps_per_tail = rows.len() as u128 * (4 + u128::from(rows[0]) / 256);
            // There are more tails than they have squares.
            check_steps(steps_per_tail * u128::from(super::shape::squares(&rows[1..])), &rows, control)?;
            let shape = Shape::new(rows, control)?;
            let tails = shape.count_from(1) as u128;
            let fits_a_word = tails * (u128::from(shape.rows[0]) + 1) < u64::MAX.into();
            check_steps(if fits_a_word { tails * steps_per_tail } else { u128::MAX }, &shape.rows, control)
                .map(|()| shape)
        };
        let fill = |shape: Shape| Ok(Self { found: Sifting::new(&shape, control)?.run(play, control)?, shape });
        *self = self.shape.outgrow(rows, 1, plan, fill)?;
        Ok(())
    }
}

fn number(shape: &Shape, tail: usize, first_row: usize) -> u64 {
    tail as u64 * (u64::from(shape.rows[0]) + 1) + first_row as u64
}

struct Sifting<'a> {
    shape: &'a Shape,
    /// The current tail, after a first row of the full width.
    rows: Vec<u32>,
    /// The words of a set of first rows.
    words: usize,
    /// The sets of every row, one after another.
    sets: Vec<u64>,
    /// For each row of the tail, where its sets start, and where the one for the current tail does.
    starts: Vec<usize>,
    current: Vec<usize>,
    /// A bit for each tail.
    dead: Vec<u64>,
}

impl<'a> Sifting<'a> {
    fn new(shape: &'a Shape, control: &Control) -> Result<Self> {
        let (height, words) = (shape.rows.len(), shape.rows[0] as usize / 64 + 1);
        let (mut starts, mut end) = (vec![0], 0usize);
        for row in 1..height {
            starts.push(end);
            end = end.saturating_add(shape.count_from(row + 1).saturating_mul(words));
        }
        let (mut sets, mut dead, mut rows) = (Vec::new(), Vec::new(), vec![0; height]);
        control.reserve(&mut sets, end, 0, WHAT)?;
        control.reserve(&mut dead, shape.count_from(1) / 64 + 1, allocated(&sets), WHAT)?;
        sets.resize(end, 0);
        dead.resize(shape.count_from(1) / 64 + 1, 0);
        rows[0] = shape.rows[0];
        Ok(Self { shape, rows, words, sets, current: starts.clone(), starts, dead })
    }

    fn run(mut self, play: Play, control: &Control) -> Result<Vec<u64>> {
        let (mut found, tails) = (Vec::new(), self.shape.count_from(1));
        for tail in 0..tails {
            let (is_dead, second_row) =
                (self.dead[tail / 64] >> (tail % 64) & 1 == 1, self.rows.get(1).map_or(0, |&row| row as usize));
            // The corner alone has no move, which in misère play wins.
            let shortest = if tail == 0 { 1 + usize::from(play == Play::Misere) } else { second_row };
            let first_row = if is_dead { None } else { self.first_free(shortest) };
            if let Some(first_row) = first_row {
                if found.len() == found.capacity() {
                    control.reserve(&mut found, 1, allocated(&self.sets) + allocated(&self.dead), WHAT)?;
                }
                found.push(number(self.shape, tail, first_row));
            }
            if is_dead || first_row == Some(second_row) {
                raised(self.shape, &self.rows, 1, second_row)
                    .for_each(|step| self.dead[(tail + step) / 64] |= 1 << ((tail + step) % 64));
            }
            self.pass_on(first_row);
            self.advance();
            if tail % 256 == 0 {
                control.set_progress(tail as u64, Some(tails as u64));
                control.tick(256 * (self.rows.len() * (2 + self.words)) as u64)?;
            }
        }
        Ok(found)
    }

    /// The shortest first row from `shortest` on that no option of the tail has, if it is within the shape.
    #[inline]
    fn first_free(&self, shortest: usize) -> Option<usize> {
        let mut too_short = !(u64::MAX << (shortest % 64));
        for word in shortest / 64..self.words {
            let taken = self.current[1..].iter().fold(too_short, |taken, &set| taken | self.sets[set + word]);
            if taken != u64::MAX {
                return Some(64 * word + taken.trailing_ones() as usize).filter(|&free| free <= self.rows[0] as usize);
            }
            too_short = 0;
        }
        None
    }

    /// Makes the tail an option of those that have one more square in some row, and maybe in those below it.
    #[inline]
    fn pass_on(&mut self, first_row: Option<usize>) {
        for row in 1..self.rows.len() {
            let (set, length) = (self.current[row], self.rows[row]);
            if length < self.rows[row - 1].min(self.shape.rows[row]) {
                if let Some(first_row) = first_row {
                    self.sets[set + first_row / 64] |= 1 << (first_row % 64);
                }
                for step in raised(self.shape, &self.rows, row + 1, length as usize) {
                    match self.words {
                        1 => self.sets[set + step] = self.sets[set],
                        words => self.sets.copy_within(set..set + words, set + step * words),
                    }
                }
            }
        }
    }

    /// Goes to the next tail: the last row that can grow does, and those below it are emptied.
    #[inline]
    fn advance(&mut self) {
        let can_grow = |&row: &usize| self.rows[row] < self.rows[row - 1].min(self.shape.rows[row]);
        let Some(grown) = (1..self.rows.len()).rfind(can_grow) else { return };
        self.rows[grown] += 1;
        self.current[1..grown].iter_mut().for_each(|set| *set += self.words);
        self.current[grown] = self.starts[grown];
        for row in grown + 1..self.rows.len() {
            (self.rows[row], self.current[row]) = (0, self.starts[row]);
            self.sets[self.starts[row]..][..self.words].fill(0);
        }
    }
}

/// How many places later a position comes if one, two or more rows from `first` on grow from `length` by a square.
#[inline]
fn raised<'a>(shape: &'a Shape, rows: &'a [u32], first: usize, length: usize) -> impl Iterator<Item = usize> + 'a {
    let level = (first..rows.len()).take_while(move |&row| rows[row] as usize == length && rows[row] < shape.rows[row]);
    level.scan(0, move |step, row| {
        *step += shape.before[row][length + 1] - shape.before[row][length];
        Some(*step)
    })
}
