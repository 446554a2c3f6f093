//! The prover. With `automata` and `language`, it is all that a theorem rests on: it guesses nothing, and reads no table.
//!
//! If play always ends, a set is that of the P-positions exactly when each position is in it if and only if it has no
//! move into it. (In misère play, a position with no move is not in it.) That follows by induction on any ranking
//! function that falls with every move. Both halves are decided by building the automaton of the exceptions, and seeing
//! it empty.

mod beatty;
mod moves;
mod relation;
mod terms;
#[cfg(test)]
mod tests;

use std::collections::hash_map::Entry;
use std::sync::Arc;

use foldhash::HashMap;

use super::language::parse;
use super::program::Program;
use crate::automata::{Automaton, Numeration};
use crate::game::Play;
use crate::run::{Control, Result};
pub(super) use moves::{after, before, position_tracks};
pub(super) use relation::{MoveRelation, Weights, fall, natural_base};
pub(super) use terms::Translator;

/// A proved description of all the P-positions of a [`Rule`](crate::Rule), in one kind of play.
///
/// It is a finite automaton that reads the numbers of a position side by side, a digit at a time, and accepts if the
/// position is P. There is no way to make one but to prove it. It prints as a statement, with a formula or a table.
#[derive(Clone)]
pub struct Theorem(Arc<Statement>);

/// What a [`Theorem`] says. Anyone may write one down, but only [`Prover::prove`] makes a theorem of it.
pub(super) struct Statement {
    pub program: Arc<Program>,
    pub play: Play,
    pub ranking: Vec<Weights>,
    /// It has a track for each heap, and lies in the domain.
    pub set: Automaton,
    pub formula: Option<String>,
    /// A sentence that names the set by Beatty sequences.
    pub beatty: Option<String>,
}

impl Theorem {
    pub(super) fn statement(&self) -> &Statement {
        &self.0
    }
}

/// Why a proposal is no theorem.
pub(super) enum Flaw {
    /// The set is not one of positions of this game.
    Tracks,
    /// These positions are in the set and have a move into it, or neither.
    Positions(Automaton),
    /// The set is right, and the formula gives another.
    Formula,
}

/// One game in which play has been shown to end.
pub(super) struct Prover {
    program: Arc<Program>,
    ranking: Vec<Weights>,
    relations: HashMap<Numeration, MoveRelation>,
    /// The last formula in its normal spelling with its set, and the last set that was proved. They spare work twice over.
    stated: Option<(String, Automaton)>,
    proved: Option<(Play, Automaton)>,
}

impl Prover {
    /// The first half. It is `None` unless this ranking function falls with every move.
    pub fn new(relation: MoveRelation, ranking: Vec<Weights>, control: &Control) -> Result<Option<Self>> {
        let (program, numeration) = (Arc::clone(relation.program()), relation.domain().numeration());
        Ok(relation.always_lowers(&ranking, control)?.then(|| Self {
            program,
            ranking,
            relations: [(numeration, relation)].into_iter().collect(),
            stated: None,
            proved: None,
        }))
    }

    pub fn ranking(&self) -> &[Weights] {
        &self.ranking
    }

    /// It is [`Error::Rules`](crate::Error::Rules) if the rule cannot be stated in this numeration.
    pub fn relation(&mut self, numeration: Numeration, control: &Control) -> Result<&MoveRelation> {
        Ok(match self.relations.entry(numeration) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(MoveRelation::new(&self.program, numeration, control)?),
        })
    }

    /// A formula in its normal spelling, and the positions where it holds.
    pub fn read(&mut self, formula: &str, numeration: Numeration, control: &Control) -> Result<(String, Automaton)> {
        let claim = parse::claim(formula, &self.program.model.names)?;
        let is_known =
            |(text, set): &(String, Automaton)| *text == claim.condition.text && set.numeration() == numeration;
        let set = match self.stated.take().filter(is_known) {
            Some((_, set)) => set,
            None => self.relation(numeration, control)?.set_of(&claim, control)?,
        };
        Ok(self.stated.insert((claim.condition.text, set)).clone())
    }

    /// The second half, for the part of a set that lies in the domain, and a formula that is to give that part.
    pub fn prove(
        &mut self,
        play: Play,
        set: &Automaton,
        formula: Option<&str>,
        control: &Control,
    ) -> Result<Result<Theorem, Flaw>> {
        let numeration = set.numeration();
        let domain = self.relation(numeration, control)?.domain();
        let set = set.and(domain, control)?;
        if set.tracks() != domain.tracks() {
            return Ok(Err(Flaw::Tracks));
        }
        if self.proved.as_ref().is_none_or(|proved| (proved.0, &proved.1) != (play, &set)) {
            let losing = self.relation(numeration, control)?.losing_against(&set, play, control)?;
            let faults = losing.without(&set, control)?.or(&set.without(&losing, control)?, control)?;
            if !faults.is_empty() {
                return Ok(Err(Flaw::Positions(faults)));
            }
            self.proved = Some((play, set.clone()));
        }
        let formula = match formula.map(|formula| self.read(formula, numeration, control)).transpose()? {
            Some((_, stated)) if stated != set => return Ok(Err(Flaw::Formula)),
            read => read.map(|(text, _)| text),
        };
        let beatty = if self.program.has_pass() { None } else { beatty::describe(&set, control)? };
        let (program, ranking) = (Arc::clone(&self.program), self.ranking.clone());
        Ok(Ok(Theorem(Statement { program, play, ranking, set, formula, beatty }.into())))
    }
}
