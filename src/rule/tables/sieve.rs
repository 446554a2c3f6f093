//! The P-positions of a subtraction game with many amounts. They are rare, so each marks all that can move to it.

use super::extent::zeros;
use crate::game::Play;
use crate::run::{Control, Result, allocated};

/// The heaps that are marked at one time, which fit the first cache.
const BLOCK: usize = 1 << 15;

/// Whether each of the first heaps is P. The amounts are positive, and in increasing order.
pub(super) fn outcomes(amounts: &[usize], len: usize, play: Play, control: &Control) -> Result<Vec<bool>> {
    let (mut is_p, mut found) = (zeros::<bool>(len, control)?, Vec::<usize>::new());
    // For each amount, how many of the P-positions have been marked with it.
    let mut done = vec![0; amounts.len()];
    for (start, block) in (0..).step_by(BLOCK).zip(is_p.chunks_mut(BLOCK)) {
        control.set_progress(start as u64, Some(len as u64));
        block.fill(true);
        if play == Play::Misere {
            block[..amounts[0].saturating_sub(start).min(BLOCK).min(len - start)].fill(false);
        }
        let end = start + block.len();
        for (&amount, done) in amounts.iter().take_while(|&&amount| amount < end).zip(&mut done) {
            let marked = mark(block, start, amount, &found[*done..]);
            *done += marked;
            control.tick(16 + marked as u64)?;
        }
        let mut next = 0;
        while let Some(offset) = memchr::memchr(1, bytemuck::cast_slice(&block[next..])) {
            let (heap, near) = (next + offset, amounts.partition_point(|amount| next + offset + amount < block.len()));
            amounts[..near].iter().for_each(|amount| block[heap + amount] = false);
            let elsewhere = len + allocated(&done);
            control.reserve(&mut found, 1, elsewhere, "the table")?;
            found.push(start + heap);
            control.tick(32 + near as u64)?;
            next = heap + 1;
        }
    }
    Ok(is_p)
}

/// Marks the heaps of a block that are an amount above some heaps, and returns how many of those are done with.
#[inline(never)]
fn mark(block: &mut [bool], start: usize, amount: usize, heaps: &[usize]) -> usize {
    // Those that fall in an earlier block were marked when they were found.
    let mut done = heaps.iter().take_while(|&&heap| heap + amount < start).count();
    let shift = amount.wrapping_sub(start);
    while let Some(cell) = heaps.get(done).and_then(|heap| block.get_mut(heap.wrapping_add(shift))) {
        *cell = false;
        done += 1;
    }
    done
}
