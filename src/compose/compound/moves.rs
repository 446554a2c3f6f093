//! Moves that are made in several terms at once.

use std::sync::Arc;

use num_bigint::BigUint;

use crate::game::{ImpartialGame, Options, Play, has_move};
use crate::run::{Control, Result};
use crate::solve::{Move, SubSolver};

/// The label of a move in a [`Compound`](crate::Compound).
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct CompoundMove<P, M>(Vec<(usize, Arc<Move<P, M>>)>);

impl<P, M> CompoundMove<P, M> {
    /// Each term that is moved in, by its index, with the move in it.
    pub fn steps(&self) -> impl Iterator<Item = (usize, &Move<P, M>)> {
        self.0.iter().map(|(term, step)| (*term, &**step))
    }
}

impl<P, M> Clone for CompoundMove<P, M> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

type Position<G> = <G as ImpartialGame>::Position;
pub(super) type Out<'a, G> = Options<'a, Vec<Vec<Position<G>>>, CompoundMove<Position<G>, <G as ImpartialGame>::Move>>;
/// What is done in one term: a move, or nothing.
pub(super) type Choice<G> = Option<Arc<Move<Position<G>, <G as ImpartialGame>::Move>>>;

/// A position of a compound, with the means to solve its terms.
pub(super) struct Terms<'a, G: ImpartialGame> {
    pub solver: &'a SubSolver<G>,
    pub terms: &'a [Vec<G::Position>],
    pub control: &'a Control,
}

impl<G: ImpartialGame> Terms<'_, G> {
    pub fn each<T>(&self, answer: impl FnMut(usize) -> Result<T>) -> Result<Vec<T>> {
        (0..self.terms.len()).map(answer).collect()
    }

    pub fn after(&self, term: usize, choice: &Choice<G>) -> Vec<G::Position> {
        let before = &self.terms[term];
        choice.as_ref().and_then(|step| step.apply(before)).unwrap_or_else(|| before.clone())
    }

    pub fn has_move(&self, sum: &[G::Position]) -> Result<bool> {
        self.control.tick(64)?;
        let has_move = |part| has_move(&self.solver.game, part, self.control);
        sum.iter().map(has_move).find(|found| !matches!(found, Ok(false))).unwrap_or(Ok(false))
    }

    /// Whether each term has a move.
    pub fn are_live(&self) -> Result<Vec<bool>> {
        self.each(|term| self.has_move(&self.terms[term]))
    }

    pub fn is_p(&self, term: usize, play: Play) -> Result<bool> {
        self.solver.is_p(&self.terms[term], play, self.control)
    }

    /// Whether every term from this one on is P in normal play.
    pub fn all_are_p(&self, first: usize) -> Result<bool> {
        let is_p = |term| self.is_p(term, Play::Normal);
        (first..self.terms.len()).map(is_p).find(|found| !matches!(found, Ok(true))).unwrap_or(Ok(true))
    }

    pub fn moves(&self, term: usize) -> Result<Vec<Choice<G>>> {
        Ok(self.solver.options(&self.terms[term], self.control)?.into_iter().map(|step| Some(step.into())).collect())
    }

    /// The ways to leave a term as a P-position.
    pub fn choices_for_p(&self, term: usize, play: Play) -> Result<Vec<Choice<G>>> {
        if self.is_p(term, play)? {
            return Ok(vec![None]);
        }
        Ok(self
            .solver
            .winning_moves(&self.terms[term], play, self.control)?
            .into_iter()
            .map(|step| Some(step.into()))
            .collect())
    }

    /// Pushes the move that makes these choices, unless it does nothing. Terms beyond them are gone.
    pub fn push<'c>(&self, choices: impl Iterator<Item = &'c Choice<G>>, out: &mut Out<'_, G>) -> Result<()>
    where
        Choice<G>: 'c,
    {
        let (mut steps, mut after) = (Vec::new(), Vec::new());
        for (term, choice) in choices.enumerate() {
            self.control.tick(64 + 16 * self.terms[term].len() as u64)?;
            after.push(self.after(term, choice));
            steps.extend(choice.clone().map(|step| (term, step)));
        }
        if steps.is_empty() { Ok(()) } else { out.push(CompoundMove(steps), after) }
    }

    /// Pushes each way to take one choice for every term, of those that `is_wanted` accepts.
    pub fn push_product(
        &self,
        choices: &[Vec<Choice<G>>],
        mut is_wanted: impl FnMut(&[usize]) -> bool,
        out: &mut Out<'_, G>,
    ) -> Result<()> {
        if choices.iter().any(Vec::is_empty) {
            return Ok(());
        }
        let mut places = vec![0; choices.len()];
        loop {
            self.control.tick(choices.len() as u64)?;
            if is_wanted(&places) {
                self.push(choices.iter().zip(&places).map(|(choices, &place)| &choices[place]), out)?;
            }
            let Some(term) = (0..places.len()).rfind(|&term| places[term] + 1 < choices[term].len()) else {
                return Ok(());
            };
            places[term] += 1;
            places[term + 1..].fill(0);
        }
    }

    /// The same for every way, of which `idle` do nothing. Too many are refused at once.
    pub fn push_all(&self, choices: &[Vec<Choice<G>>], idle: u32, out: &mut Out<'_, G>) -> Result<()> {
        let count = choices.iter().fold(1u128, |count, choices| count.saturating_mul(choices.len() as u128));
        out.announce(&BigUint::from(count.saturating_sub(idle.into())))?;
        self.push_product(choices, |_| true, out)
    }
}
