//! Grundy values of Wythoff's game, from bit sets of the values along each row, column and diagonal.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::is_fickle;
use crate::game::{CacheInfo, Play};
use crate::run::{Control, Error, Footprint, Limit, Result, allocated, brief};

const WHAT: &str = "the table of Wythoff's game";
/// Words that are tested together.
const LINE: usize = 4;
const LINE_BITS: usize = 64 * LINE;

type Line = [u64; LINE];

/// The values in each row, column and diagonal that is in use, as windows of lines that slide upwards together.
struct Sets {
    lines: Vec<Line>,
    /// Lines in a set: a power of two.
    width: usize,
    /// The first line that a value can still be in.
    floor: usize,
    /// By set, a line below which it has every value, from the floor up.
    full: Vec<usize>,
}

impl Sets {
    /// Moves the window up by one line.
    fn slide(&mut self) {
        let place = self.floor & (self.width - 1);
        self.lines.iter_mut().skip(place).step_by(self.width).for_each(|line| *line = [0; LINE]);
        self.floor += 1;
    }

    fn clear(&mut self, set: usize) {
        self.lines[set * self.width..][..self.width].fill([0; LINE]);
        self.full[set] = 0;
    }

    /// Adds to each of three sets the least value that is in none of them, and returns it.
    #[inline]
    fn add_mex(&mut self, sets: [usize; 3]) -> usize {
        let (mask, starts) = (self.width - 1, sets.map(|set| set * self.width));
        let mut line = sets.into_iter().fold(self.floor, |line, set| line.max(self.full[set]));
        let union = loop {
            let [a, b, c] = starts.map(|start| &self.lines[start + (line & mask)]);
            let union: Line = std::array::from_fn(|word| a[word] | b[word] | c[word]);
            if union != [u64::MAX; LINE] {
                break union;
            }
            line += 1;
        };
        let bit = crate::nimber::sums::least_missing(union) as usize;
        for (set, start) in sets.into_iter().zip(starts) {
            self.lines[start + (line & mask)][bit / 64] |= 1 << (bit % 64);
            if line == self.full[set].max(self.floor) {
                let mut lines = line..self.floor + self.width;
                self.full[set] =
                    lines.find(|line| self.lines[start + (line & mask)] != [u64::MAX; LINE]).unwrap_or(line);
            }
        }
        line * LINE_BITS + bit
    }
}

/// Calls `visit` with each `b` up to `larger`, and the values of (a, b) for `a` up to `b` and `smaller`.
///
/// The value of (a, b) lies between b - 2a and a + b (Landman). So the sets need only a window of that width, and
/// memory does not grow with `larger`.
fn sweep(smaller: usize, larger: usize, control: &Control, mut visit: impl FnMut(usize, &[u32])) -> Result<()> {
    if smaller + larger > u32::MAX as usize {
        return Err(Error::TooNarrow("a value of Wythoff's game may pass 32 bits, the widest stored".into()));
    }
    let (rows, span) = (smaller + 1, (3 * smaller + LINE_BITS).min(smaller + larger));
    let width = (span / LINE_BITS + 1).next_power_of_two();
    let (column, count) = (2 * rows, 2 * rows + 1);
    let mut sets = Sets { lines: Vec::new(), width, floor: 0, full: Vec::new() };
    control.reserve(&mut sets.lines, count * width, 0, WHAT)?;
    sets.lines.resize(count * width, [0; LINE]);
    sets.full.resize(count, 0);
    let mut values = Vec::new();
    for b in 0..=larger {
        control.set_progress(b as u64, Some(larger as u64 + 1));
        control.tick((b.min(smaller) as u64 + 1) * (32 + width as u64))?;
        if b.saturating_sub(2 * smaller) >= (sets.floor + 1) * LINE_BITS {
            sets.slide();
        }
        // Column b up to the diagonal is, by symmetry, the start of row b.
        let column = if b <= smaller { b } else { column };
        sets.clear(column);
        sets.clear(rows + b % rows);
        values.clear();
        values.extend((0..=b.min(smaller)).map(|a| sets.add_mex([a, column, rows + (b - a) % rows]) as u32));
        visit(b, &values);
    }
    Ok(())
}

/// The positions, in either order, with one heap below `rows` and the other below `columns`, which is no less.
fn pairs_up_to(rows: usize, columns: usize) -> u128 {
    rows as u128 * columns as u128 - rows as u128 * (rows as u128 - 1) / 2
}

