//! Settles one cell of a dense array by the interpreter, after all that it waits for.

use smallvec::SmallVec;

use super::gathering::{FIRST_VALUE, Line, OUTSIDE_DOMAIN, UNKNOWN, WAITING, add_splits};
use super::tally::Tally;
use super::{Dense, Gap, Job};
use crate::rule::language::number::{Fault, Number};
use crate::rule::moves::loops::{Anchor, Halt, Lister, Loops, Run};
use crate::rule::tables::extent::{Extent, WHAT};
use crate::run::{Error, Limit, Result, allocated};

type Position = SmallVec<[i64; 8]>;
type Take<'a> = dyn FnMut(Run<'_, i64>) -> Result<bool, Gap> + 'a;

/// Shows `take` the runs of a case at the position that the lister has started at, until it returns false.
pub(super) fn each_run(
    case: &Loops<i64>,
    position: &[i64],
    lister: &mut Lister<'_, i64>,
    job: &Job<'_>,
    take: &mut Take<'_>,
) -> Result<(), Gap> {
    let mut goes_on = Ok(true);
    let listed = case.list(lister, &mut |run: Run<'_, i64>| {
        goes_on = take(run);
        if matches!(goes_on, Ok(true)) { Ok(()) } else { Err(Halt::Asked) }
    });
    match listed {
        Ok(()) | Err(Halt::Asked) => goes_on.map(drop),
        // Big integers decide these.
        Err(Halt::Fault(Fault::Overflow) | Halt::Unbounded(_)) => Err(Gap::TooLarge),
        Err(halt) => Err(job.program.error(halt, Some(case.clause), position).into()),
    }
}

/// The cells of one part of a run.
#[inline]
pub(super) fn line_of(run: &Run<'_, i64>, part: usize, extent: &Extent) -> Result<Line, Gap> {
    let (axes, steps) = (extent.sides.len(), run.count - 1);
    let entries = run.first[part * axes..][..axes].iter().zip(&run.step[part * axes..]);
    let largest = |(first, step): (&i64, &i64)| {
        step.times(&steps).and_then(|moved| first.plus(&moved)).map(|last| last.max(*first)).map_err(|_| Gap::TooLarge)
    };
    let mut line = Line { start: 0, stride: 0, count: run.count as usize };
    for ((first, step), (&side, &apart)) in entries.clone().zip(extent.sides.iter().zip(&extent.strides)) {
        if largest((first, step))? as usize >= side {
            return Err(Gap::Outside(entries.map(largest).collect::<Result<_, Gap>>()?));
        }
        line.start += *first as usize * apart;
        // With one result, the step may be of any size.
        line.stride += if steps > 0 { *step as isize * apart as isize } else { 0 };
    }
    Ok(line)
}

impl<T: Tally> Dense<T> {
    /// Adds the options of one case to a tally.
    pub(super) fn interpret(
        &mut self,
        case: &Loops<i64>,
        (cell, position): (usize, &[i64]),
        tally: &mut T,
        lister: &mut Lister<'_, i64>,
        job: &Job<'_>,
    ) -> Result<(), Gap> {
        let Self { extent, cells, lines, .. } = self;
        each_run(case, position, lister, job, &mut |run| {
            let added = match (case.parts(), case.anchor) {
                (1, anchor) => match line_of(&run, 0, extent)? {
                    line if line.stride == 0 => Line::of_one(line.start).add_to(0, cell, cells, tally),
                    line if anchor.is_none() => lines.add_rest(line, 0, cell, cells, tally),
                    line if anchor == Some(Anchor::First) => lines.add_hashed(line, cell, cells, tally),
                    line => lines.add_hashed(line.reversed(), cell, cells, tally),
                },
                (parts, _) => {
                    let parts = (0..parts).map(|part| line_of(&run, part, extent));
                    let mut parts = parts.collect::<Result<SmallVec<[Line; 4]>, Gap>>()?;
                    if parts.iter().all(|part| part.stride == 0) {
                        parts[0].count = 1;
                    }
                    lines.steps += (parts.len() * parts[0].count) as u64;
                    if let [a, b] = parts[..] {
                        add_splits(&[a, b], cells, tally)
                    } else {
                        add_splits(&parts, cells, tally)
                    }
                }
            };
            added.map(|()| !tally.is_settled()).map_err(Gap::Cell)
        })
    }

