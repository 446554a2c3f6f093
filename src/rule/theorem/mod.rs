//! What the prover returns, as users see it.

mod file;
mod words;

use num_bigint::BigUint;

use super::program::{self, Program};
use super::proof::Theorem;
use crate::automata::Automaton;
use crate::game::{Outcome, Play};
use crate::run::{Control, Error, Result, brief};

/// The answer to a claim that the P-positions are exactly those where a condition holds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// Whether the claim is proved for every position.
    pub holds: bool,
    /// If not, a position where it is wrong, though it is right at all that can follow.
    pub counterexample: Option<Vec<BigUint>>,
    /// The true outcome of that position.
    pub outcome: Option<Outcome>,
    /// If it holds, the claim as a theorem, which can be saved.
    pub theorem: Option<Theorem>,
    /// The names in the claim that are not heaps. It was read as holding for some natural number in the place of each.
    pub other_names: Vec<String>,
}

impl Theorem {
    /// Whether a position is P, in time that grows with its digits. It is false outside the rule's domain.
    ///
    /// # Errors
    ///
    /// [`Error::Position`] unless there is one number for each name, and one for the pass if the game has one.
    pub fn contains(&self, position: &[BigUint]) -> Result<bool> {
        self.contains_within(position, &Control::default())
    }

    pub(crate) fn contains_within(&self, position: &[BigUint], control: &Control) -> Result<bool> {
        if position.len() != self.set().tracks().len() {
            let (names, given) =
                (brief(self.written().model.names.join(", ")), position.len().saturating_sub(self.has_pass().into()));
            return Err(Error::Position(format!(
                "a position of this theorem has a number for each of {names}, and not {given} numbers"
            )));
        }
        self.set().contains(position, control)
    }

    /// A claim that holds exactly at the P-positions of the domain, if a short one was found. It has itself been proved.
    pub fn formula(&self) -> Option<&str> {
        self.statement().formula.as_deref()
    }

    /// How the automaton reads numbers: `base 2`, `Fibonacci`, or `recurrence (a, c)`, whose place values are 1, a + 1,
    /// and then a times the last plus c times the one before.
    pub fn numeration(&self) -> String {
        self.set().numeration().to_string()
    }

    /// The states of the automaton, which is the least possible. One that accepts nothing more is counted.
    pub fn states(&self) -> usize {
        self.set().accepts().len()
    }

    /// The kind of play that it is about.
    pub fn play(&self) -> Play {
        self.statement().play
    }

    pub(crate) fn set(&self) -> &Automaton {
        &self.statement().set
    }

    /// The names of a position's numbers, with that of the pass.
    pub(crate) fn names(&self) -> &[String] {
        &self.statement().program.model.names
    }

    pub(crate) fn has_pass(&self) -> bool {
        self.statement().program.has_pass()
    }

    fn written(&self) -> &Program {
        self.statement().program.written()
    }

    /// The rule's normal spelling, without the pass.
    pub(crate) fn rule_text(&self) -> &str {
        &self.written().text
    }
}

/// Theorems are equal if they say the same of the same rule, with the same automaton.
impl PartialEq for Theorem {
    fn eq(&self, other: &Self) -> bool {
        (self.rule_text(), self.play(), self.set()) == (other.rule_text(), other.play(), other.set())
    }
}

impl Eq for Theorem {}

impl std::hash::Hash for Theorem {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (self.rule_text(), self.set()).hash(state);
    }
}

impl std::fmt::Debug for Theorem {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("Theorem");
        fields.field("rule", &self.rule_text()).field("play", &self.play()).field("formula", &self.formula());
        fields.field("numeration", &self.numeration()).field("states", &self.states()).finish_non_exhaustive()
    }
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let claim = words::claim(&self.other_names);
        match self.counterexample.as_ref().zip(self.outcome) {
            Some((position, outcome)) => write!(f, "{claim} is false: {} is {outcome}.", program::name(position)),
            None => write!(f, "{claim} is proved for every position."),
        }
    }
}
