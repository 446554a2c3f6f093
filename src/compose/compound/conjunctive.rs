//! A move is made in every term. Play ends with the shortest, so the remoteness is the least of the terms' (Smith).

use num_bigint::BigUint;

use super::moves::{Out, Terms};
use crate::game::{ImpartialGame, Play};
use crate::run::Result;

pub(super) fn options<G: ImpartialGame>(terms: &Terms<'_, G>, out: &mut Out<'_, G>) -> Result<()> {
    if has_ended(terms)? { Ok(()) } else { terms.push_all(&terms.each(|term| terms.moves(term))?, 0, out) }
}

fn has_ended<G: ImpartialGame>(terms: &Terms<'_, G>) -> Result<bool> {
    Ok(terms.terms.is_empty() || terms.are_live()?.contains(&false))
}

pub(super) fn is_lost_at(remoteness: &BigUint, play: Play) -> bool {
    remoteness.bit(0) == (play == Play::Misere)
}

pub(super) fn remoteness<G: ImpartialGame>(terms: &Terms<'_, G>, play: Play) -> Result<BigUint> {
    if has_ended(terms)? {
        return Ok(BigUint::ZERO);
    }
    let each = terms.each(|term| terms.solver.remoteness(&terms.terms[term], play, terms.control))?;
    Ok(each.into_iter().min().unwrap_or_default())
}

/// Goes through each least remoteness that loses for the opponent, and each term that can be the first to have it.
pub(super) fn winning_moves<G: ImpartialGame>(terms: &Terms<'_, G>, play: Play, out: &mut Out<'_, G>) -> Result<()> {
    if has_ended(terms)? {
        return Ok(());
    }
    let rated = terms.each(|term| {
        let rate = |choice| Ok((terms.solver.remoteness(&terms.after(term, &choice), play, terms.control)?, choice));
        terms.moves(term)?.into_iter().map(rate).collect::<Result<Vec<_>>>()
    })?;
    let leaders = rated.iter().enumerate().flat_map(|(term, moves)| moves.iter().map(move |(least, _)| (least, term)));
    let mut leaders: Vec<_> = leaders.filter(|(least, _)| is_lost_at(least, play)).collect();
    leaders.sort_unstable();
    leaders.dedup();
    for (least, first) in leaders {
        let choices = terms.each(|term| {
            terms.control.tick(8 * rated[term].len() as u64)?;
            let fits =
                |its: &BigUint| if term == first { its == least } else { its > least || term > first && its == least };
            Ok(rated[term].iter().filter(|(its, _)| fits(its)).map(|(_, choice)| choice.clone()).collect())
        })?;
        terms.push_all(&choices, 0, out)?;
    }
    Ok(())
}
