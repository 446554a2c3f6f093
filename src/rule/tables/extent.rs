//! The box of a table, with the last axis fastest.

use crate::run::{Control, Result};

pub(super) const WHAT: &str = "the table";

#[derive(Clone, PartialEq)]
pub(crate) struct Extent {
    pub sides: Vec<usize>,
    pub strides: Vec<usize>,
    /// The number of cells, or the largest number if that does not fit.
    pub len: usize,
}

impl Extent {
    pub fn new(sides: Vec<usize>) -> Self {
        let (mut strides, mut len) = (vec![0; sides.len()], 1usize);
        for (stride, &side) in strides.iter_mut().zip(&sides).rev() {
            *stride = len;
            len = len.saturating_mul(side);
        }
        Self { sides, strides, len }
    }

    /// The least box that has this position.
    pub fn around(position: &[i64]) -> Self {
        Self::new(position.iter().map(|&entry| entry as usize + 1).collect())
    }

    /// With room for a position, and to spare, so that a loop over positions does not make a table for each.
    pub fn grown(&self, position: &[i64]) -> Self {
        let grow = |(&side, &entry): (&usize, &i64)| {
            if (entry as usize) < side { side } else { (entry as usize + 1).max(side + side / 2) }
        };
        Self::new(self.sides.iter().zip(position).map(grow).collect())
    }

    pub fn has(&self, position: &[i64]) -> bool {
        position.iter().zip(&self.sides).all(|(&entry, &side)| (entry as usize) < side)
    }

    #[inline]
    pub fn index(&self, position: &[i64]) -> usize {
        position.iter().zip(&self.strides).map(|(&entry, stride)| entry as usize * stride).sum()
    }

    /// How far apart the cells of two positions are that differ by this vector.
    pub fn distance(&self, vector: &[usize]) -> usize {
        vector.iter().zip(&self.strides).map(|(entry, stride)| entry * stride).sum()
    }

    pub fn locate(&self, index: usize, position: &mut [i64]) {
        for (entry, (stride, side)) in position.iter_mut().zip(self.strides.iter().zip(&self.sides)) {
            *entry = (index / stride % side) as i64;
        }
    }

    /// Moves a position to the next cell.
    #[inline]
    pub fn advance(&self, position: &mut [i64]) {
        for (entry, &side) in position.iter_mut().zip(&self.sides).rev() {
            *entry += 1;
            if (*entry as usize) < side {
                return;
            }
            *entry = 0;
        }
    }

    /// The first axes, and the others.
    pub fn split_at(&self, axis: usize) -> (Self, Self) {
        (Self::new(self.sides[..axis].to_vec()), Self::new(self.sides[axis..].to_vec()))
    }

    /// Keeps only this box of a table with a larger one.
    pub fn cut_from<T: Copy>(&self, larger: &Self, cells: &mut Vec<T>, control: &Control) -> Result<()> {
        let (rows, row) = self.split_at(self.sides.len() - 1);
        let mut start = vec![0; rows.sides.len()];
        for index in (0..rows.len).filter(|_| larger != self) {
            control.tick(16 + row.len as u64)?;
            cells.copy_within(larger.index(&start)..larger.index(&start) + row.len, index * row.len);
            rows.advance(&mut start);
        }
        cells.truncate(self.len);
        cells.shrink_to_fit();
        Ok(())
    }

    /// Copies this box from one table to another. Both are at least as large.
    pub fn copy<T: Copy>(&self, from: (&Self, &[T]), to: (&Self, &mut [T]), control: &Control) -> Result<()> {
        let (rows, row) = self.split_at(self.sides.len() - 1);
        let mut start = vec![0; rows.sides.len()];
        for _ in 0..rows.len {
            control.tick(16 + row.len as u64)?;
            to.1[to.0.index(&start)..][..row.len].copy_from_slice(&from.1[from.0.index(&start)..][..row.len]);
            rows.advance(&mut start);
        }
        Ok(())
    }
}

/// Whether a vector can be subtracted from the first entries of a position.
#[inline]
pub(super) fn reaches(position: &[i64], vector: &[usize]) -> bool {
    position.iter().zip(vector).all(|(&entry, &taken)| entry as usize >= taken)
}

/// Zeros, which take no memory until they are written to. The caller has checked the limit.
pub(crate) fn zeros<T: bytemuck::Zeroable>(len: usize, control: &Control) -> Result<Vec<T>> {
    bytemuck::allocation::try_zeroed_vec(len).map_err(|()| control.out_of_memory(WHAT))
}
