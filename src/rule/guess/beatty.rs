//! Guesses a pair of Beatty sequences, which shows in a far smaller table than its automaton does.

use super::sample::Sample;
use crate::automata::{Automaton, Numeration, Sum};
use crate::rule::proof::before;
use crate::run::{Control, Result};

/// Fewer pairs could fit by chance.
const LEAST_PAIRS: usize = 8;
/// A larger table has nothing more to show.
const MOST_SIDE: usize = 1 << 10;

/// The pairs of [`Automaton::is_beatty_pair`] in either order, changed where a table of two heaps differs from them.
/// It is `None` unless that is only near the start.
pub(super) fn guess(sample: &Sample, numeration: Numeration, control: &Control) -> Result<Option<Automaton>> {
    let ((a, 1), side @ ..=MOST_SIDE) = (numeration.factors(), sample.side) else { return Ok(None) };
    let a = usize::from(a);
    let lower = |n: usize| (2 * n + (n * n * (a * a + 4)).isqrt() - a * n) / 2;
    let pairs: Vec<[usize; 2]> =
        (0..).map(|n| [lower(n), lower(n) + a * n]).take_while(|pair| pair[1] < side).collect();
    let is_far = |position: &[usize; 2]| position[0].max(position[1]) >= side / 4;
    let is_p = |position: [usize; 2]| sample.is_p(sample.index(position));
    if sample.extent.sides != [side; 2]
        || pairs.len() < LEAST_PAIRS
        || pairs.iter().any(|pair| is_far(pair) && !is_p(*pair))
    {
        return Ok(None);
    }
    control.tick(10 * sample.extent.len as u64)?;
    let mut partners = vec![None; side];
    pairs.iter().for_each(|&[low, high]| (partners[low], partners[high]) = (Some(high), Some(low)));
    let cells = (0..side).flat_map(|x| (0..side).map(move |y| [x, y]));
    let exceptions: Vec<_> = cells.filter(|&[x, y]| is_p([x, y]) != (partners[x] == Some(y))).take(side).collect();
    if exceptions.len() == side || exceptions.iter().any(is_far) {
        return Ok(None);
    }
    let mut set = Automaton::is_beatty_pair(numeration, [before(0), before(1)], control)?;
    for position in exceptions {
        let at = |heap: usize| {
            Automaton::is_zero(numeration, &Sum::track(before(heap)).minus(&Sum::constant(position[heap])), control)
        };
        let point = at(0)?.and(&at(1)?, control)?;
        set = if is_p(position) { set.or(&point, control)? } else { set.without(&point, control)? };
    }
    Ok(Some(set))
}
