//! One call: it chooses between formula and search, and its searches share one budget.

use num_bigint::BigUint;

use super::Budget;
use super::memory::Memory;
use super::pieces::Answer;
use super::plain::PlainMemos;
use super::quotient::Tried;
use super::sums::Measure;
use crate::game::{ImpartialGame, Outcome, Play, Private, Tabulation, Tameness};
use crate::nimber::Nimber;
use crate::run::Result;

pub(super) struct Query<'a, G: ImpartialGame> {
    pub game: &'a G,
    pub budget: Budget<'a>,
    pub memory: &'a mut Memory<G>,
}

impl<G: ImpartialGame> Query<'_, G> {
    #[inline]
    pub fn value(&mut self, sum: &[G::Position], play: Play) -> Result<Nimber> {
        match self.tameness(sum, play)? {
            Some(Tameness::Firm) => self.normal_value(sum),
            Some(Tameness::Fickle) => Ok(self.normal_value(sum)?.swap_small()),
            None => self.misere(Measure::MisereGrundy, sum),
        }
    }

    #[inline]
    pub fn outcome(&mut self, sum: &[G::Position], play: Play) -> Result<Outcome> {
        if let Some(is_n) = self.tabulated(sum, Tabulation::Outcome(play))? {
            return Ok(Outcome::p_if(is_n == 0));
        }
        let Some(tameness) = self.tameness(sum, play)? else {
            if let Some(rule) = self.game.internals(Private).misere_rule(sum, self.budget.control)? {
                return Ok(rule.outcome());
            }
            return Ok(Outcome::p_if(self.misere(Measure::MisereOutcome, sum)?.is_zero()));
        };
        let normal = match self.known_outcome(sum) {
            Some(known) => known,
            None => Outcome::p_if(self.has_value(sum, &Nimber::ZERO)?),
        };
        Ok(Outcome::p_if((normal == Outcome::P) == (tameness == Tameness::Firm)))
    }

    pub fn remoteness(&mut self, sum: &[G::Position], play: Play) -> Result<BigUint> {
        if let Some(known) = self.game.known_remoteness(sum, play) {
            return Ok(known);
        }
        match self.tabulated(sum, Tabulation::Remoteness(play))? {
            Some(moves) => Ok(moves.into()),
            None => self.measure(Measure::Remoteness(play), sum).map(BigUint::from),
        }
    }

    #[inline]
    pub fn tabulated(&self, sum: &[G::Position], what: Tabulation) -> Result<Option<u32>> {
        if let [position] = sum {
            self.game.internals(Private).tabulated(position, what, self.budget.control)
        } else {
            Ok(None)
        }
    }

    #[inline]
    fn normal_value(&mut self, sum: &[G::Position]) -> Result<Nimber> {
        let mut total = Nimber::ZERO;
        for position in sum {
            // For each position, as the games of a sum may fit one at a time and not together.
            total += &self.making_room(|query| query.part_value(position))?;
        }
        Ok(total)
    }

    #[inline]
    fn part_value(&mut self, position: &G::Position) -> Result<Nimber> {
        self.budget.control.tick(64)?;
        // Asked of the whole, which spares a copy of the position and may spare splitting it.
        match self.game.known_grundy(position, self.budget.control)? {
            Some(value) => Ok(value),
            None => self.searched_value(position),
        }
    }

    /// Whether a sum has this Grundy value. That is less work than the value itself for its longest pruned piece, or if
    /// the question is whether one position is P.
    #[inline]
    pub fn has_value(&mut self, sum: &[G::Position], value: &Nimber) -> Result<bool> {
        let game = self.game;
        let is_pruned = |position: &&G::Position| game.max_moves(position).is_some();
        if !sum.iter().any(|position| is_pruned(&position)) {
            return match sum {
                [position] if value.is_zero() => self.is_p(position),
                _ => Ok(self.normal_value(sum)? == *value),
            };
        }
        let (mut wanted, mut unknown) = (value.clone(), Vec::new());
        for position in sum {
            match is_pruned(&position) && game.known_grundy(position, self.budget.control)?.is_none() {
                true => unknown.push(position),
                false => wanted += &self.normal_value(std::slice::from_ref(position))?,
            }
        }
        let mut pieces = self.unpaired_pieces(unknown.into_iter())?;
        pieces.sort_by_key(|piece| game.max_moves(piece));
        let Some((longest, others)) = pieces.split_last() else { return Ok(wanted.is_zero()) };
        for piece in others {
            wanted += &self.making_room(|query| query.piece_value(piece))?;
        }
        self.piece_has_value(longest, &wanted)
    }

    fn is_p(&mut self, position: &G::Position) -> Result<bool> {
        match self.game.known_grundy(position, self.budget.control)? {
            Some(value) => Ok(value.is_zero()),
            None => self.plain(|memos, game, budget| memos.values(game, budget).mover_loses(position)),
        }
    }

    #[inline]
    fn known_outcome(&self, sum: &[G::Position]) -> Option<Outcome> {
        if let [position] = sum { self.game.known_outcome(position) } else { None }
    }

    /// How this kind of play relates to normal play, if that is known. A sum of tame games is tame (Conway).
    #[inline]
    pub fn tameness(&self, sum: &[G::Position], play: Play) -> Result<Option<Tameness>> {
        if play == Play::Normal {
            return Ok(Some(Tameness::Firm));
        }
        let mut tameness = Tameness::Fickle;
        for position in sum {
            self.budget.control.tick(64)?;
            match self.game.tameness(position, self.budget.control)? {
                Some(Tameness::Firm) => tameness = Tameness::Firm,
                Some(Tameness::Fickle) => {}
                None => return Ok(None),
            }
        }
        Ok(Some(tameness))
    }

    /// A number that is zero at the P-positions: the misère Grundy value if the game knows it, or else the measure.
    fn misere(&mut self, measure: Measure, sum: &[G::Position]) -> Result<Nimber> {
        let known =
            if let [position] = sum { self.game.known_misere_grundy(position, self.budget.control)? } else { None };
        known.map_or_else(|| self.search_misere(measure, sum.iter()).map(Nimber::from), Ok)
    }

    pub fn search_misere<'a>(
        &mut self,
        measure: Measure,
        sum: impl Iterator<Item = &'a G::Position> + Clone,
    ) -> Result<u64>
    where
        G::Position: 'a,
    {
        match self.ask_misere(sum.clone(), (measure == Measure::MisereOutcome).then_some(1))? {
            Answer::Is(value) => Ok(value.into()),
            Answer::Unwanted => Ok(1),
            Answer::None if measure == Measure::MisereOutcome => self.misere_outcome(sum),
            Answer::None => self.small_misere_value(sum.clone())?.map_or_else(|| self.measure(measure, sum), Ok),
        }
    }

    /// For a sum of many parts in a user's game, the search and the hunt for a quotient take ever longer turns.
    fn misere_outcome<'a>(&mut self, sum: impl Iterator<Item = &'a G::Position> + Clone) -> Result<u64>
    where
        G::Position: 'a,
    {
        const MANY_PARTS: u64 = 5;
        let (parts, mut turn) = (sum.clone().count() as u64, 0u64);
        while parts >= MANY_PARTS && self.game.internals(Private).rules_key().is_none() {
            match self
                .plain(|memos, game, budget| memos.quotients(game, budget).try_outcome(sum.clone().cloned(), turn))?
            {
                Tried::Found(outcome) => return Ok((outcome == Outcome::N).into()),
                Tried::NotYet => turn = turn.saturating_mul(4).max(1 << 10),
                Tried::Hopeless => break,
            }
            // A sum costs the search time for each of its parts.
            let search = |memos: &mut PlainMemos<_>, game: &G, budget: &Budget<'_>| {
                budget.for_a_while(turn * MANY_PARTS / parts, || {
                    memos.sums(game, budget, Measure::MisereOutcome).run(sum.clone().cloned())
                })
            };
            if let Some(found) = self.plain(search)? {
                return Ok(found);
            }
        }
        self.measure(Measure::MisereOutcome, sum)
    }

    fn small_misere_value<'a>(&mut self, sum: impl Iterator<Item = &'a G::Position>) -> Result<Option<u64>>
    where
        G::Position: 'a,
    {
        let found = self.plain(|memos, game, budget| {
            memos.sums(game, budget, Measure::MisereOutcome).heap_that_balances(sum.cloned())
        })?;
        if found.is_none() {
            // The search for values has the whole limit, as it would have had without this try.
            self.budget.start_again();
        }
        Ok(found)
    }

    pub fn measure<'a>(&mut self, measure: Measure, sum: impl IntoIterator<Item = &'a G::Position>) -> Result<u64>
    where
        G::Position: 'a,
    {
        self.plain(|memos, game, budget| memos.sums(game, budget, measure).run(sum.into_iter().cloned()))
    }
}
