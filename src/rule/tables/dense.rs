//! Tables for any rule: each run of options is a strided loop over a dense array.
//!
//! A cell whose option is not yet known waits on a stack, and the box grows when an option lies outside it. So only what
//! play can reach is computed, in whatever order the rule needs.
//!
//! Where the runs of neighbouring positions differ by constant amounts, they are worked out once for a whole stretch.

use super::Cells;
use super::extent::{Extent, WHAT, zeros};
use super::gathering::{FIRST_VALUE, Gathering, Line};
use super::tally::{Lengths, Mex, Tally, Winners};
use crate::game::{CacheInfo, Play, Tabulation};
use crate::rule::language::number::{Fault, Number};
use crate::rule::moves::loops::{Anchor, Halt, Lister, Loops, Run, Stretch};
use crate::rule::program::{Program, Small};
use crate::run::{Control, Error, Limit, Result, allocated};

/// What a cell holds if it has no value.
const UNKNOWN: u32 = 0;
const WAITING: u32 = 1;
const OUTSIDE_DOMAIN: u32 = 2;

/// The fewest cells of a stretch that repay its preparation, and the most between two looks at the limits.
const STRETCH: (usize, usize) = (4, 4096);
/// The kept starts may take this many bytes, or as many as the cells.
const KEPT_BYTES: usize = 1 << 26;

/// One call's view of the rule.
pub(super) struct Job<'a> {
    pub program: &'a Program,
    pub small: &'a Small,
    pub control: &'a Control,
    /// The box may not grow past this.
    pub most_cells: usize,
}

/// Why a cell has no value yet.
enum Gap {
    /// The first cell of this line has none.
    Cell(Line),
    /// An option outside the box.
    Outside(Vec<i64>),
    /// Its numbers do not fit machine words, so no array will do.
    TooLarge,
    Error(Error),
}

impl From<Error> for Gap {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

struct Dense<T: Tally> {
    extent: Extent,
    cells: Vec<T::Cell>,
    solved: usize,
    options: Gathering<T>,
}

/// A line of options, and how it changes from one cell of a stretch to the next.
struct MovingLine {
    first: Line,
    start_gain: isize,
    count_gain: isize,
    hint: usize,
}

impl<T: Tally> Dense<T> {
    fn boxed(extent: Extent, empty: T, job: &Job<'_>) -> Result<Option<Box<dyn Lazy>>> {
        let Some(cells) = Self::allocate(&extent, 0, job)? else { return Ok(None) };
        Ok(Some(Box::new(Self { extent, cells, solved: 0, options: Gathering::new(empty) })))
    }

    fn allocate(extent: &Extent, beside: usize, job: &Job<'_>) -> Result<Option<Vec<T::Cell>>> {
        let len = extent.len;
        let fits = extent.len <= job.most_cells
            && job.control.claim(len as u128 * size_of::<T::Cell>() as u128 + beside as u128);
        fits.then(|| zeros(len, job.control)).transpose()
    }

    fn set(&mut self, cell: usize, content: u32) -> Result<(), Gap> {
        self.cells[cell] = content.try_into().ok().filter(|_| content <= i32::MAX as u32).ok_or(Gap::TooLarge)?;
        Ok(())
    }

    /// Shows `take` the lines of a position's options, until it returns false.
    #[inline]
    fn list(
        extent: &Extent,
        position: &[i64],
        lister: &mut Lister<'_, i64>,
        job: &Job<'_>,
        mut take: impl FnMut(Line) -> Result<bool, Gap>,
    ) -> Result<(), Gap> {
        lister.start_at(position);
        let mut goes_on = Ok(true);
        for case in &job.small.cases {
            let listed = case.list(lister, &mut |run: Run<'_, i64>| {
                goes_on = line_of(&run, extent, case).and_then(&mut take);
                if matches!(goes_on, Ok(true)) { Ok(()) } else { Err(Halt::Asked) }
            });
            match listed {
                Ok(()) => {}
                Err(Halt::Asked) => break,
                // Big integers decide these.
                Err(Halt::Fault(Fault::Overflow) | Halt::Unbounded(_)) => return Err(Gap::TooLarge),
                Err(halt) => return Err(job.program.error(halt, Some(case.clause), position).into()),
            }
        }
        goes_on.map(drop)
    }

