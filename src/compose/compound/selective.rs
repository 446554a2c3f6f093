//! A move is made in any of the terms, at least one.
//!
//! In normal play the winner leaves every term P. Misère play is the same while two terms or more are *live*, which is to
//! have a move, and with one live term it is misère play in that term.

use super::moves::{Choice, Out, Terms};
use crate::game::{ImpartialGame, Play};
use crate::run::Result;

pub(super) fn options<G: ImpartialGame>(terms: &Terms<'_, G>, out: &mut Out<'_, G>) -> Result<()> {
    terms.push_all(&terms.each(|term| Ok([vec![None], terms.moves(term)?].concat()))?, 1, out)
}

pub(super) fn is_p<G: ImpartialGame>(terms: &Terms<'_, G>, play: Play) -> Result<bool> {
    if play == Play::Misere {
        let is_live = terms.are_live()?;
        let mut live = (0..is_live.len()).filter(|&term| is_live[term]);
        if let (only, None) = (live.next(), live.next()) {
            return only.map_or(Ok(false), |term| terms.is_p(term, play));
        }
    }
    terms.all_are_p(0)
}

pub(super) fn winning_moves<G: ImpartialGame>(terms: &Terms<'_, G>, play: Play, out: &mut Out<'_, G>) -> Result<()> {
    let to_p = terms.each(|term| terms.choices_for_p(term, Play::Normal))?;
    if play == Play::Normal {
        return terms.push_all(&to_p, 0, out);
    }
    let leaves_live = |term: usize, choice: &Choice<G>| terms.has_move(&terms.after(term, choice));
    let is_live =
        terms.each(|term| to_p[term].iter().map(|choice| leaves_live(term, choice)).collect::<Result<Vec<_>>>())?;
    let can_stay_live = is_live.iter().filter(|choices| choices.contains(&true)).count();
    if can_stay_live >= 2 {
        terms.push_product(
            &to_p,
            |places| is_live.iter().zip(places).filter(|&(its, &place)| its[place]).count() >= 2,
            out,
        )?;
    }
    // A term that has ended is P in normal play, so every way to end one is among those choices.
    let ending = |term: usize| {
        to_p[term].iter().zip(&is_live[term]).filter(|(_, is_live)| !**is_live).map(|(choice, _)| choice.clone())
    };
    let mut choices = terms.each(|term| Ok(ending(term).collect::<Vec<_>>()))?;
    let unending = choices.iter().filter(|ways| ways.is_empty()).count();
    for last in 0..choices.len() {
        if unending == usize::from(choices[last].is_empty()) {
            let own = std::mem::replace(&mut choices[last], terms.choices_for_p(last, play)?);
            terms.push_product(&choices, |_| true, out)?;
            choices[last] = own;
        }
    }
    Ok(())
}
