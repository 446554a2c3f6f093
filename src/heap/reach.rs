//! A lower bound on the sums of heaps that play can reach from one heap.

use std::ops::ControlFlow::{Break, Continue};

use foldhash::HashMap;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::HeapOptions;
use crate::run::{Control, Result};

/// The options of a heap that are looked at, and the most heaps that are split off.
const SAMPLE: usize = 256;

/// It splits one small heap after another off the large one. Each of those that has a move can then be kept or played to
/// its end, so with m heaps of one size, n of another, and so on, there are (m + 1)(n + 1)... different sums.
pub(crate) fn least_sums(
    options: impl Fn(&BigUint, &mut HeapOptions<'_>) -> Result<()>,
    heap: &BigUint,
    control: &Control,
) -> Result<u128> {
    let (mut rest, mut counts) = (heap.clone(), HashMap::<BigUint, u32>::default());
    for _ in 0..SAMPLE {
        let mut splits = Vec::new();
        let mut seen = 0;
        let _ = HeapOptions::sample(
            control,
            |out| options(&rest, out),
            |(), parts| {
                parts.sort_unstable();
                splits.extend(<[BigUint; 2]>::try_from(std::mem::take(parts)));
                seen += 1;
                Ok(if seen < SAMPLE { Continue(()) } else { Break(()) })
            },
        )?;
        // What the bound gains for each counter that the large heap loses.
        let worth = |[small, large]: &[BigUint; 2]| {
            let count = f64::from(counts.get(small).copied().unwrap_or(0));
            ((count + 2.0) / (count + 1.0)).ln() / (&rest - large).to_f64().unwrap_or(f64::MAX)
        };
        splits.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
        let has_move = |[small, _]: &[BigUint; 2]| HeapOptions::has_any(control, |out| options(small, out));
        let best = splits.into_iter().find_map(|split| has_move(&split).map(|is| is.then_some(split)).transpose());
        let Some([small, large]) = best.transpose()? else { break };
        *counts.entry(small).or_default() += 1;
        rest = large;
    }
    Ok(counts.values().fold(1u128, |sums, &count| sums.saturating_mul(u128::from(count) + 1)))
}
