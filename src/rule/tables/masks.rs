//! A condition on the position, as one bit for each cell of a slab. A slab is the last axes of a box.

use std::ops::Range;

use super::extent::Extent;
use crate::rule::language::expr::{Expr, Op};
use crate::rule::language::interval::{End, Interval};
use crate::rule::moves::columns::{Column, Lanes};
use crate::rule::moves::loops::Halt;
use crate::run::{Control, Result};
use crate::vector::Bits;

/// So few cells are tested one by one, and so many as the lanes of columns, unless that would take more steps than this.
const FEW: usize = 16;
const MOST_LANES: usize = 1024;
const MOST_STEPS: u64 = 1 << 22;

pub(super) struct Mask<'a> {
    /// The bits past the last cell are 0.
    pub words: Vec<u64>,
    /// Whether the condition is known to hold in all of the slab.
    pub is_full: bool,
    condition: Option<&'a Expr<i64>>,
    slab: &'a Extent,
    is_stale: bool,
    varies: bool,
    position: Vec<i64>,
    /// What the condition takes at one cell.
    steps: u64,
    bounds: Vec<Interval<i64>>,
}

/// A rule's domain and its guards, in one slab.
pub(super) struct Masks<'a> {
    pub domain: Mask<'a>,
    pub guards: Vec<Mask<'a>>,
}

impl<'a> Masks<'a> {
    pub fn new(domain: Option<&'a Expr<i64>>, guards: &'a [Expr<i64>], outer_axes: usize, slab: &'a Extent) -> Self {
        let mask = |condition| Mask::new(condition, outer_axes, slab);
        Self { domain: mask(domain), guards: guards.iter().map(Some).map(mask).collect() }
    }

    /// Moves to the slab whose other axes are at these entries. Returns false if a condition has no value in words.
    #[inline]
    pub fn move_to(&mut self, outer: &[i64], control: &Control) -> Result<bool> {
        match self.guards.iter_mut().chain([&mut self.domain]).try_for_each(|mask| mask.move_to(outer, control)) {
            Err(Halt::Error(error)) => Err(*error),
            moved => Ok(moved.is_ok()),
        }
    }
}

impl<'a> Mask<'a> {
    /// With no condition, it has every cell.
    fn new(condition: Option<&'a Expr<i64>>, outer_axes: usize, slab: &'a Extent) -> Self {
        let axes = outer_axes + slab.sides.len();
        Self {
            words: vec![0; slab.len.div_ceil(64)],
            is_full: false,
            condition,
            slab,
            is_stale: true,
            varies: condition.is_some_and(|condition| condition.mentions(&(..outer_axes))),
            position: vec![0; axes],
            steps: condition.map_or(0, Expr::steps),
            bounds: vec![Interval::point(0); axes],
        }
    }

    #[inline]
    pub fn has(&self, cell: usize) -> bool {
        self.words[cell / 64] >> (cell % 64) & 1 == 1
    }

    #[inline]
    fn move_to(&mut self, outer: &[i64], control: &Control) -> Result<(), Halt> {
        if !self.is_stale {
            return Ok(());
        }
        self.is_stale = self.varies;
        self.position[..outer.len()].copy_from_slice(outer);
        self.bounds.iter_mut().zip(outer).for_each(|(bounds, &entry)| *bounds = Interval::point(entry));
        control.tick(FEW as u64 * self.steps)?;
        let is_full = self.truth(&(0..self.slab.len)) == Some(true);
        if !(is_full && self.is_full) {
            self.words.fill(0);
            self.fill(0..self.slab.len, control)?;
        }
        self.is_full = is_full;
        Ok(())
    }

    /// Whether the condition holds, if intervals show that to be the same for all of these cells.
    fn truth(&mut self, cells: &Range<usize>) -> Option<bool> {
        let outer_axes = self.bounds.len() - self.slab.sides.len();
        for (bounds, (stride, side)) in
            self.bounds[outer_axes..].iter_mut().zip(self.slab.strides.iter().zip(&self.slab.sides))
        {
            let (first, last) = (cells.start / stride, (cells.end - 1) / stride);
            let (low, high) = if first / side == last / side { (first % side, last % side) } else { (0, side - 1) };
            *bounds = Interval::new(End::At(low as i64), End::At(high as i64));
        }
        self.condition.map_or(Some(true), |condition| condition.bounds(&self.bounds).truth())
    }

    /// Returns false if the cells are too few or too many for that, or the condition has a gap.
    fn fill_by_columns(&mut self, condition: &Expr<i64>, cells: &Range<usize>, control: &Control) -> Result<bool> {
        let (len, outer_axes) = (cells.len(), self.position.len() - self.slab.sides.len());
        if !(2 * FEW..=MOST_LANES).contains(&len)
            || len as u64 * self.steps > MOST_STEPS
            || self.slab.len > i32::MAX as usize
        {
            return Ok(false);
        }
        control.tick((FEW + len / 12) as u64 * (self.steps + 8 * self.slab.sides.len() as u64))?;
        let lanes = Lanes { len, bits: Bits::chosen()? };
        let indices = lanes.column((cells.start as i32..cells.end as i32).collect());
        let inner = self.slab.strides.iter().zip(&self.slab.sides).map(|(&stride, &side)| {
            let rows = lanes.apply(Op::Divide, &indices, &Column::same(stride as i64));
            if rows.high < side as i64 { rows } else { lanes.apply(Op::Remainder, &rows, &Column::same(side as i64)) }
        });
        let position =
            Vec::from_iter(self.position[..outer_axes].iter().map(|&entry| Column::same(entry)).chain(inner));
        let holds = lanes.value(condition, &position);
        if holds.has_gaps() {
            return Ok(false);
        }
        let (holds, mut cell) = (lanes.values(&holds), cells.start);
        while cell < cells.end {
            let piece = &holds[cell - cells.start..][..(64 - cell % 64).min(cells.end - cell)];
            self.words[cell / 64] |= piece.iter().rfold(0, |word, &holds| word << 1 | holds as u64) << (cell % 64);
            cell += piece.len();
        }
        Ok(true)
    }

    fn fill(&mut self, cells: Range<usize>, control: &Control) -> Result<(), Halt> {
        // Intervals take about as long as so few cells.
        control.tick(FEW as u64 * (self.steps + 8))?;
        match (self.truth(&cells), self.condition) {
            (Some(false), _) => {}
            (None, Some(condition)) if self.fill_by_columns(condition, &cells, control)? => {}
            (None, _) if cells.len() > FEW => {
                let middle = cells.start + cells.len() / 2;
                self.fill(cells.start..middle, control)?;
                self.fill(middle..cells.end, control)?;
            }
            (None, Some(condition)) => {
                let outer_axes = self.position.len() - self.slab.sides.len();
                self.slab.locate(cells.start, &mut self.position[outer_axes..]);
                for cell in cells {
                    self.words[cell / 64] |= u64::from(condition.holds(&self.position)?) << (cell % 64);
                    self.slab.advance(&mut self.position[outer_axes..]);
                }
            }
            _ => {
                for word in cells.start / 64..cells.end.div_ceil(64) {
                    let below = |cell: usize| !u64::MAX.unbounded_shl(cell.saturating_sub(64 * word).min(64) as u32);
                    self.words[word] |= below(cells.end) & !below(cells.start);
                }
            }
        }
        Ok(())
    }
}
