//! What the prover returns, as users see it.

mod beatty;
mod file;
mod words;

use std::sync::Arc;

use num_bigint::BigUint;

use super::guess::Found;
use super::program::{self, Program};
use super::proof::Proof;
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

/// A proved description of all the P-positions of a [`Rule`](crate::Rule), in one kind of play.
///
/// It is a finite automaton that reads the numbers of a position side by side, a digit at a time, and accepts if the
/// position is P. There is no way to make one but to prove it. It prints as a statement, with a formula or a table.
#[derive(Clone)]
pub struct Theorem {
    program: Arc<Program>,
    has_pass: bool,
    proof: Arc<Proof>,
    formula: Option<String>,
    /// A sentence that names the set by Beatty sequences.
    beatty: Option<String>,
}

impl Theorem {
    pub(super) fn new(program: &Arc<Program>, has_pass: bool, found: Found, control: &Control) -> Result<Self> {
        let beatty = if has_pass { None } else { beatty::describe(found.proof.set(), control)? };
        Ok(Self { program: Arc::clone(program), has_pass, proof: found.proof.into(), formula: found.formula, beatty })
    }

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
                (brief(self.program.syntax.names.join(", ")), position.len().saturating_sub(self.has_pass.into()));
            return Err(Error::Position(format!(
                "a position of this theorem has a number for each of {names}, and not {given} numbers"
            )));
        }
        self.set().contains(position, control)
    }

    /// A claim that holds exactly at the P-positions of the domain, if a short one was found. It has itself been proved.
    pub fn formula(&self) -> Option<&str> {
        self.formula.as_deref()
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
        self.proof.play()
    }

    pub(crate) fn set(&self) -> &Automaton {
        self.proof.set()
    }

    /// The names of a position's numbers, with that of the pass.
    pub(crate) fn names(&self) -> Vec<String> {
        self.program.names(self.has_pass)
    }

    pub(crate) fn has_pass(&self) -> bool {
        self.has_pass
    }

    /// The rule's normal spelling, without the pass.
    pub(crate) fn rule_text(&self) -> &str {
        &self.program.text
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
        fields.field("rule", &self.rule_text()).field("play", &self.play()).field("formula", &self.formula);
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
