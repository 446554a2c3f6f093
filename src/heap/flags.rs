//! Sets of values that are marked a byte at a time, as that is a plain store.

use crate::vector::{Cell, Portable, Simd};

/// Flags the XOR of the first of `left` with the last of `right`, and so on. The flags number a power of two.
pub(super) fn mark_pairs<C: Cell>(left: &[C], right: &[C], flags: &mut [u8]) {
    // Every value is within the mask already. Applying it spares a bounds check.
    let mask = flags.len() - 1;
    let flags = &mut flags[..=mask];
    let (left, right) = (left.as_chunks::<16>(), right.as_rchunks::<16>());
    // A group is read before any of it is marked, so that no load has to wait for a store's address.
    for (left, right) in left.0.iter().zip(right.1.iter().rev()) {
        let sums: [u32; 16] = std::array::from_fn(|i| left[i].into() ^ right[15 - i].into());
        sums.into_iter().for_each(|sum| flags[sum as usize & mask] = 1);
    }
    for (&left, &right) in left.1.iter().zip(right.0.iter().rev()) {
        flags[(left.into() ^ right.into()) as usize & mask] = 1;
    }
}

/// The flags as bits.
#[inline]
pub(super) fn gather(flags: &[u8; 64]) -> u64 {
    Portable.flagged(flags)
}