    /// Gives a cell its value, if its options have theirs.
    fn settle(
        &mut self,
        cell: usize,
        position: &[i64],
        lister: &mut Lister<'_, i64>,
        job: &Job<'_>,
    ) -> Result<(), Gap> {
        self.tick(job)?;
        let Self { extent, cells, options, .. } = self;
        options.begin();
        Self::list(extent, position, lister, job, |line| {
            options.add(line, &mut 0, cell, cells).map(|()| !options.tally.is_settled()).map_err(Gap::Cell)
        })?;
        self.finish(cell)
    }

    /// Stores the value that the options which have been gathered give.
    #[inline(always)]
    fn finish(&mut self, cell: usize) -> Result<(), Gap> {
        self.solved += 1;
        self.set(cell, self.options.tally.value(self.options.has_move) + FIRST_VALUE)
    }

    #[inline]
    fn tick(&mut self, job: &Job<'_>) -> Result<()> {
        let most_bytes = || KEPT_BYTES.max(allocated(&self.cells)).min(job.control.limits.memory as usize / 8);
        job.control.tick(32 + self.options.take_steps(most_bytes))
    }

    /// Settles the cells of a line in order, as far as the rule is steady and their options have values. Returns how many.
    fn sweep(&mut self, cells: Line, lister: &mut Lister<'_, i64>, job: &Job<'_>) -> Result<usize> {
        let Some((count, mut lines)) = self.steady_lines(cells, lister, job) else { return Ok(0) };
        for index in 0..count {
            let cell = cells.cell(index);
            match self.cells[cell].into() {
                UNKNOWN => self.options.begin(),
                FIRST_VALUE.. => continue,
                _ => return Ok(index),
            }
            for MovingLine { first, start_gain, count_gain, hint } in &mut lines {
                let moved = |number: usize, gain: isize| number.wrapping_add_signed(gain * index as isize);
                let line =
                    Line { start: moved(first.start, *start_gain), count: moved(first.count, *count_gain), ..*first };
                if self.options.add(line, hint, cell, &self.cells).is_err() {
                    return Ok(index);
                }
            }
            if self.finish(cell).is_err() {
                return Ok(index);
            }
            if index % 16 == 0 {
                self.tick(job)?;
            }
        }
        Ok(count)
    }

    /// For how many of these cells the lines of options move steadily, and how. The two ends of the stretch show that.
    fn steady_lines(
        &self,
        cells: Line,
        lister: &mut Lister<'_, i64>,
        job: &Job<'_>,
    ) -> Option<(usize, Vec<MovingLine>)> {
        (job.small.can_be_steady && cells.count >= STRETCH.0).then_some(())?;
        let (mut first, mut step) = (vec![0; self.extent.sides.len()], vec![0; self.extent.sides.len()]);
        self.extent.locate(cells.start, &mut first);
        self.extent.locate(cells.cell(1), &mut step);
        step.iter_mut().zip(&first).for_each(|(step, first)| *step -= first);
        let mut stretch = Stretch { first: &first, step: &step, count: cells.count.min(STRETCH.1) };
        job.small.domain.as_ref().map_or(Some(true), |domain| stretch.keep_truth(domain))?.then_some(())?;
        job.small.cases.iter().try_for_each(|case| case.keep_steady(&mut stretch))?;
        let steps = (stretch.count >= STRETCH.0).then(|| stretch.count as isize - 1)?;
        let mut lines_at = |position: &[i64]| {
            let mut lines = Vec::new();
            let listed = Self::list(&self.extent, position, lister, job, |line| {
                lines.push(line);
                Ok(true)
            });
            listed.ok().map(|()| lines)
        };
        let (firsts, lasts) = (lines_at(&first)?, lines_at(&stretch.at(stretch.count - 1).collect::<Vec<_>>())?);
        let moving = |(first, last): (Line, Line)| MovingLine {
            // A line of one cell has no stride.
            first: Line { stride: if first.count > 1 { first.stride } else { last.stride }, ..first },
            start_gain: (last.start as isize - first.start as isize) / steps,
            count_gain: (last.count as isize - first.count as isize) / steps,
            hint: 0,
        };
        Some((stretch.count, firsts.into_iter().zip(lasts).map(moving).collect()))
    }

