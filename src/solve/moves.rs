//! Options and winning moves.

use std::slice::from_ref;

use super::gather::{Gathered, MoveIn};
use super::sums::Measure;
use super::{Query, Solver};
use crate::game::{ImpartialGame, Options, Outcome, Play, Private, Tameness};
use crate::nimber::Nimber;
use crate::run::Result;

#[expect(clippy::missing_errors_doc, reason = "they are the same for every query")]
impl<G: ImpartialGame> Solver<G> {
    /// Every move from a sum. Of several moves that leave the same parts in the same position, the first is kept.
    pub fn options(&mut self, sum: &[G::Position]) -> Result<Vec<MoveIn<G>>> {
        self.ask(|query| {
            let (game, control) = (query.game, query.budget.control);
            if sum.len() > 1 {
                // The limit is met at once, and not after listing the first positions' moves.
                sum.iter().try_fold(0, |count, position| {
                    Options::count_announced(control, count, |out| game.options(position, out))
                })?;
            }
            query.options(sum)
        })
    }

    /// One move for each distinct option that wins.
    pub fn winning_moves(&mut self, sum: &[G::Position]) -> Result<Vec<MoveIn<G>>> {
        self.first_winning_moves(sum, None)
    }

    /// A move that wins, if there is one. In misère play, a player with no move has won without one.
    pub fn winning_move(&mut self, sum: &[G::Position]) -> Result<Option<MoveIn<G>>> {
        Ok(self.first_winning_moves(sum, Some(1))?.pop())
    }

    /// Stops at the `most`, and does no work for the others.
    pub(crate) fn first_winning_moves(&mut self, sum: &[G::Position], most: Option<usize>) -> Result<Vec<MoveIn<G>>> {
        let play = self.play;
        self.ask_saving(sum, play, |query| query.winning_moves(sum, play, most))
    }
}

impl<G: ImpartialGame> Query<'_, G> {
    pub(super) fn options(&self, sum: &[G::Position]) -> Result<Vec<MoveIn<G>>> {
        let mut found = Gathered::new(self.game, self.budget.control, None);
        for (index, position) in sum.iter().enumerate() {
            found.filter_options(index, position, |_| Ok(true))?;
        }
        Ok(found.moves)
    }

    pub(super) fn winning_moves(
        &mut self,
        sum: &[G::Position],
        play: Play,
        most: Option<usize>,
    ) -> Result<Vec<MoveIn<G>>> {
        let mut found = Gathered::new(self.game, self.budget.control, most);
        if self.outcome(sum, play)? == Outcome::P {
            return Ok(found.moves);
        }
        match sum {
            _ if self.tameness(sum, play)?.is_none() => self.search_misere_moves(sum, &mut found)?,
            [position] => self.moves_to_value(0, position, &Nimber::ZERO, play, &mut found)?,
            _ => self.balance(sum, play, &mut found)?,
        }
        Ok(found.moves)
    }

    /// Finds the moves that give one position the value of all the others.
    fn balance(&mut self, sum: &[G::Position], play: Play, found: &mut Gathered<'_, G>) -> Result<()> {
        let total = self.value(sum, Play::Normal)?;
        let mut firm = Vec::new();
        for (index, position) in sum.iter().enumerate() {
            if firm.len() < 2 && self.tameness(from_ref(position), play)? == Some(Tameness::Firm) {
                firm.push(index);
            }
        }
        // A lower value is always an option. A higher one may take a long search to rule out, so it comes last.
        let passes: &[Option<bool>] = if found.most == Some(1) { &[Some(true), Some(false)] } else { &[None] };
        for &lower in passes {
            for (index, position) in sum.iter().enumerate() {
                self.budget.control.tick(128)?;
                let value = self.value(from_ref(position), Play::Normal)?;
                let target = &total + &value;
                if lower.is_some_and(|lower| lower != (target < value)) {
                    continue;
                }
                // Beside a firm position, misère play is like normal play.
                let play = if firm.iter().any(|&other| other != index) { Play::Normal } else { play };
                self.moves_to_value(index, position, &target, play, found)?;
                if found.is_complete() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    fn moves_to_value(
        &mut self,
        index: usize,
        position: &G::Position,
        value: &Nimber,
        play: Play,
        found: &mut Gathered<'_, G>,
    ) -> Result<()> {
        if found.gather(index, position, |out| self.game.moves_to_value(position, value, play, out), |_| Ok(true))? {
            return Ok(());
        }
        found.filter_options(index, position, |parts| match value.is_zero() {
            true => Ok(self.outcome(parts, play)? == Outcome::P),
            false if play == Play::Normal => self.has_value(parts, value),
            false => Ok(self.value(parts, play)? == *value),
        })
    }

    fn search_misere_moves(&mut self, sum: &[G::Position], found: &mut Gathered<'_, G>) -> Result<()> {
        let game = self.game;
        let rule = game.internals(Private).misere_rule(sum, self.budget.control)?;
        for (index, position) in sum.iter().enumerate() {
            let mut wins = |parts: &[G::Position]| {
                if sum.len() == 1 {
                    return Ok(self.outcome(parts, Play::Misere)? == Outcome::P);
                }
                let after = sum[..index].iter().chain(parts).chain(&sum[index + 1..]);
                Ok(self.search_misere(Measure::MisereOutcome, after)? == 0)
            };
            match &rule {
                Some(rule) => drop(found.gather(
                    index,
                    position,
                    |out| rule.winning_moves(index, position, out).map(|()| true),
                    |_| Ok(true),
                )?),
                None => found.filter_options(index, position, &mut wins)?,
            }
            if found.is_complete() {
                break;
            }
        }
        Ok(())
    }
}