    /// The same with each option sorted, so that none is an alias.
    fn interpret_sorting(
        &mut self,
        case: &Loops<i64>,
        (cell, position): (usize, &[i64]),
        tally: &mut T,
        lister: &mut Lister<'_, i64>,
        job: &Job<'_>,
    ) -> Result<(), Gap> {
        each_run(case, position, lister, job, &mut |run| {
            // This shows that the entries fit words.
            (0..case.parts()).try_for_each(|part| line_of(&run, part, &self.extent).map(drop))?;
            for index in 0..if run.step.iter().all(|&gain| gain == 0) { 1 } else { run.count } {
                job.control.tick(16 * run.first.len() as u64)?;
                let mut entries: Position =
                    run.first.iter().zip(run.step).map(|(first, gain)| first + index * gain).collect();
                let parts =
                    entries.chunks_mut(position.len()).map(|part| self.sorted_cell(part, job).map(Line::of_one));
                match parts.collect::<Result<SmallVec<[Line; 4]>, Gap>>()?[..] {
                    [only] => only.add_to(0, cell, &self.cells, tally),
                    ref parts => add_splits(parts, &self.cells, tally),
                }
                .map_err(Gap::Cell)?;
            }
            Ok(!tally.is_settled())
        })
    }

    /// Sorts a position, and returns its cell.
    pub(super) fn sorted_cell(&self, position: &mut [i64], job: &Job<'_>) -> Result<usize, Gap> {
        job.program.model.sort(position);
        if self.extent.has(position) { Ok(self.extent.index(position)) } else { Err(Gap::Outside(position.to_vec())) }
    }

    fn is_alias(&self, alias: usize, of: usize, job: &Job<'_>) -> bool {
        let mut position = Position::from_elem(0, self.extent.sides.len());
        self.extent.locate(alias, &mut position);
        alias != of && self.sorted_cell(&mut position, job).is_ok_and(|cell| cell == of)
    }

    /// Gives a cell its content, if its options have theirs.
    fn settle(
        &mut self,
        cell: usize,
        position: &[i64],
        lister: &mut Lister<'_, i64>,
        job: &Job<'_>,
    ) -> Result<(), Gap> {
        self.tick(48 + job.small.domain_steps, job)?;
        let is_sorted = job.program.is_sorted();
        let original = if is_sorted { self.sorted_cell(&mut Position::from_slice(position), job)? } else { cell };
        if original != cell {
            return match self.content(original) {
                UNKNOWN | WAITING => Err(Gap::Cell(Line::of_one(original))),
                content => self.set(cell, content),
            };
        }
        match job.small.domain.as_ref().map_or(Ok(true), |domain| domain.holds(position)) {
            Ok(true) => {}
            Ok(false) => return self.set(cell, OUTSIDE_DOMAIN),
            Err(Fault::Overflow) => return Err(Gap::TooLarge),
            Err(fault) => return Err(job.program.error(fault.into(), None, position).into()),
        }
        let mut tally = self.lines.empty.clone();
        lister.start_at(position);
        for case in &job.small.cases {
            if tally.is_settled() || case.needs_move && tally.is_empty() {
                continue;
            }
            let must_sort = is_sorted && tally.counts_cells()
                || match self.interpret(case, (cell, position), &mut tally, lister, job) {
                    // A move that only reorders the heaps is none.
                    Err(Gap::Cell(line)) if is_sorted && self.is_alias(line.start, cell, job) => true,
                    result => result.map(|()| false)?,
                };
            if must_sort {
                self.interpret_sorting(case, (cell, position), &mut tally, lister, job)?;
            }
        }
        self.solved += 1;
        self.set(cell, tally.value() + FIRST_VALUE)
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
                    Err(Gap::Cell(Line { start: option, .. })) if self.content(option) == WAITING => {
                        return Err(self.cycle(&path, option, job).into());
                    }
                    Err(Gap::Cell(line)) if self.sweep(line, lister, job)? => {}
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
        let (mut position, mut names) = (vec![0; self.extent.sides.len()], Vec::new());
        for &cell in path.iter().skip_while(|&&cell| cell != again) {
            self.extent.locate(cell, &mut position);
            job.program.model.sort(&mut position);
            names.push(job.program.name(&position));
        }
        // An alias is followed by its original.
        names.dedup();
        Error::Cycle(names)
    }

    /// Settles a position in the box, or returns false if it needs too large a box.
    pub(super) fn solve(&mut self, position: &[i64], lister: &mut Lister<'_, i64>, job: &Job<'_>) -> Result<bool> {
        loop {
            let cell = self.extent.index(position);
            if self.content(cell) >= OUTSIDE_DOMAIN {
                return Ok(true);
            }
            let settled = match self.settle(cell, position, lister, job) {
                Err(Gap::Cell(_)) => self.search(cell, lister, job),
                settled => settled,
            };
            match settled {
                Ok(()) => return Ok(true),
                Err(Gap::Outside(option)) if self.make_room_for(&option, job)? => {}
                Err(Gap::Error(error)) => return Err(error),
                Err(_) => return Ok(false),
            }
        }
    }
}