    /// Settles a cell after all that it waits for. No cell is left waiting, whatever the result.
    #[cold]
    fn search(&mut self, root: usize, lister: &mut Lister<'_, i64>, job: &Job<'_>) -> Result<(), Gap> {
        let (mut path, mut position) = (vec![root], vec![0; self.extent.sides.len()]);
        // Play may never end. A path that the box around the root could hold is no sign of that.
        self.extent.locate(root, &mut position);
        let longest = job.control.limits.positions.saturating_add(2 * Extent::around(&position).len as u64);
        let mut walk = || {
            while let Some(&cell) = path.last() {
                self.set(cell, WAITING)?;
                self.extent.locate(cell, &mut position);
                match self.settle(cell, &position, lister, job) {
                    Ok(()) => drop(path.pop()),
                    Err(Gap::Cell(line)) if self.sweep(line, lister, job)? > 0 => {}
                    Err(Gap::Cell(Line { start: option, .. })) if self.cells[option].into() == WAITING => {
                        return Err(self.cycle(&path, option, job).into());
                    }
                    Err(Gap::Cell(_)) if path.len() as u64 >= longest => {
                        let reason = format!("play can go on for more than {} moves", path.len());
                        return Err(job.control.exceeded(Limit::Positions, reason).into());
                    }
                    Err(Gap::Cell(Line { start: option, .. })) => {
                        job.control.reserve(&mut path, 1, allocated(&self.cells), WHAT)?;
                        path.push(option);
                    }
                    Err(gap) => return Err(gap),
                }
            }
            Ok(())
        };
        let result = walk();
        path.into_iter().try_for_each(|cell| self.set(cell, UNKNOWN)).and(result)
    }

    fn cycle(&self, path: &[usize], again: usize, job: &Job<'_>) -> Error {
        let mut position = vec![0; self.extent.sides.len()];
        let cells = path.iter().skip_while(|&&cell| cell != again);
        Error::Cycle(
            cells.map(|&cell| (self.extent.locate(cell, &mut position), job.program.name(&position)).1).collect(),
        )
    }

    /// Makes room for a position, unless the box would be too large.
    fn grow(&mut self, position: &[i64], job: &Job<'_>) -> Result<bool> {
        let (old, new) = (&self.extent, self.extent.grown(position));
        let Some(mut cells) = Self::allocate(&new, allocated(&self.cells), job)? else {
            return Ok(false);
        };
        old.copy((old, &self.cells), (&new, &mut cells), job.control)?;
        (self.extent, self.cells) = (new, cells);
        self.options.forget();
        Ok(true)
    }

    /// The value of a position in the domain and in the box, or `None` if it needs too large a box.
    #[inline]
    fn solve(&mut self, position: &[i64], lister: &mut Lister<'_, i64>, job: &Job<'_>) -> Result<Option<u32>> {
        loop {
            let cell = self.extent.index(position);
            if let Some(value) = self.cells[cell].into().checked_sub(FIRST_VALUE) {
                return Ok(Some(value));
            }
            let settled = match self.settle(cell, position, lister, job) {
                Err(Gap::Cell(_)) => self.search(cell, lister, job),
                settled => settled,
            };
            match settled {
                Ok(()) => return Ok(Some(self.cells[cell].into() - FIRST_VALUE)),
                Err(Gap::Outside(option)) if self.grow(&option, job)? => {}
                Err(Gap::Error(error)) => return Err(error),
                Err(_) => return Ok(None),
            }
        }
    }

    /// Settles every cell of a box, unless that needs too large a box.
    fn fill(&mut self, asked: &Extent, job: &Job<'_>) -> Result<bool> {
        let (mut position, mut lister) = (vec![0; asked.sides.len()], Lister::new(job.control));
        let (last_axis, side) = (asked.sides.len() - 1, asked.sides[asked.sides.len() - 1]);
        // After each stretch that fails, the next try waits twice as long.
        let (mut index, mut next_try, mut patience) = (0, 0, 1);
        while index < asked.len {
            job.control.set_progress(index as u64, Some(asked.len as u64));
            job.control.tick(16 + job.small.domain_steps)?;
            let (cell, left) = (self.extent.index(&position), side - position[last_axis] as usize);
            let mut done =
                self.cells[cell..][..left].iter().take_while(|&&content| content.into() >= FIRST_VALUE).count();
            if done == 0 && index >= next_try {
                done = self.sweep(
                    Line { start: cell, stride: 1, count: left, is_shared: false, needs_move: false },
                    &mut lister,
                    job,
                )?;
                patience = if done >= STRETCH.0 { 1 } else { (2 * patience).min(side / 4 + STRETCH.0) };
                next_try = index + patience;
            }
            let is_settled = done > 0
                || match job.small.domain.as_ref().map_or(Ok(true), |domain| domain.holds(&position)) {
                    Ok(true) => self.solve(&position, &mut lister, job)?.is_some(),
                    Ok(false) => self.set(cell, OUTSIDE_DOMAIN).is_ok(),
                    Err(Fault::Overflow) => false,
                    Err(fault) => return Err(job.program.error(fault.into(), None, &position)),
                };
            if !is_settled {
                return Ok(false);
            }
            index += done.max(1);
            position[last_axis] += done.max(1) as i64 - 1;
            asked.advance(&mut position);
        }
        Ok(true)
    }
}

