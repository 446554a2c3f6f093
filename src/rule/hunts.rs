//! What the hunts for a rule's theorems have come to.

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use num_bigint::BigUint;

use super::guess;
use super::program::Program;
use super::proof::{MoveRelation, Theorem, after, before};
use crate::automata::Automaton;
use crate::game::{CacheInfo, Options, Play};
use crate::run::{Attempt, Control, Declined, Error, Limit, Result};

#[derive(Default)]
enum Status {
    #[default]
    Unasked,
    /// With so many steps and so much memory.
    NotFound(u64, u64),
    /// Why the prover cannot take the rule.
    Refused(String),
    Proved {
        theorem: Theorem,
        /// Whether the hunt had less than the limit on work, so that a whole one may state the theorem better.
        is_hasty: bool,
        /// The automata of the winning moves, once they have been asked for.
        moves: Option<Arc<[Automaton]>>,
    },
}

/// For normal play, and for misère play.
#[derive(Default)]
pub(super) struct Hunts([Status; 2]);

impl Hunts {
    fn status(&mut self, play: Play) -> &mut Status {
        &mut self.0[usize::from(play == Play::Misere)]
    }

    pub fn stored(&mut self, play: Play) -> Option<Theorem> {
        if let Status::Proved { theorem, .. } = self.status(play) { Some(theorem.clone()) } else { None }
    }

    pub fn cache_info(&self) -> CacheInfo {
        let bytes = |status: &Status| match status {
            Status::Proved { theorem, moves, .. } => {
                theorem.set().bytes() + moves.iter().flat_map(|moves| moves.iter()).map(Automaton::bytes).sum::<usize>()
            }
            _ => 0,
        };
        CacheInfo::new(0, self.0.iter().map(bytes).sum())
    }

    /// Why a hunt of so many steps is known to fail: one has had as many, and as much memory.
    pub fn failure(&mut self, play: Play, steps: u64, control: &Control) -> Option<Declined> {
        match *self.status(play) {
            Status::Refused(ref why) => Some(Declined::Refused(why.clone())),
            Status::NotFound(had, memory)
                if had >= steps.min(control.limits.work) && memory >= control.limits.memory =>
            {
                Some(Declined::Spent(had))
            }
            _ => None,
        }
    }

    /// Hunts for at most so many steps, unless the result is known.
    pub fn hunt(&mut self, program: &Arc<Program>, play: Play, steps: u64, control: &Control) -> Attempt<Theorem> {
        if let Some(why) = self.failure(play, steps, control) {
            return Ok(Err(why));
        }
        let (earlier, limits) = (self.stored(play), &control.limits);
        let (status, steps) = (self.status(play), steps.min(limits.work));
        if let Status::Proved { theorem, is_hasty, .. } = status
            && (!*is_hasty || steps < limits.work)
        {
            return Ok(Ok(theorem.clone()));
        }
        *status = match guess::hunt(program, play, steps, control).map(|found| found.or(earlier)) {
            Ok(Some(theorem)) => Status::Proved { theorem, is_hasty: steps < limits.work, moves: None },
            Ok(None) => Status::NotFound(steps, limits.memory),
            Err(Error::Rules(why)) => Status::Refused(why),
            Err(error) => return Err(error),
        };
        self.hunt(program, play, steps, control)
    }

    /// For each kind of move, the pairs of a position and a P-position that it leads to. `None` if there is no theorem.
    pub fn winning_moves(&mut self, play: Play, control: &Control) -> Result<Option<Arc<[Automaton]>>> {
        let Status::Proved { theorem, moves, .. } = self.status(play) else { return Ok(None) };
        if moves.is_none() {
            let relation = MoveRelation::new(&theorem.statement().program, theorem.set().numeration(), control)?;
            *moves = Some(relation.moves_into(theorem.set(), control)?.into());
        }
        Ok(moves.clone())
    }
}

/// Pushes the results that the automata of some moves give a position.
pub(super) fn push_moves(
    moves: &[Automaton],
    position: &[BigUint],
    out: &mut Options<'_, Vec<BigUint>, ()>,
) -> Result<()> {
    let control = out.control();
    for kind in moves {
        let given = |track| (track == before(track / 2)).then(|| &position[track / 2]);
        let is_all = kind.each_member(given, control, |numbers| {
            let result = |heap: usize| {
                kind.tracks().binary_search(&after(heap)).map_or(&position[heap], |index| &numbers[index]).clone()
            };
            out.push((), (0..position.len()).map(result).collect()).map(Continue)
        })?;
        if !is_all {
            return Err(control.exceeded(Limit::Options, "this position has infinitely many winning moves".into()));
        }
    }
    Ok(())
}
