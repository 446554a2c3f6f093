//! Lasker's Nim.

use num_bigint::BigUint;
use num_traits::{CheckedSub, Zero};

use crate::game::{ImpartialGame, Internals, Play, Tameness, own_internals};
use crate::heap::{
    HeapGame, HeapOptions, Period, explain_as_heaps, heaps_from, owned_bytes, push_heap, push_heaps, push_splits,
};
use crate::nimber::Nimber;
use crate::run::{Control, Result};

/// Take any number of counters from one heap, or split it in two.
///
/// A heap is worth its size, except that 4k + 3 and 4k + 4 swap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Lasker;

impl Lasker {
    pub(super) const CODE: &str = "4.[3]";
}

/// What is added to a number that is not zero to swap it, by its remainder modulo 4, plus one.
const SWAP_PLUS_ONE: [u32; 4] = [0, 1, 1, 2];

fn modulo_4(number: &BigUint) -> usize {
    number.iter_u32_digits().next().unwrap_or(0) as usize % 4
}

/// The value of a heap, and also the heap of a value.
fn swap(number: &BigUint) -> BigUint {
    if number.is_zero() { BigUint::ZERO } else { number + SWAP_PLUS_ONE[modulo_4(number)] - 1u32 }
}

/// Pushes the splits of `heap` whose parts' values have this nim-sum.
///
/// The last two bits of the values x and y fix x + y. That is their nim-sum and twice the bits that they share, so
/// it only remains to deal out the bits of the nim-sum.
fn push_splits_worth(heap: &BigUint, value: &BigUint, out: &mut HeapOptions<'_>) -> Result<()> {
    // The highest bit goes to y, so that each split comes once.
    let dealt: Vec<u64> = (2..value.bits().saturating_sub(1)).filter(|&bit| value.bit(bit)).collect();
    for (x_ending, y_ending) in (0..4).map(|ending| (ending, ending ^ modulo_4(value))) {
        let Some(doubled) = (heap + 2u32).checked_sub(&(value + SWAP_PLUS_ONE[x_ending] + SWAP_PLUS_ONE[y_ending]))
        else {
            continue;
        };
        let shared = &doubled >> 1u32;
        if doubled.bit(0) || !(&shared & value).is_zero() || modulo_4(&shared) != x_ending & y_ending {
            continue;
        }
        let least = shared | BigUint::from(x_ending);
        let count = BigUint::ONE << dealt.len();
        out.announce(&(&count - 1u32))?;
        let mut deal = BigUint::ZERO;
        while deal < count {
            let mut x = least.clone();
            (0..deal.bits()).filter(|&index| deal.bit(index)).for_each(|index| x.set_bit(dealt[index as usize], true));
            let mut parts = [swap(&(&x ^ value)), swap(&x)];
            parts.sort();
            if !parts[0].is_zero() {
                out.push_sum((), parts)?;
            }
            deal += 1u32;
        }
    }
    Ok(())
}

impl ImpartialGame for Lasker {
    type Position = BigUint;
    type Move = ();

    fn options(&self, heap: &BigUint, out: &mut HeapOptions<'_>) -> Result<()> {
        out.announce(&(heap + heap / 2u32))?;
        push_heaps(BigUint::ZERO..heap.clone(), out)?;
        push_splits(heap, out)
    }

    fn known_grundy(&self, heap: &BigUint, _: &Control) -> Result<Option<Nimber>> {
        Ok(Some(swap(heap).into()))
    }

    fn tameness(&self, heap: &BigUint, _: &Control) -> Result<Option<Tameness>> {
        Ok(Some(Tameness::of_nim_heap(heap)))
    }

    fn moves_to_value(&self, heap: &BigUint, value: &Nimber, play: Play, out: &mut HeapOptions<'_>) -> Result<bool> {
        let left = swap(&play.nim_heap_worth(value));
        if left < *heap {
            push_heap(left, out)?;
        }
        // Only the split of 2 leaves no heap above 1.
        let is_fickle = *heap == BigUint::from(2u32);
        push_splits_worth(heap, &if is_fickle { play.nim_heap_worth(value) } else { value.clone().into() }, out)?;
        Ok(true)
    }

    fn owned_bytes(&self, heap: &BigUint) -> usize {
        owned_bytes(heap)
    }

    own_internals!();
}

impl Internals<BigUint, ()> for Lasker {
    fn rules_key(&self) -> Option<String> {
        Some(Self::CODE.into())
    }
}

impl HeapGame for Lasker {
    fn write_values(&self, start: u64, out: &mut [u64], _: &Control) -> Result<()> {
        for (heap, value) in heaps_from(start, out)? {
            *value = (heap + u64::from(SWAP_PLUS_ONE[heap as usize % 4])).saturating_sub(1);
        }
        Ok(())
    }

    fn period(&self, _: Option<u64>, _: &Control) -> Result<Option<Period>> {
        let period = SWAP_PLUS_ONE.len() as u64;
        Ok(Some(Period { preperiod: 1, period, saltus: period, proved: true }))
    }
}

explain_as_heaps!([] Lasker, |_| {
    Some("In Lasker's Nim, the Grundy value of a heap is its size, except that 4k + 3 and 4k + 4 swap.".into())
});
