//! The theorems that a rule has found, and their use for positions beyond any table.

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use num_bigint::BigUint;

use super::guess;
use super::program::Program;
use super::proof::{Prover, after, before};
use super::theorem::Theorem;
use crate::automata::Automaton;
use crate::game::{CacheInfo, Options, Play};
use crate::run::{Control, Error, Limit, Limits, Result};

#[derive(Default)]
enum Status {
    #[default]
    Unasked,
    /// Within these limits.
    NotFound(Limits),
    /// Why the prover cannot take the rule.
    Refused(String),
    /// With the automata of the winning moves, once they have been asked for.
    Proved(Theorem, Option<Arc<[Automaton]>>),
}

/// For normal play, and for misère play.
#[derive(Default)]
pub(super) struct Known([Status; 2]);

impl Known {
    fn status(&mut self, play: Play) -> &mut Status {
        &mut self.0[usize::from(play == Play::Misere)]
    }

    pub fn stored(&mut self, play: Play) -> Option<Theorem> {
        if let Status::Proved(theorem, _) = self.status(play) { Some(theorem.clone()) } else { None }
    }

    pub fn cache_info(&self) -> CacheInfo {
        let bytes = |status: &Status| match status {
            Status::Proved(theorem, moves) => {
                theorem.set().bytes() + moves.iter().flat_map(|moves| moves.iter()).map(Automaton::bytes).sum::<usize>()
            }
            _ => 0,
        };
        CacheInfo::new(0, self.0.iter().map(bytes).sum())
    }

    /// Hunts, unless a hunt has already had as much work and memory.
    pub fn theorem(
        &mut self,
        program: &Arc<Program>,
        has_pass: bool,
        play: Play,
        control: &Control,
    ) -> Result<Option<Theorem>> {
        let status = self.status(play);
        match status {
            Status::Proved(theorem, _) => return Ok(Some(theorem.clone())),
            Status::Refused(why) => return Err(Error::Rules(why.clone())),
            Status::NotFound(had) if had.work >= control.limits.work && had.memory >= control.limits.memory => {
                return Ok(None);
            }
            Status::NotFound(_) | Status::Unasked => {}
        }
        *status = match guess::hunt(program, &program.names(has_pass), play, control) {
            Ok(Some(found)) => Status::Proved(Theorem::new(program, has_pass, found, control)?, None),
            Ok(None) => Status::NotFound(control.limits),
            Err(Error::Rules(why)) => Status::Refused(why),
            Err(error) => return Err(error),
        };
        self.theorem(program, has_pass, play, control)
    }

    /// For each kind of move, the pairs of a position and a P-position that it leads to. `None` if there is no theorem.
    pub fn winning_moves(
        &mut self,
        program: &Program,
        play: Play,
        control: &Control,
    ) -> Result<Option<Arc<[Automaton]>>> {
        let Status::Proved(theorem, moves) = self.status(play) else { return Ok(None) };
        if moves.is_none() {
            let prover = Prover::new(&program.syntax, theorem.has_pass(), theorem.set().numeration(), control)?;
            *moves = Some(prover.moves_into(theorem.set(), control)?.into());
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
