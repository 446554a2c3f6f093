//! A Grundy sequence in the narrowest integers that hold it.

use std::ops::Range;

use crate::run::{Control, Error, Result, allocated};
use crate::vector::Cell;

const WHAT: &str = "the stored Grundy values";

#[derive(Debug)]
pub(crate) enum Cells {
    U8(Vec<u8>),
    U16(Vec<u16>),
    U32(Vec<u32>),
}

/// Evaluates `$body` with `$name` bound to the vector inside `$cells`, whatever its width.
macro_rules! with_cells {
    ($cells:expr, $name:ident => $body:expr) => {
        match $cells {
            $crate::heap::values::Cells::U8($name) => $body,
            $crate::heap::values::Cells::U16($name) => $body,
            $crate::heap::values::Cells::U32($name) => $body,
        }
    };
}
pub(crate) use with_cells;

/// The values of the heaps just before `end`: enough of a sparse game to generate the next ones.
#[derive(Clone, Debug)]
pub(crate) struct Window {
    pub end: usize,
    pub values: Vec<u16>,
}

impl Window {
    pub fn start(&self) -> usize {
        self.end - self.values.len()
    }
}

/// The values of heaps `0..len`, but for one gap that a survey may drop. The storage widens before a larger value goes in.
#[derive(Debug)]
pub(crate) struct Values {
    cells: Cells,
    /// The OR of every value that has been stored.
    bits: u32,
    gap: Range<usize>,
    /// In increasing order. Dropped heaps are generated again from the nearest.
    pub windows: Vec<Window>,
}

impl Default for Values {
    fn default() -> Self {
        Self { cells: Cells::U8(Vec::new()), bits: 0, gap: 0..0, windows: Vec::new() }
    }
}

impl Values {
    /// The heaps before the gap, and then those after it.
    pub fn cells(&self) -> &Cells {
        &self.cells
    }

    pub fn len(&self) -> usize {
        with_cells!(&self.cells, cells => cells.len()) + self.gap.len()
    }

    /// The heaps that were dropped.
    pub fn gap(&self) -> Range<usize> {
        self.gap.clone()
    }

    /// Drops these heaps, which begin where the gap does if there is one.
    pub fn drop_heaps(&mut self, heaps: Range<usize>) {
        assert!(self.gap.is_empty() || (self.gap.start == heaps.start && self.gap.end <= heaps.end));
        with_cells!(&mut self.cells, cells => drop(cells.drain(heaps.start..heaps.end - self.gap.len())));
        self.gap = heaps;
    }

    /// Goes on from heap `end` with the next value, as if those before it had been dropped. They had no bit but `bits`.
    pub fn skip_to(&mut self, end: usize, bits: u32, control: &Control) -> Result<()> {
        assert!(self.gap.is_empty());
        let len = self.len();
        self.extend(&[bits], control)?;
        self.truncate(len);
        self.gap = len..end;
        Ok(())
    }

    /// Where a heap that is kept is among the cells.
    #[inline]
    pub fn place(&self, heap: usize) -> usize {
        if heap < self.gap.start {
            return heap;
        }
        assert!(heap >= self.gap.end, "heap {heap} was dropped");
        heap - (self.gap.end - self.gap.start)
    }

    pub fn bytes(&self) -> usize {
        with_cells!(&self.cells, cells => allocated(cells))
            + self.windows.first().map_or(0, |first| self.windows.len() * allocated(&first.values))
    }

    #[inline]
    pub fn get(&self, heap: usize) -> u32 {
        with_cells!(&self.cells, cells => widen(cells[self.place(heap)]))
    }

    /// A power of two above every value, and so above the XOR of any two.
    pub fn bound(&self) -> usize {
        (self.bits as usize + 1).next_power_of_two()
    }

    /// Makes room for `len` values of the present width, and no more.
    pub fn reserve(&mut self, len: usize, control: &Control) -> Result<()> {
        with_cells!(&mut self.cells, cells => reserve(cells, len - self.gap.len(), 0, control))
    }

