//! The tables that guesses are made from. A pass is one more axis, the last.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use smallvec::SmallVec;

use crate::automata::{Automaton, Sum};
use crate::game::{Play, Tabulation};
use crate::rule::program::Program;
use crate::rule::proof::{MoveRelation, before};
use crate::rule::tables::{self, Cells, Extent};
use crate::run::{Control, Result};

/// A heap that the domain keeps below this is tabulated whole.
const SHORT_AXIS: usize = 1 << 10;
/// So many bits lie in the eight bytes from that of the first.
const RUN: usize = 56;

/// Something for each heap.
pub(super) type Axes<T> = SmallVec<[T; 6]>;

/// For each heap, the number of its sizes, if the domain allows few.
pub(super) struct Bounds(Vec<Option<usize>>);

impl Bounds {
    pub fn of(relation: &MoveRelation, control: &Control) -> Result<Self> {
        let bound = |heap: usize| {
            let reaches = |size: usize| {
                let excess = Sum::track(before(heap)).minus(&Sum::constant(size));
                let large = Automaton::is_natural(relation.domain().numeration(), &excess, control)?;
                large.and(relation.domain(), control).map(|positions| !positions.is_empty())
            };
            let (mut low, mut high) = (0, SHORT_AXIS);
            if reaches(high)? {
                return Ok(None);
            }
            while high - low > 1 {
                let middle = (low + high) / 2;
                if reaches(middle)? { low = middle } else { high = middle }
            }
            Ok(Some(high))
        };
        (0..relation.heaps()).map(bound).collect::<Result<_>>().map(Self)
    }

    pub fn is_free(&self, heap: usize) -> bool {
        self.0[heap].is_none()
    }

    /// The box of the positions with every heap below `side`.
    pub fn extent(&self, side: usize) -> Extent {
        Extent::new(self.0.iter().map(|bound| bound.map_or(side, |bound| bound.min(side))).collect())
    }

    /// The largest side whose box has at most so many cells.
    pub fn side_for(&self, cells: usize) -> usize {
        let (mut low, mut high) = (1, cells + 1);
        while high - low > 1 {
            let middle = (low + high) / 2;
            if self.extent(middle).len <= cells { low = middle } else { high = middle }
        }
        low
    }
}

/// The outcomes of the positions that have every heap below `side`.
pub(super) struct Sample {
    pub side: usize,
    pub extent: Extent,
    /// How far apart the bits are along each axis. The rule's last heap has them side by side.
    pub strides: Vec<usize>,
    /// Set for P, with eight bytes to spare at the end.
    bits: Vec<u8>,
    row_axis: usize,
}

impl Sample {
    /// `None` if no such table can be made.
    pub fn new(program: &Program, bounds: &Bounds, side: usize, play: Play, control: &Control) -> Result<Option<Self>> {
        let extent = bounds.extent(side);
        let (own, pass) = extent.split_at(program.written().arity());
        let (mut bits, bytes) = (Vec::new(), own.len.div_ceil(8));
        control.check_memory(own.len as u128, "the table")?;
        control.reserve(&mut bits, pass.len * bytes + 8, own.len, "the table")?;
        for layer in [program.written(), program].into_iter().take(pass.len) {
            let filled = tables::fill(layer, Tabulation::Outcome(play), &own, control)?;
            let Some(Cells::IsP(is_p)) = filled else { return Ok(None) };
            for piece in bytemuck::cast_slice::<bool, u8>(&is_p).chunks(1 << 16) {
                control.tick(piece.len() as u64)?;
                let (eights, rest) = piece.as_chunks();
                // The product gathers the low bit of each byte in the top byte.
                bits.extend(
                    eights
                        .iter()
                        .map(|&eight| (u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8),
                );
                bits.extend(rest.iter().rev().copied().reduce(|byte, bit| byte << 1 | bit));
            }
        }
        bits.extend([0; 8]);
        let strides = own.strides.iter().copied().chain(pass.sides.iter().map(|_| 8 * bytes)).collect();
        Ok(Some(Self { side, extent, strides, bits, row_axis: program.written().arity() - 1 }))
    }

    pub fn index(&self, position: impl IntoIterator<Item = usize>) -> usize {
        position.into_iter().zip(&self.strides).map(|(entry, stride)| entry * stride).sum()
    }

    #[inline]
    pub fn is_p(&self, index: usize) -> bool {
        self.bits[index / 8] >> (index % 8) & 1 == 1
    }

    /// A hash of where a box has its P-positions, counted from its corner. It is 0 if there is none, and does not depend
    /// on the size of the box. A collision only makes a bad guess.
    pub fn signature(&self, corner: usize, sizes: &[usize], control: &Control) -> Result<u64> {
        if sizes.contains(&0) {
            return Ok(0);
        }
        let axes = sizes.iter().copied().zip(self.strides.iter().copied()).enumerate();
        let across: Axes<_> =
            axes.filter(|&(axis, (size, _))| axis != self.row_axis && size > 1).map(|(_, axis)| axis).collect();
        self.hash_rows(corner, 0, &across, sizes[self.row_axis], control)
    }

    /// `across` has the size and the stride of each axis that is left.
    fn hash_rows(
        &self,
        corner: usize,
        offset: usize,
        across: &[(usize, usize)],
        width: usize,
        control: &Control,
    ) -> Result<u64> {
        let ((rows, stride), mut sum) = (across.first().copied().unwrap_or((1, 0)), 0u64);
        for row in (0..rows).map(|row| offset + row * stride) {
            if across.len() > 1 {
                sum = sum.wrapping_add(self.hash_rows(corner, row, &across[1..], width, control)?);
                continue;
            }
            for from in (0..width).step_by(RUN) {
                let first = corner + row + from;
                let word = self.bits[first / 8..].first_chunk().map_or(0, |&bytes| u64::from_le_bytes(bytes));
                let run = word >> (first % 8) & ((1 << RUN.min(width - from)) - 1);
                sum = sum.wrapping_add(if run == 0 { 0 } else { FixedState::default().hash_one((run, row + from)) });
            }
        }
        control.tick(if across.len() > 1 { 0 } else { (20 + 8 * rows * width.div_ceil(RUN)) as u64 }).map(|()| sum)
    }
}
