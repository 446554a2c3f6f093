//! The values of every Chomp position within one shape.

use super::shape::{Shape, check_steps, squares};
use crate::game::{CacheInfo, Play};
use crate::run::{Control, Footprint, Result, allocated};
use crate::vector::Cell;

const WHAT: &str = "the table of Chomp";

#[derive(Default)]
pub(super) struct ChompTable {
    pub shape: Shape,
    /// Bytes serve while the board has fewer than 256 squares, as no value passes their number.
    narrow: Vec<u8>,
    wide: Vec<u32>,
}

impl Footprint for ChompTable {
    fn cache_info(&self) -> CacheInfo {
        CacheInfo::new(self.narrow.len() + self.wide.len(), allocated(&self.narrow) + allocated(&self.wide))
    }
}

impl ChompTable {
    /// The value of a position that is not empty, in the poisoned game.
    pub fn value(&mut self, rows: &[u32], play: Play, control: &Control) -> Result<u64> {
        if !self.shape.holds(rows) {
            *self = self.shape.outgrow(
                rows,
                0,
                |rows| Self::plan(rows, control),
                |shape| Self::new(shape, play, control),
            )?;
        }
        let place = self.shape.place_from(0, rows);
        Ok(self.narrow.get(place).map_or_else(|| self.wide[place].into(), |&value| value.into()))
    }

    /// Counts the positions within a shape, unless they are too many. Each takes a step for each square.
    fn plan(rows: Vec<u32>, control: &Control) -> Result<Shape> {
        // There are more positions than squares.
        let squares = u128::from(squares(&rows));
        check_steps(squares * squares, &rows, control)?;
        let shape = Shape::new(rows, control)?;
        check_steps(shape.count_from(0) as u128 * squares, &shape.rows, control).map(|()| shape)
    }

    fn new(shape: Shape, play: Play, control: &Control) -> Result<Self> {
        let mut table = Self { shape, ..Self::default() };
        match squares(&table.shape.rows) {
            ..256 => table.narrow = table.fill(play, Bits::new(table.shape.rows.len()), control)?,
            squares => table.wide = table.fill(play, Flags(vec![0; squares as usize + 2]), control)?,
        }
        Ok(table)
    }

    fn fill<C: Cell>(&self, play: Play, mut mex: impl Mex<C>, control: &Control) -> Result<Vec<C>> {
        let (shape, len) = (&self.shape.rows[..], self.shape.count_from(0));
        let (height, width) = (shape.len(), shape[0] as usize);
        let mut values = Vec::new();
        control.reserve(&mut values, len, 0, WHAT)?;
        let narrow = |value: usize| C::try_from(value as u32).ok().expect("the cells hold the number of squares");
        // The empty board is no option, and the corner alone has none. The first gets a value that no mex reaches.
        values.extend([narrow(squares(shape) as usize), narrow((play == Play::Misere).into())]);
        let (mut rows, mut heights) = (vec![0; height], vec![0; width]);
        (rows[0], heights[0]) = (1, 1);
        // By column, then row: what cutting that row to that column takes from the place.
        let starts: Vec<usize> = std::iter::once(0)
            .chain((0..width).scan(0, |end, column| {
                *end += shape.partition_point(|&length| length as usize > column);
                Some(*end)
            }))
            .collect();
        let mut drops = vec![0; starts[width]];
        drops[0] = 1;
        while let Some(row) =
            (0..height).rfind(|&row| rows[row] < shape[row] as usize && (row == 0 || rows[row] < rows[row - 1]))
        {
            rows[row] += 1;
            let first_emptied = rows.get(row + 1).copied().unwrap_or(0);
            rows[row + 1..].fill(0);
            heights[..first_emptied.max(rows[row])].fill(row + 1);
            let before = &self.shape.before[row];
            (0..rows[row]).for_each(|column| drops[starts[column] + row] = before[rows[row]] - before[column]);

            let known = values.as_slice();
            let column = |column: usize| {
                let mut place = known.len();
                drops[starts[column]..][..heights[column]].iter().rev().map(move |drop| {
                    place -= drop;
                    known[place]
                })
            };
            let value = mex.of(column, rows[0], row, rows[row]);
            values.push(narrow(value));
            control.set_progress(values.len() as u64, Some(len as u64));
            control.tick((rows[0] * (row + 1) + height) as u64)?;
        }
        Ok(values)
    }
}

/// Finds the value of each position in turn.
trait Mex<C> {
    /// `column` gives the values of the options in one of the `columns`. The last row is `row`, with `length` squares.
    fn of<I: Iterator<Item = C>>(
        &mut self,
        column: impl Fn(usize) -> I,
        columns: usize,
        row: usize,
        length: usize,
    ) -> usize;
}

/// For values below 256: a set is a few registers, so marking one takes no store.
struct Bits {
    singletons: Box<[[u64; 4]; 256]>,
    /// By row, the values in the columns that reached it when it was last the last row.
    full_columns: Vec<[u64; 4]>,
}

impl Bits {
    fn new(rows: usize) -> Self {
        let singleton = |value: usize| std::array::from_fn(|word| u64::from(value / 64 == word) << (value % 64));
        Self { singletons: Box::new(std::array::from_fn(singleton)), full_columns: vec![[0; 4]; rows] }
    }
}

impl Mex<u8> for Bits {
    #[inline(always)]
    fn of<I: Iterator<Item = u8>>(
        &mut self,
        column: impl Fn(usize) -> I,
        columns: usize,
        row: usize,
        length: usize,
    ) -> usize {
        let add = |set: [u64; 4], at: usize| {
            column(at).fold(set, |set, value| {
                std::array::from_fn(|word| set[word] | self.singletons[usize::from(value)][word])
            })
        };
        // A cut to the left of the newest square leaves what it left before that square came.
        let full = add(if length == 1 { [0; 4] } else { self.full_columns[row] }, length - 1);
        let seen = (length..columns).fold(full, add);
        self.full_columns[row] = full;
        let word = seen.iter().position(|&word| word != u64::MAX).expect("there are more bits than options");
        64 * word + seen[word].trailing_ones() as usize
    }
}

/// A byte for each value.
struct Flags(Vec<u8>);

impl Mex<u32> for Flags {
    fn of<I: Iterator<Item = u32>>(
        &mut self,
        column: impl Fn(usize) -> I,
        columns: usize,
        _: usize,
        _: usize,
    ) -> usize {
        (0..columns).flat_map(column).for_each(|value| self.0[value as usize] = 1);
        let value = memchr::memchr(0, &self.0).expect("there are more flags than options");
        self.0.fill(0);
        value
    }
}
