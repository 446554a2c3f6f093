//! When a query turns to a theorem by itself, and what it then does.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use foldhash::HashSet;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::known::push_moves;
use super::tables::most_cells;
use super::theorem::Theorem;
use super::{Position, Rule};
use crate::automata::Automaton;
use crate::game::{FoundRule, ImpartialGame, MisereRule, Options, Outcome, Play};
use crate::run::{Control, Error, Result};

/// A position with no more moves than this in all of its play is searched, however large its numbers.
const SMALL_GAME: usize = 20_000;
/// The steps that it may take to see that, as a choice can have many candidates and few moves.
const SMALL_GAME_STEPS: u64 = 1 << 26;

impl Rule {
    /// The theorem for a position that no table holds. A rule that the prover cannot take has none, and is searched.
    pub(super) fn theorem_for(&self, position: &Position, play: Play, control: &Control) -> Result<Option<Theorem>> {
        match control.within_work(SMALL_GAME_STEPS, || self.is_small_game(position, control)) {
            Ok(true) => return Ok(None),
            Ok(false) | Err(Error::Limit { .. }) => {}
            Err(error) => return Err(error),
        }
        match self.known.lock().theorem(&self.program, self.has_pass, play, control) {
            Err(Error::Rules(_)) => Ok(None),
            result => result,
        }
    }

    fn is_small_game(&self, position: &Position, control: &Control) -> Result<bool> {
        // Long numbers make for fewer moves, so that this takes little memory.
        let mut moves_left = SMALL_GAME / (1 + self.owned_bytes(position) / 1024);
        let (mut seen, mut waiting) = (HashSet::default(), vec![position.clone()]);
        while let Some(next) = waiting.pop() {
            let flow = Options::visit(
                control,
                |out| self.options(&next, out),
                |(), results| {
                    waiting.extend(results.drain(..).filter(|result| seen.insert(result.clone())));
                    moves_left = moves_left.saturating_sub(1);
                    Ok(if moves_left == 0 { Break(()) } else { Continue(()) })
                },
            );
            match flow {
                Ok(Continue(())) => {}
                Ok(Break(())) | Err(Error::Limit { .. }) => return Ok(false),
                // The search says what is wrong with the rule, if it gets that far.
                Err(Error::Rules(_)) => return Ok(true),
                Err(error) => return Err(error),
            }
        }
        Ok(true)
    }

    /// The automata of the winning moves, if there is a theorem and the position is beyond any table.
    ///
    /// Nearer positions list their options, so that the order of their moves does not depend on what was asked before.
    pub(super) fn far_moves(
        &self,
        position: &[BigUint],
        play: Play,
        control: &Control,
    ) -> Result<Option<Arc<[Automaton]>>> {
        let cells =
            position.iter().try_fold(1usize, |cells, number| cells.checked_mul(number.to_usize()?.checked_add(1)?));
        match cells.is_some_and(|cells| cells <= most_cells(control)) {
            true => Ok(None),
            false => self.known.lock().winning_moves(&self.program, play, control),
        }
    }

    pub(super) fn far_misere_rule(&self, sum: &[Position], control: &Control) -> Result<FoundRule<'_, Position, ()>> {
        let [position] = sum else { return Ok(None) };
        let theorem = self.known.lock().stored(Play::Misere);
        let Some((theorem, moves)) = theorem.zip(self.far_moves(position, Play::Misere, control)?) else {
            return Ok(None);
        };
        let outcome = Outcome::p_if(theorem.contains_within(position, control)?);
        Ok(Some(Box::new(ByTheorem { theorem, moves, outcome })))
    }
}

struct ByTheorem {
    theorem: Theorem,
    moves: Arc<[Automaton]>,
    outcome: Outcome,
}

impl MisereRule<Position, ()> for ByTheorem {
    fn outcome(&self) -> Outcome {
        self.outcome
    }

    fn winning_moves(&self, _: usize, position: &Position, out: &mut Options<'_, Position, ()>) -> Result<()> {
        push_moves(&self.moves, position, out)
    }

    fn reason(&self) -> String {
        self.theorem.sentences().join(" ")
    }
}