/// The cells of a run, from its anchor on.
#[inline]
fn line_of(run: &Run<'_, i64>, extent: &Extent, case: &Loops<i64>) -> Result<Line, Gap> {
    let (mut start, mut stride, steps) = (0, 0, run.count - 1);
    let last =
        |first: &i64, step: &i64| step.times(&steps).and_then(|moved| first.plus(&moved)).map_err(|_| Gap::TooLarge);
    for ((first, step), (&side, &apart)) in run.first.iter().zip(run.step).zip(extent.sides.iter().zip(&extent.strides))
    {
        if last(first, step)?.max(*first) as usize >= side {
            let corner = run.first.iter().zip(run.step).map(|(first, step)| Ok(last(first, step)?.max(*first)));
            return Err(Gap::Outside(corner.collect::<Result<_, Gap>>()?));
        }
        start += *first as usize * apart;
        // With one result, the step may be of any size.
        stride += if steps > 0 { *step as isize * apart as isize } else { 0 };
    }
    let count = if stride == 0 { 1 } else { run.count as usize };
    let line = Line { start, stride, count, is_shared: case.anchor.is_some(), needs_move: case.needs_move };
    Ok(if case.anchor == Some(Anchor::Last) {
        Line { start: line.cell(line.count - 1), stride: -stride, ..line }
    } else {
        line
    })
}

/// A dense table of any kind, which is filled as it is asked.
pub(super) trait Lazy: Send {
    /// `None` if the position needs too large a box.
    fn value(&mut self, position: &[i64], job: &Job<'_>) -> Result<Option<u32>>;
    /// The value, if it needs no work.
    fn stored(&self, position: &[i64]) -> Option<u32>;
    /// Each cell of the box that it was made with, or `None` if they need too large a box.
    fn into_table(self: Box<Self>, job: &Job<'_>) -> Result<Option<Cells>>;
    fn cache_info(&self) -> CacheInfo;
}

/// An empty table for a question, or `None` if the box is too large for this job.
pub(super) fn new(what: Tabulation, extent: Extent, job: &Job<'_>) -> Result<Option<Box<dyn Lazy>>> {
    match what {
        Tabulation::Value(play) => Dense::boxed(extent, Mex::new(play), job),
        Tabulation::Remoteness(play) => Dense::boxed(extent, Lengths::new(play), job),
        Tabulation::Outcome(play) => Dense::boxed(extent, Winners::new(play, 0), job),
        Tabulation::Blocking(blocked) => Dense::boxed(extent, Winners::new(Play::Normal, blocked), job),
    }
}

impl<T: Tally> Lazy for Dense<T> {
    fn value(&mut self, position: &[i64], job: &Job<'_>) -> Result<Option<u32>> {
        if !self.extent.has(position) && !self.grow(position, job)? {
            return Ok(None);
        }
        self.solve(position, &mut Lister::new(job.control), job)
    }

    fn stored(&self, position: &[i64]) -> Option<u32> {
        self.extent.has(position).then(|| self.cells[self.extent.index(position)].into())?.checked_sub(FIRST_VALUE)
    }

    fn into_table(mut self: Box<Self>, job: &Job<'_>) -> Result<Option<Cells>> {
        let asked = self.extent.clone();
        if !self.fill(&asked, job)? {
            return Ok(None);
        }
        if self.cells.len() > asked.len {
            let Some(mut cells) = Self::allocate(&asked, allocated(&self.cells), job)? else { return Ok(None) };
            asked.copy((&self.extent, &self.cells), (&asked, &mut cells), job.control)?;
            self.cells = cells;
        }
        // In place, as the two types have one size.
        Ok(Some(T::table(self.cells.into_iter().map(|cell| cell.into() as i32 - FIRST_VALUE as i32))))
    }

    fn cache_info(&self) -> CacheInfo {
        CacheInfo::new(self.solved, allocated(&self.cells) + self.options.bytes())
    }
}
