//! Tables of a rule. It takes the cheapest method that fits: cones, or else a dense array.

mod dense;
mod extent;
mod gathering;
mod masks;
mod outcomes;
mod reach;
mod tally;
mod values;

use super::program::Program;
use crate::game::{CacheInfo, Tabulation};
use crate::run::{Control, Result, allocated};
use dense::{Job, Lazy};
pub(super) use extent::Extent;
use outcomes::ConeTable;

/// The box of a table may grow to this many cells, or to this many times those asked for. Past that, it is mostly empty.
const GROWTH: (usize, usize) = (1 << 26, 64);
/// For each position that a search may visit, the cells of numbers or of a dense array that one query may make instead.
const CELLS_PER_POSITION: u64 = 10;
/// Outcomes by cones are so much cheaper.
const OUTCOMES_PER_CELL: usize = 10;

/// Each cell of a box: a number, or -1 outside the domain; or whether it is P.
pub(crate) enum Cells {
    Numbers(Vec<i32>),
    IsP(Vec<bool>),
}

/// What is asked of a rule.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Question {
    pub what: Tabulation,
    pub has_pass: bool,
}

/// A whole table with no empty side, or `None` if its cells must be searched for one by one.
pub(super) fn fill(program: &Program, question: Question, extent: &Extent, control: &Control) -> Result<Option<Cells>> {
    match by_cones(program, question, extent, control)? {
        None => by_array(program, question, extent, control),
        cells => Ok(cells),
    }
}

fn by_cones(program: &Program, question: Question, extent: &Extent, control: &Control) -> Result<Option<Cells>> {
    let (Tabulation::Value(play) | Tabulation::Outcome(play)) = question.what else { return Ok(None) };
    let Some((small, found)) = program.small.as_ref().zip(program.cones()) else { return Ok(None) };
    let Some(cones) = found.within(&extent.sides, control)? else { return Ok(None) };
    let table = ConeTable {
        cones,
        guards: &found.guards,
        domain: small.domain.as_ref(),
        extent,
        play,
        has_pass: question.has_pass,
    };
    Ok(match question.what {
        Tabulation::Value(_) => table.values(control)?.map(Cells::Numbers),
        _ => table.outcomes(control)?.map(Cells::IsP),
    })
}

fn by_array(program: &Program, question: Question, extent: &Extent, control: &Control) -> Result<Option<Cells>> {
    let Some(small) = &program.small else { return Ok(None) };
    let job = &Job { program, small, control, most_cells: GROWTH.0.max(extent.len.saturating_mul(GROWTH.1)) };
    dense::new(question, extent.clone(), job)?.map_or(Ok(None), |dense| dense.into_table(job))
}

/// The tables that single queries have made.
#[derive(Default)]
pub(super) struct Kept {
    tables: Vec<(Question, Table)>,
    /// The last call that met a position beyond any table. It went on by search, and must not make a table for each of
    /// the positions that it meets.
    searching_call: Option<u64>,
}

enum Table {
    Whole(Extent, Cells),
    Lazy(Box<dyn Lazy>),
}

impl Table {
    fn stored(&self, position: &[i64]) -> Option<u32> {
        match self {
            Self::Lazy(dense) => dense.stored(position),
            Self::Whole(extent, _) if !extent.has(position) => None,
            Self::Whole(extent, Cells::Numbers(values)) => values[extent.index(position)].try_into().ok(),
            Self::Whole(extent, Cells::IsP(is_p)) => Some((!is_p[extent.index(position)]).into()),
        }
    }

    fn cache_info(&self) -> CacheInfo {
        match self {
            Self::Lazy(dense) => dense.cache_info(),
            Self::Whole(extent, Cells::Numbers(values)) => CacheInfo::new(extent.len, allocated(values)),
            Self::Whole(extent, Cells::IsP(is_p)) => CacheInfo::new(extent.len, allocated(is_p)),
        }
    }
}

impl Kept {
    pub fn cache_info(&self) -> CacheInfo {
        self.tables.iter().fold(CacheInfo::default(), |all, (_, table)| all + table.cache_info())
    }

    /// Whether this call has met a position beyond any table.
    pub fn is_searching(&self, control: &Control) -> bool {
        self.searching_call == Some(control.ledger.call())
    }

    /// The answer at a position in the domain, or `None` if it must be searched for. So it is for a `position` of `None`,
    /// which stands for one that does not fit machine words.
    pub fn answer(
        &mut self,
        program: &Program,
        question: Question,
        position: Option<&[i64]>,
        control: &Control,
    ) -> Result<Option<u32>> {
        let index = self.tables.iter().position(|(asked, _)| *asked == question);
        if let Some(stored) = index.zip(position).and_then(|(index, position)| self.tables[index].1.stored(position)) {
            return Ok(Some(stored));
        }
        let mut answer = None;
        if let Some(position) = position.filter(|_| !self.is_searching(control)) {
            let mut table = index.map(|index| self.tables.swap_remove(index).1);
            let bytes = |table: &Option<Table>| table.as_ref().map_or(0, |table| table.cache_info().memory);
            let result =
                control.ledger.account(&mut table, bytes, |table| extend(table, program, question, position, control));
            self.tables.extend(table.map(|table| (question, table)));
            answer = result?;
        }
        if answer.is_none() {
            self.searching_call = Some(control.ledger.call());
        }
        Ok(answer)
    }
}

/// The most cells of any kind of table that one query may make.
pub(super) fn most_cells(control: &Control) -> usize {
    usize::try_from(control.limits.positions.saturating_mul(CELLS_PER_POSITION)).unwrap_or(usize::MAX)
}

/// Makes a table have a position, and returns its answer.
fn extend(
    table: &mut Option<Table>,
    program: &Program,
    question: Question,
    position: &[i64],
    control: &Control,
) -> Result<Option<u32>> {
    let Some(small) = &program.small else { return Ok(None) };
    let least = Extent::around(position);
    let job = &Job { program, small, control, most_cells: most_cells(control) };
    let roomy = match table {
        Some(Table::Lazy(dense)) => match dense.value(position, job)? {
            None => None,
            answer => return Ok(answer),
        },
        Some(Table::Whole(extent, _)) => Some(extent.grown(position)),
        None => None,
    };
    let most_cells = job.most_cells.saturating_mul(if matches!(question.what, Tabulation::Outcome(_)) {
        OUTCOMES_PER_CELL
    } else {
        1
    });
    let Some(extent) = roomy.into_iter().chain([least.clone()]).find(|extent| extent.len <= most_cells) else {
        return Ok(None);
    };
    *table = None;
    if let Some(cells) = by_cones(program, question, &extent, control)? {
        return Ok(table.insert(Table::Whole(extent, cells)).stored(position));
    }
    let Some(mut dense) = dense::new(question, least, job)? else { return Ok(None) };
    let answer = dense.value(position, job);
    *table = Some(Table::Lazy(dense));
    answer
}

#[cfg(test)]
pub(super) fn by_each_method(
    program: &Program,
    question: Question,
    extent: &Extent,
    control: &Control,
) -> [Result<Option<Cells>>; 2] {
    [by_cones(program, question, extent, control), by_array(program, question, extent, control)]
}
