//! A move is made in one term, and removes those after it.
//!
//! By the colon principle, what stands on a base counts only by its value h in normal play. Moves in it offer the values that
//! the sum has for each lower h, so the sum takes the h-th number, from 0, that no option of the base has. That holds in
//! misère play too, if the base has a move.

use std::hash::Hash;

use foldhash::HashMap;
use num_bigint::BigUint;

use super::moves::{Choice, Out, Terms};
use crate::game::{CacheInfo, ImpartialGame, Play};
use crate::nimber::Nimber;
use crate::run::{CountedMap as _, Footprint, Result, Store, reserve_entry};

fn push_in<G: ImpartialGame>(
    terms: &Terms<'_, G>,
    term: usize,
    moves: &[Choice<G>],
    out: &mut Out<'_, G>,
) -> Result<()> {
    moves.iter().try_for_each(|choice| terms.push(std::iter::repeat_n(&None, term).chain([choice]), out))
}

pub(super) fn options<G: ImpartialGame>(terms: &Terms<'_, G>, out: &mut Out<'_, G>) -> Result<()> {
    (0..terms.terms.len()).try_for_each(|term| push_in(terms, term, &terms.moves(term)?, out))
}

/// The first term that has a move. The last move of all is made in it, so it alone is played in the given way.
fn base<G: ImpartialGame>(terms: &Terms<'_, G>) -> Result<Option<usize>> {
    Ok(terms.are_live()?.into_iter().position(|has_move| has_move))
}

pub(super) fn is_p<G: ImpartialGame>(terms: &Terms<'_, G>, play: Play) -> Result<bool> {
    base(terms)?.map_or(Ok(play == Play::Normal), |base| Ok(terms.is_p(base, play)? && terms.all_are_p(base + 1)?))
}

/// Values that took those of the options of a base. If that is an ordinal sum too, each would be found again and again.
pub(super) struct BaseValues<P> {
    values: HashMap<(Vec<Vec<P>>, Play), Nimber>,
    owned_bytes: usize,
}

impl<P> Default for BaseValues<P> {
    fn default() -> Self {
        Self { values: HashMap::default(), owned_bytes: 0 }
    }
}

impl<P: Eq + Hash> Footprint for BaseValues<P> {
    fn cache_info(&self) -> CacheInfo {
        CacheInfo::new(self.values.len(), self.values.bytes() + self.owned_bytes)
    }
}

pub(super) fn remembered_value<G: ImpartialGame>(
    terms: &Terms<'_, G>,
    play: Play,
    memo: &Store<BaseValues<G::Position>>,
) -> Result<Nimber> {
    let (key, control) = ((terms.terms.to_vec(), play), terms.control);
    if let Some(known) = memo.lock().values.get(&key) {
        return Ok(known.clone());
    }
    let found = value(terms, play)?;
    let parts = terms.terms.iter().flatten().map(|part| size_of_val(part) + terms.solver.game.owned_bytes(part));
    let bytes = size_of_val(terms.terms) + parts.sum::<usize>();
    let memo = &mut **memo.open(control);
    reserve_entry(&mut memo.values, memo.owned_bytes + bytes, control)?;
    memo.owned_bytes += bytes;
    memo.values.insert(key, found.clone());
    Ok(found)
}

fn value<G: ImpartialGame>(terms: &Terms<'_, G>, play: Play) -> Result<Nimber> {
    let Some(base) = base(terms)? else { return Ok(u64::from(play == Play::Misere).into()) };
    (base..terms.terms.len()).try_rfold(Nimber::ZERO, |above, term| {
        let value = |sum: &[G::Position]| {
            terms.solver.value(sum, if term == base { play } else { Play::Normal }, terms.control)
        };
        if above.is_zero() {
            return value(&terms.terms[term]);
        }
        let taken = terms.moves(term)?.into_iter().map(|choice| Ok(value(&terms.after(term, &choice))?.into()));
        let mut taken = taken.collect::<Result<Vec<BigUint>>>()?;
        taken.sort_unstable();
        taken.dedup();
        let step_over = |free: BigUint, taken: BigUint| if taken <= free { free + 1u8 } else { free };
        Ok(taken.into_iter().fold(above.into(), step_over).into())
    })
}

/// Every term below the one that is moved in must be P already, so only the first that is not offers a win.
pub(super) fn winning_moves<G: ImpartialGame>(terms: &Terms<'_, G>, play: Play, out: &mut Out<'_, G>) -> Result<()> {
    let Some(base) = base(terms)? else { return Ok(()) };
    for term in base..terms.terms.len() {
        let choices = terms.choices_for_p(term, if term == base { play } else { Play::Normal })?;
        if !matches!(choices[..], [None]) {
            return push_in(terms, term, &choices, out);
        }
    }
    Ok(())
}