/// The values of the positions up to some smaller and some larger heap.
#[derive(Default)]
pub(super) struct WythoffTable {
    /// Position (a, b), with a at most b, is at `b * rows + a`.
    values: Vec<u32>,
    rows: usize,
}

impl Footprint for WythoffTable {
    fn cache_info(&self) -> CacheInfo {
        CacheInfo::new(self.values.len(), allocated(&self.values))
    }
}

impl WythoffTable {
    pub fn get(&self, smaller: &BigUint, larger: &BigUint) -> Option<u64> {
        let smaller = smaller.to_usize().filter(|&smaller| smaller < self.rows)?;
        self.values.get(larger.to_usize()?.checked_mul(self.rows)?.checked_add(smaller)?).map(|&value| value.into())
    }

    /// Makes the table anew so that it has this position, and returns its value.
    pub fn extend(&mut self, smaller: &BigUint, larger: &BigUint, control: &Control) -> Result<u64> {
        let fits = |&(rows, columns): &(usize, usize)| pairs_up_to(rows, columns) <= control.limits.positions.into();
        let needed = (smaller + 1u32).to_u32().zip((larger + 1u32).to_u32());
        let Some((rows, columns)) = needed.map(|(rows, columns)| (rows as usize, columns as usize)).filter(fits) else {
            let reason = format!(
                "the value of ({}, {}) in Wythoff's game needs those of all positions below it. Only an outcome outside a sum needs none",
                brief(smaller),
                brief(larger)
            );
            return Err(control.exceeded(Limit::Positions, reason));
        };
        // With room to spare, so that a loop over positions does not make a table for each.
        let old_columns = self.values.len().checked_div(self.rows).unwrap_or(0);
        let grown = |old: usize, new: usize, share: usize| if new > old { new.max(old + old / share) } else { old };
        let roomy = [2, 16].map(|share| {
            let columns = grown(old_columns, columns, share);
            (grown(self.rows, rows, share).min(columns), columns)
        });
        let (rows, columns) = roomy.into_iter().find(fits).unwrap_or((rows, columns));

        let mut values = Vec::new();
        control.reserve(&mut values, rows * columns, 0, WHAT)?;
        sweep(rows - 1, columns - 1, control, |b, column| {
            values.extend_from_slice(column);
            values.resize((b + 1) * rows, 0);
        })?;
        *self = Self { values, rows };
        Ok(self.get(smaller, larger).expect("the table was made to have it"))
    }
}

/// The places of an axis, in order of their heaps.
fn by_heap(axis: &[u32]) -> Vec<(usize, usize)> {
    let mut places: Vec<_> = axis.iter().enumerate().map(|(place, &heap)| (heap as usize, place)).collect();
    places.sort_unstable();
    places
}

pub(super) fn fill_grid(rows: &[u32], columns: &[u32], out: &mut [u32], play: Play, control: &Control) -> Result<()> {
    if rows.len().checked_mul(columns.len()) != Some(out.len()) {
        return Err(Error::Position(format!("{} values cannot be {} by {}", out.len(), rows.len(), columns.len())));
    }
    let axes = [(by_heap(rows), columns.len()), (by_heap(columns), 1)];
    let [Some(&(last_row, _)), Some(&(last_column, _))] = axes.each_ref().map(|(places, _)| places.last()) else {
        return Ok(());
    };
    let (smaller, larger) = (last_row.min(last_column), last_row.max(last_column));
    // A grid names its own size, unless most of the work would be for pairs that are not in it.
    let swept = pairs_up_to(smaller + 1, larger + 1);
    if swept > u128::from(control.limits.positions).max(16 * out.len() as u128) {
        return Err(control.exceeded(Limit::Positions, format!("this table needs the values of {swept} positions")));
    }
    let mut done = [0, 0];
    sweep(smaller, larger, control, |b, values| {
        for (axis, (places, stride)) in axes.iter().enumerate() {
            let (others, other_stride) = &axes[1 - axis];
            while let Some((_, place)) = places.get(done[axis]).filter(|&&(heap, _)| heap == b) {
                for (a, other) in others.iter().take_while(|&&(a, _)| a <= b) {
                    let swaps = play == Play::Misere && is_fickle(*a as u64, b as u64);
                    out[place * stride + other * other_stride] = values[*a] ^ u32::from(swaps);
                }
                done[axis] += 1;
            }
        }
    })
}
