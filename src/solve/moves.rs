//! Finds options and winning moves.

use super::Query;
use super::view::{MoveSource, Moves, Position, Sum};
use crate::game::{Outcome, Play, Tameness};
use crate::nimber::Nimber;
use crate::run::Result;

/// Each takes the whole list of the call as its sum, so that a position's index there is that of its moves.
impl Query<'_> {
    pub(super) fn options(&mut self, sum: Sum<'_>, found: &mut dyn Moves) -> Result<()> {
        sum.range().try_for_each(|index| found.gather(index, MoveSource::Options, &mut |_| Ok(true)).map(drop))
    }

    pub(super) fn winning_moves(&mut self, sum: Sum<'_>, play: Play, found: &mut dyn Moves) -> Result<()> {
        if self.outcome(sum, play)? == Outcome::P {
            return Ok(());
        }
        match sum.only() {
            _ if self.tameness(sum, play)?.is_none() => self.wild_moves(sum, found),
            Some(position) => self.moves_to_value(position, &Nimber::ZERO, play, found),
            None => self.balance(sum, play, found),
        }
    }

    /// Finds the moves that give one position the value of all the others.
    fn balance(&mut self, sum: Sum<'_>, play: Play, found: &mut dyn Moves) -> Result<()> {
        let total = self.value(sum, Play::Normal)?;
        let mut firm = Vec::new();
        for position in sum.positions() {
            if firm.len() < 2 && self.tameness(position.alone(), play)? == Some(Tameness::Firm) {
                firm.push(position.1);
            }
        }
        // A lower value is always an option. A higher one may take a long search to rule out, so it comes last.
        let passes: &[Option<bool>] = if found.most() == Some(1) { &[Some(true), Some(false)] } else { &[None] };
        for &lower in passes {
            for position in sum.positions() {
                self.control().tick(128)?;
                let value = self.value(position.alone(), Play::Normal)?;
                let target = &total + &value;
                if lower.is_some_and(|lower| lower != (target < value)) {
                    continue;
                }
                // Beside a firm position, misère play is like normal play.
                let play = if firm.iter().any(|&other| other != position.1) { Play::Normal } else { play };
                self.moves_to_value(position, &target, play, found)?;
                if found.is_complete() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    fn moves_to_value(
        &mut self,
        position: Position<'_>,
        value: &Nimber,
        play: Play,
        found: &mut dyn Moves,
    ) -> Result<()> {
        if found.gather(position.1, MoveSource::ToValue(value, play), &mut |_| Ok(true))? {
            return Ok(());
        }
        let mut has_it = |parts: Sum<'_>| match value.is_zero() {
            true => Ok(self.outcome(parts, play)? == Outcome::P),
            false if play == Play::Normal => self.has_value(parts, value),
            false => Ok(self.value(parts, play)? == *value),
        };
        found.gather(position.1, MoveSource::Options, &mut has_it).map(drop)
    }

    /// The winning moves in misère play of a sum that is not known to be tame.
    fn wild_moves(&mut self, sum: Sum<'_>, found: &mut dyn Moves) -> Result<()> {
        let mut wins = |after: Sum<'_>| Ok(self.outcome(after, Play::Misere)? == Outcome::P);
        for index in sum.range() {
            if !found.is_complete() && !found.gather(index, MoveSource::MisereRule, &mut |_| Ok(true))? {
                found.gather(index, MoveSource::OptionsInSum, &mut wins)?;
            }
        }
        Ok(())
    }
}
