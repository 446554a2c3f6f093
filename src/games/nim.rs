//! Nim.

use num_bigint::BigUint;

use crate::game::{ImpartialGame, Internals, Play, Tameness, own_internals};
use crate::heap::{HeapGame, HeapOptions, Period, explain_as_heaps, heaps_from, owned_bytes, push_heap, push_heaps};
use crate::nimber::{Nimber, nim_sum};
use crate::run::{Control, Result};

/// Take any number of counters from one heap. A position is one heap, and is worth its size (Bouton).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Nim;

impl ImpartialGame for Nim {
    type Position = BigUint;
    type Move = ();

    fn options(&self, heap: &BigUint, out: &mut HeapOptions<'_>) -> Result<()> {
        push_heaps(BigUint::ZERO..heap.clone(), out)
    }

    #[inline]
    fn known_grundy(&self, heap: &BigUint, _: &Control) -> Result<Option<Nimber>> {
        Ok(Some(heap.clone().into()))
    }

    #[inline]
    fn tameness(&self, heap: &BigUint, _: &Control) -> Result<Option<Tameness>> {
        Ok(Some(Tameness::of_nim_heap(heap)))
    }

    fn moves_to_value(&self, heap: &BigUint, value: &Nimber, play: Play, out: &mut HeapOptions<'_>) -> Result<bool> {
        let left = play.nim_heap_worth(value);
        if left < *heap {
            push_heap(left, out)?;
        }
        Ok(true)
    }

    /// The loser takes one counter from a heap with the lowest set bit of all, and the only winning replies take one.
    /// So a P-position lasts a move for each counter, and the winner takes as many as a winning move can.
    fn known_remoteness(&self, heaps: &[BigUint], play: Play) -> Option<BigUint> {
        let total = nim_sum(heaps);
        let takes =
            heaps.iter().filter_map(|heap| Some(heap ^ &total).filter(|left| left < heap).map(|left| heap - left));
        (play == Play::Normal)
            .then(|| heaps.iter().sum::<BigUint>() - takes.max().map_or(BigUint::ZERO, |most| most - 1u32))
    }

    fn owned_bytes(&self, heap: &BigUint) -> usize {
        owned_bytes(heap)
    }

    own_internals!();
}

impl Internals<BigUint, ()> for Nim {
    fn rules_key(&self) -> Option<String> {
        Some("all-but:".into())
    }
}

impl HeapGame for Nim {
    fn write_values(&self, start: u64, out: &mut [u64], _: &Control) -> Result<()> {
        heaps_from(start, out)?.for_each(|(heap, value)| *value = heap);
        Ok(())
    }

    fn period(&self, _: Option<u64>, _: &Control) -> Result<Option<Period>> {
        Ok(Some(Period { preperiod: 0, period: 1, saltus: 1, proved: true }))
    }
}

explain_as_heaps!([] Nim, |_| Some("In Nim, the Grundy value of a heap is its size.".into()));