    /// Appends values, for which room has been reserved.
    pub fn extend<C: Cell>(&mut self, new: &[C], control: &Control) -> Result<()> {
        let bits = new.iter().fold(self.bits, |bits, &value| bits | value.into());
        match &self.cells {
            Cells::U8(cells) if bits > 0xFFFF => self.cells = Cells::U32(widened(cells, control)?),
            Cells::U8(cells) if bits > 0xFF => self.cells = Cells::U16(widened(cells, control)?),
            Cells::U16(cells) if bits > 0xFFFF => self.cells = Cells::U32(widened(cells, control)?),
            _ => {}
        }
        self.bits = bits;
        // No cast drops a bit: the cells were just made wide enough for `bits`.
        match &mut self.cells {
            Cells::U8(cells) => cells.extend(new.iter().map(|&value| widen(value) as u8)),
            Cells::U16(cells) => cells.extend(new.iter().map(|&value| widen(value) as u16)),
            Cells::U32(cells) => cells.extend(new.iter().map(|&value| widen(value))),
        }
        Ok(())
    }

    /// The present length and bound, to which [`Self::take_back`] can return.
    pub fn mark(&self) -> (usize, u32) {
        (self.len(), self.bits)
    }

    /// Forgets the values from heap `len` on, which came after `mark`, and what they did to the bound.
    pub fn take_back(&mut self, (start, bits): (usize, u32), len: usize) {
        self.truncate(len);
        self.bits = (start..len).fold(bits, |bits, heap| bits | self.get(heap));
    }

    fn truncate(&mut self, len: usize) {
        with_cells!(&mut self.cells, cells => cells.truncate(len - self.gap.len()));
    }

    /// Copies the values from heap `start` on into `out`. None of them may be in the gap.
    pub fn copy_to(&self, start: usize, out: &mut [u64]) {
        with_cells!(&self.cells, cells => {
            for (slot, &value) in out.iter_mut().zip(&cells[self.place(start)..]) {
                *slot = value.into();
            }
        });
    }

    /// Calls `visit` with each heap in `heaps` that is kept and its value, and keeps the observer running.
    pub fn for_each(&self, heaps: Range<usize>, control: &Control, mut visit: impl FnMut(usize, u32)) -> Result<()> {
        const PIECE: usize = 1 << 16;
        for heaps in [heaps.start..heaps.end.min(self.gap.start), heaps.start.max(self.gap.end)..heaps.end] {
            for start in heaps.clone().step_by(PIECE) {
                let piece = start..heaps.end.min(start + PIECE);
                control.tick(4 * piece.len() as u64)?;
                with_cells!(&self.cells, cells => {
                    piece.zip(&cells[self.place(start)..]).for_each(|(heap, &value)| visit(heap, widen(value)));
                });
            }
        }
        Ok(())
    }
}

/// A value as it is stored.
pub(crate) fn narrow(value: usize) -> Result<u32> {
    u32::try_from(value).map_err(|_| Error::TooNarrow("a Grundy value passes 32 bits, the widest stored".into()))
}

#[inline(always)]
fn widen(value: impl Cell) -> u32 {
    value.into()
}

fn reserve<C>(cells: &mut Vec<C>, len: usize, other_bytes: usize, control: &Control) -> Result<()> {
    if len <= cells.capacity() {
        return Ok(());
    }
    control.check_memory(len as u128 * size_of::<C>() as u128 + other_bytes as u128, WHAT)?;
    cells.try_reserve_exact(len - cells.len()).map_err(|_| control.out_of_memory(WHAT))
}

fn widened<C: Copy, Wide: From<C>>(cells: &Vec<C>, control: &Control) -> Result<Vec<Wide>> {
    let mut wide = Vec::new();
    reserve(&mut wide, cells.capacity(), allocated(cells), control)?;
    for piece in cells.chunks(1 << 20) {
        control.tick(piece.len() as u64)?;
        wide.extend(piece.iter().map(|&value| Wide::from(value)));
    }
    Ok(wide)
}
