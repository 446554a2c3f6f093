//! The rare heaps among values that are already computed, for a plot.

use super::code::Code;
use super::engine::Space;
use crate::run::{Control, Result};

const PIECE: usize = 1 << 16;

/// The rare heaps in the best space, or none if there are more than `most`. Heap 0 is left out.
pub(crate) fn rare_heaps(code: &Code, values: &[u32], most: usize, control: &Control) -> Result<Vec<usize>> {
    let (mut counts, mut rare) = (Vec::new(), Vec::new());
    if !code.has_spaces() {
        return Ok(rare);
    }
    for_each(values, control, |heap, value| {
        if counts.len() <= 2 * value as usize {
            counts.resize(2 * (value as usize + 1), 0);
        }
        counts[2 * value as usize + heap % 2] += 1;
    })?;
    if let Some((space, _)) = Space::best(code, counts).filter(|&(_, count)| count <= most) {
        for_each(values, control, |heap, value| rare.extend((!space.is_common(heap, value)).then_some(heap)))?;
    }
    Ok(rare)
}

fn for_each(values: &[u32], control: &Control, mut visit: impl FnMut(usize, u32)) -> Result<()> {
    for start in (1..values.len()).step_by(PIECE) {
        control.tick(4 * PIECE as u64)?;
        (start..values.len().min(start + PIECE)).for_each(|heap| visit(heap, values[heap]));
    }
    Ok(())
}
