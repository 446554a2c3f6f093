//! Outcomes and remoteness, backwards from the ends of play, in time linear in the moves.

use super::reversed::{Reversed, filled};
use crate::game::{Outcome, Play};
use crate::run::{Result, allocated};
use crate::solve::Budget;
use crate::solve::graph::{OptionLists, OptionParts, PartId};

/// In place of a remoteness.
pub(super) const DRAWN: u32 = u32::MAX;

/// The mover loses when an even number of moves is left, or in misère play an odd number.
#[inline]
pub(super) fn outcome(remoteness: u32, play: Play) -> Outcome {
    if remoteness == DRAWN { Outcome::D } else { Outcome::p_if((remoteness % 2 == 1) == (play == Play::Misere)) }
}

/// Adds the remoteness of those of so many nodes that `known` lacks. That of a node from which play can split means nothing,
/// and a node that is not listed is drawn.
///
/// Nodes are decided in order of remoteness. The first option to be decided as P decides a node as N, and the last option
/// decides it as P if all are N. So the winner hurries and the loser delays, and what is never decided is drawn.
pub(super) fn extend(
    known: &mut Vec<u32>,
    lists: &OptionLists,
    nodes: usize,
    play: Play,
    budget: &Budget<'_>,
) -> Result<()> {
    let (first, count, control) = (known.len(), nodes - known.len(), budget.control);
    if count == 0 {
        return Ok(());
    }
    let words = |new: usize| lists.words((first + new) as PartId).map(<[u32]>::len);
    let _work_space = budget.work_space(24 * count + 4 * (0..count).filter_map(words).sum::<usize>())?;
    let options = |new: usize| lists.options((first + new) as PartId).filter_map(OptionParts::single);
    let reversed =
        Reversed::new(count, |new| options(new).filter_map(|node| (node as usize).checked_sub(first)), control)?;
    // For each new node, its options that are not known to be N, or 0 once it is decided.
    let (mut undecided, mut found) = (filled(count, 0u32, control)?, filled(count, DRAWN, control)?);
    // The new nodes as they are decided, and the moves to older ones, the least remote last.
    let (mut queue, mut to_older) = (filled(count, 0u32, control)?, Vec::new());
    queue.clear();
    for new in 0..count {
        let too_many = |_| control.exceeded(crate::Limit::Options, "a position has at most 2^32 moves".into());
        undecided[new] = words(new).unwrap_or(1).try_into().map_err(too_many)?;
        if undecided[new] == 0 {
            found[new] = 0;
            queue.push(new as u32);
        }
        for &remoteness in options(new).filter_map(|node| known.get(node as usize)).filter(|&&older| older != DRAWN) {
            budget.push(&mut to_older, (remoteness, new as u32))?;
        }
    }
    to_older.sort_unstable_by(|one, other| other.cmp(one));
    let mut done = 0;
    loop {
        let next = queue.get(done).map(|&new| (found[new as usize], new as usize));
        let mut see_option = |new: usize, remoteness: u32| {
            if undecided[new] > 0 {
                undecided[new] = if outcome(remoteness, play) == Outcome::P { 0 } else { undecided[new] - 1 };
                if undecided[new] == 0 {
                    found[new] = remoteness + 1;
                    queue.push(new as u32);
                }
            }
        };
        match (to_older.pop_if(|&mut (older, _)| next.is_none_or(|(newer, _)| older < newer)), next) {
            (Some((remoteness, source)), _) => see_option(source as usize, remoteness),
            (None, Some((remoteness, target))) => {
                control.tick(16 * (1 + reversed.of(target).len() as u64))?;
                reversed.of(target).for_each(|source| see_option(source, remoteness));
                done += 1;
            }
            (None, None) => break,
        }
    }
    budget.release(allocated(&to_older));
    budget.reserve(known, count)?;
    known.extend(found);
    Ok(())
}
